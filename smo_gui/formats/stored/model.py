"""The model as versioned JSON, which reloads to identical decision values."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_MAGNITUDE, MAX_ROWS, Floats, Schema
from smo_gui.data.encoder import GAP, IGNORING, Coding, Encoder
from smo_gui.data.targets import Target
from smo_gui.formats.stored import parts
from smo_gui.formats.stored.container import Format, Stored, as_table, carried_into, require
from smo_gui.smo.kernels import Kernel
from smo_gui.svm.machine import Machine
from smo_gui.svm.model import Member, Model
from smo_gui.svm.tasks import task_of

_Positive = Annotated[float, msgspec.Meta(ge=1e-241, le=1e241)]
_Row = Annotated[int, msgspec.Meta(ge=0, lt=MAX_ROWS)]


class Model1(Stored):
    status: Literal["converged", "stalled", "limit", "stopped", "given"]
    settings: parts.Settings1
    schema: parts.Schema1
    gamma: _Positive
    costs: tuple[_Positive, _Positive]
    shift: list[float]
    divisor: list[float]
    bias: float
    support: list[_Row]
    coefficients: list[float]
    vectors: list[list[float]]

    def upgraded(self) -> Model2:
        return carried_into(
            Model2, self, settings=self.settings.upgraded(), schema=self.schema.upgraded()
        )


class Member2(msgspec.Struct):
    places: list[_Row]  # of its vectors, in the model's
    coefficients: list[float]
    bias: float
    costs: tuple[_Positive, _Positive]


class Model2(Model1):
    settings: parts.Settings2
    schema: parts.Schema2
    weights: list[parts.Weight] | None = None
    vectors: list[list[float | None]]  # type: ignore[assignment]
    coding: list[tuple[_Row, bool, float]] | None = None
    targets: list[float] | None = None  # None: the coefficients' signs
    margin: Annotated[float, msgspec.Meta(ge=0, le=1e102)] = 1.0
    sigmoids: list[tuple[float, float]] | None = None
    pairs: list[Member2] | None = None  # in place of the one machine's fields

    def upgraded(self) -> Model3:
        return carried_into(Model3, self, schema=self.schema.upgraded())


class Model3(Model2):
    schema: parts.Schema3
    class_weights: list[_Positive] | None = None
    zero_is_later: bool = False
    medians: list[float] | None = None


MODEL = Format("smo-gui model", (Model1, Model2, Model3))


def write_json_model(path: Path, model: Model, _: object = None) -> None:
    machine, coding = model.machine, model.machine.encoder.coding
    members = [
        Member2(
            model.places_of(each).tolist(),
            each.machine.coefficients.tolist(),
            each.machine.bias,
            each.costs,
        )
        for each in model.members
    ]
    one = members[0] if len(members) == 1 else Member2([], [], 0.0, (1.0, 1.0))
    MODEL.write(
        path,
        status=model.status,
        settings=parts.stored_settings(model.settings),
        schema=parts.stored_schema(model.schema),
        gamma=machine.kernel.gamma,
        costs=one.costs,
        shift=machine.encoder.shift,
        divisor=machine.encoder.divisor,
        bias=one.bias,
        support=model.support,
        coefficients=one.coefficients,
        vectors=model.vectors,
        weights=model.weights,
        coding=coding
        and list(zip(*(each.tolist() for each in vars(coding).values()), strict=True)),
        targets=model.targets,
        margin=model.margin,
        sigmoids=model.sigmoids,
        pairs=members if len(members) > 1 else None,
        class_weights=model.class_weights,
        zero_is_later=model.zero_is_later,
        medians=model.medians,
    )


def _restored_coding(
    path: Path, stored: list[tuple[int, bool, float]], schema: Schema
) -> Coding | None:
    if not schema.needs_coding:
        return None
    sources = [feature for feature, _, _ in stored]
    require(
        path, sources == sorted(sources) and {*sources} == {*range(len(schema.features))}, "coding"
    )
    for feature, is_indicator, value in stored:
        names = schema.categories_of(feature)
        is_known = not names or value == GAP or value in range(len(names))
        require(
            path, is_indicator == bool(names) and is_known and abs(value) <= MAX_MAGNITUDE, "coding"
        )
    return Coding(*map(np.array, zip(*stored, strict=True)))


def read_model(path: Path) -> Model:
    file: Model3 = MODEL.read(path)
    settings = parts.restored_settings(path, file.settings)
    schema, task = parts.restored_schema(path, file.schema), task_of(settings)
    require(path, schema.split.kind == "random", "split")  # A model has no rows to split.
    vectors = parts.restored_rows(path, "vectors", file.vectors, schema)
    coding = _restored_coding(path, file.coding or [], schema)
    count, width = len(vectors), len(coding.sources if coding else schema.features)
    [shift] = as_table(path, "shift", [file.shift], width)
    [divisor] = as_table(path, "divisor", [file.divisor], width, IGNORING)

    def optional_row(field: str, length: int) -> Floats | None:
        stored = getattr(file, field)
        return None if stored is None else as_table(path, field, [stored], length)[0]

    weights = optional_row("weights", count)
    support = np.array(file.support, np.intp)
    require(path, (divisor > 0).all(), "divisor")
    require(path, len(support) == count and (np.diff(support) > 0).all(), "support")
    require(path, bool(schema.classes) != (task.target is Target.QUANTITY), "task")
    require(path, task.target is not Target.NONE or len(schema.classes) == 2, "task")
    kernel = Kernel.named(settings.kernel, file.gamma, settings.parameters)
    encoder = Encoder(settings.scale, shift, divisor, coding)

    def restored(stored: Member2) -> Member:
        places = np.array(stored.places, np.intp)
        [coefficients] = as_table(path, "coefficients", [stored.coefficients], len(places), 1e250)
        require(path, coefficients.all(), "coefficients")
        require(path, (np.diff(places, append=count) > 0).all(), "places")
        machine = Machine(
            kernel, encoder, vectors[places], coefficients, stored.bias, task.is_centred
        )
        return Member(machine, support[places], stored.costs)

    only = Member2(list(range(count)), file.coefficients, file.bias, file.costs)
    members = tuple(map(restored, file.pairs or [only]))
    signs = np.sign(file.coefficients).tolist()
    stored_targets = signs if file.targets is None else file.targets
    targets = parts.restored_targets(path, "targets", stored_targets, count, schema)
    sigmoids = None if file.sigmoids is None else as_table(path, "sigmoids", file.sigmoids, 2)
    model = Model(
        members,
        schema,
        settings,
        file.status,
        targets,
        weights,
        file.margin,
        sigmoids,
        optional_row("class_weights", len(schema.classes)),
        file.zero_is_later,
        optional_row("medians", len(schema.features)),
    )
    require(path, len(members) == len(model.pairs) and len(model.support) == count, "pairs")
    require(
        path, sigmoids is None or (schema.classes and len(sigmoids) == len(members)), "sigmoids"
    )
    return model
