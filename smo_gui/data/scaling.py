"""Per-feature scaling, fitted on training rows and then part of the model."""

from dataclasses import dataclass

import numpy as np

from smo_gui.data.dataset import Floats

SCALINGS = ("none", "standard", "range")
_UNEVEN_SPREAD_RATIO = 10
# Training learns nothing from a constant feature. Divided by this, it is 0 for new points too.
IGNORING = 1e300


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
        return cls(method, np.where(varies, shift, low), np.where(varies, divisor, IGNORING))

    def apply(self, X: Floats) -> Floats:
        return X if self.method == "none" else (X - self.shift) / self.divisor


def _variances(X: Floats) -> Floats:
    offsets = np.subtract(X.T, X[0][:, None], order="C")  # exactly 0 for a constant feature
    offsets -= offsets.sum(axis=1, keepdims=True) / len(X)
    return np.einsum("ij,ij->i", offsets, offsets) / len(X)


def spread(X: Floats) -> float:
    """The default σ: the root of the summed variances, or 1 for points that do not spread."""
    return (float(np.sqrt(_variances(X).sum())) if len(X) else 0.0) or 1.0


def resolve_scale(scale: str, X: Floats) -> str:
    """`auto` scales when one feature would drown another in every distance."""
    if scale != "auto":
        return scale
    varying = [variance for variance in _variances(X).tolist() if variance] if len(X) else []
    is_uneven = varying and max(varying) > _UNEVEN_SPREAD_RATIO**2 * min(varying)
    return "standard" if is_uneven else "none"
