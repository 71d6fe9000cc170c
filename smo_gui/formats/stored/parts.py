"""The stored settings and schema, which projects and models both hold."""

import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import asdict

from smo_gui.data.dataset import MAX_ROWS, WEIGHT_RANGE, ClassName, Layout, Schema
from smo_gui.data.errors import naming
from smo_gui.formats.stored.container import carried_into, require
from smo_gui.svm.settings import Settings

Weight = Annotated[float, msgspec.Meta(ge=WEIGHT_RANGE[0], le=WEIGHT_RANGE[1])]
_Column = Annotated[int, msgspec.Meta(ge=0, le=MAX_ROWS)]


class Settings1(msgspec.Struct):
    kernel: str = "rbf"
    C: float = 1.0
    sigma: float | None = None
    degree: int = 3
    coef0: float = 0.0
    scale: str = "none"
    class_weight: float | str = 1.0
    solver: str = "fast"
    tol: float = 1e-3
    max_iter: int | None = None
    seed: int = 0

    def upgraded(self) -> "Settings2":
        return carried_into(Settings2, self)


class Settings2(Settings1):
    parameters: dict[str, int | float] = msgspec.field(default_factory=dict)  # but degree and coef0


class Class1(msgspec.Struct):
    value: bool | int | float | str
    text: str


class Layout1(msgspec.Struct):
    features: tuple[_Column, ...]
    label: _Column
    width: _Column
    named: bool


class Layout2(Layout1):
    first_index: Literal[0, 1] | None = None
    encoding: str | None = None
    decimal_comma: bool = False


class Schema1(msgspec.Struct):
    features: tuple[str, ...]
    label: str
    negative: Class1
    positive: Class1
    against_rest: bool
    layout: Layout1 | None

    def upgraded(self) -> "Schema2":
        """Version 1 kept neither the other classes nor, but in the names, a file's indices."""
        layout = carried_into(Layout2, self.layout) if self.layout else None
        if layout and layout.features and self.features and not layout.named:
            index = re.fullmatch(r"feature (\d{1,9})", self.features[0])
            if index:
                layout.first_index = 1 if int(index[1]) > layout.features[0] else 0
        is_named = not layout and not all(re.fullmatch(r"x?\d*|y", name) for name in self.features)
        others = None if layout else ()
        return carried_into(Schema2, self, layout=layout, others=others, named_by_frame=is_named)


class Schema2(Schema1):
    layout: Layout2 | None
    others: tuple[str, ...] | None
    named_by_frame: bool


def stored_settings(settings: Settings) -> Settings2:
    further = dict(settings.parameters)
    values = {**vars(settings), **further}
    known = {name: values[name] for name in Settings1.__struct_fields__}
    return Settings2(**known, parameters={k: v for k, v in further.items() if k not in known})


def restored_settings(path: Path, stored: Settings2) -> Settings:
    with naming(path.name):
        values = asdict(stored)
        parameters = values.pop("parameters") | {
            key: values.pop(key) for key in ("degree", "coef0")
        }
        return Settings(**values, parameters=parameters)


def stored_schema(schema: Schema) -> Schema2:
    negative, positive = (Class1(c.value, c.text) for c in (schema.negative, schema.positive))
    layout = Layout2(**vars(schema.layout)) if schema.layout else None
    return Schema2(
        schema.features,
        schema.label,
        negative,
        positive,
        schema.against_rest,
        layout,
        schema.others,
        schema.named_by_frame,
    )


def restored_schema(path: Path, stored: Schema2) -> Schema:
    require(path, stored.features, "features")
    if layout := stored.layout:
        columns = {*layout.features, layout.label}
        is_whole = len(columns) == len(layout.features) + 1 == len(stored.features) + 1
        require(path, is_whole and max(columns) < layout.width, "layout")
    return Schema(
        stored.features,
        stored.label,
        ClassName(stored.negative.value, stored.negative.text),
        ClassName(stored.positive.value, stored.positive.text),
        stored.against_rest,
        Layout(**asdict(layout)) if layout else None,
        stored.others,
        stored.named_by_frame,
    )
