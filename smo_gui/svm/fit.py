"""A solver's state at one moment, and what follows from it for each training point."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices, Mask
from smo_gui.data.progress import Progress, no_progress
from smo_gui.language import tr
from smo_gui.smo.certificate import Certificate, certify
from smo_gui.smo.cursor import Record
from smo_gui.smo.steppers.stepper import Counts, Status
from smo_gui.svm.machine import Machine
from smo_gui.svm.problem import Problem
from smo_gui.svm.tasks.scores import Scores


def kkt_condition(alpha: float, cost: float) -> str:
    if alpha <= 0:
        return tr("α = 0 needs y·f ≥ 1")
    return tr("α = C needs y·f ≤ 1") if alpha >= cost else tr("0 < α < C needs y·f = 1")


@dataclass(frozen=True, eq=False)
class Fit:
    problem: Problem
    beta: Floats
    grad: Floats
    offset: float  # b, for the problem's centred points
    certificate: Certificate
    status: Status
    counts: Counts = Counts()  # noqa: RUF009
    drift: float = 0.0
    handed_over: bool = False
    record: Record | None = None  # the pair step that led here

    @classmethod
    def given(cls, problem: Problem, beta: Floats, progress: Progress = no_progress) -> "Fit":
        """For coefficients from elsewhere, with the b that suits them best."""
        grad = problem.gradient(beta, progress)
        certificate = certify(problem.dual(beta, grad), problem.fixed_sum)
        return cls(problem, beta, grad, certificate.b, certificate, Status.GIVEN)

    def with_bias(self, b: float) -> "Fit":
        """b is in the file's units."""
        return replace(self, offset=self.offset + b - self.machine.b)

    @cached_property
    def machine(self) -> Machine:
        problem = self.problem
        vectors, coefficients = problem.data.X[self.support], self.beta[self.support]
        return Machine.centred_at(
            problem.centre, problem.kernel, problem.scaling, vectors, coefficients, self.offset
        )

    @cached_property
    def support(self) -> Indices:
        return np.flatnonzero(self.beta != 0)

    @cached_property
    def alpha(self) -> Floats:
        return np.abs(self.beta)

    @cached_property
    def cost(self) -> Floats:
        """Each point's own C."""
        return self.problem.terms.high - self.problem.terms.low

    @cached_property
    def at_bound(self) -> Mask:
        return self.alpha == self.cost

    @cached_property
    def errors(self) -> Floats:
        """E = f − y."""
        return self.offset - self.grad

    @cached_property
    def decisions(self) -> Floats:
        return self.errors + self.problem.terms.p

    @cached_property
    def margins(self) -> Floats:
        """y·f."""
        return self.problem.data.y * self.decisions

    @cached_property
    def slack(self) -> Floats:
        return np.maximum(1 - self.margins, 0.0)

    @cached_property
    def misclassified(self) -> Mask:
        return self.scores.wrong

    @cached_property
    def scores(self) -> Scores:
        return self.problem.task.scores(self.problem.data, self.decisions)

    def scores_on(self, test: Dataset) -> Scores:
        return self.problem.task.scores(test, self.machine.decision(test.X))

    @cached_property
    def inside_margin(self) -> Mask:
        return (self.slack > self.problem.settings.tol) & ~self.misclassified

    @cached_property
    def violators(self) -> Mask:
        return self.breaks_kkt(self.problem.settings.tol)

    def breaks_kkt(self, tol: float) -> Mask:
        """α < C needs y·f ≥ 1, and α > 0 needs y·f ≤ 1."""
        too_close = (self.alpha < self.cost) & (self.margins < 1 - tol)
        return too_close | ((self.alpha > 0) & (self.margins > 1 + tol))

    @property
    def has_boundary(self) -> bool:
        return not (self.is_flat or self.is_noise)

    @property
    def is_noise(self) -> bool:
        """Whether rounding errors in f are as large as the margin, so that lines mean nothing."""
        return self.certificate.alpha_sum * self.problem.largest_value > 1e16

    @cached_property
    def is_flat(self) -> bool:
        """w = 0, as far as rounding or the tolerance can tell: there is no boundary."""
        rise = float(np.ptp(self.decisions))
        rounding = 1e-13 * self.certificate.alpha_sum * self.problem.largest_value
        settled_on_one_class = (
            self.status is Status.CONVERGED and abs(float(self.decisions[0])) > 0.5
        )
        return rise <= min(rounding, 0.01) or (settled_on_one_class and rise <= 0.004)
