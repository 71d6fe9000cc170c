"""Platt's loop (1998, sections 2.2 and 2.5). Read it from the bottom up.

    In his pseudo-code              Here
    main routine                    main_routine, with end_sweep
    examineAll, numChanged          cursor.full_sweep, cursor.sweep_steps
    examineExample: the KKT test    next_violator
                    the partner     second_choice
    i2, i1                          first, second: in the order in which they are chosen
    takeStep                        can_progress, then plan_step, take_step and new_threshold

His variables live in the `cursor`, so that the loop can pause after any step. The other rules run
in the same loop; for his, `rule` is PLATT and `sweeps` is true.
"""

from smo_gui.data.dataset import Floats
from smo_gui.smo import rules
from smo_gui.smo.cursor import (
    Cursor,
    Pause,
    Record,
    fill_kernel_row,
    is_due,
    random_below,
    record_outcome,
    record_plan,
    set_threshold,
    threshold,
)
from smo_gui.smo.dual import Dual, can_fall, can_rise, is_free
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.native.compiled import compiled, inlined, inner
from smo_gui.smo.pair_step import TO_THE_PEAK, changes_nothing, new_threshold, plan_step, take_step
from smo_gui.smo.rules import can_progress, other_partner, worst_violator
from smo_gui.smo.selection import NOBODY, largest_error_gap

_QUIET_SWEEPS = 10  # `simplified` rests after this many sweeps without a step


@inner
def next_violator(dual: Dual, cursor: Cursor) -> int:
    """Sweep on, over all points or the non-bound, to the next that breaks its KKT condition."""
    for k in range(cursor.position, len(dual.beta)):
        error = threshold(cursor, dual, k) - dual.grad[k]
        wants_to_rise = (error < -cursor.tol) & can_rise(dual, k)
        wants_to_fall = (error > cursor.tol) & can_fall(dual, k)
        if (wants_to_rise | wants_to_fall) & ((cursor.full_sweep != 0) | is_free(dual, k)):
            cursor.position = k + 1
            return k
    cursor.work += len(dual.beta)
    return NOBODY


@inner
def end_sweep(rule: int, cursor: Cursor) -> bool:
    """Choose the next sweep's kind: the paper's `examineAll`. True when nothing is left to do."""
    is_quiet, was_full = cursor.sweep_steps == 0, cursor.full_sweep != 0
    cursor.iterations += 1
    cursor.position = cursor.sweep_steps = 0
    if rule == rules.SIMPLIFIED:
        cursor.quiet_sweeps = cursor.quiet_sweeps + 1 if is_quiet else 0
        return is_quiet and cursor.quiet_sweeps % _QUIET_SWEEPS == 0
    cursor.full_sweep = is_quiet  # non-bound sweeps repeat until one of them is quiet
    return was_full and is_quiet


@inner
def second_choice(dual: Dual, first: int, row: Floats, cursor: Cursor) -> int:
    """The best non-bound partner; else any non-bound one; else any at all."""
    cursor.heuristic = rules.BEST_FREE
    best = largest_error_gap(dual, first, among_all=False)
    if can_progress(dual, first, best, row, cursor):
        return best
    for heuristic in (rules.NEXT_FREE, rules.NEXT_ANY):
        cursor.heuristic = heuristic
        k = random_below(cursor, len(row))
        for _ in range(len(row)):
            k = k + 1 if k + 1 < len(row) else 0
            is_untried = k != best and is_free(dual, k) == (heuristic == rules.NEXT_FREE)
            if is_untried and can_progress(dual, first, k, row, cursor):
                return k
    return NOBODY


@inlined
def _step(
    dual: Dual,
    kernel: Kernel,
    first: int,
    second: int,
    rows: Floats,
    cursor: Cursor,
    record: Record,
) -> bool:
    """The kernel row of `first` is there already. True if anything moved."""
    row1, row2 = rows[0], rows[1]
    fill_kernel_row(dual, kernel, second, row2, cursor)
    move = plan_step(dual, first, second, row1[second], TO_THE_PEAK)
    moves = not changes_nothing(dual, first, second, move)
    record_plan(record, cursor, dual, first, second, row1[second], move)
    take_step(dual, first, second, move, row1, row2)
    set_threshold(cursor, dual, first, new_threshold(dual, first, second))
    record_outcome(record, cursor, dual)
    return moves


@compiled
def step_with_pair(
    dual: Dual,
    kernel: Kernel,
    first: int,
    second: int,
    rows: Floats,
    cursor: Cursor,
    record: Record,
) -> None:
    """For a pair that no rule chose."""
    cursor.heuristic = rules.GIVEN
    fill_kernel_row(dual, kernel, first, rows[0], cursor)
    _step(dual, kernel, first, second, rows, cursor, record)


@inlined
def examine_example(
    rule: int, dual: Dual, kernel: Kernel, first: int, rows: Floats, cursor: Cursor, record: Record
) -> bool:
    """Find a partner for `first`, and take their step. True if anything moved."""
    row1 = rows[0]
    cursor.passed_blocked = cursor.passed_level = 0
    fill_kernel_row(dual, kernel, first, row1, cursor)
    if rule == rules.PLATT:
        second = second_choice(dual, first, row1, cursor)
    else:
        second = other_partner(rule, dual, first, row1, cursor)
    return second != NOBODY and _step(dual, kernel, first, second, rows, cursor, record)


@compiled
def main_routine(
    rule: int,
    sweeps: bool,
    dual: Dual,
    kernel: Kernel,
    rows: Floats,
    cursor: Cursor,
    record: Record,
    pause: Pause,
) -> bool:
    """Step until it is time to `pause`. True when the rule has come to rest instead."""
    while not is_due(pause, cursor):
        first = next_violator(dual, cursor) if sweeps else worst_violator(dual, cursor)
        if first == NOBODY:
            if not sweeps or end_sweep(rule, cursor):
                return True
            continue
        has_moved = examine_example(rule, dual, kernel, first, rows, cursor, record)
        if not sweeps:  # then every pair is an outer iteration
            cursor.iterations += 1
            if not has_moved:
                return True
    return False
