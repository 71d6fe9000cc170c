"""A Newton step on the free variables, which ends the zigzag of pair steps in a narrow valley.

The best move d with Σd = 0 in each group solves (K + εI) d = G − λ, with a λ for each group.
Follow it to the first bound, drop the variable that stops there, and solve again for the rest.

The matrix U starts as [K | G | 1 in the first group | 1 in the second]. Row operations turn K into
its Cholesky factor, and carry the last columns along, which leaves them already solved with Uᵀ.
"""

import math

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.dual import Dual
from smo_gui.smo.native.compiled import inner
from smo_gui.smo.native.vector_math import add_multiple, dot

EXTRA_COLUMNS = 3
_RIDGE = 1e-15


@inner
def slope_within_group(dual: Dual, free: Indices, size: int, k: int) -> float:
    """Gₖ, less the G of its group's first free variable. Where Σd = 0 that only spares digits."""
    first = 0
    while first < size - 1 and dual.group[free[first]] != dual.group[k]:
        first += 1
    return dual.grad[k] - dual.grad[free[first]]


@inner
def _typical_diagonal(dual: Dual, free: Indices) -> float:
    """The geometric mean of the positive K(x, x), which one far point hardly moves."""
    total = count = 0.0
    for k in free:
        if dual.diag[k] > 0:
            total, count = total + math.log(dual.diag[k]), count + 1
    return math.exp(total / count) if count else 1e-300


@inner
def _factorise(U: Floats, size: int, groups: Floats, rho: float) -> None:
    """In place, so that UᵀU = K + ρ11ᵀ within each group, with a tiny share added to its diagonal.

    The ρ term changes nothing where Σd = 0, and keeps the solve for λ well conditioned.
    """
    for k in range(size):
        row = U[k][k : size + EXTRA_COLUMNS]
        ridge = _RIDGE * size * max(row[0], rho)
        for j in range(size - k):
            row[j] += rho if groups[k + j] == groups[k] else 0.0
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
            row, spill = U[k][k : size + EXTRA_COLUMNS], U[gone][k : size + EXTRA_COLUMNS]
            scale = 1 / math.sqrt(row[0] * row[0] + spill[0] * spill[0])
            cos, sin = row[0] * scale, spill[0] * scale
            for j in range(len(row)):
                row[j], spill[j] = cos * row[j] + sin * spill[j], cos * spill[j] - sin * row[j]
    U[gone, gone] = 0.0  # which marks it as dropped
    U[gone, size] = U[gone, size + 1] = U[gone, size + 2] = 0.0


@inner
def _make_orthogonal(vector: Floats, other: Floats) -> None:
    along = norm = 0.0
    for k in range(len(vector)):
        along, norm = along + other[k] * vector[k], norm + other[k] * other[k]
    for k in range(len(vector)):
        vector[k] -= along / norm * other[k]


@inner
def _level(dual: Dual, free: Indices, U: Floats, d: Floats, group: bool, rho: float) -> None:
    """Σd = 0 in the group, despite rounding. A far point takes little, since its G would jump."""
    total = count = 0.0
    for k in range(len(d)):
        if U[k, k] and dual.group[free[k]] == group:
            total, count = total + d[k], count + rho / max(dual.diag[free[k]], rho)
    for k in range(len(d)):
        if U[k, k] and dual.group[free[k]] == group:
            d[k] -= total / count * rho / max(dual.diag[free[k]], rho)


@inner
def newton_target(dual: Dual, free: Indices, U: Floats, vectors: Floats, budget: float) -> float:
    """Put where the `free` variables should go in vectors[0]. U holds their kernel values.

    Returns the work done, which stops soon after `budget`.
    """
    size = len(free)
    target, d = vectors[0], vectors[1][:size]
    slope, in_first, in_second = U[:size, size], U[:size, size + 1], U[:size, size + 2]
    n_second = 0
    for k in range(size):
        target[k], slope[k] = dual.beta[free[k]], slope_within_group(dual, free, size, free[k])
        in_second[k] = d[k] = dual.group[free[k]]
        in_first[k] = 1 - in_second[k]
        n_second += dual.group[free[k]]
    rho = _typical_diagonal(dual, free)
    _factorise(U, size, d, rho)
    work = 0.0
    for remaining in range(size, 1, -1):
        if n_second < remaining:  # this finds λ
            _make_orthogonal(slope, in_first)
        if 0 < n_second < remaining:
            _make_orthogonal(in_second, in_first)
        if n_second:
            _make_orthogonal(slope, in_second)
        for k in range(size - 1, -1, -1):  # solve with U
            d[k] = (slope[k] - dot(d[k + 1 :], U[k][k + 1 :])) / U[k, k] if U[k, k] else 0.0
        for group in range(dual.n_groups):
            _level(dual, free, U, d, group == 1, rho)

        reach, blocker, bound = 1.0, size, 0.0
        for k in range(size):
            if U[k, k]:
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
        n_second -= dual.group[free[blocker]]
        _drop(U, size, blocker)
    return work
