"""The schema of a table's chosen columns: their names, their places, and the target's classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import MAX_CLASSES, ClassName, Layout, Schema
from smo_gui.data.targets import Target
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.categories import categories_of
from smo_gui.formats.tables.choice import Choice
from smo_gui.formats.tables.classes import check_labels, check_spellings, commonest_spellings
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.notation import has_thousands_commas
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import is_signed_points
from smo_gui.language import tr

_MOST_KEPT_CLASSES = 1000


def schema_of(table: Table, choice: Choice) -> Schema:
    has_commas = any(column.has_decimal_comma for column in table.columns)
    numbers = [table.columns[i] for i in choice.features if i not in choice.categorical]
    has_thousands = any(map(has_thousands_commas, numbers))
    units = tuple("" if i in choice.categorical else table.columns[i].unit for i in choice.features)
    places = choice.features, choice.label, len(table.columns)
    schema = Schema(
        layout=Layout(
            *places, table.named, table.first_index, table.encoding, has_commas, has_thousands
        ),
        units=units if any(units) else (),
        split=choice.split,
    )
    kinds = tuple(
        categories_of(table, table.columns[i]) if i in choice.categorical else None
        for i in choice.features
    )
    schema = replace(
        schema,
        categories=kinds if choice.categorical else (),
        fills_gaps=choice.fills_gaps(table),
        id_name=None if choice.id_column is None else table.columns[choice.id_column].name,
    )
    label = None if choice.label is None else table.columns[choice.label]
    if label and choice.target is Target.QUANTITY:
        _require_numbers(table, label)
        schema = replace(schema, classes=())
    elif label and choice.target is Target.CLASSES:
        check_labels(table, label)
        schema = _with_classes(schema, table, label, choice)
    is_data_txt = not table.named and not table.is_sparse and is_signed_points(table)
    if is_data_txt and (choice.features, choice.label) == ((0, 1), 2):
        return schema
    names = tuple(table.columns[i].name for i in choice.features)
    return replace(schema, features=names, label=label.name if label else schema.label)


def _require_numbers(table: Table, label: Column) -> None:
    if label.n_classes and np.isnan(label.numbers).all():
        raise table.error(
            tr(
                "regression needs a target of numbers, but {column} holds text: {names}.",
                column=quoted(label.name),
                names=listing(label.words, 4),
            )
        )


def _with_classes(schema: Schema, table: Table, label: Column, choice: Choice) -> Schema:
    positive, negative = choice.positive, choice.negative
    if positive is None:
        _require_a_few(table, label)
        check_spellings(table, label, *commonest_spellings(label))
        return replace(schema, classes=_named(label.classes(), in_order=True))
    if positive == negative:
        raise table.error(tr("{name} cannot be both positive and negative.", name=quoted(positive)))
    against_rest = negative is None and label.n_classes > 2
    others = label.classes(among=~label.rows_of(positive, negative or ""))
    if negative is None:
        negative = others.pop() if len(others) == 1 else f"not {positive}"
    check_spellings(table, label, positive, negative)
    kept = tuple(others) if len(others) <= _MOST_KEPT_CLASSES else None
    return replace(
        schema, classes=_named([negative, positive]), against_rest=against_rest, others=kept
    )


def _require_a_few(table: Table, label: Column) -> None:
    about = {"column": quoted(label.name), "count": label.n_classes}
    if label.is_numeric and label.n_classes > (MAX_CLASSES if label.is_whole else 2):
        raise table.error(
            tr(
                "{column} holds {count:,} different numbers, and classes are at most {limit} whole "
                "numbers. For measurements choose regression (--task regress).",
                limit=MAX_CLASSES,
                **about,
            )
        )
    if not 2 <= label.n_classes <= MAX_CLASSES:
        raise table.error(
            tr(
                "the number of classes must be from 2 to {limit}, and {column} holds {count:,}.",
                limit=MAX_CLASSES,
                **about,
            )
        )


def _named(texts: list[str], in_order: bool = False) -> tuple[ClassName, ...]:
    numbers = [cells.read_cell(text)[0] for text in texts]
    values: Sequence[float | str] = list(texts)
    if np.isfinite(numbers).all():
        values = [int(n) for n in numbers] if all(n.is_integer() for n in numbers) else numbers
    classes = list(map(ClassName, values, texts, strict=True))
    return tuple(sorted(classes, key=lambda each: each.value) if in_order else classes)
