"""The model as versioned JSON, which reloads to identical decision values."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_ROWS
from smo_gui.data.scaling import IGNORING, Scaling
from smo_gui.formats.stored import parts
from smo_gui.formats.stored.container import Format, Stored, as_table, carried_into, require
from smo_gui.smo.kernels import Kernel
from smo_gui.svm.machine import Machine
from smo_gui.svm.model import Model

_Positive = Annotated[float, msgspec.Meta(ge=1e-241, le=1e241)]


class Model1(Stored):
    status: Literal["converged", "stalled", "limit", "stopped", "given"]
    settings: parts.Settings1
    schema: parts.Schema1
    gamma: _Positive
    costs: tuple[_Positive, _Positive]
    shift: list[float]
    divisor: list[float]
    bias: float
    support: list[Annotated[int, msgspec.Meta(ge=0, lt=MAX_ROWS)]]
    coefficients: list[float]
    vectors: list[list[float]]

    def upgraded(self) -> "Model2":
        return carried_into(
            Model2, self, settings=self.settings.upgraded(), schema=self.schema.upgraded()
        )


class Model2(Model1):
    settings: parts.Settings2
    schema: parts.Schema2
    weights: list[parts.Weight] | None = None


MODEL = Format("smo-gui model", (Model1, Model2))


def write_json_model(path: Path, model: Model) -> None:
    machine = model.machine
    MODEL.write(
        path,
        status=model.status,
        settings=parts.stored_settings(model.settings),
        schema=parts.stored_schema(model.schema),
        gamma=machine.kernel.gamma,
        costs=model.costs,
        shift=machine.scaling.shift,
        divisor=machine.scaling.divisor,
        bias=machine.bias,
        support=model.support,
        coefficients=machine.coefficients,
        vectors=machine.vectors,
        weights=model.weights,
    )


def read_model(path: Path) -> Model:
    file: Model2 = MODEL.read(path)
    settings = parts.restored_settings(path, file.settings)
    schema = parts.restored_schema(path, file.schema)
    vectors = as_table(path, "vectors", file.vectors, len(schema.features))
    count, width = vectors.shape
    [shift] = as_table(path, "shift", [file.shift], width)
    [divisor] = as_table(path, "divisor", [file.divisor], width, IGNORING)
    [coefficients] = as_table(path, "coefficients", [file.coefficients], count)
    weights = None if file.weights is None else as_table(path, "weights", [file.weights], count)[0]
    require(path, (divisor > 0).all(), "divisor")
    require(path, coefficients.all(), "coefficients")
    require(path, len(file.support) == count, "support")
    kernel = Kernel.named(settings.kernel, file.gamma, settings.parameters)
    scaling = Scaling(settings.scale, shift, divisor)
    machine = Machine(kernel, scaling, vectors, coefficients, file.bias)
    support = np.array(file.support, np.intp)
    return Model(machine, schema, settings, support, file.costs, file.status, weights)
