"""Finding the training file's columns in a test or prediction file."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Layout, Schema
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.choice import feature_columns
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.names import is_id
from smo_gui.formats.tables.notation import with_thousands_commas
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import find_label, named_label
from smo_gui.language import mark, tr

Places = tuple[tuple[int, ...], int | None]  # of the features, and of the class


class Match(NamedTuple):
    features: list[Column]  # in the schema's order
    label: Column | None
    notes: tuple[str, ...] = ()


def matching_columns(table: Table, schema: Schema) -> Match:
    if table.first_index is not None:
        return _by_index(table, table.first_index, schema)
    features, label = _places(table, schema)
    columns = [
        table.columns[i].with_values(schema.categories_of(k) or ()) for k, i in enumerate(features)
    ]
    expects_commas = schema.layout is not None and schema.layout.decimal_comma
    if expects_commas and not any(column.has_decimal_point for column in columns):
        columns = [column.doubting(column.with_point) for column in columns]
    if schema.layout and schema.layout.thousands_comma and not expects_commas:
        columns = list(map(with_thousands_commas, columns))
    for k, column in enumerate(columns):
        if not schema.categories_of(k):
            _require_same_unit(table, column, schema.units[k] if schema.units else "")
    return Match(columns, None if label is None else table.columns[label])


def _require_same_unit(table: Table, column: Column, unit: str) -> None:
    """A bare 11 may stand for 11%, but so may 0.11."""
    if column.unit not in ("", unit):
        message = mark("line {line} has {cell} in {column}, but the training file had no {sign}.")
        table.refuse(column, ~column.missing, message, sign=column.unit)
    if unit == "%" and not column.unit and not (np.abs(column.numbers) > 1).any():
        message = mark(
            "line {line} has {cell} in {column}, which may be a fraction or a percentage. Write "
            "it with %, as the training file did."
        )
        table.refuse(column, np.abs(column.numbers) > 0, message)


def _places(table: Table, schema: Schema) -> Places:
    layout, d = schema.layout, len(schema.features)
    if table.named:
        found = [table.find(name.strip()) for name in schema.features]
        features = tuple(i for i in found if i is not None)
        if len(set(features)) == d:
            label = table.find(schema.label)
            if label is None:
                label = _other_label(table, schema, features)
            return features, None if label in features else label
        if schema.has_names:
            absent = [n for n, i in zip(schema.features, found, strict=True) if i is None]
            raise table.error(
                tr(
                    "it lacks columns that the model uses: {names}.",
                    names=listing(absent or schema.features),
                )
            )
    if not layout:
        return _first_features(table, schema)
    features, label = _by_position(table, schema, layout)
    if ids := [table.columns[i].name for i in features if is_id(table.columns[i].name)]:
        raise table.error(
            tr(
                "by its place, {column} would be read as a feature. Remove it.",
                column=quoted(ids[0]),
            )
        )
    return features, label


def _other_label(table: Table, schema: Schema, features: tuple[int, ...]) -> int | None:
    """If the training file named its class column, no other can stand in for it."""
    if schema.layout and schema.layout.named:
        return None
    return find_label(table, features) if schema.classes else named_label(table)


def _n_strangers(column: Column, schema: Schema) -> int:
    return len(column.classes(among=~column.rows_of(*schema.class_texts)))


def _may_be_target(column: Column, schema: Schema) -> bool:
    return not _n_strangers(column, schema) if schema.classes else column.is_numeric


def _by_position(table: Table, schema: Schema, layout: Layout) -> Places:
    width, d = len(table.columns), len(layout.features)
    if width == layout.width:
        _require_classes_in_place(table, schema, layout)
        return layout.features, layout.label
    without_class = tuple(
        i - (layout.label is not None and i > layout.label) for i in layout.features
    )
    lacks_class = layout.label is not None and width == layout.width - 1
    if width == d + 1 and _may_be_target(table.columns[-1], schema):  # as points are exported
        is_ambiguous = lacks_class and without_class != tuple(range(d))
        if is_ambiguous and all(table.columns[i].is_numeric for i in without_class):
            raise table.error(
                tr(
                    "it has one column fewer than the training file, and that could be the class "
                    "or another. Give all the columns, or only the features."
                )
            )
        return tuple(range(d)), d
    if lacks_class:
        return without_class, None
    if width == d:
        return tuple(range(d)), None
    raise table.error(
        tr(
            "it has {count} columns, but the training file had {expected}, of which the model "
            "uses {names}.",
            count=width,
            expected=layout.width,
            names=listing(schema.features),
        )
    )


def _require_classes_in_place(table: Table, schema: Schema, layout: Layout) -> None:
    """As many columns is not enough: an ID may have come, and the class gone."""
    if layout.label is None or not schema.classes:
        return
    column, first = table.columns[layout.label], schema.classes[-1]
    strangers = _n_strangers(column, schema)
    is_shifted = column.is_numeric and strangers > max(1, column.n_classes / 2)
    were_words = isinstance(first.value, str) and not cells.is_number(first.text)
    if (
        is_shifted
        and schema.others is not None
        and (strangers > 2 or not column.is_whole or were_words)
    ):
        raise table.error(
            tr(
                "column {number} held the classes in the training file, but here holds {values}. "
                "Give the columns in the same order, or only the features.",
                number=layout.label + 1,
                values=listing(column.classes(), 4),
            )
        )


def _first_features(table: Table, schema: Schema) -> Places:
    d = len(schema.features)
    if len(table.columns) == d:
        return tuple(range(d)), None
    label = find_label(table) if schema.classes else len(table.columns) - 1
    if len(feature_columns(table, label)) < d:  # what looked like classes is a feature
        label = None
    features = feature_columns(table, label)
    if len(features) != d:
        raise table.error(
            tr(
                "the model needs {expected} columns of numbers, but it has {count}.",
                expected=d,
                count=len(features),
            )
        )
    return features, label


def _by_index(table: Table, first: int, schema: Schema) -> Match:
    given = dict(enumerate(table.columns[:-1], first))
    wanted, seen = schema.indices, schema.all_indices
    if not schema.is_sparse and first == 0 and len(given) <= len(wanted):  # it counts from 0
        wanted = seen = range(len(wanted))
    zeros = Column.of_numbers("", np.zeros(len(table)))
    features = [given.get(index, zeros) for index in wanted]
    further = [
        index for index, column in given.items() if index not in seen and column.numbers.any()
    ]
    note = tr(
        "Ignored the indices {indices}: the training data had {first} to {last}.",
        indices=listing(further),
        first=seen[0],
        last=seen[-1],
    )
    return Match(features, table.columns[-1], (note,) if further else ())
