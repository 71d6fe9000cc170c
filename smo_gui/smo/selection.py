"""The searches for a good pair that look at all the variables."""

import math

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual, can_fall, can_rise, is_free, is_in_group
from smo_gui.smo.native.argmax import NO_LEADER, challenge, place_of
from smo_gui.smo.native.compiled import compiled, inner

NOBODY = -1
_LEAST_CURVATURE = 1e-300


@inner
def extremes(dual: Dual, group: bool) -> tuple[int, int]:
    """In that group, the largest G that can rise and the smallest that can fall, or NOBODY."""
    count, rising, falling = len(dual.beta), NO_LEADER, NO_LEADER
    for k in range(count):
        is_member = is_in_group(dual, k, group)
        rising = challenge(rising, dual.grad[k], k, is_member & can_rise(dual, k), count)
        falling = challenge(falling, -dual.grad[k], k, is_member & can_fall(dual, k), count)
    return (
        NOBODY if rising == NO_LEADER else place_of(rising, count),
        NOBODY if falling == NO_LEADER else place_of(falling, count),
    )


@compiled
def most_violating_pair(dual: Dual) -> tuple[int, int]:
    """The extremes that lie farthest apart (Keerthi and others, 2001); (0, 0) if none can move."""
    pair, worst = (0, 0), -math.inf
    for group in range(dual.n_groups):
        rise, fall = extremes(dual, group == 1)
        if min(rise, fall) != NOBODY and dual.grad[rise] - dual.grad[fall] > worst:
            pair, worst = (rise, fall), dual.grad[rise] - dual.grad[fall]
    return pair


@inner
def second_order_partner(dual: Dual, first: int, first_row: Floats) -> int:
    """The falling point that gains most with `first`: (G₁ − G₂)² / η (Fan, Chen and Lin, 2005)."""
    count, best = len(dual.beta), NO_LEADER
    top, own, group = dual.grad[first], dual.diag[first], dual.group[first]
    for k in range(count):
        slope, eta = top - dual.grad[k], own + dual.diag[k] - 2 * first_row[k]
        gain = slope * abs(slope) / (eta if eta > _LEAST_CURVATURE else _LEAST_CURVATURE)
        best = challenge(best, gain, k, is_in_group(dual, k, group) & can_fall(dual, k), count)
    return place_of(best, count)


@inner
def largest_error_gap(dual: Dual, first: int, among_all: bool) -> int:
    """The earliest point with the largest |E₁ − E₂|, of all or of the non-bound; else `first`."""
    count, best, own, group = len(dual.grad), NO_LEADER, dual.grad[first], dual.group[first]
    last = count - 1  # places count backwards, since a tie goes to the highest
    for k in range(count):
        gap = abs(own - dual.grad[k])
        is_eligible = is_in_group(dual, k, group) & (among_all | is_free(dual, k))
        best = challenge(best, gap, last - k, is_eligible, count)
    return first if best == NO_LEADER else last - place_of(best, count)
