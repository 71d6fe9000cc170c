"""One machine's solver at one moment, and what follows from it for each of its training points."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.certificate import Certificate, PerGroup, certify
from smo_gui.smo.cursor import Record
from smo_gui.smo.steppers.stepper import Counts, Status
from smo_gui.svm.machine import Machine
from smo_gui.svm.problem import Problem
from smo_gui.svm.tasks.task import Reading, State

_CONFLICT_SHARE = 1e-4  # of the largest α


@dataclass(frozen=True, eq=False)
class Fit:
    problem: Problem
    beta: Floats  # these two have an entry for each variable
    grad: Floats
    thresholds: PerGroup  # b, for the problem's centred points
    certificate: Certificate
    status: Status
    counts: Counts = Counts()  # noqa: RUF009
    drift: float = 0.0
    handed_over: bool = False
    record: Record | None = None  # the pair step that led here

    @classmethod
    def given(cls, problem: Problem, beta: Floats, progress: Progress = no_progress) -> Fit:
        """For coefficients from elsewhere, with the b that suits them best."""
        grad = problem.gradient(beta, progress)
        certificate = certify(problem.dual(beta, grad), problem.sums, math.inf)
        return cls(problem, beta, grad, certificate.thresholds, certificate, Status.GIVEN)

    def with_bias(self, b: float) -> Fit:
        """b is in the file's units."""
        first, second = self.thresholds
        change = (b - self.machine.b) / self.reading.gain
        return replace(self, thresholds=(first + change, second + change))

    @cached_property
    def reading(self) -> Reading:
        problem, state = self.problem, State(self.beta, self.grad, self.thresholds, self.status)
        return problem.task.reading(problem.terms, state, problem.settings)

    @cached_property
    def machine(self) -> Machine:
        space, problem = self.problem.space, self.problem
        return Machine.centred_at(
            space.centre,
            space.kernel,
            space.encoder,
            space.data.X[problem.rows[self.support]],
            self.coefficients[self.support],
            self.reading.bias,
            space.has_zero_sum,
        )

    @cached_property
    def _net(self) -> Floats:
        """Each row's β, or α − α*."""
        return self.problem.per_row(self.beta).sum(axis=0)

    @cached_property
    def coefficients(self) -> Floats:
        return self.reading.gain * self._net

    @cached_property
    def support(self) -> Indices:
        return np.flatnonzero(self._net != 0)

    @cached_property
    def alpha(self) -> Floats:
        return np.abs(self._net)

    @cached_property
    def cost(self) -> Floats:
        """Each point's own bound on α."""
        return (self.problem.terms.high - self.problem.terms.low)[: len(self.problem)]

    @cached_property
    def at_bound(self) -> Mask:
        return self.alpha == self.cost

    @cached_property
    def decisions(self) -> Floats:
        sums = (self.problem.terms.p - self.grad)[: len(self.problem)]
        return self.reading.gain * sums + self.reading.bias

    @cached_property
    def errors(self) -> Floats:
        """E for each variable: for two classes, f − y."""
        first, second = self.thresholds
        return np.where(self.problem.terms.group, second, first) - self.grad

    @cached_property
    def slack(self) -> Floats:
        """How far each point is on the wrong side of its margin, tube or frontier."""
        beyond = np.where(self.problem.terms.high > 0, -self.errors, self.errors)
        return self.reading.gain * self.problem.per_row(beyond).max(axis=0).clip(min=0)

    @property
    def margins(self) -> Floats:
        """y·f, for a pair of classes."""
        return self.problem.y * self.decisions

    @property
    def misclassified(self) -> Mask:
        return (self.decisions > 0) != (self.problem.y > 0)

    @property
    def inside_margin(self) -> Mask:
        return (self.slack > self.problem.settings.tol) & ~self.misclassified

    @cached_property
    def unit(self) -> float:
        """The size of f that the tolerance is a share of."""
        return self.problem.goal.unit(self.beta, self.grad, self.thresholds)

    @property
    def tolerance(self) -> float:
        """On E."""
        return self.problem.settings.tol * self.unit

    @cached_property
    def violators(self) -> Mask:
        return self.breaks_kkt(self.tolerance)

    def breaks_kkt(self, tol: float) -> Mask:
        """A β that can rise needs E ≥ 0, and one that can fall needs E ≤ 0."""
        terms = self.problem.terms
        too_low = (self.beta < terms.high) & (self.errors < -tol)
        too_high = (self.beta > terms.low) & (self.errors > tol)
        return self.problem.per_row(too_low | too_high).max(axis=0)

    @property
    def has_failed(self) -> bool:
        """There is no margin, so there is no machine."""
        return self.status is self.problem.task.without_margin

    @property
    def conflict(self) -> Mask:
        """Points whose averages, one for each class, coincide. No margin can part them."""
        is_proof = self.status is Status.NOT_SEPARABLE
        return is_proof & (self.alpha > _CONFLICT_SHARE * self.alpha.max())

    @property
    def has_boundary(self) -> bool:
        return not (self.has_failed or self.is_flat or self.is_noise)

    def _rounding(self, largest_value: float) -> float:
        """Of f, as a share of its unit, for each unit of float64's own."""
        size = self.certificate.alpha_sum * largest_value
        return size / self.unit

    @property
    def is_noise(self) -> bool:
        """Whether rounding errors in f are as large as the margin, so that lines mean nothing."""
        at_vectors = np.abs(self.problem.space.diag[self.problem.rows[self.support]]).max(initial=0)
        return self._rounding(float(at_vectors)) > 1e16 and not self.has_failed

    @cached_property
    def is_flat(self) -> bool:
        """w = 0, as far as rounding or the tolerance can tell: there is no boundary."""
        unit = self.reading.gain * self.unit
        rise = float(np.ptp(self.decisions)) / unit
        is_settled = self.status is Status.CONVERGED and abs(self.decisions[0]) > 0.5 * unit
        rounding = self._rounding(self.problem.space.largest_value)
        is_flat = rise <= min(1e-13 * rounding, 0.01) or (is_settled and rise <= 0.004)
        return bool(is_flat) and self.problem.task.may_be_flat
