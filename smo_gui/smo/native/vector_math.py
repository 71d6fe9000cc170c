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


def by_feature(X: Floats) -> Floats:
    """Points as compiled code takes them: a contiguous row per feature, padded to an even count."""
    count, features = X.shape
    rows = np.zeros((features + features % 2, count))
    rows[:features] = X.T
    return rows


@inner
def dot_products(Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    """out[k] = x·z, for point i of Z and point start + k of X. A pass takes two features."""
    for f in range(0, X.shape[0], 2):
        u, v, zu, zv = X[f][start:], X[f + 1][start:], Z[f, i], Z[f + 1, i]
        for k in range(len(out)):
            out[k] = (out[k] if f else 0.0) + u[k] * zu + v[k] * zv


@inner
def squared_distances(Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    """The same for ‖x − z‖², from differences, so that nothing cancels far from the origin."""
    for f in range(0, X.shape[0], 2):
        u, v, zu, zv = X[f][start:], X[f + 1][start:], Z[f, i], Z[f + 1, i]
        for k in range(len(out)):
            du, dv = u[k] - zu, v[k] - zv
            out[k] = (out[k] if f else 0.0) + du * du + dv * dv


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
