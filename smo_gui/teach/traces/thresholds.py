"""Judging a trace's b. No step depends on it, so many rules are right, with either sign."""

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.language import mark
from smo_gui.svm.problem import Problem
from smo_gui.teach.traces.trace import Step, Trace

SENTENCES = {
    "b_not_updated": mark("your b is never updated."),
    "b_sign": mark(
        "your b is what you get with a wrong sign. With f = Σ αyK + b, it is "
        "b − E₁ − y₁Δα₁K₁₁ − y₂Δα₂K₁₂. Platt's paper subtracts b in f, and so adds those terms."
    ),
    "not_copied": mark("your b is what you get if an old α was not copied, so that its Δα is 0."),
    "b_one_error": mark("your b is what you get with the same error E in both b₁ and b₂."),
    "b_without_y": mark("your b is what you get without the factors y₁ and y₂."),
}


def _is_among(b: float, values: Floats, doubt: float) -> bool:
    return bool(len(values) and values.min() - doubt <= b <= values.max() + doubt)


def _is_either(b: float, values: Floats, doubt: float) -> bool:
    """b₁, b₂ or their mean."""
    return bool(np.abs(np.append(values, values.mean()) - b).min() <= doubt)


class BiasJudge:
    """For one sign: +1 if their f adds b, and −1 if it subtracts it."""

    def __init__(self, trace: Trace, problem: Problem, sign: float) -> None:
        assert trace.biases is not None
        self.sign, self._problem = sign, problem
        self._values, self._rounding = np.append(0, trace.biases.values), trace.biases.rounding
        self._is_constant = not np.ptp(trace.biases.values) and len(trace) > 1

    def follows_the_pair(self, step: Step) -> bool:
        return _is_either(
            self.sign * self._values[step.number], step.G[step.rows], self._doubt(step, 1)
        )

    def is_valid(self, step: Step) -> bool:
        b, doubt = self.sign * self._values[step.number], self._doubt(step, 1)
        is_allowed = _is_among(b, step.G[step.rows], doubt) or self._follows_another_rule(
            step, b, doubt
        )
        return is_allowed and not self._is_constant

    def slips(self, step: Step) -> list[str]:
        """These work on b as it was printed."""
        if self._is_constant:
            return ["b_not_updated"]
        before, b = self._values[step.number - 1 : step.number + 1]
        changes, doubt, found = step.new - step.old, 3 * self._doubt(step, 0), []
        terms = step.K @ (step.y * changes)
        for sign in (1, -1):
            E = step.errors + sign * before
            wrongly = [
                before + p * E + q * terms
                for p in (1, -1)
                for q in (1, -1)
                if (p, q) != (-sign, -sign)
            ]
            without = [step.K[:, k] * step.y[k] * changes[k] for k in (0, 1)]
            recipes = {
                "b_sign": wrongly,
                "not_copied": [before - sign * (E + each) for each in (*without, 0)],
                "b_one_error": [before - sign * (each + terms) for each in E],
                "b_without_y": [before - sign * (E + step.K @ changes)],
            }
            found += [
                name for name, each in recipes.items() if any(_is_either(b, v, doubt) for v in each)
            ]
        return [] if b == before else list(dict.fromkeys(found))

    def _doubt(self, step: Step, level: int) -> float:
        return (
            step.doubts.b[level]
            + self._rounding[step.number - 1]
            + 2e-7 * abs(self._values[step.number])
        )

    def _follows_another_rule(self, step: Step, b: float, doubt: float) -> bool:
        """From the free vectors, from all the support vectors, or as Keerthi and others do."""
        terms, G, near = self._problem.terms, step.G, step.doubts.alpha[1]
        beta = step.alphas * self._problem.y
        can_rise, can_fall = beta < terms.high, beta > terms.low
        if _is_among(b, G[can_rise & can_fall], doubt) or _is_among(
            b, G[step.alphas > 0].mean(keepdims=True) if step.alphas.max() > 0 else G[:0], doubt
        ):
            return True
        for rises, falls in (
            (can_rise, can_fall),
            (beta < terms.high - near, beta > terms.low + near),
        ):
            if (
                rises.any()
                and falls.any()
                and _is_among(b, np.array([G[rises].max(), G[falls].min()]), doubt)
            ):
                return True
        is_kept = self._values[step.number] == self._values[step.number - 1]
        return bool(is_kept and not (can_rise & can_fall)[step.rows].any())
