"""Checking that X is a matrix of numbers within the limits."""

import math
from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.dataset import (
    MAX_CELLS,
    MAX_MAGNITUDE,
    MAX_ROWS,
    Floats,
    Mask,
    Schema,
)
from smo_gui.data.errors import InputError
from smo_gui.language import tr


class Rows(NamedTuple):
    """The rows that were taken from X."""

    X: Floats
    schema: Schema
    kept: Mask  # of the rows that were given
    notes: tuple[str, ...] = ()
    ids: np.ndarray | None = None
    split_keys: Floats | None = None


def as_points(X: Any, may_have_gaps: bool) -> Floats:
    """Return X as a dense matrix of floats, or raise an InputError that names its fault."""
    if hasattr(X, "toarray"):  # a sparse matrix
        check_size(X.shape)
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


def check_size(shape: tuple[int, ...]) -> None:
    """Raise an InputError if a matrix of this shape is beyond the limits."""
    if shape[0] > MAX_ROWS or math.prod(shape) > MAX_CELLS:
        raise InputError(
            tr(
                "X is beyond the limit of {rows:,} rows or {values:,} values.",
                rows=MAX_ROWS,
                values=MAX_CELLS,
            )
        )
