"""Taking the chosen columns and classes out of a Table, and saying what was done."""

from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import (
    MAX_MAGNITUDE,
    WEIGHT_RANGE,
    Dataset,
    Floats,
    Mask,
    Schema,
    class_code,
    class_numbers,
)
from smo_gui.data.extremes import extreme_values
from smo_gui.data.targets import Target
from smo_gui.data.words import number, one_line
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.account import Account
from smo_gui.formats.tables.categories import category_codes, unseen_note
from smo_gui.formats.tables.choice import Choice, counts_the_rows, is_half_empty
from smo_gui.formats.tables.classes import NO_CLASS, Classed, testing_classes, training_classes
from smo_gui.formats.tables.column import Column, Role, Type
from smo_gui.formats.tables.matching import matching_columns
from smo_gui.formats.tables.names import is_date
from smo_gui.formats.tables.naming import schema_of
from smo_gui.formats.tables.split_advice import doubt_about_random_split
from smo_gui.formats.tables.splitting import split_keys
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.language import mark, tr

_LEFT_OUT_AS: dict[Role | Type, str] = {
    Role.ID: mark("{name} (an ID)"),
    Role.IGNORED: mark("{name} (declared no feature)"),
    Role.WEIGHT: mark("{name} (the weights)"),
    Type.CATEGORY: mark("{name} (too many categories)"),
    Type.TEXT: mark("{name} (text)"),
    Type.DATE: mark("{name} (dates)"),
}
_MOST_MISTAKABLE = 20  # whole numbers, which could be classes as well as amounts
_NOT_A_NUMBER = mark(
    "line {line} has {cell} in {column}, which is not a number. Correct it, or read the column as "
    "categories (--categorical), or leave it out (--exclude)."
)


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
    features = [table.columns[i] for i in choice.features]
    label = None if choice.label is None else table.columns[choice.label]
    if not features:
        cause = tr("it has no column of numbers or of categories to use as a feature.")
        raise table.error(" ".join([cause, *_about_unused(table, {label}, choice)]))
    if len({*features, label}) <= len(features):
        raise table.error(tr("the features and the target must all be different columns."))
    schema, classed = schema_of(table, choice), None
    for column in (table.columns[i] for i in choice.features if i not in choice.categorical):
        table.refuse(column, column.not_numbers & (column.kinds != cells.UNCLEAR), _NOT_A_NUMBER)
    if choice.target is Target.NONE:
        label = None
    elif label and schema.classes:
        classed = training_classes(label, schema)
    found = _extract(table, features, label, schema, classed, table.weights, choice.id_column)
    if (keys := split_keys(table, choice.split)) is not None:
        found = replace(found, dataset=replace(found.dataset, split_keys=keys[found.account.kept]))
    doubt = doubt_about_random_split(table, label) if label and keys is None else ""
    remarks = (*found.remarks, *_about_extremes(found), *filter(None, [doubt]))
    found = replace(found, remarks=remarks)
    left_out = _about_unused(table, {*features, label}, choice)
    return replace(found, summary=(*found.summary, *left_out))


def extract_like(
    table: Table, schema: Schema, target: Target = Target.CLASSES, training: Dataset | None = None
) -> Extraction:
    """Return a test file's points, by the training file's columns and classes.

    If the `training` rows are given, a remark tells of any groups that the two share.
    """
    features, label, notes = matching_columns(table, schema)
    label = None if target is Target.NONE else label and label.with_values(schema.class_texts)
    if target is not Target.NONE and not (label and label.n_classes):
        raise table.error(
            tr("a test file needs the target, {column}.", column=quoted(schema.label))
        )
    classed = testing_classes(table, label, schema) if label and schema.classes else None
    id_column = table.find(schema.id_name) if schema.id_name else None
    found = _extract(table, features, label, schema, classed, None, id_column)
    has_groups = schema.split.kind == "group" and schema.id_name == schema.split.column
    if training and training.ids is not None and has_groups and id_column is not None:
        known = set(training.ids.tolist()) - {""}
        if shared := sum(name in known for name in table.columns[id_column].all_cells()):
            overlap = tr(
                "{count:,} of its rows have a {column} that is also in the training file, so its "
                "scores do not tell how the model does on new ones.",
                count=shared,
                column=quoted(schema.split.column),
            )
            notes = (*notes, overlap)
    return replace(found, remarks=(*notes, *found.remarks))


def features_like(
    table: Table, schema: Schema, missing: str = "auto"
) -> tuple[Floats, Mask, list[str]]:
    """Return the features of every row, which rows can be answered, and notes on the reading.

    Gaps are filled or skipped as in training, unless `missing` says which.
    """
    schema = schema if missing == "auto" else replace(schema, fills_gaps=missing == "fill")
    features, _, notes = matching_columns(table, schema)
    (X, unseen), account = _matrix(table, features, schema), Account(table)
    filled = _deal_with_gaps(account, features, schema)
    return X, account.kept, [*table.notes, *notes, *account.notes, *unseen, *filled]


def _deal_with_gaps(account: Account, features: list[Column], schema: Schema) -> list[str]:
    if not schema.fills_gaps:
        account.skip_gaps(*features)
        return []
    counts = {column.name: np.count_nonzero(column.missing & account.kept) for column in features}
    gappy = [f"{name} ({count:,})" for name, count in counts.items() if count]
    note = tr(
        "Gaps get the training median, or a category of their own: {names}.",
        names=listing(gappy, 4),
    )
    return [note] if gappy else []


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


