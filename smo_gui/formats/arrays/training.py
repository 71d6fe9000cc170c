"""From X and y to a Dataset to train on."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import (
    MAX_CLASSES,
    MAX_MAGNITUDE,
    SIGNED,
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
from smo_gui.formats.arrays.matrix import Rows, as_points, check_size
from smo_gui.formats.tables.cells import GARBLED, kind_of, read_cells
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.lookup import column_named
from smo_gui.formats.tables.notation import with_notation_settled
from smo_gui.formats.tables.readers.frame import index_columns, is_frame, read_frame
from smo_gui.formats.tables.splitting import choose_split, split_keys
from smo_gui.formats.tables.table import Table, listing
from smo_gui.formats.tables.target import holds_measurements, may_be_either
from smo_gui.language import mark, tr


class DataOptions(NamedTuple):
    """The caller's choices about X and y, which have the meanings of the command line's."""

    missing: str = "auto"
    group: Any = None  # a column's name, "none", or a value for each row
    time: Any = None
    features: Sequence[str] | None = None
    exclude: Sequence[str] | None = None
    categorical: Sequence[str] | None = None

    @property
    def split_values(self) -> dict[str, Any]:
        """The group or the time, if it was given as a value for each row."""
        given = {"group": self.group, "time": self.time}
        return {kind: each for kind, each in given.items() if not isinstance(each, str | None)}

    @property
    def names_split_column(self) -> bool:
        """Whether the group or the time was given as the name of a column."""
        return any(isinstance(each, str) and each != "none" for each in (self.group, self.time))


def _frame_rows(X: Any, has_target: Mask, options: DataOptions) -> Rows:
    """Read a frame as a file would be read. A stand-in target marks the rows that lack one."""
    own = read_frame(X)
    # An index may say how to split the rows, but is no feature.
    table = replace(own, columns=(*own.columns, *index_columns(X, own)))
    features, excluded, categorical = (
        tuple(
            column_named(table, str(name), option) for name in _as_names(getattr(options, option))
        )
        for option in ("features", "exclude", "categorical")
    )
    excluded += tuple(i for i in range(len(own.columns), len(table.columns)) if i not in features)
    is_given = bool(options.split_values)
    split = Split() if is_given else choose_split(table, None, options.group, options.time)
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
    lists = (options.features, options.exclude, options.categorical)
    if options.names_split_column or any(each is not None for each in lists):
        raise InputError(tr("Columns can be chosen by name only if X is a data frame."))
    points = as_points(X, options.missing != "auto")
    check_size(points.shape)
    skips = options.missing == "skip"
    kept = ~np.isnan(points).any(axis=1) if skips else np.ones(len(points), bool)
    if not kept.any():
        raise InputError(tr("X has no rows."))
    names = tuple(f"x{number}" for number in range(1, points.shape[1] + 1))
    schema = Schema(names, fills_gaps=options.missing == "fill")
    return Rows(points if kept.all() else points[kept], schema, kept)


def _with_own_split(rows: Rows, options: DataOptions) -> Rows:
    """Apply a `group` or a `time` that was given as a value for each row."""
    if not (given := options.split_values):
        return rows
    if len(given) > 1 or options.names_split_column:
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
        if not any(issubclass(kind, str) for kind in kinds):
            labels = labels.astype(float) if Decimal in kinds else np.array(labels.tolist())
    is_finite = labels.dtype.kind != "f" or (np.abs(labels, dtype=float) <= MAX_MAGNITUDE).all()
    if labels.dtype.kind not in "biufUT" or not is_finite:
        raise InputError(tr("y must hold only finite numbers or only text, and no NaN."))
    return labels


def _as_amounts(texts: np.ndarray, target: Target | None) -> np.ndarray:
    """Return texts such as $13 as numbers, if a file's column of them would mean regression."""
    if kind_of(str(texts[0])) != GARBLED:
        return texts
    [column] = with_notation_settled([Column("y", *read_cells(texts.tolist()))])
    is_readable = column.unit and np.isfinite(column.numbers).all()
    is_quantity = target is Target.QUANTITY or holds_measurements(column)
    return column.numbers if is_readable and is_quantity else texts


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
    if labels.dtype.kind in "OUT" and target is not Target.CLASSES:
        labels = _as_amounts(labels, target)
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
