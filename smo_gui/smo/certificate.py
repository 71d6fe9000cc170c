"""How good a feasible β is: its KKT violation, and the two objectives that enclose the optimum."""

from typing import NamedTuple

from smo_gui.smo.dual import Dual, is_free
from smo_gui.smo.native.compiled import compiled, inner
from smo_gui.smo.selection import most_violating_pair


class Certificate(NamedTuple):
    violation: float  # the largest G that can rise, less the smallest that can fall
    b: float
    dual: float  # at most the optimum
    primal: float  # at least the optimum, for a positive semi-definite kernel
    alpha_sum: float  # Σ|β|
    sum_error: float  # by how much rounding has moved Σβ

    @property
    def gap(self) -> float:
        return max(self.primal - self.dual, 0.0) / abs(self.primal) if self.primal else 1.0


@inner
def _loss(dual: Dual, k: int, f: float) -> float:
    """What the box charges for missing p. For p = y it is the hinge loss, C·max(0, 1 − y·f)."""
    residual = dual.p[k] - f
    return residual * (dual.high[k] if residual > 0 else dual.low[k])


@compiled
def certify(dual: Dual, fixed_sum: float) -> Certificate:
    """The dual is Σpβ − ½‖w‖², and the primal ½‖w‖² + Σ loss + b·Σβ."""
    beta, grad, p = dual.beta, dual.grad, dual.p
    rise, fall = most_violating_pair(dual)
    violation = max(grad[rise] - grad[fall], 0.0)

    alpha_sum = beta_sum = linear = norm = free_count = free_sum = 0.0
    for k in range(len(beta)):
        alpha_sum += abs(beta[k])
        beta_sum += beta[k]
        linear += p[k] * beta[k]
        norm += beta[k] * (p[k] - grad[k])  # βᵀKβ = ‖w‖²
        share = 1.0 if is_free(dual, k) else 0.0
        free_count += share
        free_sum += share * grad[k]
    # A free vector has E = 0, so b = G. With none, take the middle of b's interval.
    b = free_sum / free_count if free_count else (grad[rise] + grad[fall]) / 2

    # Any multiple of f bounds the optimum. At large C, the one that lifts every free vector
    # clear of the margin is far tighter than f itself.
    stretch = 1 + 1.01 * violation + 1e-14
    loss = stretched_loss = 0.0
    for k in range(len(beta)):
        f = p[k] + (b - grad[k])
        loss += _loss(dual, k, f)
        stretched_loss += _loss(dual, k, stretch * f)
    primal = min(
        norm / 2 + loss + b * fixed_sum,
        stretch * stretch * abs(norm) / 2 + stretched_loss + stretch * b * fixed_sum,
    )
    return Certificate(violation, b, linear - norm / 2, primal, alpha_sum, beta_sum - fixed_sum)
