"""The selection rules, and how those other than Platt's choose a partner.

To add one, give it a number, a row in `RULES`, a sentence in `HEURISTICS` and a branch in
`other_partner`. They all run in the loop of platt.py, and nothing outside this file changes.
"""

from typing import NamedTuple

from smo_gui.data.dataset import Floats
from smo_gui.language import mark
from smo_gui.smo.cursor import Cursor, random_below
from smo_gui.smo.dual import Dual
from smo_gui.smo.native.compiled import inlined, inner
from smo_gui.smo.pair_step import TO_THE_PEAK, changes_nothing, plan_step
from smo_gui.smo.selection import (
    NOBODY,
    largest_error_gap,
    most_violating_pair,
    second_order_partner,
)

PLATT, SIMPLIFIED, TEXTBOOK, MAX_VIOLATING, SECOND_ORDER = range(5)


class Rule(NamedTuple):
    number: int
    sweeps: bool  # its first point is the next violator in a sweep, not the worst of all
    description: str


RULES = {
    "platt": Rule(PLATT, True, mark("Platt's heuristics (1998)")),
    "simplified": Rule(SIMPLIFIED, True, mark("a random partner")),
    "textbook": Rule(TEXTBOOK, True, mark("the one partner with the largest |E₁ − E₂|, or none")),
    "max-violating": Rule(MAX_VIOLATING, False, mark("the worst pair (Keerthi and others, 2001)")),
    "second-order": Rule(SECOND_ORDER, False, mark("the partner that gains most (LIBSVM's rule)")),
}

# How a partner was found.
HEURISTICS = (
    mark("Point 2 (row {row}) has the largest |E₁ − E₂| of the non-bound points."),
    mark(
        "Point 2 (row {row}) was the first non-bound point, from a random start, that could make "
        "progress."
    ),
    mark(
        "Point 2 (row {row}) was the first of all the points, from a random start, that could make "
        "progress."
    ),
    mark("Point 2 (row {row}) was drawn at random."),
    mark("Point 2 (row {row}) has the largest |E₁ − E₂| of all the points."),
    mark("Point 2 (row {row}) breaks the KKT conditions most in the opposite direction."),
    mark("Point 2 (row {row}) promises the largest gain, (E₁ − E₂)² / 2η."),
)
BEST_FREE, NEXT_FREE, NEXT_ANY, RANDOM, BEST_ANY, OPPOSITE, BEST_GAIN = range(len(HEURISTICS))
GIVEN = -1  # by the user


@inner
def can_progress(dual: Dual, first: int, second: int, row: Floats, cursor: Cursor) -> bool:
    """Whether the pair can move, counting why not. Errors are compared: α has no natural scale."""
    if second == first or dual.group[second] != dual.group[first]:
        return False
    cursor.work += 10
    if abs(dual.grad[first] - dual.grad[second]) <= cursor.tol:
        cursor.passed_level += 1
        return False
    if changes_nothing(
        dual, first, second, plan_step(dual, first, second, row[second], TO_THE_PEAK)
    ):
        cursor.passed_blocked += 1
        return False
    return True


@inlined
def worst_violator(dual: Dual, cursor: Cursor) -> int:
    first, cursor.opposite = most_violating_pair(dual)
    return first if dual.grad[first] - dual.grad[cursor.opposite] > 2 * cursor.tol else NOBODY


@inlined
def other_partner(rule: int, dual: Dual, first: int, row: Floats, cursor: Cursor) -> int:
    if rule == MAX_VIOLATING:
        cursor.heuristic = OPPOSITE
        return cursor.opposite
    if rule == SECOND_ORDER:
        cursor.heuristic = BEST_GAIN
        return second_order_partner(dual, first, row)
    if rule == SIMPLIFIED:
        cursor.heuristic = RANDOM
        second = (first + 1 + random_below(cursor, len(row) - 1)) % len(row)
    else:
        cursor.heuristic = BEST_ANY
        second = largest_error_gap(dual, first, among_all=True)
    return second if can_progress(dual, first, second, row, cursor) else NOBODY
