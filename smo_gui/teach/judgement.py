"""Whether printed alphas are feasible and optimal.

Printed numbers stand for intervals. So the alphas that are judged are the best ones which print
like those given. The KKT conditions decide, not nearness to our answer: optima need not be unique.
"""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.progress import Progress
from smo_gui.smo.fast.rounds import FastSolver
from smo_gui.smo.kernel_sums import diagonal
from smo_gui.smo.native.vector_math import by_feature
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem

_LEAST_ROUNDING = 1e-6  # covers interior-point solvers' not-quite-zeros
_SINGLE_PRECISION, _MOST_ALLOWANCE = 6e-8, 0.1
_POLISH_ROUNDS = 100


class Printed(NamedTuple):
    """Numbers as read from text, each with the most that printing can have changed it."""

    values: Floats
    rounding: Floats
    most_rounding: float = 0.05  # of the largest value: "0" and "1" do not mean ±0.5

    def doubt(self) -> Floats:
        largest = np.abs(self.values).max()
        return self.rounding.clip(max=self.most_rounding * largest) + _LEAST_ROUNDING * largest


class Judgement(NamedTuple):
    outside_box: Indices
    sum_is_zero: bool
    fit: Fit  # polished, when feasible

    @property
    def feasible(self) -> bool:
        return self.sum_is_zero and not len(self.outside_box)

    @property
    def tolerance(self) -> float:
        """Platt's own test allows twice the tolerance, and LIBSVM keeps K in single precision."""
        problem = self.fit.problem
        uncentred = diagonal(
            problem.kernel, by_feature(problem.space.encoder.apply(problem.points))
        )
        allowance = _SINGLE_PRECISION * np.linalg.norm(self.fit.beta) * np.abs(uncentred).max()
        return 2 * problem.settings.tol + min(float(allowance), _MOST_ALLOWANCE)

    @property
    def optimal(self) -> bool:
        return self.feasible and self.fit.certificate.violation <= self.tolerance

    def allows_bias(self, b: float, doubt: float) -> bool:
        """An error in w within the tolerance moves b by more, the farther away the origin is."""
        problem, leverage = self.fit.problem, 0.0
        if self.fit.machine.is_linear:
            X = problem.space.encoder.coded(problem.points)
            spreads = X.std(axis=0)
            leverage = (np.abs(X.mean(axis=0))[spreads > 0] / spreads[spreads > 0]).sum()
        return not self.fit.with_bias(b).breaks_kkt(self.tolerance * (2 + leverage) + doubt).any()


def judge(problem: Problem, alphas: Printed, progress: Progress) -> Judgement:
    y, doubt = problem.y, alphas.doubt()
    beta = alphas.values * y
    outside = np.flatnonzero(
        (beta + doubt < problem.terms.low) | (beta - doubt > problem.terms.high)
    )
    low, high = (
        np.maximum(beta - doubt, problem.terms.low),
        np.minimum(beta + doubt, problem.terms.high),
    )
    # Zeros are nearly always exact, and thousands of them could excuse any sum.
    sum_is_zero = bool(abs(beta.sum()) <= doubt[beta != 0].sum() + doubt.max())
    if len(outside) or not sum_is_zero or not beta.any():
        return Judgement(outside, sum_is_zero, Fit.given(problem, beta, progress))

    # Make the sum exact, then solve the dual inside the printed intervals.
    beta = beta.clip(low, high)
    room = (low if beta.sum() > 0 else high) - beta
    beta = (beta + room * min(abs(beta.sum()) / (abs(room.sum()) or 1), 1)).clip(low, high)
    dual = problem.dual(beta, problem.gradient(beta, progress))._replace(low=low, high=high)
    tol = problem.settings.tol / 10
    FastSolver(dual, problem.kernel, progress).run(problem.sums, tol, _POLISH_ROUNDS)
    return Judgement(outside, True, Fit.given(problem, beta, progress))
