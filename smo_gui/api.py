"""What `import smo_gui` gives: `train`, `Model` and `load_model`."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import (
    MAX_CELLS,
    MAX_MAGNITUDE,
    MAX_ROWS,
    ClassName,
    Dataset,
    Floats,
    Schema,
)
from smo_gui.data.errors import InputError
from smo_gui.data.scaling import resolve_scale
from smo_gui.formats.models import write_model
from smo_gui.formats.stored.model import read_model
from smo_gui.formats.tables.table import listing
from smo_gui.language import tr
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm import model as svm_model
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import Settings, sigma_from_gamma
from smo_gui.svm.solve import solve
from smo_gui.teach.wording import remark_on


class ConvergenceWarning(UserWarning):
    """A run ended before the optimum was certified."""


class Model(svm_model.Model):
    """A trained two-class support vector machine. `support` holds its training rows."""

    @property
    def dual_coef(self) -> Floats:
        """αᵢyᵢ for each support vector."""
        return self.machine.coefficients

    @property
    def b(self) -> float:
        return self.machine.b

    @property
    def w(self) -> Floats | None:
        """The normal of a linear boundary, in the units of X; None for other kernels."""
        return self.machine.w if self.machine.is_linear else None

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) = Σ αᵢyᵢK(xᵢ, x) + b, for each row. A data frame's columns are found by name."""
        points, expected = _as_points(_by_name(X, self.schema)), len(self.schema.features)
        if points.shape[1] != expected:
            raise InputError(
                tr(
                    "X has {count} features, but the model has {expected}.",
                    count=points.shape[1],
                    expected=expected,
                )
            )
        return self.machine.decision(points)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row, as one of the labels of y."""
        return self.labels(self.decision_function(X))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .json (which `load_model` reads), .model (LIBSVM) or .py (a NumPy module)."""
        write_model(Path(path), self)

    def __repr__(self) -> str:
        return f"<Model: {self.settings.kernel}, {len(self.support)} vectors, {self.status}>"


def train(
    X: ArrayLike,
    y: ArrayLike,
    kernel: str = "rbf",
    C: float = 1.0,
    sigma: float | None = None,
    *,
    gamma: float | None = None,
    scale: str = "auto",
    class_weight: float | str | None = None,
    solver: str = "fast",
    tol: float = 1e-3,
    max_iter: int | None = None,
    seed: int = 0,
    **kernel_parameters: float,
) -> Model:
    """Train on X of shape (n, d) and y with two labels, of which the later in order is +1.

    Further keywords are the kernel's own parameters, such as `degree` and `coef0`.
    Bad input raises ValueError. A run that does not converge warns; see `Model.status`.
    """
    if gamma is not None:
        if sigma is not None:
            raise InputError(tr("Give sigma or gamma, not both: gamma = 1/sigma²."))
        sigma = sigma_from_gamma(gamma)
    weight = 1.0 if class_weight is None else class_weight
    data = _as_dataset(X, y)
    scale = resolve_scale(scale, data.X)
    settings = Settings(
        kernel, C, sigma, scale, weight, solver, tol, max_iter, seed, kernel_parameters
    )
    fit = solve(Problem.of(data, settings))
    if fit.status is not Status.CONVERGED:
        message = tr("The run ended short of the optimum.") + " " + remark_on(fit)
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return Model.of(fit)


def load_model(path: str | os.PathLike[str]) -> Model:
    return Model(**vars(read_model(Path(path))))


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


def _two_labels(y: ArrayLike, count: int) -> tuple[list[ClassName], Floats]:
    """The classes in order, and each row's sign."""
    labels = np.asarray(y, object if isinstance(y, list | tuple) else None)  # or NaN becomes "nan"
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(
            tr(
                "y must hold {count} labels, but has the shape {shape}.",
                count=count,
                shape=labels.shape,
            )
        )
    labels = labels.ravel()
    try:
        is_first = labels == labels[0]
        other = is_first.argmin()
        has_two = np.count_nonzero(is_first) + np.count_nonzero(labels == labels[other]) == count
    except TypeError:  # pandas' NA equals nothing, and says so by raising
        has_two = False
    if not has_two:
        raise InputError(
            tr(
                "y must hold two distinct labels and no NaN, but has {count} values.",
                count=len(set(map(str, labels.tolist()))),
            )
        )
    pair = [
        each.item() if isinstance(each, np.generic) else each
        for each in labels[[0, other]].tolist()
    ]
    if not any(all(isinstance(label, kind) for label in pair) for kind in (str, int | float)):
        raise InputError(
            tr("The labels must both be numbers or both be text, not {pair}.", pair=pair)
        )
    signs = 2.0 * (is_first if pair[0] > pair[1] else ~is_first) - 1
    return [ClassName(label, str(label)) for label in sorted(pair)], signs


def _as_dataset(X: ArrayLike, y: ArrayLike) -> Dataset:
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
    (negative, positive), signs = _two_labels(y, len(points))
    names = _column_names(X) or [f"x{number}" for number in range(1, points.shape[1] + 1)]
    if len(set(names)) < len(names):
        raise InputError(tr("The columns of X must have different names."))
    is_named = any(isinstance(column, str) for column in getattr(X, "columns", ()))
    label = str(getattr(y, "name", None) or "label")
    return Dataset(
        points, signs, Schema(tuple(names), label, negative, positive, named_by_frame=is_named)
    )
