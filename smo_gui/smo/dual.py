"""The dual problem that every solver works on.

With βᵢ = αᵢyᵢ: maximise Σ pᵢβᵢ − ½ Σ βᵢβⱼK(xᵢ, xⱼ), subject to lowᵢ ≤ βᵢ ≤ highᵢ and a fixed Σβᵢ.
For classification p = y, the box is [0, C] or [−C, 0], and the sum is 0.

The gradient is G = p − Kβ. Since f(xᵢ) = (Kβ)ᵢ + b, the textbook's error is Eᵢ = b − Gᵢ.
β is optimal when no point that can rise has a larger G than a point that can fall.
"""

from typing import NamedTuple

from smo_gui.data.dataset import Floats
from smo_gui.smo.native.compiled import compiled, inner
from smo_gui.smo.native.vector_math import NO_KEY, index_mask, sort_key

_LEAST_CURVATURE = 1e-300


class Dual(NamedTuple):
    X: Floats  # a row per feature
    beta: Floats
    grad: Floats
    low: Floats
    high: Floats
    diag: Floats  # K(xᵢ, xᵢ)


@compiled
def most_violating_pair(dual: Dual) -> tuple[int, int]:
    """The largest G that can rise and the smallest that can fall (Keerthi and others, 2001)."""
    _, beta, grad, low, high, _ = dual
    mask = index_mask(len(beta))
    rise = fall = NO_KEY
    for k in range(len(beta)):
        up, down = sort_key(grad[k], k, mask), sort_key(-grad[k], k, mask)
        up = up if beta[k] < high[k] else NO_KEY
        down = down if beta[k] > low[k] else NO_KEY
        rise = up if up > rise else rise
        fall = down if down > fall else fall
    return rise & mask, fall & mask


@inner
def second_order_partner(dual: Dual, first: int, first_row: Floats) -> int:
    """The falling point that gains most with `first`: (G₁ − G₂)² / η (Fan, Chen and Lin, 2005)."""
    _, beta, grad, low, _, diag = dual
    mask = index_mask(len(beta))
    top, own = grad[first], diag[first]
    best = NO_KEY
    for k in range(len(beta)):
        slope, eta = top - grad[k], own + diag[k] - 2 * first_row[k]
        gain = slope * abs(slope) / (eta if eta > _LEAST_CURVATURE else _LEAST_CURVATURE)
        key = sort_key(gain, k, mask)
        key = key if beta[k] > low[k] else NO_KEY
        best = key if key > best else best
    return best & mask
