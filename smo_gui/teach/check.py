"""Check someone else's solution: the verdict, the points at fault, and the likely cause."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, no_progress
from smo_gui.language import tr
from smo_gui.smo.referee import Start
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import Settings
from smo_gui.svm.solve import best_known
from smo_gui.svm.tasks import task_of
from smo_gui.svm.warm_start import restore_sums
from smo_gui.teach.diagnosis import Hints, diagnose
from smo_gui.teach.judgement import Printed, judge


@dataclass(frozen=True, eq=False)
class Verdict:
    feasible: bool
    optimal: bool
    outside_box: Indices
    sum_is_zero: bool
    violators: Indices
    hints: Hints
    given: Fit  # the alphas and b exactly as given
    optimum: Fit
    start: Start | None  # for SMO to continue from, when they are feasible

    @property
    def share(self) -> float:
        return self.given.certificate.dual / self.optimum.certificate.dual

    @cached_property
    def rows_at_fault(self) -> Indices | None:
        """Among all the training points."""
        return self.given.problem.rows[self.violators] if len(self.violators) else None

    def broken_condition(self, row: int) -> str:
        alpha, cost = self.given.beta[row] * self.given.problem.y[row], self.given.cost[row]
        if row in self.outside_box:
            return tr("α = {alpha:.6g} is outside [0, {cost:.6g}]", alpha=alpha, cost=cost)
        return tr(
            "{condition}, but it has {margin:.4g}",
            condition=self.given.problem.task.notation.condition(alpha, cost),
            margin=self.given.margins[row],
        )


def _start_from(given: Fit, progress: Progress) -> Start:
    """With the printing's rounding taken out of the box and the sum."""
    problem = given.problem
    beta = given.beta.clip(problem.terms.low, problem.terms.high)
    restore_sums(problem, beta, given.grad)
    return problem.start_from(beta, progress)


def why_not_checkable(settings: Settings) -> str:
    """Empty for the machine of the textbooks."""
    if task_of(settings).is_textbook:
        return ""
    return tr(
        "Check knows the mistakes that people make in Platt's SMO, which is for two classes and C. "
        "It does not apply to regression, novelty detection or ν."
    )


def check(
    problem: Problem, alphas: Printed, bias: Printed | None = None, progress: Progress = no_progress
) -> Verdict:
    if reason := why_not_checkable(problem.settings):
        raise InputError(reason)
    if len(alphas.values) != len(problem):
        raise InputError(
            tr(
                "There are {alphas:,} alphas for {points:,} points. "
                "Give one for every training point, zeros included, in the order of the data.",
                alphas=len(alphas.values),
                points=len(problem),
            )
        )
    found = judge(problem, alphas, progress)
    given, polished = Fit.given(problem, alphas.values * problem.y, progress), found.fit
    optimal = found.optimal
    if bias is not None:
        b = float(bias.values[0])
        given, polished = given.with_bias(b), polished.with_bias(b)
        optimal = optimal and found.allows_bias(b, float(bias.doubt()[0]))
    # A point is at fault if it breaks its condition as printed, and rounding is no excuse.
    at_fault = given.violators & polished.violators & (not optimal)
    return Verdict(
        found.feasible,
        optimal,
        found.outside_box,
        found.sum_is_zero,
        np.union1d(np.flatnonzero(at_fault), found.outside_box),
        diagnose(problem, alphas, bias, found, progress),
        given,
        best_known(problem, progress),
        _start_from(given, progress) if found.feasible else None,
    )
