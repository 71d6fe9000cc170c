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
    duality_gap: float  # primal − dual, summed row by row so that a huge target cancels no digits
    capped_primal: float  # the primal's size, with no row's residual counted beyond a cap


def relative_gap(dual: float, primal: float) -> float:
    return max(primal - dual, 0.0) / abs(primal) if primal else float(dual < 0)


@inner
def _binding_bound(dual: Dual, k: int, residual: float) -> float:
    """The loss of a residual p − f is this times the residual. For p = y it is the hinge loss."""
    return dual.high[k] if residual > 0 else dual.low[k]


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
def certify(dual: Dual, sums: PerGroup, residual_cap: float) -> Certificate:
    """The dual is Σpβ − ½‖w‖², and the primal ½‖w‖² + Σ loss + b·Σβ for each group."""
    beta, grad, p = dual.beta, dual.grad, dual.p
    violation = sum_error = charge = sum_gap = b = second_b = 0.0
    for group in range(dual.n_groups):
        own_violation, second_b, total = _survey(dual, group == 1)
        violation, b = max(violation, own_violation), b if group else second_b
        sum_error += abs(total - sums[group])
        charge += second_b * sums[group]
        sum_gap += second_b * (sums[group] - total)

    # Any multiple of f bounds the optimum. At large C, the one that lifts every free vector
    # clear of the margin is far tighter than f itself.
    stretch = 1.01 * violation + 1e-14 * (1 + abs(b))  # the last for the rounding of b
    alpha_sum = linear = norm = gap = stretched_gap = capped_loss = 0.0
    for k in range(len(beta)):
        alpha_sum += abs(beta[k])
        linear += p[k] * beta[k]
        norm += beta[k] * (p[k] - grad[k])  # βᵀKβ = ‖w‖²
        residual = grad[k] - (second_b if dual.group[k] else b)
        bound = _binding_bound(dual, k, residual)
        gap += residual * (bound - beta[k])
        capped_loss += abs(bound) * min(abs(residual), residual_cap)
        residual -= stretch * (p[k] - residual)
        stretched_gap += residual * (_binding_bound(dual, k, residual) - beta[k])
    stretched_gap += stretch * stretch * abs(norm) / 2 + stretch * sum_gap
    gap = min(gap, stretched_gap) + sum_gap
    objective = linear - norm / 2
    primal = objective + gap
    capped = min(abs(primal), abs(norm / 2 + capped_loss + charge))
    return Certificate(
        violation, (b, second_b), objective, primal, alpha_sum, sum_error, norm, gap, capped
    )
