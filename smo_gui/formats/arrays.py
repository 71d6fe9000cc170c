"""From a program's arrays and data frames to a Dataset."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_MAGNITUDE,
    MAX_ROWS,
    SIGNED,
    UNSEEN,
    ClassName,
    Dataset,
    Floats,
    Mask,
    Schema,
    Split,
    class_code,
)
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats import tables
from smo_gui.formats.tables.cells import guard, read_cells
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.lookup import column_named
from smo_gui.formats.tables.readers.frame import is_frame, is_pandas, read_frame
from smo_gui.formats.tables.splitting import choose_split, split_keys
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import holds_measurements, may_be_either
from smo_gui.language import mark, tr


class Rows(NamedTuple):
    X: Floats
    schema: Schema
    kept: Mask  # of the rows that were given
    notes: tuple[str, ...] = ()
    ids: np.ndarray | None = None
    split_keys: Floats | None = None


class DataOptions(NamedTuple):
    """The caller's choices about X and y, which have the meanings of the command line's."""

    missing: str = "auto"
    group: Any = None  # a column's name, "none", or a value for each row
    time: Any = None
    features: Sequence[str] | None = None
    exclude: Sequence[str] | None = None
    categorical: Sequence[str] | None = None


# By default, pandas.read_csv turns these texts into NaN.
_PANDAS_MISSING = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "<NA>", "#N/A", "#NA"}


def _as_points(X: Any, may_have_gaps: bool) -> Floats:
    if hasattr(X, "toarray"):  # a sparse matrix
        _check_size(X.shape)
        X = X.toarray()
    try:
        points = np.asarray(X)
        if points.dtype.kind in "cmM":
            raise TypeError(tr("it holds {kind} values", kind=points.dtype))
        points = points.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            tr("X must be a data frame, or a table of real numbers: {cause}", cause=error)
        ) from error
    if points.ndim != 2 or not points.shape[1]:
        raise InputError(
            tr("X must have the shape (points, features), not {shape}.", shape=points.shape)
        )
    if points.size and not -MAX_MAGNITUDE <= points.min() <= points.max() <= MAX_MAGNITUDE:
        faults = (
            np.abs(points) > MAX_MAGNITUDE if may_have_gaps else ~(np.abs(points) <= MAX_MAGNITUDE)
        )
        for row, column in np.argwhere(faults)[:1]:
            raise InputError(
                tr(
                    "X[{row}, {column}] is {value}: values must be finite and within ±{limit:g}. "
                    "For gaps, train with missing='fill'.",
                    row=row,
                    column=column,
                    value=points[row, column],
                    limit=MAX_MAGNITUDE,
                )
            )
    return points


def _check_size(shape: tuple[int, ...]) -> None:
    if shape[0] > MAX_ROWS or math.prod(shape) > MAX_CELLS:
        raise InputError(
            tr(
                "X is beyond the limit of {rows:,} rows or {values:,} values.",
                rows=MAX_ROWS,
                values=MAX_CELLS,
            )
        )


def rows_like(X: Any, schema: Schema, missing: str = "auto") -> Rows:
    """Return the rows to predict. A frame's columns are found by name.

    Rows with gaps are skipped, unless the model or `missing` fills them.
    """
    if schema.categories and not is_frame(X):
        raise InputError(tr("This model has text features, so X must be a data frame."))
    if is_frame(X) and len(X):
        table, names = read_frame(X), [name.strip() for name in schema.features]
        absent = [name for name in names if table.find(name) is None]
        if absent and (schema.has_names or schema.categories):
            raise InputError(
                tr("X lacks columns that the model uses: {names}.", names=listing(absent))
            )
        if not absent:
            doubts: list[str] = []
            if schema.layout and is_pandas(X):
                table, doubts = _with_categories_restored(table, schema)
            points, kept, notes = tables.features_like(replace(table, named=True), schema, missing)
            texts = zip(points.T, schema.categories, strict=False)
            has_unseen = any((x == UNSEEN).any() for x, kinds in texts if kinds)
            is_surprising = has_unseen or (missing == "auto" and not kept.all())
            return Rows(points[kept], schema, kept, (*doubts, *(notes if is_surprising else ())))
    points, expected = _as_points(X, schema.fills_gaps or missing != "auto"), len(schema.features)
    if points.shape[1] != expected:
        raise InputError(
            tr(
                "X has {count} features, but the model has {expected}.",
                count=points.shape[1],
                expected=expected,
            )
        )
    kept = ~np.isnan(points).any(axis=1) if missing == "skip" else np.ones(len(points), bool)
    return Rows(points if kept.all() else points[kept], schema, kept)


def category_lost_by_pandas(categories: Sequence[str] | None) -> str | None:
    """Return the one of these categories, such as "None", that pandas reads from a file as NaN."""
    return next((name for name in categories or () if name in _PANDAS_MISSING), None)


def _with_categories_restored(table: Table, schema: Schema) -> tuple[Table, list[str]]:
    """Take NaN for the training file's category that pandas reads so. Also return any doubts."""
    columns, doubts = list(table.columns), []
    for name, categories in zip(schema.features, schema.categories, strict=False):
        at, lost = table.find(name.strip()), category_lost_by_pandas(categories)
        if at is None or lost is None or not columns[at].missing.any():
            continue
        texts = [text or guard(lost) for text in columns[at].all_cells()]
        columns[at] = Column(columns[at].name, *read_cells(texts))
        if schema.fills_gaps:
            message = mark(
                "NaN in {column} is taken for the category {name}, which pandas reads as NaN. To "
                "tell it from a gap, read the file with keep_default_na=False."
            )
            doubts.append(tr(message, column=quoted(name), name=quoted(lost)))
    return replace(table, columns=tuple(columns)), doubts


