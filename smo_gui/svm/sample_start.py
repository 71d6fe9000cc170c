"""A large problem starts from the solution for a sample of its rows.

Most variables end on a bound, and the sample's f tells on which. Only those near the margins are
then left to move, so the rounds are few at any size.
"""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.progress import Progress
from smo_gui.smo.fast.rounds import FastSolver
from smo_gui.smo.kernel_sums import add_kernel_sums
from smo_gui.smo.referee import Start
from smo_gui.smo.rules import RULES
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem
from smo_gui.svm.warm_start import restore_sums

_LEAST_ROWS = 2500
_ONE_IN = 8
_ROUGH = 0.03  # the sample's tolerance
_BAND = 6  # times the root of the number of values: the variables on each side of a margin
_MOST_ROUNDS = 1000
_MOST_FEATURES = 4  # with more, a kernel's sums cost more than the rounds that this saves


def sample_of(problem: Problem) -> Problem | None:
    """None when that would be no help."""
    settings, kernel = problem.settings, problem.kernel
    is_cheap = kernel.type.is_linear or len(problem.space.X) <= _MOST_FEATURES
    is_free_to = settings.solver not in RULES and not settings.max_iter and kernel.is_definite
    if len(problem) < _LEAST_ROWS or not (is_cheap and is_free_to):
        return None
    rows = np.sort(problem.rows[np.argsort(problem.y, kind="stable")[_ONE_IN // 2 :: _ONE_IN]])
    rows_each = problem.rows_each * len(problem) / len(rows)
    rough = settings.changed(tol=max(settings.tol, _ROUGH))
    return replace(problem, settings=rough, some_rows=rows, rows_each=rows_each)


def start_like(sample: Fit, problem: Problem, progress: Progress) -> Start | None:
    """Each group's variables rise from their lower bounds, in the order of the sample's G."""
    if sample.status is not Status.CONVERGED or 2 * sample.at_bound.sum() <= len(sample.support):
        return None
    terms, X = problem.terms, sample.problem.X
    grad, net = terms.p.copy(), sample.problem.per_row(sample.beta).sum(axis=0)
    add_kernel_sums(problem.kernel, X, -net, problem.X, grad, progress)
    order, beta = np.argsort(-grad), terms.low.copy()
    near, half = [], int(_BAND * (len(beta) * len(X)) ** 0.5)
    for group, total in enumerate(problem.sums[: problem.task.n_groups]):
        members = order[terms.group[order] == group]
        room = (terms.high - terms.low)[members]
        left = total - terms.low[members].sum() - (np.cumsum(room) - room)
        beta[members] += left.clip(0, room)
        border = np.count_nonzero(left > 0)
        near.append(members[max(border - half, 0) : border + half])
    restore_sums(problem, beta, grad)  # which rounding has moved
    band = np.concatenate(near)
    if problem.kernel.type.is_linear and 2 * len(band) < len(beta):  # others gain nothing
        beta[band] = _solved(problem, beta, band, sample.unit, progress)
    return problem.start_from(beta, progress)


def _solved(
    problem: Problem, beta: Floats, band: Indices, unit: float, progress: Progress
) -> Floats:
    """Those variables near their best, with the others held. Their rounds cost little."""
    part = problem.dual(beta, problem.gradient(beta, progress)).part(band)
    tol = problem.settings.tol * unit
    FastSolver(part, problem.kernel, progress).run(problem.sums, tol, _MOST_ROUNDS)
    return part.beta
