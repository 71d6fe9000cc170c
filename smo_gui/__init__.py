"""SMO Visualiser: train a support vector machine with SMO. Importing this loads no Qt."""

# The API is loaded on first use, so that importing one small module stays quick.
lazy from smo_gui.api import ConvergenceWarning, Model, load_model, show, train, tune

__all__ = ["ConvergenceWarning", "Model", "load_model", "show", "train", "tune"]
