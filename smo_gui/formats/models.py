"""The model formats, by extension. To add one, write its writer and give it a row here."""

from collections.abc import Callable
from pathlib import Path

from smo_gui.formats.files import by_extension
from smo_gui.formats.model_json import write_json_model
from smo_gui.formats.model_libsvm import write_libsvm_model
from smo_gui.formats.model_python import write_python_model
from smo_gui.svm.model import NamedModel

# A writer may return notes for the user.
MODEL_FORMATS: dict[str, tuple[str, Callable[[Path, NamedModel], list[str] | None]]] = {
    ".json": ("SMO Visualiser model", write_json_model),
    ".model": ("LIBSVM model", write_libsvm_model),
    ".py": ("Stand-alone NumPy module", write_python_model),
}


def write_model(path: Path, model: NamedModel) -> list[str]:
    """Returns what the user must know to use the file."""
    _, write = MODEL_FORMATS[by_extension(path, MODEL_FORMATS)]
    notes = write(path, model) or []
    if model.status not in ("converged", "given"):
        notes.append(f"This model is not the optimum: its run's status is “{model.status}”.")
    return notes
