"""How good a feasible β is: its KKT violation, and the two objectives that enclose the optimum."""

from typing import NamedTuple

from smo_gui.data.dataset import Floats
from smo_gui.smo.dual import Dual, most_violating_pair
from smo_gui.smo.native.compiled import compiled


class Certificate(NamedTuple):
    violation: float  # the largest G that can rise, less the smallest that can fall
    b: float
    dual: float  # at most the optimum
    primal: float  # at least the optimum, for a positive semi-definite kernel
    alpha_sum: float
    beta_sum: float  # Σαy

    @property
    def gap(self) -> float:
        return max(self.primal - self.dual, 0.0) / self.primal if self.primal > 0 else 1.0


@compiled
def certify(dual: Dual, y: Floats) -> Certificate:
    _, beta, grad, low, high, _ = dual
    rise, fall = most_violating_pair(dual)
    violation = max(grad[rise] - grad[fall], 0.0)

    alpha_sum = beta_sum = norm = free_count = free_sum = 0.0
    for k in range(len(y)):
        alpha_sum += y[k] * beta[k]
        beta_sum += beta[k]
        norm += beta[k] * (y[k] - grad[k])  # βᵀKβ = ‖w‖²
        is_free = 1.0 if (low[k] < beta[k]) & (beta[k] < high[k]) else 0.0
        free_count += is_free
        free_sum += is_free * grad[k]
    # A free vector has E = 0, so b = G. With none, take the middle of b's interval.
    b = free_sum / free_count if free_count else (grad[rise] + grad[fall]) / 2

    # Any multiple of f bounds the optimum. At large C, the one that lifts every free vector
    # clear of the margin is far tighter than f itself.
    stretch = 1 + 1.01 * violation + 1e-14
    loss = stretched_loss = 0.0
    for k in range(len(y)):
        margin, cost = 1 + y[k] * (b - grad[k]), high[k] - low[k]
        loss += cost * (1 - margin if margin < 1 else 0.0)
        stretched_loss += cost * (1 - stretch * margin if stretch * margin < 1 else 0.0)
    primal = min(norm / 2 + loss, stretch * stretch * abs(norm) / 2 + stretched_loss)
    return Certificate(violation, b, alpha_sum - norm / 2, primal, alpha_sum, beta_sum)
