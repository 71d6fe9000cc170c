"""The pair step (Platt, 1998): the exact optimum over two variables. Every solver takes this step.

β₂ moves by some t and β₁ by −t, which keeps Σβ. The objective then gains

    (E₁ − E₂) t − ½ η t²,    with η = K₁₁ + K₂₂ − 2K₁₂,

which is largest at t = (E₁ − E₂) / η. Multiply by y₂ to get the textbook's α₂, L and H.
"""

from typing import NamedTuple

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual
from smo_gui.smo.native.compiled import inner, inner_exact

_ROUNDING = 2.0**-50


class Move(NamedTuple):
    eta: float
    lowest: float  # the ends of the segment, for β₂
    highest: float
    unclipped: float  # has no meaning when η ≤ 0
    new_first: float
    new_second: float


@inner_exact
def into_box(value: float, low: float, high: float, rounding: float) -> float:
    """Clip, and put what is only `rounding` away from a bound exactly on it."""
    return low if value <= low + rounding else high if value >= high - rounding else value


@inner_exact
def plan_step(dual: Dual, first: int, second: int, k12: float, stride: float) -> Move:
    """`stride` is 1 for the textbook's step. Between 1 and 2 it overshoots, and still gains."""
    _, beta, grad, low, high, diag = dual
    beta1, beta2 = beta[first], beta[second]
    slope = grad[second] - grad[first]  # E₁ − E₂
    eta = diag[first] + diag[second] - 2 * k12

    # Both variables must stay in their boxes.
    t_low = max(low[second] - beta2, beta1 - high[first])
    t_high = min(high[second] - beta2, beta1 - low[first])

    if eta > 0:
        t = min(max(stride * slope / eta, t_low), t_high)
    else:  # no peak between the ends: take the better one
        gain_low = t_low * (slope - eta * t_low / 2)
        gain_high = t_high * (slope - eta * t_high / 2)
        t = t_high if gain_high > max(gain_low, 0.0) else t_low if gain_low > 0 else 0.0

    rounding = _ROUNDING * abs(t)
    return Move(
        eta,
        beta2 + t_low,
        beta2 + t_high,
        beta2 + slope / eta,
        into_box(beta1 - t, low[first], high[first], rounding),
        into_box(beta2 + t, low[second], high[second], rounding),
    )


@inner
def take_step(dual: Dual, first: int, second: int, move: Move, row1: Floats, row2: Floats) -> None:
    """Move both variables, and update G from their kernel rows."""
    beta, grad = dual.beta, dual.grad
    change1, change2 = move.new_first - beta[first], move.new_second - beta[second]
    beta[first], beta[second] = move.new_first, move.new_second
    for k in range(len(grad)):
        grad[k] -= change1 * row1[k] + change2 * row2[k]
