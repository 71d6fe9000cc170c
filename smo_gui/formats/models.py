"""The model formats, by extension. To add one, write its writer and give it a row here."""

from pathlib import Path

from smo_gui.formats.files import by_extension
from smo_gui.formats.model_json import write_json_model
from smo_gui.formats.model_libsvm import libsvm_notes, write_libsvm_model
from smo_gui.formats.model_python import write_python_model
from smo_gui.svm.model import NamedModel

MODEL_FORMATS = {
    ".json": ("SMO Visualiser model", write_json_model),
    ".model": ("LIBSVM model", write_libsvm_model),
    ".py": ("Stand-alone NumPy module", write_python_model),
}


def write_model(path: Path, model: NamedModel) -> list[str]:
    """Returns what the user must know to use the file."""
    _, write = MODEL_FORMATS[by_extension(path, MODEL_FORMATS)]
    write(path, model)
    return libsvm_notes(path, model) if write is write_libsvm_model else []
