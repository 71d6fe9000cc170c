"""The pair step (Platt, 1998, sections 2.1 and 2.3): the exact optimum over two variables.

Every solver takes this step. β₂ moves by some t and β₁ by −t, which keeps Σβ. The dual then gains

    (E₁ − E₂) t − ½ η t².

In the paper's terms, t = y₂(α₂′ − α₂). The step is the same whichever point is called 2. Here it
is the partner; in Platt's pseudo-code it is the point that was chosen first.
"""

from typing import NamedTuple

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual, is_free
from smo_gui.smo.native.compiled import inlined, inner, inner_exact

_ROUNDING = 2.0**-50
TO_THE_PEAK = 1.0  # the stride of the paper's step


class Move(NamedTuple):
    eta: float
    lowest: float  # the ends of the segment, for β₂
    highest: float
    unclipped: float  # has no meaning when η ≤ 0
    new_first: float
    new_second: float


@inlined
def curvature(dual: Dual, first: int, second: int, k12: float) -> float:
    """η = K₁₁ + K₂₂ − 2K₁₂."""
    return dual.diag[first] + dual.diag[second] - 2 * k12


@inlined
def segment(dual: Dual, first: int, second: int) -> tuple[float, float]:
    """How far t can go either way before one of the two leaves its box. There, α₂ + y₂t is

    L = max(0, α₁ + α₂ − C)  and  H = min(C, α₁ + α₂)      if y₁ = y₂;
    L = max(0, α₂ − α₁)      and  H = min(C, C + α₂ − α₁)  if not.
    """
    beta1, beta2 = dual.beta[first], dual.beta[second]
    t_low = max(dual.low[second] - beta2, beta1 - dual.high[first])
    t_high = min(dual.high[second] - beta2, beta1 - dual.low[first])
    return t_low, t_high


@inlined
def best_on_segment(slope: float, eta: float, t_low: float, t_high: float, stride: float) -> float:
    """α₂′ = α₂ + y₂(E₁ − E₂)/η, clipped to [L, H]. If η ≤ 0 there is no peak: the better end.

    A `stride` between 1 and 2 overshoots the peak, and still gains.
    """
    if eta > 0:
        return min(max(stride * slope / eta, t_low), t_high)
    gain_low = t_low * (slope - eta * t_low / 2)
    gain_high = t_high * (slope - eta * t_high / 2)
    return t_high if gain_high > max(gain_low, 0.0) else t_low if gain_low > 0 else 0.0


@inner_exact
def moved(dual: Dual, k: int, t: float) -> float:
    """βₖ + t. For the first point t is reversed, which is α₁′ = α₁ + y₁y₂(α₂ − α₂′).

    What only rounding keeps from a bound is put exactly on it.
    """
    value, low, high, rounding = dual.beta[k] + t, dual.low[k], dual.high[k], _ROUNDING * abs(t)
    return low if value <= low + rounding else high if value >= high - rounding else value


@inner_exact
def plan_step(dual: Dual, first: int, second: int, k12: float, stride: float) -> Move:
    slope = dual.grad[second] - dual.grad[first]  # E₁ − E₂
    eta = curvature(dual, first, second, k12)
    t_low, t_high = segment(dual, first, second)
    t = best_on_segment(slope, eta, t_low, t_high, stride)
    beta2, new1, new2 = dual.beta[second], moved(dual, first, -t), moved(dual, second, t)
    return Move(eta, beta2 + t_low, beta2 + t_high, beta2 + slope / eta, new1, new2)


@inner
def changes_nothing(dual: Dual, first: int, second: int, move: Move) -> bool:
    return move.new_first == dual.beta[first] and move.new_second == dual.beta[second]


@inner
def take_step(dual: Dual, first: int, second: int, move: Move, row1: Floats, row2: Floats) -> None:
    """Move both, and keep the errors up to date: Eₖ′ = Eₖ + y₁Δα₁K₁ₖ + y₂Δα₂K₂ₖ, but for b."""
    beta, grad = dual.beta, dual.grad
    change1, change2 = move.new_first - beta[first], move.new_second - beta[second]
    beta[first], beta[second] = move.new_first, move.new_second
    for k in range(len(grad)):
        grad[k] -= change1 * row1[k] + change2 * row2[k]


@inlined
def new_threshold(dual: Dual, first: int, second: int) -> float:
    """b′, after the step. It makes the error 0 at a non-bound point, or else lies midway.

    With b added to f, the paper's formula is b₁ = b − E₁ − y₁Δα₁K₁₁ − y₂Δα₂K₁₂. Here b − E₁ was
    G₁, and `take_step` has just taken the other two terms from it. Likewise for b₂.
    """
    b1, b2 = dual.grad[first], dual.grad[second]
    if is_free(dual, first):
        return b1
    if is_free(dual, second):
        return b2
    return (b1 + b2) / 2
