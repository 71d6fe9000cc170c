"""How good a feasible β is: its KKT violation, and the two objectives that enclose the optimum."""

from typing import NamedTuple

from smo_gui.smo.dual import Dual, is_free, is_in_group
from smo_gui.smo.native.compiled import compiled, inner
from smo_gui.smo.selection import NOBODY, extremes

PerGroup = tuple[float, float]  # with one group, b is there twice and the second sum is 0


class Certificate(NamedTuple):
    violation: float  # the largest G that can rise, less the smallest of its group that can fall
    thresholds: PerGroup  # b
    dual: float  # at most the optimum
    primal: float  # at least the optimum, for a positive semi-definite kernel
    alpha_sum: float  # Σ|β|
    sum_error: float  # by how much rounding has moved the fixed sums
    norm: float  # ‖w‖²

    @property
    def gap(self) -> float:
        return relative_gap(self.dual, self.primal)


def relative_gap(dual: float, primal: float) -> float:
    return max(primal - dual, 0.0) / abs(primal) if primal else float(dual < 0)


@inner
def _loss(dual: Dual, k: int, f: float) -> float:
    """What the box charges for missing p. For p = y it is the hinge loss, C·max(0, 1 − y·f)."""
    residual = dual.p[k] - f
    return residual * (dual.high[k] if residual > 0 else dual.low[k])


@inner
def _survey(dual: Dual, group: bool) -> tuple[float, float, float]:
    """The group's violation, its b, and its Σβ."""
    grad, total, free_count, free_sum = dual.grad, 0.0, 0.0, 0.0
    for k in range(len(grad)):
        member = 1.0 if is_in_group(dual, k, group) else 0.0
        share = member if is_free(dual, k) else 0.0
        total += member * dual.beta[k]
        free_count += share
        free_sum += share * grad[k]
    rise, fall = extremes(dual, group)
    least, most = grad[fall if rise == NOBODY else rise], grad[rise if fall == NOBODY else fall]
    # A free vector has E = 0, so b = G. With none, take the middle of b's interval, or its one end.
    b = free_sum / free_count if free_count else (least + most) / 2
    return max(least - most, 0.0), b, total


@compiled
def certify(dual: Dual, sums: PerGroup) -> Certificate:
    """The dual is Σpβ − ½‖w‖², and the primal ½‖w‖² + Σ loss + b·Σβ for each group."""
    beta, grad, p = dual.beta, dual.grad, dual.p
    violation = sum_error = charge = b = second_b = 0.0
    for group in range(dual.n_groups):
        own_violation, second_b, total = _survey(dual, group == 1)
        violation, b = max(violation, own_violation), b if group else second_b
        sum_error += abs(total - sums[group])
        charge += second_b * sums[group]

    # Any multiple of f bounds the optimum. At large C, the one that lifts every free vector
    # clear of the margin is far tighter than f itself.
    stretch = 1 + 1.01 * violation + 1e-14 * (1 + abs(b))  # the last for the rounding of b
    alpha_sum = linear = norm = loss = stretched_loss = 0.0
    for k in range(len(beta)):
        alpha_sum += abs(beta[k])
        linear += p[k] * beta[k]
        norm += beta[k] * (p[k] - grad[k])  # βᵀKβ = ‖w‖²
        f = p[k] + ((second_b if dual.group[k] else b) - grad[k])
        loss += _loss(dual, k, f)
        stretched_loss += _loss(dual, k, stretch * f)
    primal = min(
        norm / 2 + loss + charge,
        stretch * stretch * abs(norm) / 2 + stretched_loss + stretch * charge,
    )
    objective = linear - norm / 2
    return Certificate(violation, (b, second_b), objective, primal, alpha_sum, sum_error, norm)
