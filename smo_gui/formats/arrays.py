"""From a program's arrays and data frames to a Dataset."""

import math
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_MAGNITUDE,
    MAX_ROWS,
    UNSEEN,
    ClassName,
    Dataset,
    Floats,
    Mask,
    Schema,
    class_code,
)
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats import tables
from smo_gui.formats.tables.readers.frame import is_frame, read_frame
from smo_gui.formats.tables.table import listing
from smo_gui.formats.tables.target import holds_measurements
from smo_gui.language import tr


class Rows(NamedTuple):
    X: Floats
    schema: Schema
    kept: Mask  # of the rows that were given
    notes: tuple[str, ...] = ()
    ids: np.ndarray | None = None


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


def rows_like(X: Any, schema: Schema) -> Rows:
    """A frame's columns are found by name. Its rows with gaps are skipped, unless filled."""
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
            points, kept, notes = tables.features_like(replace(table, named=True), schema)
            texts = zip(points.T, schema.categories, strict=False)
            has_unseen = any((x == UNSEEN).any() for x, kinds in texts if kinds)
            return Rows(points[kept], schema, kept, tuple(notes) * has_unseen)
    points, expected = _as_points(X, schema.fills_gaps), len(schema.features)
    if points.shape[1] != expected:
        raise InputError(
            tr(
                "X has {count} features, but the model has {expected}.",
                count=points.shape[1],
                expected=expected,
            )
        )
    return Rows(points, schema, np.ones(len(points), bool))


def _training_rows(X: Any, missing: str) -> Rows:
    """A frame is read as a file would be. A bare array must be whole, unless `missing` says how."""
    if is_frame(X) and len(X):
        table = read_frame(X)
        choice = tables.Choice((), None, target=Target.NONE, missing=missing)
        found = tables.extract(table, tables.with_usual_features(table, choice))
        schema = replace(found.dataset.schema, layout=None, named_by_frame=table.named)
        used = {*schema.features, schema.id_name}
        unused = [column.name for column in table.columns if column.name not in used]
        notes = [tr("Columns left out: {names}.", names=listing(unused))] if unused else []
        notes += found.account.notes if missing == "auto" else ()
        return Rows(found.dataset.X, schema, found.account.kept, tuple(notes), found.dataset.ids)
    points = _as_points(X, missing != "auto")
    _check_size(points.shape)
    kept = ~(np.isnan(points).max(axis=1) & (missing == "skip"))
    if not kept.any():
        raise InputError(tr("X has no rows."))
    names = tuple(f"x{number}" for number in range(1, points.shape[1] + 1))
    return Rows(
        points if kept.all() else points[kept], Schema(names, fills_gaps=missing == "fill"), kept
    )


def _as_targets(y: ArrayLike | None, count: int) -> np.ndarray:
    """All numbers, or all text."""
    if y is None:
        raise InputError(tr('y is missing. To train without a target, give task="novelty".'))
    labels = np.asarray(y, object if isinstance(y, list | tuple) else None)  # or NaN becomes "nan"
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(
            tr(
                "y must hold {count} values, but has the shape {shape}.",
                count=count,
                shape=labels.shape,
            )
        )
    labels = labels.ravel()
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
                "y must hold from 2 to {limit} classes, but has {count} distinct values.",
                limit=MAX_CLASSES,
                count=len(values),
            )
        )
    names = (ClassName(str(v) if isinstance(v, str) else v, str(v)) for v in values.tolist())
    return tuple(names), class_code(np.searchsorted(values, labels))


def as_dataset(
    X: ArrayLike, y: ArrayLike | None, target: Target | None, missing: str = "auto"
) -> tuple[Dataset, Target, Mask]:
    """Also which rows it has. Unless `target` says, y is judged as a file's column."""
    points, schema, kept, notes, ids = _training_rows(X, missing)
    if notes:
        warnings.warn(" ".join(notes), stacklevel=4)
    schema = replace(schema, label=str(getattr(y, "name", None) or "label"))
    data = Dataset(points, np.ones(len(points)), schema, ids=ids)
    if target is Target.NONE:
        return data, target, kept
    labels = _as_targets(y, len(kept))[kept]
    is_numeric = labels.dtype.kind in "biuf"
    if target is None and is_numeric:
        column = tables.Column.of_numbers(str(getattr(y, "name", "")), labels.astype(float))
        target = Target.QUANTITY if holds_measurements(column) else None
    if target is not Target.QUANTITY:
        classes, codes = _classes(labels)
        return replace(data, y=codes, schema=replace(schema, classes=classes)), Target.CLASSES, kept
    if not is_numeric:
        raise InputError(tr("Regression needs a target of numbers, but y holds text."))
    return replace(data, y=labels.astype(float), schema=replace(schema, classes=())), target, kept
