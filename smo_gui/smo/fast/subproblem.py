"""Solve a small part of the dual: second-order pair steps, with a Newton step now and then.

Work is counted in visits to one point, so that runs repeat exactly on any machine load.
"""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.dual import Dual, is_free
from smo_gui.smo.fast.newton import EXTRA_COLUMNS, newton_target, slope_within_group
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled, inlined, inner
from smo_gui.smo.native.vector_math import add_multiple
from smo_gui.smo.pair_step import TO_THE_PEAK, changes_nothing, plan_step, take_step
from smo_gui.smo.selection import most_violating_pair, second_order_partner

MANY_FEATURES = 10  # from here on, a kernel value costs more than fetching it from memory
_CACHED_VALUES, _CACHED_COSTLY_VALUES = 3_000_000, 25_000_000
_MAX_NEWTON_SIZE = 1600
_STEP_OVERHEAD = 200.0
_FEATURE_VISITS_AT_ONCE = 400_000_000  # about a tenth of a second
_OVERSHOOT = 1.3  # over-relaxation: it saves a third of the steps when many vectors are free
USED, COMPUTED = -2, -1  # counts of kernel values: in the cache now, and ever


class Scratch(NamedTuple):
    """Memory for `solve_subproblem`. Its size is bounded, or linear in the number of points."""

    rows: Floats  # cached kernel rows, end to end
    row_start: Indices  # where each point's row begins, or −1; then USED and COMPUTED
    free: Indices
    matrix: Floats
    vectors: Floats

    @classmethod
    def for_points(cls, count: int, features: int) -> Scratch:
        size = min(count, _MAX_NEWTON_SIZE)
        cached = _CACHED_VALUES if features < MANY_FEATURES else _CACHED_COSTLY_VALUES
        return cls(
            np.empty(max(min(count * (count + 32), cached), 3 * count)),
            np.empty(count + 2, np.intp),
            np.empty(count, np.intp),
            np.empty((size, size + EXTRA_COLUMNS)),
            np.empty((2, count)),
        )

    def empty_cache(self, count: int) -> None:
        self.row_start[:count] = -1
        self.row_start[USED:] = 0

    def whole_matrix(self, count: int, row_length: int) -> Floats:
        """The cache, for the caller to fill with every row."""
        size = count * row_length
        self.row_start[:count] = np.arange(0, size, row_length)
        self.row_start[USED] = size
        return self.rows[:size].reshape(count, row_length)


@inner
def _cache_row(part: Dual, kernel: Kernel, i: int, rows: Floats, start: Indices, keep: int) -> int:
    """Where point i's kernel row begins. A full cache is emptied, sparing the row at `keep`.

    With no row to spare, pass any variable: a constant would compile this function a second time.
    """
    count = len(part.beta)
    if start[i] < 0:
        if start[USED] + count > len(rows):
            for k in range(count):
                start[k] = -1
            start[USED] = count if keep == 0 else 0
        start[i] = start[USED]
        start[USED] += count
        start[COMPUTED] += count
        kernel_values(kernel, part.X, i, part.X, np.intp(0), rows[start[i] : start[USED]])
    return start[i]


@inlined
def _newton_step(part: Dual, kernel: Kernel, scratch: Scratch, size: int, budget: float) -> float:
    rows, start, free, matrix, vectors = scratch
    beta, grad, count = part.beta, part.grad, len(part.beta)
    for a in range(size):
        row = rows[_cache_row(part, kernel, free[a], rows, start, a) :]
        for b in range(a, size):
            matrix[a, b] = row[free[b]]
    work = newton_target(part, free[:size], matrix, vectors, budget)

    target, grad_change = vectors[0], vectors[1][:count]
    for k in range(count):
        grad_change[k] = 0.0
    for a in range(size):
        row = rows[_cache_row(part, kernel, free[a], rows, start, a) :]
        add_multiple(grad_change, beta[free[a]] - target[a], row)
    gain = 0.0
    for a in range(size):
        k = free[a]
        gain += (target[a] - beta[k]) * (
            slope_within_group(part, free, size, k) + grad_change[k] / 2
        )
    if gain > 0:  # rounding can spoil a nearly singular solve
        for a in range(size):
            beta[free[a]] = target[a]
        add_multiple(grad, 1.0, grad_change)
    return work


@compiled
def solve_subproblem(
    part: Dual, kernel: Kernel, scratch: Scratch, tol: float, budget: float, use_newton: bool
) -> tuple[int, float, bool]:
    """Step until the violation is within `tol`. Returns the steps, the work, and whether it paused.

    It pauses when kernel rows have taken a while, and goes on with its cache when called again.
    """
    rows, start, free, matrix, _ = scratch
    beta, grad = part.beta, part.grad
    count = len(beta)
    pause_at = start[COMPUTED] + _FEATURE_VISITS_AT_ONCE // len(part.X)
    work = since_newton = 0.0
    steps = 0
    while work < budget and start[COMPUTED] < pause_at:
        first, second = most_violating_pair(part)
        if not grad[first] - grad[second] > tol:
            break
        at = _cache_row(part, kernel, first, rows, start, first)
        row1 = rows[at:]
        second = second_order_partner(part, first, row1)
        stride = _OVERSHOOT if steps > count // 4 else TO_THE_PEAK
        move = plan_step(part, first, second, row1[second], stride)
        if changes_nothing(part, first, second, move):
            break
        row2 = rows[_cache_row(part, kernel, second, rows, start, at) :]
        take_step(part, first, second, move, row1, row2)
        steps += 1
        work += count + _STEP_OVERHEAD
        since_newton += count + _STEP_OVERHEAD
        if use_newton and steps % 16 == 0:
            size = 0
            for k in range(count):
                free[size] = k
                size += is_free(part, k)
            cost = size * (size * size / 60 + 8.0 * size + count / 3)
            # Taken once the pair steps have cost about as much, so it can never waste much.
            if 2 < size <= len(matrix) and since_newton >= cost:
                work += cost + _newton_step(part, kernel, scratch, size, 8 * since_newton)
                since_newton = 0.0
    return steps, work, start[COMPUTED] >= pause_at
