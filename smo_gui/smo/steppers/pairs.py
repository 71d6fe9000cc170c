"""Drives a pair rule, and tightens its tolerance until the referee is content."""

import math
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from smo_gui.smo.cursor import CURSOR, RECORD, Pause
from smo_gui.smo.platt import main_routine
from smo_gui.smo.referee import Referee
from smo_gui.smo.rules import Rule
from smo_gui.smo.steppers.stepper import Counts, Snapshot, Status

_SLICE_WORK = 10_000_000


@dataclass
class _Memory:
    cursor: np.ndarray  # each holds one element
    record: np.ndarray
    is_at_rest: bool = False  # the rule has found nothing more to do, and awaits the verdict
    steps_at_last_rest: int = -1


class PairStepper:
    def __init__(self, referee: Referee, rule: Rule, seed: int, budget: int) -> None:
        self._referee, self._rule, self._budget = referee, rule, budget
        self._rows = np.empty((2, len(referee.dual.beta)))
        self._memory = _Memory(np.zeros(1, CURSOR), np.zeros(1, RECORD))
        cursor = self._memory.cursor
        cursor["full_sweep"], cursor["tol"] = True, referee.tol / 2
        cursor["b"], cursor["second_b"] = referee.certificate.thresholds
        cursor["random"] = np.random.default_rng(seed).integers(2**48)

    @property
    def counts(self) -> Counts:
        cursor = self._memory.cursor[0]
        steps, iterations = int(cursor["steps"]), int(cursor["iterations"])
        return Counts(steps, iterations, steps, int(cursor["evaluations"]), int(cursor["work"]))

    @property
    def spent_share(self) -> float:
        return min(self.counts.work / self._budget, 1.0)

    def advance(self, until_step: int, until_iteration: int) -> Status:
        memory, referee, rule = self._memory, self._referee, self._rule
        if not memory.is_at_rest:
            pause = Pause(
                until_step, until_iteration, min(self.counts.work + _SLICE_WORK, self._budget)
            )
            cursor, record = memory.cursor[0], memory.record[0]
            memory.is_at_rest = main_routine(
                rule.number,
                rule.sweeps,
                referee.dual,
                referee.kernel,
                self._rows,
                cursor,
                record,
                pause,
            )
            referee.note_change(drift=math.inf)  # not tracked: G is computed afresh at rest
        return self._judge() if memory.is_at_rest or self.spent_share == 1 else Status.RUNNING

    def snapshot(self, is_over: bool) -> Snapshot:
        cursor, found = self._memory.cursor[0], Snapshot.of(self._referee)
        record = self._memory.record.copy()[0] if cursor["steps"] else None
        second = "second_b" if self._referee.dual.n_groups == 2 else "b"
        own = float(cursor["b"]), float(cursor[second])
        return found._replace(thresholds=found.thresholds if is_over else own, record=record)

    def save(self) -> _Memory:
        return deepcopy(self._memory)

    def restore(self, saved: _Memory) -> None:
        self._memory = deepcopy(saved)

    def _judge(self) -> Status:
        memory, referee, cursor = self._memory, self._referee, self._memory.cursor[0]
        referee.refresh_gradient()
        violation, noise, steps = referee.certificate.violation, referee.noise(), self.counts.steps
        # It is stuck if it took no step since its last rest, though its test was tight enough.
        test_was_tight = cursor["tol"] < violation / 2 or violation <= noise
        is_stuck = test_was_tight and steps == memory.steps_at_last_rest
        memory.is_at_rest, memory.steps_at_last_rest = False, steps
        if referee.has_converged():
            return Status.CONVERGED
        if is_stuck or self.spent_share == 1:
            return Status.STALLED if is_stuck else Status.LIMIT
        # Its own test is looser than the referee's.
        cursor["tol"] = max(min(cursor["tol"], violation), noise) / 4
        return Status.RUNNING
