"""Small operations, written so that loops over them become vector instructions."""

import math

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.smo.native.compiled import inner

LOG2_E = math.log2(math.e)
# 2ᵗ on [−½, ½], interpolated at Chebyshev nodes to within 1e-15. Highest power first.
_EVEN = (
    7.070977866508139e-09,
    1.3215451633221434e-06,
    0.00015403530424776529,
    0.009618129107618665,
    0.24022650695910075,
    1.0,
)
_ODD = (
    1.0205905413765595e-07,
    1.5252672924850737e-05,
    0.0013333558200794592,
    0.05550410866465167,
    0.6931471805599462,
)
_UNDERFLOW = -200.0  # smaller powers are raised to this, which keeps slow subnormal numbers away

NO_KEY = -(2**63) + 1


@inner
def exp2(t: float) -> float:
    """2ᵗ for t ≤ 0: a polynomial for the fraction, and the exponent bits for the whole part."""
    t = t if t > _UNDERFLOW else _UNDERFLOW
    whole = np.rint(t)
    fraction = t - whole
    even, odd = _EVEN[0], _ODD[0]  # two short chains run side by side
    for k in range(1, len(_EVEN)):
        even = even * (fraction * fraction) + _EVEN[k]
    for k in range(1, len(_ODD)):
        odd = odd * (fraction * fraction) + _ODD[k]
    # Adding 2⁵² leaves a whole number in the low bits; the shift makes it an exponent.
    power = np.int64(np.float64(whole + (2.0**52 + 1023)).view(np.int64) << 52).view(np.float64)
    return (even + odd * fraction) * power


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
