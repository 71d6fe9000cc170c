"""Per-feature scaling, fitted on training rows and then part of the model."""

from dataclasses import dataclass

import numpy as np

from smo_gui.data.dataset import Floats

SCALINGS = ("none", "standard", "range")
UNEVEN_SPREAD_RATIO = 10


@dataclass(frozen=True, eq=False)
class Scaling:
    """x ↦ (x − shift) / divisor."""

    method: str
    shift: Floats
    divisor: Floats

    @classmethod
    def fit(cls, method: str, X: Floats) -> "Scaling":
        if method == "none" or not len(X):
            return cls(method, np.zeros(X.shape[1]), np.ones(X.shape[1]))
        low, high = X.min(axis=0), X.max(axis=0)
        if method == "standard":
            shift, divisor = X.mean(axis=0), X.std(axis=0)
        else:
            shift, divisor = (low + high) / 2, (high - low) / 2
        varies = (low < high) & (divisor > 0)
        return cls(method, np.where(varies, shift, low), np.where(varies, divisor, 1.0))

    def apply(self, X: Floats) -> Floats:
        return X if self.method == "none" else (X - self.shift) / self.divisor


def spread(X: Floats) -> float:
    """The default σ: the root of the summed variances, or 1 for points that do not spread."""
    if not len(X):
        return 1.0
    offsets = np.subtract(X.T, X[0][:, None], order="C")  # exactly 0 for a constant feature
    offsets -= offsets.sum(axis=1, keepdims=True) / len(X)
    return float(np.sqrt(np.einsum("ij,ij", offsets, offsets) / len(X))) or 1.0


def spreads_are_uneven(X: Floats) -> bool:
    """Whether one feature would drown another in every distance."""
    if len(X) < 2:
        return False
    deviations = X.std(axis=0)[np.ptp(X, axis=0) > 0]
    return len(deviations) > 1 and bool(deviations.max() > UNEVEN_SPREAD_RATIO * deviations.min())
