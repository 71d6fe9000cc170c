"""Takes the pairs that someone else chose: by hand, or in the trace of their own solver."""

import math
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.cursor import CURSOR, RECORD
from smo_gui.smo.platt import step_with_pair
from smo_gui.smo.referee import Referee
from smo_gui.smo.steppers.stepper import Counts, Snapshot, Status

_STEPS_AT_ONCE = 200


class Script(NamedTuple):
    pairs: Indices  # of variables
    # What they made of each step. The record keeps what is right, to set beside it.
    betas: Floats | None = None
    biases: Floats | None = None

    def until(self, step: int) -> Script:
        betas, biases = (None if each is None else each[:step] for each in self[1:])
        return Script(self.pairs[:step], betas, biases)


class ScriptStepper:
    spent_share = 0.0  # it has no budget

    def __init__(self, referee: Referee, script: Script) -> None:
        self._referee, self._script = referee, script
        self._rows = np.empty((2, len(referee.dual.beta)))
        self._cursor, self._record = np.zeros(1, CURSOR), np.zeros(1, RECORD)
        self._cursor["b"], self._cursor["second_b"] = referee.certificate.thresholds
        if script.betas is not None:
            self._cursor["b"] = 0.0

    @property
    def counts(self) -> Counts:
        steps, evaluations, work = (
            int(self._cursor[0][name]) for name in ("steps", "evaluations", "work")
        )
        return Counts(steps, steps, steps, evaluations, work + 20_000 * steps)

    def advance(self, until_step: int, until_iteration: int) -> Status:
        referee, (pairs, betas, biases), cursor = self._referee, self._script, self._cursor[0]
        dual, done = referee.dual, self.counts.steps
        for step in range(
            done, min(until_step, until_iteration, len(pairs), done + _STEPS_AT_ONCE)
        ):
            pair = pairs[step].tolist()
            step_with_pair(
                dual, referee.kernel, pair[0], pair[1], self._rows, cursor, self._record[0]
            )
            if betas is not None:
                dual.grad[:] -= (betas[step] - dual.beta[pair]) @ self._rows
                dual.beta[pair] = betas[step]
            if biases is not None:
                cursor["b"] = biases[step]
        referee.note_change(drift=math.inf)
        if self.counts.steps < len(pairs):
            return Status.RUNNING
        return Status.CONVERGED if betas is None and referee.has_converged() else Status.ENDED

    def snapshot(self, is_over: bool) -> Snapshot:
        cursor, found = self._cursor[0], Snapshot.of(self._referee)
        own = (
            float(cursor["b"]),
            float(cursor["second_b" if self._referee.dual.n_groups == 2 else "b"]),
        )
        is_optimal = (
            is_over
            and self._script.betas is None
            and found.certificate.violation <= self._referee.tol
        )
        record = self._record.copy()[0] if cursor["steps"] else None
        return found._replace(thresholds=found.thresholds if is_optimal else own, record=record)

    def save(self) -> tuple[np.ndarray, np.ndarray]:
        return deepcopy((self._cursor, self._record))

    def restore(self, saved: tuple[np.ndarray, np.ndarray]) -> None:
        self._cursor, self._record = deepcopy(saved)
