"""Finding the place of the largest value, in a way that compiles to vector instructions.

    leader = NO_LEADER
    for k in range(count):
        leader = challenge(leader, values[k], k, is_eligible, count)
    place = place_of(leader, count)

A leader is an integer that sorts like its value, with its place in the low bits. So the search is
a plain maximum, which processors do for many numbers at once.
"""

import numpy as np

from smo_gui.smo.native.compiled import inner

NO_LEADER: int = np.int64(-(2**63) + 1)  # type: ignore[assignment]  # a plain int compiles twice


@inner
def _place_bits(count: int) -> int:
    """The low bits that can hold every place below `count`."""
    bits = count | 1
    bits |= bits >> 1
    bits |= bits >> 2
    bits |= bits >> 4
    bits |= bits >> 8
    return bits | bits >> 16


@inner
def challenge(leader: int, value: float, place: int, is_eligible: bool, count: int) -> int:
    bits = np.float64(value).view(np.int64)
    in_order = bits ^ ((bits >> 63) & (2**63 - 1))  # negative floats sort backwards as integers
    rival = (in_order & ~_place_bits(count)) | place if is_eligible else NO_LEADER
    return rival if rival > leader else leader  # type: ignore[return-value]


@inner
def place_of(leader: int, count: int) -> int:
    return leader & _place_bits(count)
