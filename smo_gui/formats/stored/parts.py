"""The stored settings and schema, which projects and models both hold."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec.structs import asdict

from smo_gui.data.dataset import (
    MAX_CATEGORIES,
    MAX_CLASSES,
    MAX_ROWS,
    UNSEEN,
    WEIGHT_RANGE,
    ClassName,
    Floats,
    Layout,
    Schema,
    Split,
    class_code,
)
from smo_gui.data.errors import naming
from smo_gui.formats.stored.container import as_table, carried_into, require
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

    def upgraded(self) -> Settings2:
        return carried_into(Settings2, self)


class Settings2(Settings1):
    parameters: dict[str, int | float] = msgspec.field(default_factory=dict)  # but degree and coef0
    C: float | Literal["inf"] = 1.0  # type: ignore[assignment]  # JSON has no infinity
    task: str = "classify"
    epsilon: float = 0.1
    nu: float | None = None
    probability: bool = False


class Class1(msgspec.Struct):
    value: bool | int | float | str
    text: str


class Layout1(msgspec.Struct):
    features: tuple[_Column, ...]
    label: _Column
    width: _Column
    named: bool


class Layout2(Layout1):
    label: _Column | None  # type: ignore[assignment]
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

    def upgraded(self) -> Schema2:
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
    negative: Class1 | None  # type: ignore[assignment]  # these two are null for a quantity
    positive: Class1 | None  # type: ignore[assignment]
    layout: Layout2 | None
    others: tuple[str, ...] | None
    named_by_frame: bool
    further: tuple[Class1, ...] = ()
    categories: tuple[tuple[str, ...] | None, ...] = ()
    fills_gaps: bool = False
    id_name: str | None = None

    def upgraded(self) -> Schema3:
        layout = carried_into(Layout3, self.layout) if self.layout else None
        return carried_into(Schema3, self, layout=layout)


class Layout3(Layout2):
    thousands_comma: bool = False


class Split3(msgspec.Struct):
    kind: Literal["random", "group", "time"] = "random"
    column: str = ""
    is_guessed: bool = False


class Schema3(Schema2):
    layout: Layout3 | None
    units: tuple[str, ...] = ()
    split: Split3 = msgspec.field(default_factory=Split3)
    former_classes: tuple[Class1, ...] = ()


def stored_settings(settings: Settings) -> Settings2:
    further = dict(settings.parameters)
    values = {**vars(settings), **{key: further.pop(key) for key in ("degree", "coef0")}}
    values.update(parameters=further, C="inf" if math.isinf(settings.C) else settings.C)
    return Settings2(**values)


def restored_settings(path: Path, stored: Settings2) -> Settings:
    values = asdict(stored)
    parameters = stored.parameters | {key: values.pop(key) for key in ("degree", "coef0")}
    values.update(parameters=parameters, C=float(stored.C))
    with naming(path.name):
        return Settings(**values)


def stored_schema(schema: Schema) -> Schema3:
    classes = [Class1(each.value, each.text) for each in schema.classes]
    negative, positive = classes[:2] or (None, None)
    layout = Layout3(**vars(schema.layout)) if schema.layout else None
    return Schema3(
        schema.features,
        schema.label,
        negative,
        positive,
        schema.against_rest,
        layout,
        schema.others,
        schema.named_by_frame,
        tuple(classes[2:]),
        schema.categories,
        schema.fills_gaps,
        schema.id_name,
        schema.units,
        Split3(**vars(schema.split)),
        tuple(Class1(each.value, each.text) for each in schema.former_classes),
    )


def restored_schema(path: Path, stored: Schema3) -> Schema:
    require(path, stored.features, "features")
    if layout := stored.layout:
        columns = [*layout.features, *([] if layout.label is None else [layout.label])]
        is_whole = len(set(columns)) == len(columns) and len(layout.features) == len(
            stored.features
        )
        require(path, is_whole and max(columns) < layout.width, "layout")
    classes = [each for each in (stored.negative, stored.positive, *stored.further) if each]
    is_of_one_kind = len({isinstance(each.value, str) for each in classes}) < 2
    require(path, len(classes) != 1 and len(classes) <= MAX_CLASSES and is_of_one_kind, "further")
    sizes = [len(names) for names in stored.categories if names is not None]
    is_few = all(0 < size <= MAX_CATEGORIES for size in sizes)
    require(
        path, is_few and len(stored.categories) == len(stored.features) * bool(sizes), "categories"
    )
    require(path, len(stored.units) in (0, len(stored.features)), "units")
    former = [each.value for each in stored.former_classes]
    are_numbers = not any(isinstance(value, str) for value in former)
    require(path, are_numbers and len(former) != 1 and len(former) <= MAX_CLASSES, "former_classes")
    return Schema(
        stored.features,
        stored.label,
        tuple(ClassName(each.value, each.text) for each in classes),
        stored.against_rest,
        Layout(**asdict(layout)) if layout else None,
        stored.others,
        stored.named_by_frame,
        stored.categories,
        stored.fills_gaps,
        stored.id_name,
        stored.units,
        Split(**asdict(stored.split)),
        tuple(ClassName(each.value, each.text) for each in stored.former_classes),
    )


def restored_targets(path: Path, field: str, stored: list, count: int, schema: Schema) -> Floats:
    [y] = as_table(path, field, [stored], count)
    codes = class_code(np.arange(len(schema.classes)))
    require(path, not schema.classes or np.isin(y, codes).all(), field)
    return y


def restored_rows(path: Path, field: str, stored: list, schema: Schema) -> Floats:
    X = as_table(path, field, stored, len(schema.features), has_gaps=schema.fills_gaps)
    for x, names in zip(X.T, schema.categories, strict=False):
        require(path, not names or np.isin(x[~np.isnan(x)], range(UNSEEN, len(names))).all(), field)
    return X
