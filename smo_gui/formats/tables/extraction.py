"""Taking the chosen columns and classes out of a Table, and saying what was done."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import (
    MAX_MAGNITUDE,
    ClassName,
    Dataset,
    Floats,
    Layout,
    Mask,
    Schema,
)
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.choice import Choice, check_labels, folded, is_signed_points
from smo_gui.formats.tables.matching import matching_columns
from smo_gui.formats.tables.table import Column, Table, listing, quoted


@dataclass(frozen=True)
class Extraction:
    dataset: Dataset
    notes: tuple[str, ...]  # which columns and classes were used, and what was left out


def extract(table: Table, choice: Choice) -> Extraction:
    features, label = [table.columns[i] for i in choice.features], table.columns[choice.label]
    if len({*features, label}) <= len(features):
        raise table.error("the features and the class must all be different columns.")
    if choice.positive == choice.negative:
        raise table.error(f"{quoted(choice.positive)} cannot be both positive and negative.")
    return _extract(table, features, label, _schema(table, choice))


def extract_like(table: Table, schema: Schema) -> Extraction:
    """A test file's points, by the training file's columns and classes."""
    features, label = matching_columns(table, schema)
    if label is None or not label.n_classes:
        raise table.error(f"a test file needs the class column, {quoted(schema.label)}.")
    sides = [label.rows_of(side.text) for side in (schema.positive, schema.negative)]
    if not schema.against_rest and not all(rows.any() for rows in sides):
        # Leaving out the strangers would hide that the file codes its classes in another way.
        known = f"{quoted(schema.positive.text)} nor {quoted(schema.negative.text)}"
        strangers = ~(sides[0] | sides[1] | label.missing)
        table.refuse(label, strangers, f"is neither of the training classes, {known}")
    return _extract(table, features, label, schema)


def features_like(table: Table, schema: Schema) -> Floats:
    """The features of every row, for prediction. A missing value is NaN."""
    return _matrix(table, matching_columns(table, schema)[0])


def _schema(table: Table, choice: Choice) -> Schema:
    label, negative = table.columns[choice.label], choice.negative
    against_rest = negative is None and label.n_classes > 2
    if negative is None:
        rest = np.flatnonzero(~(label.rows_of(choice.positive) | label.missing))
        negative = (
            label.cell(rest[0]) if rest.size and not against_rest else f"not {choice.positive}"
        )
    texts = (negative, choice.positive)
    numbers = [cells.read_cell(text)[0] for text in texts]
    values: Sequence[float | str] = list(texts)
    if np.isfinite(numbers).all():
        values = [int(n) for n in numbers] if all(n.is_integer() for n in numbers) else numbers
    schema = Schema(
        negative=ClassName(values[0], texts[0]),
        positive=ClassName(values[1], texts[1]),
        against_rest=against_rest,
        layout=Layout(choice.features, choice.label, len(table.columns), table.named),
    )
    is_data_txt = not table.named and not table.sparse and is_signed_points(table)
    if is_data_txt and (choice.features, choice.label) == ((0, 1), 2):
        return schema
    names = tuple(table.columns[i].name for i in choice.features)
    return replace(schema, features=names, label=label.name)


def _matrix(table: Table, features: list[Column]) -> Floats:
    X = np.empty((len(table), len(features)))
    for i, column in enumerate(features):
        unclear = column.not_numbers & (column.kinds == cells.UNCLEAR)
        advice = "Use one decimal mark throughout, and no thousands separators"
        table.refuse(column, unclear, f"may mark decimals or thousands. {advice}")
        table.refuse(column, column.not_numbers, "is not a number")
        table.refuse(column, np.isinf(column.numbers), "is not finite")
        too_large = np.abs(column.numbers) > MAX_MAGNITUDE
        table.refuse(column, too_large, f"is beyond the limit of ±{MAX_MAGNITUDE:g}")
        X[:, i] = column.numbers
    return X


def _extract(table: Table, features: list[Column], label: Column, schema: Schema) -> Extraction:
    X = _matrix(table, features)
    check_labels(table, label)
    positive = label.rows_of(schema.positive.text)
    negative = label.rows_of(schema.negative.text)
    others = ~(positive | negative | label.missing)
    other_classes = _other_classes(table, label, others, schema)
    wanted = positive | negative | (others & schema.against_rest)
    skipped = label.missing | (wanted & np.isnan(X).any(axis=1))
    kept = wanted & ~skipped
    if not kept.any():
        raise table.error("no row has one of the chosen classes and a value for every feature.")

    used = {*features, label}
    notes = [
        *table.notes,
        f"Features: {listing([column.name for column in features])}.",
        f"Classes, from {label.name}: {schema.positive.text} is +1 ({_rows(kept & positive)}) "
        f"and {schema.negative.text} is −1 ({_rows(kept & ~positive)}).",
    ]
    if unused := [_with_reason(column) for column in table.columns if column not in used]:
        notes.append(f"Columns left out: {listing(unused)}.")
    if other_classes:
        names = listing(other_classes)
        left_out = f"Classes left out: {names} ({_rows(others)}: {_lines(table, others, 3)})."
        notes.append(f"Merged into −1: {names}." if schema.against_rest else left_out)
    if skipped.any():
        notes.append(
            f"Skipped {_rows(skipped)} with a missing value: {_lines(table, skipped, 20)}."
        )
    y = np.where(positive[kept], 1.0, -1.0)
    return Extraction(Dataset(X if kept.all() else X[kept], y, schema), tuple(notes))


def _other_classes(table: Table, label: Column, others: Mask, schema: Schema) -> list[str]:
    """The classes not chosen. One that is a chosen word typed another way is a fault."""
    if not others.any():
        return []
    names = label.classes(among=others)
    for side in (schema.positive.text, schema.negative.text):
        if len(side) > 1 and not cells.is_number(side):  # a and A may well differ
            for name in (name for name in names if folded(name) == folded(side)):
                table.refuse(label, label.rows_of(name), f"is {quoted(side)} spelled another way")
    return names


def _with_reason(column: Column) -> str:
    if column.is_id:
        return f"{column.name} (an ID)"
    if column.is_numeric:
        return column.name
    return f"{column.name} ({'empty' if column.missing.all() else 'text'})"


def _rows(rows: Mask) -> str:
    count = np.count_nonzero(rows)
    return "1 row" if count == 1 else f"{count:,} rows"


def _lines(table: Table, rows: Mask, most: int) -> str:
    lines = table.lines[rows]
    return f"{'line' if len(lines) == 1 else 'lines'} {listing(lines, most)}"
