"""Selection rules: which pair takes the next step.

To add one, give it a number and a row in `RULES`, a phrase in `HEURISTICS`, and a branch in
`advance` that chooses the partner. Nothing outside this file changes.
A rule keeps its place in a cursor, so that it can stop after any step and repeat exactly.
"""

from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual, most_violating_pair, second_order_partner
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled, inner
from smo_gui.smo.pair_step import plan_step, take_step

PLATT, SIMPLIFIED, TEXTBOOK, MAX_VIOLATING, SECOND_ORDER = range(5)


class Rule(NamedTuple):
    number: int
    sweeps: bool  # its first point is the next violator in a sweep, not the worst of all
    description: str


RULES = {
    "platt": Rule(PLATT, True, "Platt's heuristics (1998)"),
    "simplified": Rule(SIMPLIFIED, True, "a random partner"),
    "textbook": Rule(TEXTBOOK, True, "the one partner with the largest |E₁ − E₂|, or none"),
    "max-violating": Rule(MAX_VIOLATING, False, "the worst pair (Keerthi and others, 2001)"),
    "second-order": Rule(SECOND_ORDER, False, "the partner that gains most (LIBSVM's rule)"),
}

# How a partner was found, to finish the sentence "B ...".
HEURISTICS = (
    "has the largest |E₁ − E₂| of the non-bound points",
    "was the first non-bound point, from a random start, that could make progress",
    "was the first of all the points, from a random start, that could make progress",
    "was drawn at random",
    "has the largest |E₁ − E₂| of all the points",
    "breaks the KKT conditions most in the opposite direction",
    "promises the largest gain, (E₁ − E₂)² / 2η",
)
BEST_FREE, NEXT_FREE, NEXT_ANY, RANDOM, BEST_ANY, OPPOSITE, BEST_GAIN = range(len(HEURISTICS))

NOBODY = -1
_QUIET_SWEEPS = 10  # `simplified` rests after this many sweeps without a step
_STEP_OVERHEAD = 300

Cursor = Any  # one element of CURSOR
CURSOR = np.dtype(
    [(name, np.int64) for name in ("steps", "iterations", "evaluations", "work", "random")]
    + [(name, np.int64) for name in ("position", "full_sweep", "sweep_steps", "quiet_sweeps")]
    + [(name, np.int64) for name in ("heuristic", "passed_blocked", "passed_level")]
    + [("b", np.float64), ("tol", np.float64)]
)

Record = Any  # one element of RECORD: the last step, as it was taken
RECORD = np.dtype(
    [(name, np.int64) for name in ("first", "second", "iteration", "full_sweep")]
    + [(name, np.int64) for name in ("heuristic", "passed_blocked", "passed_level")]
    + [(name, np.float64) for name in ("old1", "old2", "new1", "new2", "error1", "error2")]
    + [(name, np.float64) for name in ("k12", "eta", "lowest", "highest", "unclipped")]
    + [(name, np.float64) for name in ("old_b", "b1", "b2", "new_b")]
)


@inner
def _is_free(dual: Dual, k: int) -> bool:
    return dual.low[k] < dual.beta[k] < dual.high[k]


@inner
def _random_below(cursor: Cursor, count: int) -> int:
    cursor.random = (cursor.random * 0x5DEECE66D + 11) & (2**48 - 1)  # the drand48 sequence
    return (cursor.random >> 17) * count >> 31


@inner
def _can_progress(dual: Dual, first: int, second: int, row: Floats, cursor: Cursor) -> bool:
    """Whether the pair can move, counting why not. Errors are compared: α has no natural scale."""
    if second == first:
        return False
    cursor.work += 10
    if abs(dual.grad[first] - dual.grad[second]) <= cursor.tol:
        cursor.passed_level += 1
        return False
    move = plan_step(dual, first, second, row[second], 1.0)
    if move.new_first == dual.beta[first] and move.new_second == dual.beta[second]:
        cursor.passed_blocked += 1
        return False
    return True


@inner
def _largest_error_gap(dual: Dual, first: int, among_all: bool) -> int:
    best, widest = first, 0.0
    for k in range(len(dual.grad)):
        gap = abs(dual.grad[first] - dual.grad[k])
        if gap > widest and (among_all or _is_free(dual, k)):
            best, widest = k, gap
    return best


@inner
def platt_partner(dual: Dual, first: int, row: Floats, cursor: Cursor) -> int:
    cursor.heuristic = BEST_FREE
    best = _largest_error_gap(dual, first, False)
    if _can_progress(dual, first, best, row, cursor):
        return best
    for heuristic in (NEXT_FREE, NEXT_ANY):  # the second pass skips those already tried
        cursor.heuristic = heuristic
        k = _random_below(cursor, len(row))
        for _ in range(len(row)):
            k = k + 1 if k + 1 < len(row) else 0
            untried = k != best and _is_free(dual, k) == (heuristic == NEXT_FREE)
            if untried and _can_progress(dual, first, k, row, cursor):
                return k
    return NOBODY


