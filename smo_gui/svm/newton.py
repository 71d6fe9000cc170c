"""A Newton step on the free variables, which ends the zigzag of pair steps in a narrow valley.

The best move d with Σd = 0 solves (K + εI) d = G − λ. Follow it to the first bound, drop the
variable that stops there, and solve again for the rest.
"""

import math

from smo_gui.data.dataset import Floats, Indices
from smo_gui.svm.compiled import inner
from smo_gui.svm.dual import Dual
from smo_gui.svm.vector_math import add_multiple, dot

_RIDGE = 1e-15


@inner
def _factorise(U: Floats, size: int) -> None:
    """Cholesky in place: the upper triangle of K becomes U, with UᵀU = K + εI + ρ11ᵀ.

    The ρ term changes nothing where Σd = 0, and keeps the solve for λ well conditioned.
    """
    rho = 1e-300
    for k in range(size):
        rho = max(rho, U[k, k])
    ridge = _RIDGE * size * rho
    for k in range(size):
        row = U[k][k:size]
        for j in range(len(row)):
            row[j] += rho
        for above in range(0, k - 3, 4):  # four rows a pass spare three loads and stores
            p, q, r, s = U[above][k:], U[above + 1][k:], U[above + 2][k:], U[above + 3][k:]
            p0, q0, r0, s0 = p[0], q[0], r[0], s[0]
            for j in range(len(row)):
                row[j] -= p0 * p[j] + q0 * q[j] + r0 * r[j] + s0 * s[j]
        for above in range(k - k % 4, k):
            add_multiple(row, -U[above, k], U[above][k:])
        row[0] = max(row[0], 0.0) + ridge
        scale = 1 / math.sqrt(row[0])
        for j in range(len(row)):
            row[j] *= scale


@inner
def _drop(U: Floats, size: int, gone: int) -> None:
    """Take a variable out of the factor, by rotating its row into the rows below."""
    for k in range(gone + 1, size):
        if U[k, k] != 0:
            row, spill = U[k][k:size], U[gone][k:size]
            length = math.sqrt(row[0] * row[0] + spill[0] * spill[0])
            cos, sin = row[0] / length, spill[0] / length
            for j in range(len(row)):
                row[j], spill[j] = cos * row[j] + sin * spill[j], cos * spill[j] - sin * row[j]
    for k in range(gone + 1):
        U[k, gone] = 0.0


@inner
def newton_target(dual: Dual, free: Indices, U: Floats, vectors: Floats, budget: float) -> float:
    """Put where the `free` variables should go in vectors[0]. U holds their kernel values.

    Returns the work done, which stops soon after `budget`.
    """
    size = len(free)
    target, slope, d, ones = vectors[0][:size], vectors[1], vectors[2][:size], vectors[3][:size]
    for k in range(size):
        target[k], slope[k] = dual.beta[free[k]], dual.grad[free[k]] - dual.grad[free[0]]
    _factorise(U, size)
    work = 0.0
    for remaining in range(size, 1, -1):
        for k in range(size):  # a dropped variable has a zero on the diagonal
            d[k], ones[k] = (slope[k], 1.0) if U[k, k] != 0 else (0.0, 0.0)
        for k in range(size):  # solve with Uᵀ, for both right-hand sides
            if U[k, k] != 0:
                d[k] /= U[k, k]
                ones[k] /= U[k, k]
                add_multiple(d[k + 1 :], -d[k], U[k][k + 1 :])
                add_multiple(ones[k + 1 :], -ones[k], U[k][k + 1 :])
        multiplier = dot(ones, d) / dot(ones, ones)  # λ
        total = 0.0
        for k in range(size - 1, -1, -1):  # solve with U
            if U[k, k] != 0:
                d[k] = (d[k] - multiplier * ones[k] - dot(d[k + 1 :], U[k][k + 1 :])) / U[k, k]
                total += d[k]

        reach, blocker, bound = 1.0, size, 0.0
        for k in range(size):
            if U[k, k] != 0:
                d[k] -= total / remaining  # Σd = 0 despite rounding
                wall = dual.high[free[k]] if d[k] > 0 else dual.low[free[k]]
                if abs(wall - target[k]) < reach * abs(d[k]):
                    reach, blocker, bound = (wall - target[k]) / d[k], k, wall
        for k in range(size):
            moved = target[k] + reach * d[k]
            target[k] = min(max(moved, dual.low[free[k]]), dual.high[free[k]])
            slope[k] = (1 - reach) * (slope[k] - multiplier)
        work += remaining * (size + 200.0)
        if blocker == size:
            break
        target[blocker] = bound
        if work > budget:
            break
        _drop(U, size, blocker)
    return work
