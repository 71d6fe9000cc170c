"""Carry a fit over to an edited problem: match the points, repair β, and bring G up to date."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.kernel_sums import add_kernel_sums
from smo_gui.smo.referee import Start
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem

_ROUNDING = 4 * np.finfo(float).eps


def unchanged(problem: Problem, earlier: Fit) -> Fit | None:
    """The earlier fit, if its dual is the same as this one."""
    old = earlier.problem
    is_same = (
        earlier.status is Status.CONVERGED
        and (old.settings, old.kernel) == (problem.settings, problem.kernel)
        and np.array_equal(old.X, problem.X)
        and all(map(np.array_equal, old.terms[:3], problem.terms[:3], strict=True))
    )
    return replace(earlier, problem=problem) if is_same else None


def _likely_origin(old: Problem, new: Problem) -> Indices:
    """For each new point, the old row that it probably was. A wrong guess only costs time."""
    if len(old) == len(new):
        return np.arange(len(new))
    if old.space is new.space:
        return np.searchsorted(old.rows, new.rows).clip(max=len(old) - 1)
    mix = np.sqrt(np.arange(2, old.space.data.X.shape[1] + 2))
    old_keys, new_keys = (
        np.einsum("ij,j", np.nan_to_num(each.points), mix) + each.y for each in (old, new)
    )
    order = np.argsort(old_keys)
    return order[np.searchsorted(old_keys[order], new_keys).clip(max=len(old) - 1)]


def restore_sums(problem: Problem, beta: Floats, grad: Floats) -> None:
    """Give each group its fixed sum, first by the changes that the objective likes best."""
    terms = problem.terms
    for group, total in enumerate(problem.sums[: problem.task.n_groups]):
        members = terms.group == group
        excess = beta[members].sum() - total
        if abs(excess) <= _ROUNDING * np.abs(beta).sum():
            continue
        way = np.sign(excess)
        # Shrink the heavier side towards 0 where that is enough, and make no new support vectors.
        ends = np.zeros(len(beta)) if way * total >= 0 else terms.low if way > 0 else terms.high
        movable = np.flatnonzero(members & (way * (beta - ends) > 0))
        movable = movable[np.argsort(way * grad[movable])]
        room = way * (beta - ends)[movable]
        left = np.cumsum(room) - abs(excess)
        crumb = _ROUNDING * abs(excess) * len(movable)  # too small to keep a variable free
        moved = ends[movable] + way * np.where(left > crumb, left, 0.0)
        beta[movable] = np.where(left >= room, beta[movable], moved)


def _at_bound(fit: Fit) -> np.ndarray:
    return fit.beta == fit.problem.terms.low + fit.problem.terms.high


def _under_larger_C(problem: Problem, earlier: Fit, ratio: float) -> Start:
    """For the same points and kernel, as along a row of the tuning map."""
    p, low, high = problem.terms[:3]
    is_idle = 2.5 * np.count_nonzero(earlier.at_bound) < len(earlier.support)
    if is_idle and problem.task.n_groups == 1:  # C hardly matters any more
        return Start(earlier.beta, earlier.grad, earlier.drift)
    beta = np.where(_at_bound(earlier), low + high, ratio * earlier.beta).clip(low, high)
    size = ratio * earlier.certificate.alpha_sum * problem.space.largest_value
    rounding = _ROUNDING * (problem.terms.unit + size)
    return Start(beta, p + ratio * (earlier.grad - p), ratio * earlier.drift + rounding)


def warm_start(problem: Problem, earlier: Fit, progress: Progress = no_progress) -> Start | None:
    """None when the earlier fit would be no help."""
    old, new = earlier.problem, problem
    is_alike = (old.task, old.kernel.kind) == (new.task, new.kernel.kind)
    if not is_alike or old.space.data.X.shape[1] != new.space.data.X.shape[1]:
        return None
    if earlier.has_failed or not new.kernel.is_definite:  # it would choose among local optima
        return None
    ratio = new.terms.size / old.terms.size
    is_same_data = new.space is old.space and np.array_equal(new.rows, old.rows)
    if is_same_data and ratio > 1 and replace(new.settings, C=old.settings.C) == old.settings:
        return _under_larger_C(new, earlier, ratio)

    origin = _likely_origin(old, new)
    unmoved: np.ndarray = np.ones(len(new), bool)
    if old.space.data is not new.space.data:
        unmoved = ~(np.abs(old.points.T.take(origin, axis=1) - new.points.T) > 0).max(axis=0)
    if 2 * np.count_nonzero(unmoved) < len(new):
        return None

    # Vectors at C mostly stay at C, so β scales with it.
    ratio = ratio if earlier.at_bound.any() or new.task.n_groups == 2 else 1.0
    sources = old.per_row(np.arange(len(earlier.beta)))[:, origin].ravel()
    low, high = new.terms.low, new.terms.high
    beta = np.where(_at_bound(earlier)[sources], low + high, ratio * earlier.beta[sources])
    beta *= earlier.beta[sources] * (low + high) > 0  # unless it has changed sides
    beta = (beta * new.per_variable(unmoved | (len(old) == len(new)))).clip(low, high)
    restore_sums(new, beta, earlier.grad[sources])
    return _with_gradient(new, beta, earlier, origin, ratio, progress)


def _with_gradient(
    new: Problem, beta: Floats, earlier: Fit, origin: Indices, ratio: float, progress: Progress
) -> Start:
    """Kβ is known at the unmoved points, but for the vectors whose weight or place has changed."""
    old, kernel = earlier.problem, new.kernel
    old_X, X = old.X, new.X
    known = len(old_X) == len(X) and (old_X.take(origin, axis=1) == X).all(axis=0)
    if kernel != old.kernel or kernel.type.is_linear or not np.any(known):
        return Start(beta, new.gradient(beta, progress))
    known = np.asarray(known)
    net, old_net = new.per_row(beta).sum(axis=0), old.per_row(earlier.beta).sum(axis=0)
    sums = ratio * (old.terms.p - earlier.grad)[origin]
    change = np.bincount(origin, net * known, len(old)) - ratio * old_net
    change[np.abs(change) <= _ROUNDING * ratio * earlier.alpha] = 0
    add_kernel_sums(kernel, old_X, change, X, sums, progress)
    if not known.all():
        add_kernel_sums(kernel, X, net * ~known, X, sums, progress)
        fresh = np.zeros(np.count_nonzero(~known))
        add_kernel_sums(kernel, X, net, np.compress(~known, X, axis=1), fresh)
        sums[~known] = fresh
    alphas = ratio * earlier.alpha.sum() + np.abs(beta).sum()
    largest = np.abs(old.terms.p).max() + alphas * new.space.largest_value
    drift = ratio * earlier.drift + _ROUNDING * largest * (np.count_nonzero(change) + 8)
    return Start(beta, new.terms.p - new.per_variable(sums), float(drift))
