"""Judge someone else's alphas, and name the likely mistake.

Printed numbers stand for intervals. So the alphas that are judged are the best ones which print
like those given. The KKT conditions decide, not nearness to our answer: optima need not be unique.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.errors import InputError
from smo_gui.data.ticks import Tick, no_tick
from smo_gui.svm.certificate import certify
from smo_gui.svm.fast import FastSolver
from smo_gui.svm.fit import Fit, kkt_condition
from smo_gui.svm.kernels import RBF
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import Start
from smo_gui.svm.settings import C_RANGE
from smo_gui.svm.warm_start import best_known, restore_sum

_MOST_ROUNDING = 0.05  # of the largest value: "0" and "1" do not mean ±0.5
_LEAST_ROUNDING = 1e-6  # covers single precision, and interior-point solvers' not-quite-zeros
_POLISH_ROUNDS = 100

HINTS = {
    "signed": "The signs follow the labels: these look like αᵢyᵢ (dual_coef), not α.",
    "other_C": "These alphas are optimal for another C: {C:.6g}.",
    "two_sigma_squared": "These alphas are optimal for exp(−‖x − z‖² / 2σ²), the 2σ² convention. "
    "Here the kernel has no 2: use σ = {sigma:.6g}.",
    "half_sigma_squared": "These alphas are optimal for σ = {sigma:.6g}: the factor of the 2σ² "
    "convention seems to be applied once too often.",
    "outside_box": "Some α lie outside the box [0, C]. Check L, H and the clipping of α₂.",
    "nonzero_sum": "Σαy ≠ 0. Check that α₁ moves by y₁y₂(α₂ old − α₂ new), after α₂ is clipped.",
    "stopped_early": "The alphas are feasible but not optimal: the run probably stopped early, "
    "for instance by giving up when the first partner made no progress.",
    "opposite_b": "b has the opposite sign. Here f = Σ αyK + b; Platt's paper and LIBSVM's rho "
    "subtract it.",
    "wrong_b": "The alphas are optimal, but b should be about {b:.6g}. Check the update of b.",
}


class Printed(NamedTuple):
    """Numbers as read from text, each with the most that printing can have changed it."""

    values: Floats
    rounding: Floats

    def doubt(self) -> Floats:
        largest = np.abs(self.values).max()
        return self.rounding.clip(max=_MOST_ROUNDING * largest) + _LEAST_ROUNDING * largest


class _Judgement(NamedTuple):
    outside_box: Indices
    sum_is_zero: bool
    fit: Fit  # polished, when feasible

    @property
    def feasible(self) -> bool:
        return self.sum_is_zero and not len(self.outside_box)

    @property
    def optimal(self) -> bool:
        # Platt's own test allows twice the tolerance.
        return self.feasible and self.fit.certificate.violation <= 2 * self.fit.problem.settings.tol


@dataclass(frozen=True, eq=False)
class Verdict:
    feasible: bool
    optimal: bool
    outside_box: Indices
    sum_is_zero: bool
    violators: Indices
    hints: dict[str, str]  # by their names in HINTS
    given: Fit  # the alphas and b exactly as given
    judged: Fit
    optimum: Fit

    @property
    def share(self) -> float:
        return self.given.certificate.dual / self.optimum.certificate.dual

    def broken_condition(self, row: int) -> str:
        alpha = self.given.beta[row] * self.given.problem.data.y[row]
        if row in self.outside_box:
            return f"α = {alpha:.6g} is outside [0, {self.given.cost[row]:.6g}]"
        condition = kkt_condition(alpha, self.given.cost[row])
        return f"{condition}, but it has {self.judged.margins[row]:.4g}"

    def start(self) -> Start:
        """Feasible alphas, with the rounding taken out of their sum, for SMO to continue from."""
        problem = self.given.problem
        beta = self.given.beta.clip(problem.low, problem.high)
        restore_sum(beta, self.given.grad)
        return Start(beta, problem.gradient(beta))


def _judge(problem: Problem, alphas: Printed, tick: Tick) -> _Judgement:
    y, doubt = problem.data.y, alphas.doubt()
    beta = alphas.values * y
    outside = np.flatnonzero((beta + doubt < problem.low) | (beta - doubt > problem.high))
    low, high = np.maximum(beta - doubt, problem.low), np.minimum(beta + doubt, problem.high)
    # Zeros are nearly always exact, and thousands of them could excuse any sum.
    sum_is_zero = bool(abs(beta.sum()) <= doubt[beta != 0].sum() + doubt.max())
    if len(outside) or not sum_is_zero or not beta.any():
        return _Judgement(outside, sum_is_zero, Fit.given(problem, beta, tick=tick))

    beta = beta.clip(low, high)
    room = (low if beta.sum() > 0 else high) - beta
    beta += room * min(abs(beta.sum()) / (abs(room.sum()) or 1), 1)
    dual = problem.dual(beta.clip(low, high), problem.gradient(beta, tick))._replace(
        low=low, high=high
    )
    tol = problem.settings.tol / 10
    solver = FastSolver(dual, problem.kernel, tol)
    for _ in range(_POLISH_ROUNDS):
        tick(0.0)
        state = certify(dual, y)
        if state.violation <= tol:
            break
        solver.improve(state, is_first=False)
    return _Judgement(outside, True, Fit.given(problem, dual.beta, tick=tick))


def _explain_alphas(
    problem: Problem, alphas: Printed, found: _Judgement, tick: Tick
) -> dict[str, str]:
    def hint(name: str, **numbers: float) -> dict[str, str]:
        return {name: HINTS[name].format(**numbers)}

    if found.optimal:
        return {}
    signs = (np.sign(alphas.values) * problem.data.y)[np.abs(alphas.values) > alphas.doubt()]
    if len(found.outside_box) and alphas.values.min() < 0 and abs(signs.sum()) == len(signs):
        unsigned = alphas._replace(values=np.abs(alphas.values))
        return hint("signed") | _explain_alphas(
            problem, unsigned, _judge(problem, unsigned, tick), tick
        )

    if found.sum_is_zero:
        C = problem.settings.C * float((alphas.values / found.fit.cost).max())
        plausible = C_RANGE[0] <= C <= C_RANGE[1] and not math.isclose(C, problem.settings.C)
        if plausible and _judge(problem.with_settings(C=C), alphas, tick).optimal:
            return hint("other_C", C=C)
    if found.feasible:
        conventions = {"two_sigma_squared": 2**0.5, "half_sigma_squared": 0.5**0.5}
        for name, factor in conventions.items() if problem.kernel.kind == RBF else ():
            other = Problem.of(
                problem.data, replace(problem.settings, sigma=problem.sigma * factor)
            )
            if _judge(other, alphas, tick).optimal:
                return hint(name, sigma=other.sigma)
        return hint("stopped_early")
    broken = {"outside_box": len(found.outside_box), "nonzero_sum": not found.sum_is_zero}
    return {name: HINTS[name] for name, applies in broken.items() if applies}


def check(
    problem: Problem, alphas: Printed, bias: Printed | None = None, tick: Tick = no_tick
) -> Verdict:
    if len(alphas.values) != len(problem.data):
        raise InputError(
            f"There are {len(alphas.values):,} alphas for {len(problem.data):,} points. "
            "Give one for every point, zeros included, in the order of the data."
        )
    found = _judge(problem, alphas, tick)
    hints = _explain_alphas(problem, alphas, found, tick)
    judged, optimal, tol = found.fit, found.optimal, 2 * problem.settings.tol
    b = None if bias is None else float(bias.values[0])

    if bias is not None and b is not None:
        # An error in w within the tolerance moves b by more, the farther away the origin is.
        spreads = problem.X[: len(problem.centre)].std(axis=1)
        distance = np.abs(problem.centre + problem.scaling.shift / problem.scaling.divisor)
        leverage = (distance[spreads > 0] / spreads[spreads > 0]).sum() * judged.machine.is_linear
        b_tol = tol * (2 + leverage) + float(bias.doubt()[0])
        theirs, opposite = (Fit.given(problem, judged.beta, sign * b, tick) for sign in (1, -1))
        if theirs.breaks_kkt(b_tol).any():
            best = judged.machine.b
            nearly_opposite = abs(b + best) < 0.1 * abs(best) and abs(b) > b_tol
            if not opposite.breaks_kkt(b_tol).any() or (found.feasible and nearly_opposite):
                hints["opposite_b"] = HINTS["opposite_b"]
            elif optimal:
                hints["wrong_b"] = HINTS["wrong_b"].format(b=best)
            judged, optimal = theirs, False

    kkt = np.flatnonzero(judged.breaks_kkt(tol / 2) & (not optimal))
    return Verdict(
        found.feasible,
        optimal,
        found.outside_box,
        found.sum_is_zero,
        np.union1d(kkt, found.outside_box),
        hints,
        Fit.given(problem, alphas.values * problem.data.y, b, tick),
        judged,
        best_known(problem, tick),
    )
