"""From a program's arrays and data frames to a Dataset."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_MAGNITUDE,
    MAX_ROWS,
    ClassName,
    Dataset,
    Floats,
    Schema,
    class_code,
)
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats.tables.table import listing
from smo_gui.language import tr


def _column_names(X: ArrayLike) -> list[str] | None:
    """A data frame's."""
    if not hasattr(X, "columns"):
        return None
    return [str(column).strip() for column in X.columns]


def _by_name(X: Any, schema: Schema) -> ArrayLike:
    names = _column_names(X)
    if names is None:
        return X
    columns, wanted = dict(zip(names, X.columns, strict=True)), [n.strip() for n in schema.features]
    absent = [name for name in wanted if name not in columns]
    if absent and schema.has_names:
        raise InputError(tr("X lacks columns that the model uses: {names}.", names=listing(absent)))
    return X if absent else X[[columns[name] for name in wanted]]


def _as_points(X: ArrayLike) -> Floats:
    try:
        points = np.asarray(X)
        if points.dtype.kind in "cmM":
            raise TypeError(tr("it holds {kind} values", kind=points.dtype))
        points = points.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            tr("X must be a dense table of real numbers: {cause}", cause=error)
        ) from error
    if points.ndim != 2 or not points.shape[1]:
        raise InputError(
            tr("X must have the shape (points, features), not {shape}.", shape=points.shape)
        )
    if points.size and not -MAX_MAGNITUDE <= points.min() <= points.max() <= MAX_MAGNITUDE:
        row, column = np.argwhere(~(np.abs(points) <= MAX_MAGNITUDE))[0]
        raise InputError(
            tr(
                "X[{row}, {column}] is {value}: values must be finite and within ±{limit:g}.",
                row=row,
                column=column,
                value=points[row, column],
                limit=MAX_MAGNITUDE,
            )
        )
    return points


def points_like(X: ArrayLike, schema: Schema) -> Floats:
    points, expected = _as_points(_by_name(X, schema)), len(schema.features)
    if points.shape[1] != expected:
        raise InputError(
            tr(
                "X has {count} features, but the model has {expected}.",
                count=points.shape[1],
                expected=expected,
            )
        )
    return points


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


def as_dataset(X: ArrayLike, y: ArrayLike | None, target: Target | None) -> tuple[Dataset, Target]:
    """Unless the kind of `target` is given, fractions or very many numbers are a quantity."""
    points = _as_points(X)
    if len(points) > MAX_ROWS or points.size > MAX_CELLS:
        raise InputError(
            tr(
                "X is beyond the limit of {rows:,} rows or {values:,} values.",
                rows=MAX_ROWS,
                values=MAX_CELLS,
            )
        )
    if not len(points):
        raise InputError(tr("X has no rows."))
    names = _column_names(X) or [f"x{number}" for number in range(1, points.shape[1] + 1)]
    if len(set(names)) < len(names):
        raise InputError(tr("The columns of X must have different names."))
    is_named = any(isinstance(column, str) for column in getattr(X, "columns", ()))
    schema = Schema(tuple(names), str(getattr(y, "name", None) or "label"), named_by_frame=is_named)
    if target is Target.NONE:
        return Dataset(points, np.ones(len(points)), schema), target
    labels = _as_targets(y, len(points))
    is_numeric = labels.dtype.kind in "biuf"
    if target is None and is_numeric and (count := len(values := np.unique(labels))) > 2:
        target = Target.QUANTITY if count > MAX_CLASSES or (values % 1).any() else None
    if target is not Target.QUANTITY:
        classes, codes = _classes(labels)
        return Dataset(points, codes, replace(schema, classes=classes)), Target.CLASSES
    if not is_numeric:
        raise InputError(tr("Regression needs a target of numbers, but y holds text."))
    return Dataset(points, labels.astype(float), replace(schema, classes=())), target
