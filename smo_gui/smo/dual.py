"""The dual problem that every solver works on.

    maximise    Σ pᵢβᵢ − ½ Σ βᵢβⱼK(xᵢ, xⱼ)
    subject to  lowᵢ ≤ βᵢ ≤ highᵢ,  and Σβᵢ stays what it was at the start.

The ν machines have two groups of variables, and fix the sum of each. Both points of a pair then
come from one group, and each group has its own b.

To read it as Platt's, put βᵢ = αᵢyᵢ. Then p = y, the box is [0, C] or [−C, 0], the sum is 0, and
this is −Ψ, which he minimises. Working with β saves nearly all of the paper's signs and cases.

The gradient is G = p − Kβ. Since f(xᵢ) = (Kβ)ᵢ + b, the error f(xᵢ) − yᵢ is Eᵢ = b − Gᵢ.
(Platt subtracts his threshold, so it is −b.)
β is optimal when no variable that can rise has a larger G than one of its group that can fall.
"""

from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask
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
    group: Mask  # true in the second
    n_groups: int = 1
    copies: int = 1  # of the points, end to end: regression has two variables for each

    @property
    def points(self) -> Floats:
        """X without the copies."""
        return np.ascontiguousarray(self.X[:, : len(self.p) // self.copies])

    def part(self, variables: Indices) -> Dual:
        """A compact copy. Solving it holds all the other variables still."""
        parts: list[Any] = [array.take(variables, axis=-1) for array in self[:-2]]
        return Dual(*parts)._replace(n_groups=self.n_groups)


@inner
def is_in_group(dual: Dual, k: int, group: bool) -> bool:
    return dual.n_groups == 1 or dual.group[k] == group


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