def _frame_rows(X: Any, has_target: Mask, options: DataOptions) -> Rows:
    """Read a frame as a file would be read. A stand-in target marks the rows that lack one."""
    table = read_frame(X)
    features, excluded, categorical = (
        tuple(
            column_named(table, str(name), option) for name in _as_names(getattr(options, option))
        )
        for option in ("features", "exclude", "categorical")
    )
    # The other guess stays on beside "none", but not beside a value for each row.
    typed = [each if isinstance(each, str | None) else "none" for each in options[1:3]]
    has_own_keys = not all(isinstance(each, str | None) for each in options[1:3])
    split = Split() if has_own_keys else choose_split(table, None, *typed)
    name = "y" if table.find("y") is None else "y (the target)"
    target = Column.of_numbers(name, np.where(has_target, 0.0, np.nan))
    whole = replace(table, columns=(*table.columns, target))
    choice = tables.Choice(
        features, len(table.columns), target=Target.QUANTITY, missing=options.missing, split=split
    )
    found = tables.extract(whole, tables.with_usual_features(whole, choice, excluded, categorical))
    data, account = found.dataset, found.account
    schema = replace(data.schema, layout=None, named_by_frame=table.named, classes=SIGNED)
    expected = {*schema.features, schema.id_name, split.column if split.kind == "group" else None}
    expected.update(table.columns[i].name for i in excluded)
    unused = [column.name for column in table.columns if column.name not in expected]
    notes = (
        [tr("Columns left out: {names}.", names=listing(unused))] if unused and not features else []
    )
    notes += account.notes if options.missing == "auto" else ()
    return Rows(data.X, schema, account.kept, tuple(notes), data.ids, data.split_keys)