def _matrix(table: Table, features: list[Column], schema: Schema) -> tuple[Floats, list[str]]:
    X, notes = np.empty((len(table), len(features))), []
    for i, column in enumerate(features):
        if categories := schema.categories_of(i):
            X[:, i] = category_codes(column, categories)
            notes += unseen_note(column, X[:, i])
        else:
            X[:, i] = _numbers(table, column)
    return X, notes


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
    label: Column | None,
    schema: Schema,
    classed: Classed | None,
    weight_column: Column | None,
    id_column: int | None,
) -> Extraction:
    (X, notes), y, account = _matrix(table, features, schema), np.ones(len(table)), Account(table)
    if label:
        account.skip_gaps(label)
        y = class_code(classed.numbers) if classed else _numbers(table, label)
    if classed:
        account.skip(classed.numbers == NO_CLASS, "other_class", label)
    notes += _deal_with_gaps(account, features, schema)
    weights = _weights(account, weight_column) if weight_column else None
    if not (kept := account.kept).any():
        raise table.error(tr("no row has a target to learn and a value for every feature."))

    names = table.lines if id_column is None else table.columns[id_column].all_cells()
    ids = np.asarray(names, np.dtypes.StringDType())[kept]
    dataset = Dataset(X if kept.all() else X[kept], y[kept], schema, weights, ids)
    summary = [tr("Features: {names}.", names=listing(schema.features))]
    if texts := [
        name for name, kinds in zip(schema.features, schema.categories, strict=False) if kinds
    ]:
        summary.append(tr("Coded as categories: {names}.", names=listing(texts)))
    summary += _about_target(dataset) if label else []
    remarks = [*table.notes, *(classed.notes if classed else ()), *account.notes, *notes]
    if weights is not None:
        remarks.append(tr("Each row's weight multiplies its C."))
    return Extraction(dataset, account, tuple(summary), tuple(remarks))


def _about_target(data: Dataset) -> list[str]:
    schema, column = data.schema, listing([data.schema.label])
    if not schema.classes:
        low, high = number(data.y.min()), number(data.y.max())
        lines = [tr("Target: {column}, from {low} to {high}.", column=column, low=low, high=high)]
        if not (data.y % 1).any() and 1 < len(np.unique(data.y)) <= _MOST_MISTAKABLE:
            lines.append(
                tr("If these numbers are classes, choose classification (--task classify).")
            )
        return lines
    counts = np.bincount(class_numbers(data.y), minlength=len(schema.classes)).tolist()
    names = [listing([each.text]) for each in schema.classes]
    if len(names) > 2:
        sizes = listing([f"{name} ({n:,})" for name, n in zip(names, counts, strict=True)], 12)
        lines = [tr("Target: {column}. Its classes: {names}.", column=column, names=sizes)]
        if (
            not isinstance(schema.classes[0].value, str)
            and schema.label.lower() not in cells.CLASS_COLUMN_NAMES
        ):
            lines.append(tr("If these numbers are amounts, choose regression (--task regress)."))
        return lines
    lines = [
        tr(
            "Target: {column}. +1 is {positive} ({positives:,} of the rows), "
            "and −1 is {negative} ({negatives:,}).",
            column=column,
            positive=names[1],
            negative=names[0],
            positives=counts[1],
            negatives=counts[0],
        )
    ]
    if schema.others and schema.against_rest:
        lines.append(tr("Merged into −1: {names}.", names=listing(schema.others)))
    elif schema.others:
        lines.append(tr("Classes left out: {names}.", names=listing(schema.others)))
    return lines


def _about_extremes(found: Extraction) -> list[str]:
    """Return a note that names the first extreme value of each column, which may be mistyped."""
    data, lines = found.dataset, found.account.table.lines[found.account.kept]
    schema = data.schema
    columns = {
        name: x
        for k, (name, x) in enumerate(zip(schema.features, data.X.T, strict=True))
        if not (schema.categories_of(k) or schema.is_sparse)
    } | ({} if schema.classes else {schema.label: data.y})
    places = []
    for name, x in columns.items():
        present = np.flatnonzero(~np.isnan(x))
        if (extreme := extreme_values(x[present, None])) is not None:
            row = present[extreme.argmax()]
            about = {"value": f"{x[row]:.7g}", "name": one_line(name, 22), "line": lines[row]}
            one, several = (
                mark("{value} in {name} (line {line})"),
                mark("{value} in {name} (line {line}, one of {count:,})"),
            )
            count = int(extreme.sum())
            places.append(tr(one if count == 1 else several, count=count, **about))
    note = tr(
        "Check these extreme values, which are used as they stand: {places}.",
        places=listing(places, 4),
    )
    return [note] if places else []


def _about_unused(table: Table, used: set[Column | None], choice: Choice) -> list[str]:
    names = [_with_reason(table, column, choice) for column in table.columns if column not in used]
    return [tr("Columns left out: {names}.", names=listing(names))] if names else []


def _with_reason(table: Table, column: Column, choice: Choice) -> str:
    name = column.name[:40]
    if column.name == choice.split.column and choice.split.kind == "group":
        return tr("{name} (the groups)", name=name)
    if not column.role and counts_the_rows(table, column):
        return tr("{name} (a row counter)", name=name)
    if not column.role and is_half_empty(table, column):
        return tr("{name} (mostly empty)", name=name)
    if not column.role and is_date(column.name):
        return tr(_LEFT_OUT_AS[Type.DATE], name=name)
    reason = column.role or (None if column.can_be_feature else column.type)
    return tr(_LEFT_OUT_AS[reason], name=name) if reason else name
