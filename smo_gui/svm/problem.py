"""Points and settings, turned into the arrays that the solvers work on.

A `Space` is the points as the kernel sees them. A `Problem` is one machine's dual, on some of them.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices, class_numbers
from smo_gui.data.encoder import Encoder, spread
from smo_gui.data.errors import InputError
from smo_gui.data.extremes import extreme_values, sample_median
from smo_gui.data.progress import Progress, no_progress
from smo_gui.data.targets import Target
from smo_gui.language import tr
from smo_gui.smo.certificate import PerGroup
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_sums import add_kernel_sums, diagonal
from smo_gui.smo.kernels import KERNELS, Kernel
from smo_gui.smo.native.vector_math import by_feature
from smo_gui.smo.referee import Goal, Start
from smo_gui.svm.settings import SIGMA_RANGE, Settings
from smo_gui.svm.tasks import task_of
from smo_gui.svm.tasks.classification import class_weights
from smo_gui.svm.tasks.task import Rows, Task, Terms

Pair = tuple[int, int]  # the numbers of the classes that stand as −1 and as +1

_LARGEST_KERNEL_VALUE = 1e220


def default_sigma(data: Dataset, settings: Settings) -> float:
    """Return the σ that suits these rows, for the task and the scaling of the settings."""
    encoder = Encoder.fit(settings.scale, data)
    extreme = extreme_values(encoder.coded(data.X)) if settings.scale == "trimmed" else None
    found = task_of(settings).sigma_per_spread * spread(encoder.apply(data.X), extreme)
    return max(found, SIGMA_RANGE[0])


@dataclass(frozen=True, eq=False)
class Space:
    data: Dataset
    sigma: float  # the settings' σ, or the default
    kernel: Kernel
    encoder: Encoder
    centre: Floats  # subtracted after encoding
    X: Floats  # scaled, centred and `by_feature`
    diag: Floats
    largest_value: float  # about the largest |K|, which sets the size of rounding errors
    has_zero_sum: bool  # of β, as far as anything may rely on that

    @classmethod
    def of(
        cls, data: Dataset, settings: Settings, encoder: Encoder | None = None, centres: bool = True
    ) -> Space:
        encoder = encoder or Encoder.fit(settings.scale, data, task_of(settings).ignores_constants)
        points = encoder.apply(data.X)
        X, sigma = by_feature(points), 1.0
        if KERNELS[settings.kernel].has_sigma:
            sigma = float(settings.sigma or default_sigma(data, settings))
        kernel = Kernel.named(settings.kernel, sigma**-2, settings.parameters)
        centre = np.zeros(len(X))
        centres &= task_of(settings).is_centred
        if kernel.type.is_linear and centres:  # so that nothing cancels far from 0
            centre = sample_median(X)
            X -= centre[:, None]
        diag = diagonal(kernel, X)
        largest = float(np.abs(diag).max(initial=0))
        if not largest < _LARGEST_KERNEL_VALUE:
            raise InputError(tr("The kernel's values overflow. Scale the features or raise σ."))
        return cls(
            data, sigma, kernel, encoder, centre[: points.shape[1]], X, diag, largest, centres
        )


@dataclass(frozen=True, eq=False)
class Problem:
    """It keeps no copy of its points, since there may be over a thousand pairs of classes."""

    space: Space
    settings: Settings
    pair: Pair = (0, 1)
    some_rows: Indices | None = None  # of the space; None for all
    given_terms: Terms | None = None  # a stored model's, in place of the task's
    rows_each: float = 1.0  # in a sample, how many rows each one stands for

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Problem:
        """For data that needs only one machine."""
        task_of(settings).check(data, settings)
        if task_of(settings).target is Target.CLASSES and len(data.schema.classes) > 2:
            raise InputError(tr("This needs two classes, and there are more."))
        return cls(Space.of(data, settings), settings)

    def with_settings(self, **changes: object) -> Problem:
        """The same points and kernel, with another C or solver."""
        return replace(self, settings=self.settings.changed(**changes))

    def in_space(self, **changes: object) -> Problem:
        """The same rows, with another kernel or scaling."""
        settings = self.settings.changed(**changes)
        return replace(self, space=Space.of(self.space.data, settings), settings=settings)

    def __len__(self) -> int:
        return len(self.space.data if self.some_rows is None else self.some_rows)

    @cached_property
    def task(self) -> Task:
        return task_of(self.settings)

    @property
    def kernel(self) -> Kernel:
        return self.space.kernel

    @cached_property
    def rows(self) -> Indices:
        return np.arange(len(self)) if self.some_rows is None else self.some_rows

    def rows_of(self, variables: list[int]) -> Indices:
        """In the space."""
        return self.rows[np.mod(variables, len(self))]

    def _own(self, values: Floats) -> Floats:
        return values if self.some_rows is None else values.take(self.some_rows, axis=-1)

    @property
    def X(self) -> Floats:
        return self._own(self.space.X)

    @property
    def points(self) -> Floats:
        """In the file's units."""
        X = self.space.data.X
        return X if self.some_rows is None else X[self.some_rows]

    @cached_property
    def y(self) -> Floats:
        y = self._own(self.space.data.y)
        if self.task.target is not Target.CLASSES or self.pair == (0, 1):
            return y
        return np.where(class_numbers(y) == self.pair[1], 1.0, -1.0)

    @cached_property
    def terms(self) -> Terms:
        if self.given_terms:
            return self.given_terms
        data = self.space.data
        weights = np.ones(len(self)) if data.weights is None else self._own(data.weights)
        weights = weights * self.rows_each
        if self.settings.class_weight != 1:
            weights = weights * class_weights(data, self.settings)[class_numbers(self._own(data.y))]
        rows = Rows(self.y, weights, self._own(self.space.diag))
        return self.task.terms(rows, self.settings)

    @cached_property
    def sums(self) -> PerGroup:
        start, group = self.terms.start, self.terms.group
        second = float(start[group].sum()) if self.task.n_groups == 2 else 0.0
        return float(start.sum()) - second, second

    @property
    def goal(self) -> Goal:
        unit = partial(self.task.unit, self.terms)
        return Goal(self.sums, self.settings.tol, unit, self.terms.residual_cap)

    def per_row(self, values: np.ndarray) -> np.ndarray:
        """A line for each of a row's variables."""
        return values.reshape(self.task.copies, -1)

    def per_variable(self, values: np.ndarray) -> np.ndarray:
        return values if self.task.copies == 1 else np.tile(values, self.task.copies)

    def start_from(self, beta: Floats, progress: Progress = no_progress) -> Start:
        return Start(beta, self.gradient(beta, progress) if beta.any() else self.terms.p)

    def dual(self, beta: Floats, grad: Floats) -> Dual:
        X, diag = self.per_variable(self.X), self.per_variable(self._own(self.space.diag))
        terms, task = self.terms, self.task
        box = terms.p, terms.low, terms.high
        return Dual(X, diag, *box, beta, grad, terms.group, task.n_groups, task.copies)

    def gradient(self, beta: Floats, progress: Progress = no_progress) -> Floats:
        """G = p − Kβ, from scratch."""
        X, sums = self.X, np.zeros(len(self))
        add_kernel_sums(self.kernel, X, self.per_row(beta).sum(axis=0), X, sums, progress)
        return self.terms.p - self.per_variable(sums)