def _as_names(names: Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else () if names is None else names


def _array_rows(X: Any, options: DataOptions) -> Rows:
    """A bare array must be whole, unless `missing` says what to do."""
    names_columns = any(isinstance(each, str) and each != "none" for each in options[1:3])
    if names_columns or any(each is not None for each in options[3:]):
        raise InputError(tr("Columns can be chosen by name only if X is a data frame."))
    points = _as_points(X, options.missing != "auto")
    _check_size(points.shape)
    skips = options.missing == "skip"
    kept = ~np.isnan(points).any(axis=1) if skips else np.ones(len(points), bool)
    if not kept.any():
        raise InputError(tr("X has no rows."))
    names = tuple(f"x{number}" for number in range(1, points.shape[1] + 1))
    schema = Schema(names, fills_gaps=options.missing == "fill")
    return Rows(points if kept.all() else points[kept], schema, kept)


def _with_own_split(rows: Rows, options: DataOptions) -> Rows:
    """Apply a `group` or a `time` that was given as a value for each row."""
    given = {"group": options.group, "time": options.time}
    given = {kind: each for kind, each in given.items() if not isinstance(each, str | None)}
    if not given:
        return rows
    if len(given) > 1 or any(isinstance(each, str) and each != "none" for each in options[1:3]):
        raise InputError(tr("Rows are split by group or by time, not by both."))
    [(kind, values)] = given.items()
    keys = _one_for_each_row(kind, values, len(rows.kept))
    is_missing = _is_missing(keys)
    texts = ["" if gap else str(key) for key, gap in zip(keys, is_missing, strict=True)]
    table = Table(kind, (Column(kind, *read_cells(texts)),), np.arange(len(keys)))
    split = choose_split(table, None, **{kind: kind})
    found = split_keys(table, split)
    assert found is not None
    return rows._replace(schema=replace(rows.schema, split=split), split_keys=found[rows.kept])


def _one_for_each_row(name: str, values: Any, count: int) -> np.ndarray:
    # Without `object`, a NaN among texts would become "nan".
    array = np.asarray(values, object if isinstance(values, list | tuple) else None)
    if array.shape not in ((count,), (count, 1)):
        message = mark("{name} must hold {count} values, but has the shape {shape}.")
        raise InputError(tr(message, name=name, count=count, shape=array.shape))
    return array.ravel()


def _is_missing(values: np.ndarray) -> Mask:
    if values.dtype != object:
        return values != values
    is_missing = (each is None or str(each) == "<NA>" or each != each for each in values)
    return np.fromiter(is_missing, bool, len(values))


def _as_targets(labels: np.ndarray) -> np.ndarray:
    """Return them as all numbers, or all text."""
    if labels.dtype == object:
        kinds = set(map(type, labels))
        if all(issubclass(kind, str) for kind in kinds):
            return labels
        labels = (
            np.array(labels.tolist())
            if not any(issubclass(kind, str) for kind in kinds)
            else labels
        )
    is_finite = labels.dtype.kind != "f" or (np.abs(labels, dtype=float) <= MAX_MAGNITUDE).all()
    if labels.dtype.kind not in "biufUT" or not is_finite:
        raise InputError(tr("y must hold only finite numbers or only text, and no NaN."))
    return labels


def _classes(labels: np.ndarray) -> tuple[tuple[ClassName, ...], Floats]:
    values = np.unique(labels)
    if not 2 <= len(values) <= MAX_CLASSES:
        raise InputError(
            tr(
                "y must hold from 2 to {limit} classes, but has {count} distinct values. "
                'For measurements, give task="regress".',
                limit=MAX_CLASSES,
                count=len(values),
            )
        )
    names = (ClassName(str(v) if isinstance(v, str) else v, str(v)) for v in values.tolist())
    return tuple(names), class_code(np.searchsorted(values, labels))


def as_dataset(
    X: Any, y: ArrayLike | None, target: Target | None, options: DataOptions
) -> tuple[Dataset, Target, Mask]:
    """Also return which rows it has. Unless `target` says, y is judged as a file's column."""
    if y is None and target is not Target.NONE:
        raise InputError(tr('y is missing. To train without a target, give task="novelty".'))
    given = None if target is Target.NONE else y
    if is_frame(X) and len(X):
        labels = _one_for_each_row("y", np.ones(len(X)) if given is None else given, len(X))
        rows = _frame_rows(X, ~_is_missing(labels), options)
    else:
        rows = _array_rows(X, options)
        count = len(rows.kept)
        labels = _one_for_each_row("y", np.ones(count) if given is None else given, count)
        if options.missing != "auto" and (has_target := ~_is_missing(labels)).any():
            rows = rows._replace(X=rows.X[has_target[rows.kept]], kept=rows.kept & has_target)
    points, schema, kept, notes, ids, keys = _with_own_split(rows, options)
    if notes:
        warnings.warn(" ".join(notes), stacklevel=4)
    schema = replace(schema, label=str(getattr(y, "name", None) or "label"))
    data = Dataset(points, np.ones(len(points)), schema, ids=ids, split_keys=keys)
    if target is Target.NONE:
        return data, target, kept
    labels = _as_targets(labels[kept])
    is_numeric = labels.dtype.kind in "biuf"
    if target is None and is_numeric:
        column = Column.of_numbers(str(getattr(y, "name", None) or ""), labels.astype(float))
        target = Target.QUANTITY if holds_measurements(column, bool(column.name)) else None
        if target is None and column.name and may_be_either(column):
            raise InputError(
                tr(
                    'The whole numbers in y could be classes or amounts. Give task="classify" or '
                    'task="regress".'
                )
            )
    if target is not Target.QUANTITY:
        classes, codes = _classes(labels)
        return replace(data, y=codes, schema=replace(schema, classes=classes)), Target.CLASSES, kept
    if not is_numeric:
        raise InputError(tr("Regression needs a target of numbers, but y holds text."))
    return replace(data, y=labels.astype(float), schema=replace(schema, classes=())), target, kept
