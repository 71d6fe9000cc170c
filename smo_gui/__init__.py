"""SMO Visualiser: train a support vector machine with SMO. Importing this loads no Qt."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smo_gui.api import ConvergenceWarning, Model, load_model, show, train, tune

__all__ = ["ConvergenceWarning", "Model", "load_model", "show", "train", "tune"]


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that importing one small module stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'smo_gui' has no attribute {name!r}")
    from smo_gui import api

    globals()[name] = getattr(api, name)
    return globals()[name]
