"""The searches for a good pair that look at all the variables."""

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual, can_fall, can_rise, is_free
from smo_gui.smo.native.argmax import NO_LEADER, challenge, place_of
from smo_gui.smo.native.compiled import compiled, inner

_LEAST_CURVATURE = 1e-300


@compiled
def most_violating_pair(dual: Dual) -> tuple[int, int]:
    """The largest G that can rise and the smallest that can fall (Keerthi and others, 2001)."""
    count, rising, falling = len(dual.beta), NO_LEADER, NO_LEADER
    for k in range(count):
        rising = challenge(rising, dual.grad[k], k, can_rise(dual, k), count)
        falling = challenge(falling, -dual.grad[k], k, can_fall(dual, k), count)
    return place_of(rising, count), place_of(falling, count)


@inner
def second_order_partner(dual: Dual, first: int, first_row: Floats) -> int:
    """The falling point that gains most with `first`: (G₁ − G₂)² / η (Fan, Chen and Lin, 2005)."""
    count, best = len(dual.beta), NO_LEADER
    top, own = dual.grad[first], dual.diag[first]
    for k in range(count):
        slope, eta = top - dual.grad[k], own + dual.diag[k] - 2 * first_row[k]
        gain = slope * abs(slope) / (eta if eta > _LEAST_CURVATURE else _LEAST_CURVATURE)
        best = challenge(best, gain, k, can_fall(dual, k), count)
    return place_of(best, count)


@inner
def largest_error_gap(dual: Dual, first: int, among_all: bool) -> int:
    """The earliest point with the largest |E₁ − E₂|, of all or of the non-bound; else `first`."""
    count, best, own = len(dual.grad), NO_LEADER, dual.grad[first]
    last = count - 1  # places count backwards, since a tie goes to the highest
    for k in range(count):
        gap = abs(own - dual.grad[k])
        best = challenge(best, gap, last - k, among_all | is_free(dual, k), count)
    return first if best == NO_LEADER else last - place_of(best, count)
