"""A training run that advances in short slices. Play, step, the API and the tests all drive it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.ticks import Tick, no_tick
from smo_gui.svm import rules
from smo_gui.svm.certificate import Certificate, certify
from smo_gui.svm.fast import FastSolver
from smo_gui.svm.fit import Counts, Fit, Status
from smo_gui.svm.problem import Problem

FOREVER = 2**62
# Work is counted in visits to a point, about 0.5 ns each, so that runs repeat exactly.
SLICE_WORK = 10_000_000
HAND_OVER_WORK = 5_000_000_000  # then `fast` finishes for Platt
HAND_OVER_WORK_PER_POINT = 10_000_000  # or sooner, on a few points: some 15,000 steps for each
UNAIDED_FACTOR = 10  # a rule without help gives up after this many times as much

_EPSILON = float(np.finfo(float).eps)
_IDLE_ROUNDS = 30


class Start(NamedTuple):
    """A feasible β, its gradient, and a bound on the rounding error gathered in that gradient."""

    beta: Floats
    grad: Floats
    drift: float = 0.0


@dataclass
class _State:
    """What a run must remember besides its arrays."""

    counts: Counts
    drift: float
    status: Status = Status.RUNNING
    handed_over: bool = False
    steps_at_rest: int = -1
    least_violation: float = math.inf
    idle_rounds: int = 0


class Checkpoint(NamedTuple):
    state: _State
    arrays: tuple[np.ndarray, ...]


class Run:
    def __init__(
        self,
        problem: Problem,
        start: Start | None = None,
        tick: Tick = no_tick,
        watched: bool = False,
        race_budget: int | None = None,
    ) -> None:
        """In a race, `fast` does not finish for `platt`, and all have the same work budget."""
        settings, y = problem.settings, problem.data.y
        start = start or Start(np.zeros(len(y)), y)
        self.problem, self.tick, self._watched = problem, tick, watched
        self._dual = problem.dual(start.beta.copy(), start.grad.copy())
        self._state = _State(Counts(), start.drift)
        self._certificate: Certificate | None = None
        self._arrays: tuple[np.ndarray, ...] = (self._dual.beta, self._dual.grad)
        self._by_pairs = settings.solver != "fast"
        self._aided = settings.solver == "platt" and race_budget is None
        budget = min(HAND_OVER_WORK, HAND_OVER_WORK_PER_POINT * len(y))
        self._budget = race_budget or budget * (1 if self._aided else UNAIDED_FACTOR)
        if self._by_pairs:
            self._cursor, self._record = np.zeros(1, rules.CURSOR), np.zeros(1, rules.RECORD)
            self._arrays += (self._cursor, self._record)
            self._cursor["full_sweep"], self._cursor["tol"] = True, settings.tol / 2
            self._cursor["random"] = np.random.default_rng(settings.seed).integers(2**48)
            self._cursor["b"] = certify(self._dual, y).b

    @property
    def counts(self) -> Counts:
        return self._state.counts

    @property
    def is_running(self) -> bool:
        return self._state.status is Status.RUNNING

    @property
    def spent_share(self) -> float:
        """Of the work that a pair rule may do."""
        return min(self.counts.work / self._budget, 1.0)

    @property
    def certificate(self) -> Certificate:
        if self._certificate is None:
            self._certificate = certify(self._dual, self.problem.data.y)
        return self._certificate

    def advance(self, until_step: int = FOREVER, until_iteration: int = FOREVER) -> None:
        """Do one short slice of work, stopping early at the given totals."""
        limit = self.problem.settings.max_iter or FOREVER
        if self._by_pairs and not self._state.handed_over:
            self._advance_by_pairs(until_step, min(until_iteration, limit))
        else:
            self._advance_by_working_set()
        if self.is_running and self.counts.iterations >= limit:
            self._end(Status.CONVERGED if self._has_converged() else Status.LIMIT)

    def finish(self) -> Fit:
        while self.is_running:
            self.advance()
            if self.is_running:  # the violation falls from about 2 to the tolerance
                violation, tol = self.certificate.violation, self.problem.settings.tol
                self.tick(min(max(math.log(2 / max(violation, tol)) / math.log(2 / tol), 0), 1))
        return self.fit()

    def fit(self) -> Fit:
        """The present state, which later steps leave alone."""
        state, b, record = self._state, self.certificate.b, None
        handed_over = state.handed_over and not self.is_running
        if self._by_pairs and not handed_over:
            b = float(self._cursor["b"][0]) if self.is_running else b
            record = self._record.copy()[0] if state.counts.steps else None
        beta, grad = self._dual.beta.copy(), self._dual.grad.copy()
        return Fit(
            self.problem, beta, grad, b, self.certificate, state.status,
            state.counts, state.drift, handed_over, record,
        )  # fmt: skip

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(replace(self._state), tuple(array.copy() for array in self._arrays))

    def restore(self, checkpoint: Checkpoint) -> None:
        self._state, self._certificate = replace(checkpoint.state), None
        for array, saved in zip(self._arrays, checkpoint.arrays, strict=True):
            array[:] = saved

    def _advance_by_pairs(self, until_step: int, until_iteration: int) -> None:
        state, cursor = self._state, self._cursor[0]
        rule = list(rules.RULES).index(self.problem.settings.solver)
        budget = self._budget
        until = (until_step, until_iteration, min(state.counts.work + SLICE_WORK, budget))
        rows = np.empty((2, len(self._dual.beta)))
        at_rest = rules.advance(
            rule, self._dual, self.problem.kernel, rows, cursor, self._record[0], until
        )
        steps, iterations, evaluations, work = cursor.item()[:4]
        state.counts = Counts(steps, iterations, steps, evaluations, work)
        state.drift, self._certificate = math.inf, None  # not tracked: G is recomputed at rest
        if not at_rest and work < budget:
            return
        self._refresh_gradient()
        violation = self.certificate.violation
        sees_violators = cursor["tol"] < violation / 2 or violation <= self._noise()
        if self._has_converged():
            self._end(Status.CONVERGED)
        elif work < budget and not (sees_violators and steps == state.steps_at_rest):
            # The rule's own test is looser than the certificate: tighten it and go on.
            cursor["tol"] = max(min(cursor["tol"], violation) / 4, self._noise() / 4)
            state.steps_at_rest = steps
        elif self._aided:
            state.handed_over = True
        else:
            self._end(Status.STALLED if work < budget else Status.LIMIT)

    def _advance_by_working_set(self) -> None:
        state = self._state
        if self._has_converged():  # a warm start can be optimal already
            return self._end(Status.CONVERGED)
        before = self.certificate
        done = self._fast.improve(before, is_first=not state.counts.pair_steps)
        self._certificate = None
        counts, counted = state.counts, int(not state.handed_over)
        state.counts = Counts(
            counts.steps + counted,
            counts.iterations + counted,
            counts.pair_steps + done.pair_steps,
            counts.evaluations + done.evaluations,
            counts.work + int(done.work),
        )
        state.drift += (4 * done.pair_steps + 8) * self._noise(before.alpha_sum)

        after = self.certificate
        in_the_noise = after.violation <= 100 * self._noise() or after.dual <= before.dual
        if after.violation < state.least_violation / 2 or not in_the_noise:
            state.idle_rounds = 0
        state.least_violation = min(state.least_violation, after.violation)
        state.idle_rounds += 1
        if self._has_converged():
            self._end(Status.CONVERGED)
        elif not done.pair_steps or state.idle_rounds > _IDLE_ROUNDS:
            if state.drift == 0 or state.idle_rounds > 2 * _IDLE_ROUNDS:
                self._end(Status.STALLED)
            self._refresh_gradient()

    @cached_property
    def _fast(self) -> FastSolver:
        return FastSolver(self._dual, self.problem.kernel, self.problem.settings.tol, self._watched)

    def _noise(self, earlier_alpha_sum: float = 0.0) -> float:
        """The rounding error of one sum that makes up G."""
        alpha_sum = max(self.certificate.alpha_sum, earlier_alpha_sum)
        return _EPSILON * (1 + alpha_sum * self.problem.largest_value)

    def _has_converged(self) -> bool:
        """Whether the certificate holds, even if G is off by all the drift it may have gathered."""
        if not self._holds(0.0):
            return False
        if not self._holds(self._state.drift):
            self._refresh_gradient()
        return self._holds(0.0)

    def _holds(self, drift: float) -> bool:
        certificate, problem = self.certificate, self.problem
        tol = problem.settings.tol
        if not certificate.violation + 2 * drift <= tol:
            return False
        if not problem.kernel.is_definite:  # the objectives bound nothing
            return True
        doubt = 2 * drift * (problem.high - problem.low).sum() if drift else 0.0
        return (
            certificate.gap <= tol
            and certificate.primal - certificate.dual + doubt <= tol * certificate.primal
        )

    def _refresh_gradient(self) -> None:
        self._dual.grad[:] = self.problem.gradient(self._dual.beta, lambda _: self.tick(1.0))
        self._state.drift, self._certificate = 0.0, None

    def _end(self, status: Status) -> None:
        state = self._state
        state.status = status
        if state.handed_over:  # all that `fast` did is one step of the timeline
            counts = state.counts
            state.counts = counts._replace(steps=counts.steps + 1, iterations=counts.iterations + 1)
