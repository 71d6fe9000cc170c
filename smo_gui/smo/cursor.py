"""The bookkeeping of a pair rule: its place, so that it can pause after any step and repeat
exactly; and a record of its last step, for the Step tab.
"""

from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import IS_JIT_DISABLED, inlined, inner
from smo_gui.smo.pair_step import Move

_STEP_OVERHEAD = 300


def _structure(fields: list[tuple[str, Any]]) -> np.dtype:
    """The loops read fields as attributes, which in plain Python takes the slower `np.record`."""
    return np.dtype((np.record if IS_JIT_DISABLED else np.void, fields))


Cursor = Any  # one element of CURSOR
CURSOR = _structure(
    [(name, np.int64) for name in ("steps", "iterations", "evaluations", "work", "random")]
    + [(name, np.int64) for name in ("position", "full_sweep", "sweep_steps", "quiet_sweeps")]
    + [(name, np.int64) for name in ("heuristic", "passed_blocked", "passed_level", "opposite")]
    + [(name, np.float64) for name in ("b", "second_b", "tol")]
)

Record = Any  # one element of RECORD
RECORD = _structure(
    [(name, np.int64) for name in ("first", "second", "iteration", "full_sweep")]
    + [(name, np.int64) for name in ("heuristic", "passed_blocked", "passed_level")]
    + [(name, np.float64) for name in ("old1", "old2", "new1", "new2", "error1", "error2")]
    + [(name, np.float64) for name in ("k12", "eta", "lowest", "highest", "unclipped")]
    + [(name, np.float64) for name in ("old_b", "b1", "b2", "new_b")]
)


class Pause(NamedTuple):
    """The totals at which to hand control back."""

    steps: int
    iterations: int
    work: int


@inlined
def is_due(pause: Pause, cursor: Cursor) -> bool:
    return (
        cursor.steps >= pause.steps
        or cursor.iterations >= pause.iterations
        or cursor.work >= pause.work
    )


@inner
def threshold(cursor: Cursor, dual: Dual, k: int) -> float:
    """The b of variable k's group."""
    return cursor.second_b if dual.group[k] else cursor.b


@inlined
def set_threshold(cursor: Cursor, dual: Dual, k: int, b: float) -> None:
    if dual.group[k]:
        cursor.second_b = b
    else:
        cursor.b = b


@inner
def random_below(cursor: Cursor, count: int) -> int:
    cursor.random = (cursor.random * 0x5DEECE66D + 11) & (2**48 - 1)  # the drand48 sequence
    return (cursor.random >> 17) * count >> 31


@inner
def fill_kernel_row(dual: Dual, kernel: Kernel, i: int, row: Floats, cursor: Cursor) -> None:
    kernel_values(kernel, dual.X, i, dual.X, np.intp(0), row)
    cursor.evaluations += len(row)
    cursor.work += len(row) * (len(dual.X) + 6) // 8 + _STEP_OVERHEAD


@inner
def record_plan(
    record: Record, cursor: Cursor, dual: Dual, first: int, second: int, k12: float, move: Move
) -> None:
    record.first, record.second, record.iteration = first, second, cursor.iterations + 1
    record.full_sweep, record.heuristic = cursor.full_sweep, cursor.heuristic
    record.passed_blocked, record.passed_level = cursor.passed_blocked, cursor.passed_level
    b = threshold(cursor, dual, first)
    record.old1, record.old2, record.old_b = dual.beta[first], dual.beta[second], b
    record.error1, record.error2 = b - dual.grad[first], b - dual.grad[second]
    record.k12, record.eta, record.unclipped = k12, move.eta, move.unclipped
    record.lowest, record.highest = move.lowest, move.highest
    record.new1, record.new2 = move.new_first, move.new_second


@inlined
def record_outcome(record: Record, cursor: Cursor, dual: Dual) -> None:
    record.b1, record.b2 = dual.grad[record.first], dual.grad[record.second]
    record.new_b = threshold(cursor, dual, record.first)
    cursor.steps += 1
    cursor.sweep_steps += 1
