"""Carry a fit over to an edited problem: match the points, repair β, and bring G up to date."""

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.kernel_sums import add_kernel_sums
from smo_gui.smo.referee import Start
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem

_ROUNDING = 4 * np.finfo(float).eps


def _likely_origin(old: Dataset, new: Dataset) -> Indices:
    """For each new point, the old row that it probably was. A wrong guess only costs time."""
    if len(old) == len(new):
        return np.arange(len(new))
    mix = np.sqrt(np.arange(2, old.X.shape[1] + 2))
    old_keys, new_keys = (np.einsum("ij,j", data.X, mix) * data.y for data in (old, new))
    order = np.argsort(old_keys)
    return order[np.searchsorted(old_keys[order], new_keys).clip(max=len(old) - 1)]


def restore_sum(beta: Floats, grad: Floats) -> None:
    """Make Σβ = 0 by shrinking the heavier class, first where the objective loses least."""
    excess = beta.sum()
    if abs(excess) <= _ROUNDING * np.abs(beta).sum():
        return
    heavy = np.flatnonzero(beta * np.sign(excess) > 0)
    heavy = heavy[np.argsort(grad[heavy] * np.sign(excess))]
    sizes = np.abs(beta[heavy])
    kept = np.cumsum(sizes) - abs(excess)
    crumb = _ROUNDING * abs(excess) * len(heavy)  # too small to count as a support vector
    beta[heavy] = np.sign(excess) * np.where(kept > crumb, np.minimum(kept, sizes), 0.0)


def _under_larger_C(problem: Problem, earlier: Fit) -> Start:
    """For the same points and kernel, as along a row of the tuning map."""
    if 5 * np.count_nonzero(earlier.at_bound) < len(earlier.support):  # C hardly matters any more
        return Start(earlier.beta, earlier.grad, earlier.drift)
    ratio = problem.settings.C / earlier.problem.settings.C
    p, low, high, _ = problem.terms
    beta = np.where(earlier.at_bound, low + high, ratio * earlier.beta).clip(low, high)
    rounding = _ROUNDING * (1 + ratio * earlier.certificate.alpha_sum * problem.largest_value)
    return Start(beta, p + ratio * (earlier.grad - p), ratio * earlier.drift + rounding)


def warm_start(problem: Problem, earlier: Fit, progress: Progress = no_progress) -> Start | None:
    """None when the earlier fit would be no help."""
    old, new = earlier.problem, problem
    if old.kernel.kind != new.kernel.kind or old.data.X.shape[1] != new.data.X.shape[1]:
        return None
    if not new.kernel.is_definite:  # the start would choose among local optima
        return None
    same_weights = new.settings.class_weight == old.settings.class_weight
    if new.X is old.X and same_weights and new.settings.C > old.settings.C:
        return _under_larger_C(new, earlier)

    y, origin = new.data.y, _likely_origin(old.data, new.data)
    unmoved = (old.data.X.T.take(origin, axis=1) == new.data.X.T).all(axis=0)
    if 2 * np.count_nonzero(unmoved) < len(y):
        return None

    # Vectors at C mostly stay at C, so β scales with it.
    ratio = new.settings.C / old.settings.C if earlier.at_bound.any() else 1.0
    beta = np.where(
        earlier.at_bound[origin], new.terms.low + new.terms.high, ratio * earlier.beta[origin]
    )
    beta *= (old.data.y[origin] == y) & (unmoved | (len(old.data) == len(y)))
    beta = beta.clip(new.terms.low, new.terms.high)
    restore_sum(beta, earlier.grad[origin])

    known = (old.X.take(origin, axis=1) == new.X).all(axis=0)
    if new.kernel != old.kernel or new.kernel.type.is_linear or not known.any():
        return Start(beta, new.gradient(beta, progress))

    # Kβ is known at the unmoved points, but for the vectors whose weight or place has changed.
    old_sums = ratio * (old.terms.p - earlier.grad)
    grad = new.terms.p - old_sums[origin]
    change = np.bincount(origin, beta * known, len(old.data)) - ratio * earlier.beta
    change[np.abs(change) <= _ROUNDING * ratio * earlier.alpha] = 0
    add_kernel_sums(new.kernel, old.X, -change, new.X, grad, progress)
    if not known.all():
        add_kernel_sums(new.kernel, new.X, -beta * ~known, new.X, grad, progress)
        sums = np.zeros(np.count_nonzero(~known))
        add_kernel_sums(new.kernel, new.X, beta, np.compress(~known, new.X, axis=1), sums)
        grad[~known] = new.terms.p[~known] - sums
    largest = 1 + (ratio * earlier.alpha.sum() + np.abs(beta).sum()) * new.largest_value
    return Start(
        beta, grad, ratio * earlier.drift + _ROUNDING * largest * (np.count_nonzero(change) + 8)
    )
