"""The model as versioned JSON, which reloads to identical decision values."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_ROWS, Schema
from smo_gui.data.scaling import Scaling
from smo_gui.formats import stored
from smo_gui.formats.stored import MODEL_FORMAT, as_table, require
from smo_gui.svm.kernels import Kernel
from smo_gui.svm.machine import Machine
from smo_gui.svm.model import NamedModel
from smo_gui.svm.settings import Settings

_Positive = Annotated[float, msgspec.Meta(ge=1e-241, le=1e241)]


class _StoredModel(stored.Stored):
    status: Literal["converged", "stalled", "limit", "stopped", "given"]
    settings: Settings
    schema: Schema
    gamma: _Positive
    costs: tuple[_Positive, _Positive]
    shift: list[float]
    divisor: list[float]
    bias: float
    support: list[Annotated[int, msgspec.Meta(ge=0, lt=MAX_ROWS)]]
    coefficients: list[float]
    vectors: list[list[float]]


def write_json_model(path: Path, model: NamedModel) -> None:
    machine = model.machine
    contents = _StoredModel(
        MODEL_FORMAT,
        stored.VERSION,
        model.status,  # type: ignore[arg-type]
        model.settings,
        model.schema,
        machine.kernel.gamma,
        model.costs,
        machine.scaling.shift.tolist(),
        machine.scaling.divisor.tolist(),
        machine.bias,
        model.support.tolist(),
        machine.coefficients.tolist(),
        machine.vectors.tolist(),
    )
    stored.write_stored(path, contents)


def read_model(path: Path) -> NamedModel:
    file = stored.read_stored(path, _StoredModel, MODEL_FORMAT)
    settings, width, layout = file.settings, len(file.schema.features), file.schema.layout
    require(path, width, "it names no features")
    if layout:
        columns_exist = all(0 <= c < layout.width for c in (*layout.features, layout.label))
        require(path, columns_exist and len(layout.features) == width, "the layout is impossible")
    vectors = as_table(path, "vectors", file.vectors, width)
    shift, divisor = as_table(path, "shifts and divisors", [file.shift, file.divisor], width)
    coefficients = as_table(path, "coefficients", [file.coefficients], len(vectors))[0]
    require(path, (divisor > 0).all(), "a divisor is not positive")
    require(path, coefficients.all(), "a coefficient is 0")
    require(path, len(file.support) == len(vectors), "support and vectors differ in number")
    kernel = Kernel.named(settings.kernel, file.gamma, settings.coef0, settings.degree)
    scaling = Scaling(settings.scale, shift, divisor)
    machine = Machine(kernel, scaling, vectors, coefficients, file.bias)
    support = np.array(file.support, np.intp)
    return NamedModel(machine, file.schema, settings, support, file.costs, file.status)
