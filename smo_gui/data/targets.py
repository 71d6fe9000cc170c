"""Changing what a dataset's target is: its classes, or classes into a quantity and back."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from itertools import count

import numpy as np

from smo_gui.data.dataset import (
    MAX_CLASSES,
    SIGNED,
    ClassName,
    Dataset,
    Indices,
    class_code,
    class_numbers,
)
from smo_gui.data.errors import InputError
from smo_gui.data.words import one_line
from smo_gui.language import tr


class Target(Enum):
    """What a task learns from."""

    CLASSES = auto()
    QUANTITY = auto()
    NONE = auto()


def numbered_classes(values: Iterable[float]) -> tuple[ClassName, ...]:
    return tuple(ClassName(int(value), str(int(value))) for value in values)


def with_another_class(data: Dataset) -> Dataset:
    """After +1 and −1 come 3, 4 and so on, as on the keys that choose them."""
    schema, classes = data.schema, data.schema.classes
    if len(classes) >= MAX_CLASSES:
        raise InputError(tr("That would pass the limit of {limit} classes.", limit=MAX_CLASSES))
    values = [each.value for each in classes]
    if isinstance(values[0], str):
        names = (tr("class {number}", number=number) for number in count(len(values) + 1))
        name = next(name for name in names if name not in values)
        new: tuple[ClassName, ...] = (ClassName(name, name),)
    else:
        new = numbered_classes([max(max(map(float, values)) + 1, 3 * schema.is_signed)])
    return replace(data, schema=replace(schema, classes=classes + new, against_rest=False))


def with_next_class(data: Dataset, rows: Indices) -> Dataset:
    y = data.y.copy()
    y[rows] = class_code((class_numbers(y[rows]) + 1) % len(data.schema.classes))
    return replace(data, y=y)


def curve_as_plane(data: Dataset) -> Dataset:
    schema, layout = data.schema, data.schema.layout
    if layout and layout.label is not None:
        layout = replace(layout, features=(*layout.features, layout.label), label=None)
    features = (*schema.features, schema.label)
    units = (*schema.units, "") if schema.units else ()
    schema = replace(
        schema, features=features, label="label", classes=SIGNED, layout=layout, units=units
    )
    return replace(data, X=np.column_stack([data.X, data.y]), y=np.ones(len(data)), schema=schema)


def plane_as_curve(data: Dataset) -> Dataset:
    schema, layout = data.schema, data.schema.layout
    if layout:
        layout = replace(layout, features=layout.features[:1], label=layout.features[1])
    across, up = schema.features
    schema = replace(
        schema,
        features=(across,),
        label=up,
        classes=(),
        against_rest=False,
        others=(),
        layout=layout,
        units=schema.units[:1],
    )
    return replace(data, X=data.X[:, :1], y=data.X[:, 1].copy(), schema=schema)


def converted(data: Dataset, target: Target) -> tuple[Dataset, bool]:
    """The data for a task with that target, and whether its second column is then a curve's."""
    schema = data.schema
    if target is Target.CLASSES and not schema.classes:
        return _classed(data), False
    if target is not Target.QUANTITY or not schema.classes:
        return data, False
    values = np.array([each.value for each in schema.classes])
    if values.dtype.kind in "if" and not schema.is_signed:
        quantity = values.astype(float)[class_numbers(data.y)]
        schema = replace(schema, classes=(), former_classes=schema.classes)
        return replace(data, y=quantity, schema=schema), False
    if data.X.shape[1] == 2 and not schema.needs_coding:
        return data, True
    raise InputError(
        tr(
            "Regression needs a target of numbers, and “{name}” holds classes.",
            name=one_line(schema.label, 40),
        )
    )


def _classed(data: Dataset) -> Dataset:
    """Return to the former classes, or else take two values or a few whole numbers as classes."""
    values, numbers = np.unique(data.y, return_inverse=True)
    classes = data.schema.former_classes
    former_numbers = {each.value: number for number, each in enumerate(classes)}
    if classes and former_numbers.keys() >= set(values.tolist()):
        numbers = np.array([former_numbers[value] for value in values.tolist()], int)[numbers]
    elif 2 <= len(values) <= MAX_CLASSES and (values == np.rint(values)).all():
        classes = numbered_classes(values)
    elif len(values) == 2:
        classes = tuple(ClassName(value, repr(value)) for value in values.tolist())
    elif not len(data):
        classes = SIGNED
    else:
        raise InputError(
            tr(
                "Classification needs a target of classes, and “{name}” holds measurements.",
                name=one_line(data.schema.label, 40),
            )
        )
    schema = replace(data.schema, classes=classes, former_classes=())
    return replace(data, y=class_code(numbers), schema=schema)
