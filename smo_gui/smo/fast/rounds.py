"""One round of the `fast` solver: choose a working set, solve it, and update G once."""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.data.progress import Progress
from smo_gui.smo.certificate import Certificate
from smo_gui.smo.dual import Dual
from smo_gui.smo.fast.subproblem import COMPUTED, MANY_FEATURES, Scratch, solve_subproblem
from smo_gui.smo.fast.wide import SIZES, WORKING_SET, RowCache, worst_violators
from smo_gui.smo.fast.working_set import choose_working_set, neighbourhood
from smo_gui.smo.kernel_blocks import factors_of
from smo_gui.smo.kernel_sums import add_to_gradient
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.selection import most_violating_pair

_SMALL = 1500  # points that are best solved all at once
_SMALL_IF_COSTLY = 5000  # the same, where kernel values cost too much to compute twice
_OPENING_WORK = 300_000.0  # enough for an easy problem, or a warm start, to need no working set
_OPENING_SIZE = 2000  # on more points its steps cost more and achieve less, so it is cut shorter
_ROUND_WORK = 50_000_000.0  # about 25 ms
_ROUND_GAIN = 0.15  # a round cuts the violation to this share
_WIDE = 40  # features
_WIDE_GAIN, _WIDE_ROUND_WORK = 0.1, 2_000_000.0
_WIDE_WORK = 100_000.0  # for each variable, over all the wide rounds
_MANY_FREE = 600
_POLISH_WORK = 2_000_000.0


class Effort(NamedTuple):
    pair_steps: int = 0
    evaluations: int = 0
    work: float = 0.0

    def plus(self, other: "Effort") -> "Effort":
        return Effort(
            self.pair_steps + other.pair_steps,
            self.evaluations + other.evaluations,
            self.work + other.work,
        )


class FastSolver:
    """Improves `dual` in place. Only its wide rounds keep anything but scratch memory."""

    def __init__(
        self, dual: Dual, kernel: Kernel, progress: Progress, watched: bool = False
    ) -> None:
        """When `watched`, even a small problem takes several rounds, to have a run to see."""
        self._dual, self._kernel, self._watched = dual, kernel, watched
        self._progress, self._takes_newton_steps = progress, kernel.is_definite
        self._scratch = Scratch.for_points(len(dual.beta), len(dual.X))
        self._kept, self._wide_work = np.empty(0, np.intp), 0.0

    @cached_property
    def _wide(self) -> RowCache | None:
        """A watched run must replay exactly, which single precision does not promise."""
        dual, count = self._dual, len(self._dual.beta) // self._dual.copies
        X, is_large = dual.X[:, :count], count in SIZES and len(dual.X) >= _WIDE
        factors = factors_of(self._kernel, X, X) if is_large and not self._watched else None
        return RowCache(factors) if factors else None

    @property
    def is_rough(self) -> bool:
        """Whether its next round is a wide one. Where those crawl, Newton steps must take over."""
        return self._wide is not None and self._wide_work < _WIDE_WORK * len(self._dual.beta)

    def improve(self, state: Certificate, tol: float, is_first: bool) -> Effort:
        dual, kernel, violation = self._dual, self._kernel, state.violation
        count, features = len(dual.beta), len(dual.X)
        # Within the tolerance, only the duality gap is left to close.
        goal = tol / 2 if violation > tol else violation / 10
        if self._wide and self.is_rough:
            return self._solve_widely(self._wide, max(goal, _WIDE_GAIN * violation))
        costly = features >= MANY_FEATURES and not kernel.type.is_linear
        if not self._watched and count <= (_SMALL_IF_COSTLY if costly else _SMALL):
            return self._solve(dual, goal, 8 * _ROUND_WORK if costly else _ROUND_WORK)
        if not self._watched and is_first:
            return self._solve(dual, goal, _OPENING_WORK * min(_OPENING_SIZE / count, 1))

        goal = max(goal, _ROUND_GAIN * violation)
        per_root = 2 if kernel.type.is_linear else 4  # a linear round's update is cheap
        hands = int(per_root * count**0.5) | 1  # odd, since files often alternate the classes
        keys, chosen = np.empty((2, hands), np.intp), np.empty(count, np.intp)
        size = choose_working_set(dual, state.thresholds, violation / 10, keys, chosen)
        is_local = kernel.type.reach < math.inf and features <= 4 and size - 2 * hands > _MANY_FREE
        solve = self._solve_locally if is_local else self._solve
        return self._solve_rows(dual, chosen[:size], partial(solve, goal=goal))

    def polish(self, goal: float) -> int:
        """Far past the tolerance, as far as a little work goes. Returns the steps."""
        return self._solve(self._dual, goal, _POLISH_WORK).pair_steps

    def _solve_widely(self, cache: RowCache, goal: float) -> Effort:
        dual, rows = self._dual, worst_violators(self._dual, self._kept)
        part = dual._replace(X=dual.X[:1]).part(rows)  # all its kernel values are given
        before, scratch = part.beta.copy(), self._scratch
        scratch.fill_cache(cache.block(rows))
        steps, work, _ = solve_subproblem(
            part, self._kernel, scratch, goal, _WIDE_ROUND_WORK, False
        )
        values = cache.add_sums(rows, before - part.beta, dual.grad)
        dual.beta[rows] = part.beta
        # Free variables are the likeliest to move again.
        free = rows[(part.beta != part.low) & (part.beta != part.high)]
        self._kept = free[-(WORKING_SET // 2) :] if steps else rows[:0]
        self._wide_work += work + _WIDE_ROUND_WORK / 20
        return Effort(steps, values + len(rows) ** 2, work + values)

    def _solve(self, dual: Dual, goal: float, budget: float = _ROUND_WORK) -> Effort:
        kernel, scratch, steps, work = self._kernel, self._scratch, 0, 0.0
        scratch.empty_cache(len(dual.beta))
        while True:
            more_steps, more_work, has_paused = solve_subproblem(
                dual, kernel, scratch, goal, budget - work, self._takes_newton_steps
            )
            steps, work = steps + more_steps, work + more_work
            if not has_paused:
                return Effort(steps, int(scratch.row_start[COMPUTED]), work)
            self._progress(0.0)

    def _solve_rows(self, dual: Dual, rows: Indices, solve: Callable[[Dual], Effort]) -> Effort:
        """Solve a compact copy of some rows, with the others held still."""
        part = dual.part(rows)
        before = part.beta.copy()
        effort = solve(part)
        values = add_to_gradient(
            dual, self._kernel, part.X, before - part.beta, dual.grad, self._progress
        )
        dual.beta[rows] = part.beta
        return effort.plus(Effort(0, values, values + 4 * len(dual.beta)))

    def _solve_locally(self, dual: Dual, goal: float) -> Effort:
        """Many free vectors in few features mean a narrow kernel: only neighbours interact."""
        total = Effort()
        while total.work < 2 * _ROUND_WORK:
            pair = most_violating_pair(dual)
            violation = dual.grad[pair[0]] - dual.grad[pair[1]]
            solve = partial(self._solve, goal=max(violation / 30, goal / 2))
            if violation <= goal:
                break
            effort = self._solve_rows(dual, neighbourhood(dual.X, pair, total.pair_steps), solve)
            total = total.plus(effort)
            if not effort.pair_steps:
                break
        return total