@inner
def simplified_partner(dual: Dual, first: int, row: Floats, cursor: Cursor) -> int:
    cursor.heuristic = RANDOM
    second = (first + 1 + _random_below(cursor, len(row) - 1)) % len(row)
    return second if _can_progress(dual, first, second, row, cursor) else NOBODY


@inner
def textbook_partner(dual: Dual, first: int, row: Floats, cursor: Cursor) -> int:
    cursor.heuristic = BEST_ANY
    second = _largest_error_gap(dual, first, True)
    return second if _can_progress(dual, first, second, row, cursor) else NOBODY


@inner
def next_violator(dual: Dual, cursor: Cursor) -> int:
    """Sweep on to the next point that breaks its KKT condition under the present b."""
    _, beta, grad, low, high, _ = dual
    for k in range(cursor.position, len(beta)):
        error = cursor.b - grad[k]
        can_rise, can_fall = beta[k] < high[k], beta[k] > low[k]
        violates = ((error < -cursor.tol) & can_rise) | ((error > cursor.tol) & can_fall)
        if violates & ((cursor.full_sweep != 0) | (can_rise & can_fall)):
            cursor.position = k + 1
            return k
    return NOBODY


@inner
def end_sweep(rule: int, cursor: Cursor) -> bool:
    """Choose the next sweep's kind. True when the rule finds nothing left to do."""
    quiet = cursor.sweep_steps == 0
    cursor.iterations += 1
    cursor.position = cursor.sweep_steps = 0
    if rule == SIMPLIFIED:
        cursor.quiet_sweeps = cursor.quiet_sweeps + 1 if quiet else 0
        return quiet and cursor.quiet_sweeps % _QUIET_SWEEPS == 0
    was_full = cursor.full_sweep != 0
    cursor.full_sweep = quiet  # non-bound sweeps repeat until one of them is quiet
    return was_full and quiet


@inner
def _step_and_record(
    dual: Dual, first: int, second: int, rows: Floats, cursor: Cursor, record: Record
) -> None:
    move = plan_step(dual, first, second, rows[0, second], 1.0)
    record.first, record.second, record.iteration = first, second, cursor.iterations + 1
    record.full_sweep, record.heuristic = cursor.full_sweep, cursor.heuristic
    record.passed_blocked, record.passed_level = cursor.passed_blocked, cursor.passed_level
    record.old1, record.old2, record.old_b = dual.beta[first], dual.beta[second], cursor.b
    record.error1, record.error2 = cursor.b - dual.grad[first], cursor.b - dual.grad[second]
    record.k12, record.eta, record.unclipped = rows[0, second], move.eta, move.unclipped
    record.lowest, record.highest = move.lowest, move.highest
    record.new1, record.new2 = move.new_first, move.new_second

    take_step(dual, first, second, move, rows[0], rows[1])

    # Platt's b makes the error 0 at whichever of the two is non-bound; else it lies midway.
    b1, b2 = dual.grad[first], dual.grad[second]
    cursor.b = b1 if _is_free(dual, first) else b2 if _is_free(dual, second) else (b1 + b2) / 2
    record.b1, record.b2, record.new_b = b1, b2, cursor.b
    cursor.steps += 1
    cursor.sweep_steps += 1


@inner
def _fill_row(dual: Dual, kernel: Kernel, i: int, row: Floats, cursor: Cursor) -> None:
    kernel_values(kernel, dual.X, i, dual.X, np.intp(0), row)
    cursor.evaluations += len(row)
    cursor.work += len(row) * (len(dual.X) + 6) // 8 + _STEP_OVERHEAD


@compiled
def advance(
    rule: int,
    sweeps: bool,
    dual: Dual,
    kernel: Kernel,
    rows: Floats,
    cursor: Cursor,
    record: Record,
    until: tuple[int, int, int],
) -> bool:
    """Step until the steps, iterations or work reach `until`. True when the rule comes to rest."""
    while cursor.steps < until[0] and cursor.iterations < until[1] and cursor.work < until[2]:
        cursor.passed_blocked = cursor.passed_level = 0
        if sweeps:
            first, second = next_violator(dual, cursor), NOBODY
            if first == NOBODY:
                cursor.work += len(dual.beta)
                if end_sweep(rule, cursor):
                    return True
                continue
        else:
            first, second = most_violating_pair(dual)
            if dual.grad[first] - dual.grad[second] <= 2 * cursor.tol:
                return True

        _fill_row(dual, kernel, first, rows[0], cursor)
        if rule == PLATT:
            second = platt_partner(dual, first, rows[0], cursor)
        elif rule == SIMPLIFIED:
            second = simplified_partner(dual, first, rows[0], cursor)
        elif rule == TEXTBOOK:
            second = textbook_partner(dual, first, rows[0], cursor)
        elif rule == MAX_VIOLATING:
            cursor.heuristic = OPPOSITE
        elif rule == SECOND_ORDER:
            cursor.heuristic = BEST_GAIN
            second = second_order_partner(dual, first, rows[0])

        if second != NOBODY:
            _fill_row(dual, kernel, second, rows[1], cursor)
            _step_and_record(dual, first, second, rows, cursor, record)
        if not sweeps:
            cursor.iterations += 1
            if record.new1 == record.old1 and record.new2 == record.old2:
                return True
    return False
