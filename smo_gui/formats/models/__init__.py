"""The model formats, by extension. To add one, write its writer and give it a row here."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from smo_gui.data.dataset import Dataset, Schema
from smo_gui.data.errors import InputError
from smo_gui.formats.files import by_extension
from smo_gui.formats.models import libsvm
from smo_gui.formats.models.python import write_python_model
from smo_gui.formats.stored.model import write_json_model
from smo_gui.language import mark, tr
from smo_gui.svm.model import Model
from smo_gui.svm.settings import Settings


class ModelFormat(NamedTuple):
    title: str
    # It is given the rows that the model is about, if they are at hand. It may return notes.
    write: Callable[[Path, Model, Dataset | None], list[str] | None]
    # Refuses what the format cannot hold, and names any further file that it would replace.
    plan: Callable[[Path, Schema, Settings], Path | None] = lambda *_: None


MODEL_FORMATS = {
    ".json": ModelFormat(mark("SMO Visualiser model"), write_json_model),
    ".model": ModelFormat(mark("LIBSVM model"), libsvm.write_model, libsvm.plan),
    ".py": ModelFormat(mark("Stand-alone NumPy module"), write_python_model),
}


def file_in_the_way(path: Path, schema: Schema, settings: Settings) -> Path | None:
    """A file that the user did not name, and that writing the model would replace."""
    return MODEL_FORMATS[by_extension(path, MODEL_FORMATS)].plan(path, schema, settings)


def check_writable(path: Path, schema: Schema, settings: Settings) -> None:
    if other := file_in_the_way(path, schema, settings):
        raise InputError(
            tr(
                "{name} needs {other} beside it, and that file would be overwritten. "
                "Give the model another name, or move the file.",
                name=path.name,
                other=other.name,
            )
        )


def write_model(
    path: Path, model: Model, rows: Dataset | None = None, may_replace: bool = False
) -> list[str]:
    """Returns what the user must know to use the file."""
    if model.status == model.task.without_margin:
        raise InputError(tr("There is no model to write: these settings leave no margin."))
    if not len(model.support) and model.status != "converged":
        raise InputError(tr("There is no model yet: the run has taken no step."))
    if not may_replace:
        check_writable(path, model.schema, model.settings)
    notes = MODEL_FORMATS[by_extension(path, MODEL_FORMATS)].write(path, model, rows) or []
    if not model.is_optimum:
        notes.append(tr("This model is not the optimum: its run ended short of that."))
    return notes
