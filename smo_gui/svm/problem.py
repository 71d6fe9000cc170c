"""Points and settings, turned into the arrays that the solvers work on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, no_progress
from smo_gui.data.scaling import Scaling, spread
from smo_gui.language import tr
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_sums import add_kernel_sums, diagonal
from smo_gui.smo.kernels import KERNELS, Kernel
from smo_gui.smo.native.vector_math import by_feature
from smo_gui.smo.referee import Start
from smo_gui.svm.settings import SIGMA_RANGE, Settings
from smo_gui.svm.tasks.classification import Classification
from smo_gui.svm.tasks.task import Task, Terms

_LARGEST_KERNEL_VALUE = 1e220


def default_sigma(X: Floats, scale: str) -> float:
    return max(spread(X if scale == "none" else Scaling.fit(scale, X).apply(X)), SIGMA_RANGE[0])


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    settings: Settings
    task: Task
    terms: Terms
    sigma: float  # the settings' σ, or the default
    kernel: Kernel
    scaling: Scaling
    centre: Floats  # subtracted after scaling
    X: Floats  # scaled, centred and `by_feature`
    diag: Floats
    largest_value: float  # about the largest |K|, which sets the size of rounding errors

    @classmethod
    def of(cls, data: Dataset, settings: Settings, scaling: Scaling | None = None) -> "Problem":
        task = Classification()
        terms = task.terms(data, settings)
        scaling = scaling or Scaling.fit(settings.scale, data.X)
        points = scaling.apply(data.X)
        X, sigma = by_feature(points), 1.0
        if KERNELS[settings.kernel].has_sigma:
            sigma = float(settings.sigma or max(spread(points), SIGMA_RANGE[0]))
        kernel = Kernel.named(settings.kernel, sigma**-2, settings.parameters)
        centre = np.zeros(len(X))
        if kernel.type.is_linear:  # Σβ = 0, so w is the same, and nothing cancels far from 0
            centre = X.sum(axis=1) / len(data)
            X -= centre[:, None]
        diag = diagonal(kernel, X)
        largest = float(np.abs(diag).max())
        if not largest < _LARGEST_KERNEL_VALUE:
            raise InputError(tr("The kernel's values overflow. Scale the features or raise σ."))
        centre = centre[: data.X.shape[1]]
        return cls(data, settings, task, terms, sigma, kernel, scaling, centre, X, diag, largest)

    def with_settings(self, **changes: object) -> "Problem":
        """The same points and kernel, with another C or solver."""
        settings = self.settings.changed(**changes)
        return replace(self, settings=settings, terms=self.task.terms(self.data, settings))

    @cached_property
    def fixed_sum(self) -> float:
        return float(self.terms.start.sum())

    def start_from(self, beta: Floats, progress: Progress = no_progress) -> Start:
        return Start(beta, self.gradient(beta, progress) if beta.any() else self.terms.p)

    def dual(self, beta: Floats, grad: Floats) -> Dual:
        return Dual(self.X, self.diag, self.terms.p, self.terms.low, self.terms.high, beta, grad)

    def gradient(self, beta: Floats, progress: Progress = no_progress) -> Floats:
        """G = p − Kβ, from scratch."""
        grad = self.terms.p.copy()
        add_kernel_sums(self.kernel, self.X, -beta, self.X, grad, progress)
        return grad
