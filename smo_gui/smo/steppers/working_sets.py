"""Drives the `fast` solver, one working set at a time, until it converges or gets nowhere."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from smo_gui.smo.fast.rounds import FastSolver
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.smo.referee import Referee
from smo_gui.smo.steppers.stepper import Counts, Snapshot, Status

_IDLE_ROUNDS = 30
_POLISHED = 1e-12  # the violation that polishing aims at


@dataclass
class _Memory:
    counts: Counts
    least_violation: float = math.inf
    idle_rounds: int = 0


class WorkingSetStepper:
    spent_share = 0.0  # it has no budget

    def __init__(self, referee: Referee, watched: bool, workspace: Workspace | None) -> None:
        self._referee, self._watched, self._memory = referee, watched, _Memory(Counts())
        self._workspace = workspace

    @property
    def counts(self) -> Counts:
        return self._memory.counts

    def advance(self, until_step: int, until_iteration: int) -> Status:
        memory, referee = self._memory, self._referee
        if referee.has_converged(can_go_on=True):  # a warm start can be optimal already
            return Status.CONVERGED
        before, counts = referee.certificate, memory.counts
        done = self._solver.improve(before, referee.tol, is_first=not counts.pair_steps)
        memory.counts = Counts(
            counts.steps + 1,
            counts.iterations + 1,
            counts.pair_steps + done.pair_steps,
            counts.evaluations + done.evaluations,
            counts.work + int(done.work),
        )
        referee.note_change(referee.drift)
        referee.drift += _roundings(done.pair_steps) * referee.noise(before.alpha_sum)
        if referee.has_converged(can_go_on=True):
            return Status.CONVERGED

        # A round is idle if it is down in the rounding noise, and has not halved the violation.
        after = referee.certificate
        in_the_noise = after.violation <= 100 * referee.noise() or after.dual <= before.dual
        is_idle = in_the_noise and after.violation >= memory.least_violation / 2
        memory.idle_rounds = memory.idle_rounds + 1 if is_idle else 0
        memory.least_violation = min(memory.least_violation, after.violation)
        if memory.idle_rounds > 2 * _IDLE_ROUNDS:
            return Status.STALLED
        if not done.pair_steps or memory.idle_rounds > _IDLE_ROUNDS:
            referee.refresh_gradient()  # drift may be what holds it up
        return Status.RUNNING

    def polish(self) -> None:
        """Take a converged β, whoever found it, far past the tolerance."""
        noise = self._referee.noise()
        goal = max(_POLISHED * self._referee.unit, 8 * noise)
        if self._referee.certificate.violation > goal:
            self._referee.refine(lambda: _roundings(self._solver.polish(goal)) * noise)

    def snapshot(self, is_over: bool) -> Snapshot:
        return Snapshot.of(self._referee)

    def save(self) -> _Memory:
        return replace(self._memory)

    def restore(self, saved: _Memory) -> None:
        self._memory = replace(saved)

    @cached_property
    def _solver(self) -> FastSolver:
        dual, kernel = self._referee.dual, self._referee.kernel
        return FastSolver(dual, kernel, self._referee.progress, self._watched, self._workspace)


def _roundings(pair_steps: int) -> int:
    """At most this many times has each entry of G been rounded."""
    return 4 * pair_steps + 8
