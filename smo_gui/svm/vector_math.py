"""Small operations, written so that loops over them become vector instructions."""

import math

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.svm.compiled import inner

LOG2_E = math.log2(math.e)
_TAYLOR = tuple(math.log(2) ** k / math.factorial(k) for k in range(12, -1, -1))
_UNDERFLOW = -200.0  # smaller powers count as 0, which keeps slow subnormal numbers away

NO_KEY = -(2**63) + 1


@inner
def exp2(t: float) -> float:
    """2ᵗ for t ≤ 0, to float64 precision: a series for the fraction, the exponent bits for the rest."""
    whole = np.rint(t)
    fraction = t - whole
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * fraction + coefficient
    # Adding 2⁵² leaves a whole number in the low bits; the shift makes it an exponent.
    power = np.int64(np.float64(whole + (2.0**52 + 1023)).view(np.int64) << 52).view(np.float64)
    return series * power if t > _UNDERFLOW else 0.0


@inner
def index_mask(count: int) -> int:
    """The low bits that can hold every index below `count`."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@inner
def sort_key(value: float, index: int, mask: int) -> int:
    """An integer that sorts like `value`, with `index` in its low bits.

    The largest key then names the largest value's place: an argmax becomes a plain maximum.
    """
    bits = np.float64(value).view(np.int64)
    return ((bits ^ ((bits >> 63) & (2**63 - 1))) & ~mask) | index  # type: ignore[return-value]


@inner
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@inner
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for k in range(len(target)):
        target[k] += factor * source[k]
