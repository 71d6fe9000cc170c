"""A training run that advances in short slices. Play, step, the API and the tests all drive it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo import rules
from smo_gui.smo.convergence import Iterate
from smo_gui.smo.fast.rounds import FastSolver
from smo_gui.svm.fit import Counts, Fit, Status
from smo_gui.svm.problem import Problem

FOREVER = 2**62
# Work is counted in visits to a point, about 0.5 ns each, so that runs repeat exactly.
SLICE_WORK = 10_000_000
HAND_OVER_WORK = 5_000_000_000  # then `fast` finishes for Platt
HAND_OVER_WORK_PER_POINT = 10_000_000  # or sooner, on a few points: some 15,000 steps for each
UNAIDED_FACTOR = 10  # a rule without help gives up after this many times as much

_IDLE_ROUNDS = 30
_MOST_POLISHED, _POLISHED = 500, 1e-12  # up to this many points end with this violation


class Start(NamedTuple):
    """A feasible β, its gradient, and a bound on the rounding error gathered in that gradient."""

    beta: Floats
    grad: Floats
    drift: float = 0.0


@dataclass
class _State:
    """What a run must remember besides its arrays."""

    counts: Counts
    status: Status = Status.RUNNING
    is_at_rest: bool = False  # the rule has found nothing more to do, and awaits the verdict
    steps_at_last_rest: int = -1
    handed_over_at: Fit | None = None
    least_violation: float = math.inf
    idle_rounds: int = 0


class Checkpoint(NamedTuple):
    state: _State
    drift: float
    arrays: tuple[np.ndarray, ...]


class Run:
    def __init__(
        self,
        problem: Problem,
        start: Start | None = None,
        progress: Progress = no_progress,
        watched: bool = False,
        race_budget: int | None = None,
        polish: bool = True,
    ) -> None:
        """In a race, every pair rule has the same budget of work, and `platt` gets no help."""
        settings, y = problem.settings, problem.data.y
        self.problem, self.progress, self._watched = problem, progress, watched
        self._iterate = Iterate(problem, *(start or Start(np.zeros(len(y)), y)))
        self._state = _State(Counts())
        self._arrays: tuple[np.ndarray, ...] = (self._iterate.dual.beta, self._iterate.dual.grad)
        self._by_pairs = settings.solver in rules.RULES
        self._aided = settings.solver == "platt" and race_budget is None
        self._polishes = (
            polish and not race_budget and len(y) <= _MOST_POLISHED and problem.kernel.is_definite
        )
        budget = min(HAND_OVER_WORK, HAND_OVER_WORK_PER_POINT * len(y))
        self._budget = race_budget or budget * (1 if self._aided else UNAIDED_FACTOR)
        if self._by_pairs:
            self._cursor, self._record = np.zeros(1, rules.CURSOR), np.zeros(1, rules.RECORD)
            self._arrays += (self._cursor, self._record)
            self._cursor["full_sweep"], self._cursor["tol"] = True, settings.tol / 2
            self._cursor["random"] = np.random.default_rng(settings.seed).integers(2**48)
            self._cursor["b"] = self._iterate.certificate.b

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

    def advance(self, until_step: int = FOREVER, until_iteration: int = FOREVER) -> None:
        """Do one short slice of work, stopping early at the given totals."""
        if not self.is_running:
            return
        limit = self.problem.settings.max_iter or FOREVER
        if self._by_pairs and not self._state.handed_over_at:
            self._advance_by_pairs(until_step, min(until_iteration, limit))
        else:
            self._advance_by_working_set()
        if self.is_running and self.counts.iterations >= limit:
            self._end(
                Status.CONVERGED if self._iterate.has_converged(self.progress) else Status.LIMIT
            )

    def finish(self) -> Fit:
        tol = min(self.problem.settings.tol, 1)
        while self.is_running:
            self.advance()
            if self.is_running:  # the violation falls from about 2 to the tolerance
                violation = min(max(self._iterate.certificate.violation, tol), 2)
                self.progress(math.log(2 / violation) / math.log(2 / tol))
        return self.fit()

    def fit(self) -> Fit:
        """The present state, which later steps leave alone."""
        state, iterate = self._state, self._iterate
        if state.handed_over_at and self.is_running:  # that step has no states in between
            return state.handed_over_at
        b, record = iterate.certificate.b, None
        if self._by_pairs and not state.handed_over_at:
            b = float(self._cursor["b"][0]) if self.is_running else b
            record = self._record.copy()[0] if state.counts.steps else None
        beta, grad = iterate.dual.beta.copy(), iterate.dual.grad.copy()
        return Fit(
            self.problem, beta, grad, b, iterate.certificate, state.status,
            state.counts, iterate.drift, state.handed_over_at is not None, record,
        )  # fmt: skip

    def checkpoint(self) -> Checkpoint:
        arrays = tuple(array.copy() for array in self._arrays)
        return Checkpoint(replace(self._state), self._iterate.drift, arrays)

    def restore(self, checkpoint: Checkpoint) -> None:
        self._state = replace(checkpoint.state)
        for array, saved in zip(self._arrays, checkpoint.arrays, strict=True):
            array[:] = saved
        self._iterate.note_change(checkpoint.drift)

    def _advance_by_pairs(self, until_step: int, until_iteration: int) -> None:
        state, cursor, dual = self._state, self._cursor[0], self._iterate.dual
        if not state.is_at_rest:
            rule = rules.RULES[self.problem.settings.solver]
            until = (until_step, until_iteration, min(state.counts.work + SLICE_WORK, self._budget))
            rows = np.empty((2, len(dual.beta)))
            state.is_at_rest = rules.advance(
                rule.number,
                rule.sweeps,
                dual,
                self.problem.kernel,
                rows,
                cursor,
                self._record[0],
                until,
            )
            steps, iterations, evaluations, work = cursor.item()[:4]
            state.counts = Counts(steps, iterations, steps, evaluations, work)
            self._iterate.note_change(drift=math.inf)  # not tracked: G is recomputed at rest
        if state.is_at_rest or self.spent_share == 1:
            self._judge_the_rule()

    def _judge_the_rule(self) -> None:
        state, cursor, iterate = self._state, self._cursor[0], self._iterate
        iterate.refresh_gradient(self.progress)
        violation, noise = iterate.certificate.violation, iterate.noise()
        # It is stuck if it took no step since its last rest, though its test was tight enough.
        test_was_tight = cursor["tol"] < violation / 2 or violation <= noise
        is_stuck = test_was_tight and state.counts.steps == state.steps_at_last_rest
        state.is_at_rest, state.steps_at_last_rest = False, state.counts.steps
        if iterate.has_converged(self.progress):
            self._end(Status.CONVERGED)
        elif not is_stuck and self.spent_share < 1:  # its own test is looser than ours
            cursor["tol"] = max(min(cursor["tol"], violation), noise) / 4
        elif self._aided:
            state.handed_over_at = self.fit()
        else:
            self._end(Status.STALLED if is_stuck else Status.LIMIT)

    def _advance_by_working_set(self) -> None:
        state, iterate = self._state, self._iterate
        if iterate.has_converged(self.progress):  # a warm start can be optimal already
            return self._end(Status.CONVERGED)
        before, counts, shown = iterate.certificate, state.counts, int(not state.handed_over_at)
        done = self._fast.improve(before, is_first=not counts.pair_steps)
        state.counts = Counts(
            counts.steps + shown,
            counts.iterations + shown,
            counts.pair_steps + done.pair_steps,
            counts.evaluations + done.evaluations,
            counts.work + int(done.work),
        )
        iterate.note_change(iterate.drift)
        iterate.drift += (4 * done.pair_steps + 8) * iterate.noise(before.alpha_sum)
        if iterate.has_converged(self.progress):
            return self._end(Status.CONVERGED)

        # A round is idle if it is down in the rounding noise, and has not halved the violation.
        after = iterate.certificate
        in_the_noise = after.violation <= 100 * iterate.noise() or after.dual <= before.dual
        is_idle = in_the_noise and after.violation >= state.least_violation / 2
        state.idle_rounds = state.idle_rounds + 1 if is_idle else 0
        state.least_violation = min(state.least_violation, after.violation)
        if state.idle_rounds > 2 * _IDLE_ROUNDS:
            self._end(Status.STALLED)
        elif not done.pair_steps or state.idle_rounds > _IDLE_ROUNDS:
            iterate.refresh_gradient(self.progress)  # drift may be what holds it up

    @cached_property
    def _fast(self) -> FastSolver:
        problem = self.problem
        return FastSolver(
            self._iterate.dual, problem.kernel, problem.settings.tol, self.progress, self._watched
        )

    def _polish(self) -> float:
        noise = self._iterate.noise()
        return (4 * self._fast.polish(max(_POLISHED, 8 * noise)) + 8) * noise

    def _end(self, status: Status) -> None:
        state, counts = self._state, self._state.counts
        if status is Status.CONVERGED and self._polishes:
            self._iterate.refine(self._polish, self.progress)
        if status is Status.CONVERGED:
            self._iterate.sweep_crumbs(self.progress)
        state.status = status
        if state.handed_over_at:  # all that `fast` did is one step of the timeline
            state.counts = counts._replace(steps=counts.steps + 1, iterations=counts.iterations + 1)
