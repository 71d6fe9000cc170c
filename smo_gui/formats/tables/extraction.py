"""Taking the chosen columns and classes out of a Table, and saying what was done."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import (
    MAX_MAGNITUDE,
    WEIGHT_RANGE,
    ClassName,
    Dataset,
    Floats,
    Layout,
    Schema,
)
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.account import Account
from smo_gui.formats.tables.choice import Choice, is_half_empty
from smo_gui.formats.tables.classes import (
    Sides,
    check_labels,
    check_spellings,
    testing_sides,
    training_sides,
)
from smo_gui.formats.tables.column import Column, Role, Type
from smo_gui.formats.tables.matching import matching_columns
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import is_signed_points
from smo_gui.language import mark, tr

_MOST_KEPT_CLASSES = 1000
_LEFT_OUT_AS: dict[Role | Type, str] = {
    Role.ID: mark("{name} (an ID)"),
    Role.IGNORED: mark("{name} (declared no feature)"),
    Role.WEIGHT: mark("{name} (the weights)"),
    Type.CATEGORY: mark("{name} (categories)"),
    Type.TEXT: mark("{name} (text)"),
    Type.DATE: mark("{name} (dates)"),
}


@dataclass(frozen=True)
class Extraction:
    dataset: Dataset
    account: Account
    summary: tuple[str, ...]  # which columns and classes were used
    remarks: tuple[str, ...]  # what was left out, or read in a way that could surprise

    @property
    def notes(self) -> tuple[str, ...]:
        return self.summary + self.remarks


def extract(table: Table, choice: Choice) -> Extraction:
    features, label = [table.columns[i] for i in choice.features], table.columns[choice.label]
    if len(used := {*features, label}) <= len(features):
        raise table.error(tr("the features and the class must all be different columns."))
    if choice.positive == choice.negative:
        raise table.error(
            tr("{name} cannot be both positive and negative.", name=quoted(choice.positive))
        )
    schema = _schema(table, choice)
    check_labels(table, label)
    check_spellings(table, label, schema.positive.text, schema.negative.text)
    found = _extract(table, features, label, schema, training_sides(label, schema), table.weights)
    if unused := [column for column in table.columns if column not in used]:
        names = listing([_with_reason(table, column) for column in unused])
        left_out = tr("Columns left out: {names}.", names=names)
        return replace(found, summary=(*found.summary, left_out))
    return found


def extract_like(table: Table, schema: Schema) -> Extraction:
    """A test file's points, by the training file's columns and classes."""
    features, label, notes = matching_columns(table, schema)
    label = label and label.with_values(schema.class_texts)
    if label is None or not label.n_classes:
        raise table.error(
            tr("a test file needs the class column, {column}.", column=quoted(schema.label))
        )
    found = _extract(table, features, label, schema, testing_sides(table, label, schema), None)
    return replace(found, remarks=(*notes, *found.remarks))


def features_like(table: Table, schema: Schema) -> tuple[Floats, list[str]]:
    """The features of every row, with NaN for a missing value; and notes on the reading."""
    features, _, notes = matching_columns(table, schema)
    account = Account(table)
    account.skip_gaps(*features)
    return _matrix(table, features), [*table.notes, *notes, *account.notes]


def _schema(table: Table, choice: Choice) -> Schema:
    label, negative = table.columns[choice.label], choice.negative
    against_rest = negative is None and label.n_classes > 2
    others = label.classes(among=~label.rows_of(choice.positive, negative or ""))
    if negative is None:
        negative = others.pop() if len(others) == 1 else f"not {choice.positive}"
    texts = (negative, choice.positive)
    numbers = [cells.read_cell(text)[0] for text in texts]
    values: Sequence[float | str] = list(texts)
    if np.isfinite(numbers).all():
        values = [int(n) for n in numbers] if all(n.is_integer() for n in numbers) else numbers
    width = len(table.columns)
    schema = Schema(
        negative=ClassName(values[0], texts[0]),
        positive=ClassName(values[1], texts[1]),
        against_rest=against_rest,
        others=tuple(others) if len(others) <= _MOST_KEPT_CLASSES else None,
        layout=Layout(
            choice.features,
            choice.label,
            width,
            table.named,
            table.first_index,
            table.encoding,
            decimal_comma=any(column.has_decimal_comma for column in table.columns),
        ),
    )
    is_data_txt = not table.named and not table.is_sparse and is_signed_points(table)
    if is_data_txt and (choice.features, choice.label) == ((0, 1), 2):
        return schema
    names = tuple(table.columns[i].name for i in choice.features)
    return replace(schema, features=names, label=label.name)


def _numbers(table: Table, column: Column) -> Floats:
    table.refuse(
        column,
        column.not_numbers & (column.kinds == cells.UNCLEAR),
        mark(
            "line {line} has {cell} in {column}, which may mark decimals or thousands. "
            "Use one decimal mark throughout, and no thousands separators."
        ),
    )
    table.refuse(
        column,
        column.not_numbers,
        mark("line {line} has {cell} in {column}, which is not a number."),
    )
    table.require_finite(column)
    table.refuse(
        column,
        np.abs(column.numbers) > MAX_MAGNITUDE,
        mark("line {line} has {cell} in {column}, which is beyond the limit of ±{limit:g}."),
        limit=MAX_MAGNITUDE,
    )
    return column.numbers


def _matrix(table: Table, features: list[Column]) -> Floats:
    X = np.empty((len(table), len(features)))
    for i, column in enumerate(features):
        X[:, i] = _numbers(table, column)
    return X


def _weights(account: Account, column: Column) -> Floats:
    weights, (low, high) = _numbers(account.table, column), WEIGHT_RANGE
    account.table.refuse(
        column,
        (weights != 0) & ((weights < low) | (weights > high)),
        mark("line {line} has {cell} in {column}, but a weight is 0 or from {low:g} to {high:g}."),
        low=low,
        high=high,
    )
    account.skip_gaps(column)
    account.skip(weights == 0, "no_weight", column)
    return weights[account.kept]


def _extract(
    table: Table,
    features: list[Column],
    label: Column,
    schema: Schema,
    sides: Sides,
    weight_column: Column | None,
) -> Extraction:
    X, account = _matrix(table, features), Account(table)
    account.skip_gaps(label)
    account.skip(~(sides.positive | sides.negative), "other_class", label)
    account.skip_gaps(*features)
    weights = _weights(account, weight_column) if weight_column else None
    if not (kept := account.kept).any():
        raise table.error(tr("no row has one of the chosen classes and a value for every feature."))

    y = np.where(sides.positive[kept], 1.0, -1.0)
    summary = [
        tr("Features: {names}.", names=listing(schema.features)),
        tr(
            "Target: {column}. +1 is {positive} ({positives:,} of the rows), "
            "and −1 is {negative} ({negatives:,}).",
            column=listing([schema.label]),
            positive=listing([schema.positive.text]),
            negative=listing([schema.negative.text]),
            positives=np.count_nonzero(y > 0),
            negatives=np.count_nonzero(y < 0),
        ),
    ]
    if schema.others and schema.against_rest:
        summary.append(tr("Merged into −1: {names}.", names=listing(schema.others)))
    elif schema.others:
        summary.append(tr("Classes left out: {names}.", names=listing(schema.others)))
    remarks = [*table.notes, *sides.notes, *account.notes]
    if weights is not None:
        remarks.append(tr("Each row's weight multiplies its C."))
    dataset = Dataset(X if kept.all() else X[kept], y, schema, weights)
    return Extraction(dataset, account, tuple(summary), tuple(remarks))


def _with_reason(table: Table, column: Column) -> str:
    name = column.name[:40]
    if not column.role and is_half_empty(table, column):
        return tr("{name} (mostly empty)", name=name)
    return tr(_LEFT_OUT_AS.get(column.role or column.type, "{name}"), name=name)
