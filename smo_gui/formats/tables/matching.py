"""Finding the training file's columns in a test or prediction file."""

import numpy as np

from smo_gui.data.dataset import Layout, Schema
from smo_gui.formats.tables.choice import feature_columns, find_label
from smo_gui.formats.tables.libsvm import FEATURE_NAME
from smo_gui.formats.tables.table import Column, Table, listing, quoted


def matching_columns(table: Table, schema: Schema) -> tuple[list[Column], Column | None]:
    """The features in the schema's order, and the class column if the file has one."""
    if table.sparse:
        return _sparse_features(table, schema), table.columns[-1]
    features, label = _places(table, schema)
    return [table.columns[i] for i in features], None if label is None else table.columns[label]


def _places(table: Table, schema: Schema) -> tuple[tuple[int, ...], int | None]:
    layout, d = schema.layout, len(schema.features)
    if table.named:
        found = [table.find(name) for name in schema.features]
        features = tuple(i for i in found if i is not None)
        if len(set(features)) == d:
            label = table.find(schema.label)
            if label is None and not (layout and layout.named):
                label = find_label(table, features)
            return features, None if label in features else label
        if layout and layout.named:
            absent = [n for n, i in zip(schema.features, found, strict=True) if i is None]
            raise table.error(
                f"it lacks columns that the model uses: {listing(absent or schema.features)}."
            )
    return _by_position(table, schema, layout) if layout else _first_features(table, d)


def _by_position(
    table: Table, schema: Schema, layout: Layout
) -> tuple[tuple[int, ...], int | None]:
    width, d = len(table.columns), len(layout.features)
    if width == layout.width:
        return layout.features, layout.label
    last = table.columns[-1]
    known = last.rows_of(schema.positive.text) | last.rows_of(schema.negative.text)
    if width == d + 1 and np.all(known | last.missing):  # the points as they are exported
        return tuple(range(d)), d
    if width == layout.width - 1:
        return tuple(i - (i > layout.label) for i in layout.features), None
    if width == d:
        return tuple(range(d)), None
    raise table.error(
        f"it has {width} columns, but the training file had {layout.width}, "
        f"of which the model uses {listing(schema.features)}."
    )


def _first_features(table: Table, d: int) -> tuple[tuple[int, ...], int | None]:
    if len(table.columns) == d:
        return tuple(range(d)), None
    label = find_label(table)
    if len(feature_columns(table, label)) < d:  # what looked like classes is a feature
        label = None
    features = feature_columns(table, label)[:d]
    if len(features) < d:
        raise table.error(f"the model needs {d} columns of numbers, but it has {len(features)}.")
    return features, label


def _sparse_features(table: Table, schema: Schema) -> list[Column]:
    names = schema.features
    if not all(map(FEATURE_NAME.fullmatch, names)):  # trained on another format
        first = 0 if table.find("feature 0") is not None else 1
        names = tuple(f"feature {first + i}" for i in range(len(names)))
        if len(table.columns) - 1 > len(names):
            highest = quoted(table.columns[-2].name)
            raise table.error(f"it goes up to {highest}, but the model has {len(names)} features.")
    zeros = np.zeros(len(table))
    places = zip(names, map(table.find, names), strict=True)
    return [Column.of_numbers(name, zeros) if i is None else table.columns[i] for name, i in places]
