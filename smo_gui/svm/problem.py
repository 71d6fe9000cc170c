"""Points and settings, turned into the arrays that the solvers work on."""

from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, no_progress
from smo_gui.data.scaling import Scaling, spread
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_sums import add_kernel_sums, diagonal
from smo_gui.smo.kernels import KERNELS, LINEAR, Kernel, by_feature
from smo_gui.svm.settings import SIGMA_RANGE, Settings

_LARGEST_KERNEL_VALUE = 1e220


def default_sigma(X: Floats, scale: str) -> float:
    return max(spread(X if scale == "none" else Scaling.fit(scale, X).apply(X)), SIGMA_RANGE[0])


def class_costs(data: Dataset, settings: Settings) -> tuple[float, float]:
    """C for −1, and for +1."""
    if settings.class_weight != "balanced":
        return float(settings.C), float(settings.C * float(settings.class_weight))
    negatives, positives = np.bincount(data.y > 0, data.weights).tolist()
    half = (negatives + positives) / 2  # each class gets half of the total weight
    return float(settings.C * half / negatives), float(settings.C * half / positives)


def box(data: Dataset, costs: tuple[float, float]) -> tuple[Floats, Floats]:
    y = data.y if data.weights is None else data.y * data.weights
    return np.minimum(y, 0) * costs[0], np.maximum(y, 0) * costs[1]


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    settings: Settings
    sigma: float  # the settings' σ, or the default
    kernel: Kernel
    scaling: Scaling
    centre: Floats  # subtracted after scaling
    X: Floats  # scaled, centred and `by_feature`
    low: Floats
    high: Floats
    diag: Floats
    largest_value: float  # about the largest |K|, which sets the size of rounding errors

    @classmethod
    def of(cls, data: Dataset, settings: Settings, scaling: Scaling | None = None) -> "Problem":
        if not data.has_both_classes:
            raise InputError("Training needs points of both classes.")
        scaling = scaling or Scaling.fit(settings.scale, data.X)
        X = by_feature(scaling.apply(data.X))
        sigma = 1.0
        if KERNELS[settings.kernel].has_sigma:
            sigma = float(settings.sigma or default_sigma(data.X, settings.scale))
        kernel = Kernel.named(settings.kernel, sigma**-2, settings.coef0, settings.degree)
        centre = np.zeros(len(X))
        if kernel.kind == LINEAR:  # the same boundary, without cancellation far from the origin
            centre = X.sum(axis=1) / len(data)
            X -= centre[:, None]
        diag = diagonal(kernel, X)
        largest = float(np.abs(diag).max())
        if not largest < _LARGEST_KERNEL_VALUE:
            raise InputError("The kernel's values overflow. Scale the features or raise σ.")
        low, high = box(data, class_costs(data, settings))
        centre = centre[: data.X.shape[1]]
        return cls(data, settings, sigma, kernel, scaling, centre, X, low, high, diag, largest)

    def with_settings(self, **changes: object) -> "Problem":
        """The same points and kernel, with another C or solver."""
        settings = replace(self.settings, **changes)  # type: ignore[arg-type]
        low, high = box(self.data, class_costs(self.data, settings))
        return replace(self, settings=settings, low=low, high=high)

    def dual(self, beta: Floats, grad: Floats) -> Dual:
        return Dual(self.X, beta, grad, self.low, self.high, self.diag)

    def gradient(self, beta: Floats, progress: Progress = no_progress) -> Floats:
        """G = y − Kβ, from scratch."""
        grad = self.data.y.copy()
        self.subtract_sums(self.X, beta, grad, progress)
        return grad

    def subtract_sums(self, Z: Floats, weights: Floats, grad: Floats, progress: Progress) -> None:
        progress(0.0)
        add_kernel_sums(self.kernel, Z, -weights, self.X, grad, progress)
