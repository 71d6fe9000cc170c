"""The dual problem that every solver works on.

    maximise    Σ pᵢβᵢ − ½ Σ βᵢβⱼK(xᵢ, xⱼ)
    subject to  lowᵢ ≤ βᵢ ≤ highᵢ,  and Σβᵢ stays what it was at the start.

To read it as Platt's, put βᵢ = αᵢyᵢ. Then p = y, the box is [0, C] or [−C, 0], the sum is 0, and
this is −Ψ, which he minimises. Working with β saves nearly all of the paper's signs and cases.

The gradient is G = p − Kβ. Since f(xᵢ) = (Kβ)ᵢ + b, the error f(xᵢ) − yᵢ is Eᵢ = b − Gᵢ.
(Platt subtracts his threshold, so it is −b.)
β is optimal when no variable that can rise has a larger G than one that can fall.
"""

from typing import NamedTuple

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.native.compiled import inner


class Dual(NamedTuple):
    """The problem, and a feasible β that solvers improve in place."""

    X: Floats  # a row for each feature, and a column for each variable
    diag: Floats  # K(xᵢ, xᵢ)
    p: Floats
    low: Floats
    high: Floats
    beta: Floats
    grad: Floats

    def part(self, variables: Indices) -> "Dual":
        """A compact copy. Solving it holds all the other variables still."""
        return Dual(*[array.take(variables, axis=-1) for array in self])


@inner
def can_rise(dual: Dual, k: int) -> bool:
    return dual.beta[k] < dual.high[k]


@inner
def can_fall(dual: Dual, k: int) -> bool:
    return dual.beta[k] > dual.low[k]


@inner
def is_free(dual: Dual, k: int) -> bool:
    """0 < α < C, which the paper calls non-bound."""
    return can_rise(dual, k) & can_fall(dual, k)  # "and" would put a branch in vector loops
