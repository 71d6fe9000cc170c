"""A Newton step on the free variables, which ends the zigzag of pair steps in a narrow valley.

The best move d with Σd = 0 solves (K + εI) d = G − λ. Follow it to the first bound, drop the
variable that stops there, and solve again for the rest.

The matrix U starts as [K | G | 1]. Row operations turn K into its Cholesky factor, and carry the
two last columns along, which leaves them already solved with Uᵀ.
"""

import math

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.dual import Dual
from smo_gui.smo.native.compiled import inner
from smo_gui.smo.native.vector_math import add_multiple, dot

_RIDGE = 1e-15


@inner
def _factorise(U: Floats, size: int) -> None:
    """In place, so that UᵀU = K + εI + ρ11ᵀ.

    The ρ term changes nothing where Σd = 0, and keeps the solve for λ well conditioned.
    """
    rho = 1e-300
    for k in range(size):
        rho = max(rho, U[k, k])
    ridge = _RIDGE * size * rho
    for k in range(size):
        row = U[k][k : size + 2]
        for j in range(size - k):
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
            row, spill = U[k][k : size + 2], U[gone][k : size + 2]
            scale = 1 / math.sqrt(row[0] * row[0] + spill[0] * spill[0])
            cos, sin = row[0] * scale, spill[0] * scale
            for j in range(len(row)):
                row[j], spill[j] = cos * row[j] + sin * spill[j], cos * spill[j] - sin * row[j]
    U[gone, gone] = U[gone, size] = U[gone, size + 1] = 0.0  # a zero diagonal marks it as dropped


@inner
def newton_target(dual: Dual, free: Indices, U: Floats, vectors: Floats, budget: float) -> float:
    """Put where the `free` variables should go in vectors[0]. U holds their kernel values.

    Returns the work done, which stops soon after `budget`.
    """
    size = len(free)
    target, d, slope, ones = vectors[0], vectors[1][:size], U[:size, size], U[:size, size + 1]
    for k in range(size):
        target[k] = dual.beta[free[k]]
        slope[k], ones[k] = dual.grad[free[k]] - dual.grad[free[0]], 1.0
    _factorise(U, size)
    work = 0.0
    for remaining in range(size, 1, -1):
        along = norm = total = 0.0
        for k in range(size):
            along, norm = along + ones[k] * slope[k], norm + ones[k] * ones[k]
        for k in range(size - 1, -1, -1):  # solve with U, for λ = along / norm
            slope[k] -= along / norm * ones[k]
            d[k] = (slope[k] - dot(d[k + 1 :], U[k][k + 1 :])) / U[k, k] if U[k, k] else 0.0
            total += d[k]

        reach, blocker, bound = 1.0, size, 0.0
        for k in range(size):
            if U[k, k]:
                d[k] -= total / remaining  # Σd = 0 despite rounding
                wall = dual.high[free[k]] if d[k] > 0 else dual.low[free[k]]
                if abs(wall - target[k]) < reach * abs(d[k]):
                    reach, blocker, bound = (wall - target[k]) / d[k], k, wall
        for k in range(size):
            target[k] = min(max(target[k] + reach * d[k], dual.low[free[k]]), dual.high[free[k]])
            slope[k] *= 1 - reach
        work += remaining * (size + 200.0) / 3
        if blocker == size:
            break
        target[blocker] = bound
        if work > budget:
            break
        _drop(U, size, blocker)
    return work
