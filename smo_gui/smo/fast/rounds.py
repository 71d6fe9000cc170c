"""One round of the `fast` solver: choose a working set, solve it, and update G once."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Indices, Mask
from smo_gui.data.progress import Progress
from smo_gui.smo.certificate import Certificate, PerGroup, certify
from smo_gui.smo.dual import Dual
from smo_gui.smo.fast.subproblem import COMPUTED, MANY_FEATURES, solve_subproblem
from smo_gui.smo.fast.working_set import free_and_violators, neighbourhood, worst_violators
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.smo.kernel_sums import KernelSums
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.selection import most_violating_pair

_SMALL = 1700  # variables that are best solved all at once
_SMALL_IF_WIDE = 2500  # the same, where kernel values come in blocks
_SMALL_IF_COSTLY = 5000  # and where they come singly, and cost too much to compute twice
_OPENING_WORK = 300_000.0  # enough for an easy problem, or a warm start, to need no working set
_OPENING_SIZE = 2000  # on more points its steps cost more and achieve less, so it is cut shorter
_ROUND_WORK = 50_000_000.0  # about 25 ms
_WITHIN = 0.8  # of a tolerance, which leaves room for rounding
_ROUND_GAIN = 0.1  # a round cuts the violation to this share
_NEWTON_SIZE = 1500  # a working set that Newton steps can still take whole
_LEAST_WIDE_SIZE = 700  # with many features it begins smaller, which spares kernel values
_WIDE_WORK = 10_000.0  # for each variable, after which those smaller ones would crawl
_WIDE_IF_LINEAR, _ROWS_A_FEATURE = 250, 50  # the least features, and the most rows for each
_MANY_FREE = 150  # for each feature
_CACHED = 2_000_000  # feature values. With more, each single row must come from memory
_POLISH_WORK = 2_000_000.0


class Effort(NamedTuple):
    pair_steps: int = 0
    evaluations: int = 0
    work: float = 0.0

    def plus(self, other: Effort) -> Effort:
        return Effort(
            self.pair_steps + other.pair_steps,
            self.evaluations + other.evaluations,
            self.work + other.work,
        )


def _are_free(dual: Dual) -> Mask:
    return (dual.beta > dual.low) & (dual.beta < dual.high)


def _has_costly_values(dual: Dual, kernel: Kernel) -> bool:
    """Too costly to compute twice. But unless a table is very wide, a linear sum is cheaper."""
    features, count = dual.X.shape
    if kernel.type.is_linear:
        return features >= _WIDE_IF_LINEAR and count <= _ROWS_A_FEATURE * features
    return features >= MANY_FEATURES


class FastSolver:
    """Improves `dual` in place."""

    def __init__(
        self,
        dual: Dual,
        kernel: Kernel,
        progress: Progress,
        watched: bool = False,
        workspace: Workspace | None = None,
    ) -> None:
        """When `watched`, even a small problem takes several rounds, to have a run to see. And so
        that they replay exactly, no round leaves anything to the next.
        """
        self._dual, self._kernel, self._watched = dual, kernel, watched
        self._workspace = workspace or Workspace(kernel, dual.points, dual.copies)
        self._progress, self._takes_newton_steps = progress, kernel.is_definite
        self._last_free, self._wide_work = np.empty(0, np.intp), 0.0

    def improve(self, state: Certificate, tol: float, is_first: bool) -> Effort:
        dual, kernel, violation = self._dual, self._kernel, state.violation
        count, features = len(dual.beta), len(dual.X)
        # Within the tolerance, only the duality gap is left to close.
        goal = _WITHIN * tol if violation > tol else violation / 10
        is_costly = _has_costly_values(dual, kernel)
        is_wide = is_costly and count > _SMALL_IF_WIDE and bool(self._workspace.blocks)
        if not (self._watched or is_wide):
            if count <= (_SMALL_IF_COSTLY if is_costly else _SMALL):
                return self._solve_whole(goal, 8 * _ROUND_WORK if is_costly else _ROUND_WORK)
            if is_first:
                return self._solve_whole(goal, _OPENING_WORK * min(_OPENING_SIZE / count, 1))

        goal = max(goal, _ROUND_GAIN * violation)
        hands = int((2 if kernel.type.is_linear else 3 if is_wide else 5) * count**0.5)
        n_free = int(np.count_nonzero(_are_free(dual)))
        is_local = kernel.type.reach < math.inf and features <= 4 and n_free > _MANY_FREE * features
        # Where a narrow kernel pins f down everywhere, the very worst violators pull nothing far.
        bad_enough = violation if is_local else violation / 10
        rows = free_and_violators(dual, state.thresholds, bad_enough, hands)
        if is_local or self._watched:
            solve = self._solve_locally if is_local else self._solve_part
            return self._solve_rows(dual, self._workspace.sums, rows, partial(solve, goal=goal))
        return self._solve_in_turn(rows, n_free, goal, is_wide)

    def run(self, sums: PerGroup, tol: float, most_rounds: int) -> None:
        """Until the violation is within `tol`, where no referee needs to certify that."""
        for _ in range(most_rounds):
            self._progress(0.0)
            state = certify(self._dual, sums, math.inf)
            if state.violation <= tol or not self.improve(state, tol, False).pair_steps:
                return

    def polish(self, goal: float) -> int:
        """Far past the tolerance, as far as a little work goes. Returns the steps."""
        return self._solve_whole(goal, _POLISH_WORK).pair_steps

    def _solve_whole(self, goal: float, budget: float) -> Effort:
        dual, workspace, count = self._dual, self._workspace, len(self._dual.beta)
        trial = Effort()
        if not workspace.has_whole:
            workspace.scratch.empty_cache(count)
            if _has_costly_values(dual, self._kernel):
                # While nearly every step needs two new rows, all rows at once will cost less.
                steps = count * max(4 / (len(dual.X) + 10), (dual.X.size < _CACHED) / 24)
                trial = self._step(dual, goal, steps * count)
                if trial.evaluations > 1.3 * steps * count and workspace.can_fill(count):
                    trial = trial.plus(Effort(0, workspace.fill(np.arange(count), self._progress)))
            workspace.has_whole = True
        return trial.plus(self._step(dual, goal, budget))

    def _solve_part(self, part: Dual, goal: float, budget: float = _ROUND_WORK) -> Effort:
        self._workspace.scratch.empty_cache(len(part.beta))
        self._workspace.has_whole = False
        return self._step(part, goal, budget)

    def _step(self, dual: Dual, goal: float, budget: float) -> Effort:
        kernel, scratch, steps, work = self._kernel, self._workspace.scratch, 0, 0.0
        scratch.row_start[COMPUTED] = 0
        while True:
            more_steps, more_work, has_paused = solve_subproblem(
                dual, kernel, scratch, goal, budget - work, self._takes_newton_steps
            )
            steps, work = steps + more_steps, work + more_work
            if not has_paused:
                return Effort(steps, int(scratch.row_start[COMPUTED]), work)
            self._progress(0.0)

    def _solve_rows(
        self, dual: Dual, sums: KernelSums, rows: Indices, solve: Callable[[Dual], Effort]
    ) -> Effort:
        """Solve a compact copy of some rows, with the others held still."""
        part = dual.part(rows)
        before = part.beta.copy()
        effort = solve(part)
        values = sums.add(part.X, before - part.beta, dual.grad, self._progress)
        dual.beta[rows] = part.beta
        return effort.plus(Effort(0, values, values + 4 * len(dual.beta)))

    def _solve_locally(self, dual: Dual, goal: float) -> Effort:
        """Many free vectors in few features mean a narrow kernel: only neighbours interact."""
        total, sums = Effort(), KernelSums(self._kernel, dual.X, is_kept=True)
        while total.work < 2 * _ROUND_WORK:
            pair = most_violating_pair(dual)
            violation = dual.grad[pair[0]] - dual.grad[pair[1]]
            solve = partial(self._solve_part, goal=max(violation / 300, _WITHIN * goal))
            if violation <= goal:
                break
            rows = neighbourhood(dual.X, pair, total.pair_steps)
            effort = self._solve_rows(dual, sums, rows, solve)
            total = total.plus(effort)
            if not effort.pair_steps:
                break
        return total

    def _solve_in_turn(self, rows: Indices, n_free: int, goal: float, is_wide: bool) -> Effort:
        """When the free variables are too many for one working set, they take turns."""
        dual, workspace, count = self._dual, self._workspace, len(self._dual.beta)
        budget = _ROUND_WORK
        if is_wide and self._wide_work < _WIDE_WORK * count:
            most = int(np.clip(12 * count**0.5, _LEAST_WIDE_SIZE, _NEWTON_SIZE))
            if len(rows) > most:
                rows = worst_violators(dual, self._last_free[-most // 3 :], most)
        elif n_free > _NEWTON_SIZE:
            kept, budget = self._last_free[-_NEWTON_SIZE * 2 // 3 :], 6 * _ROUND_WORK
            rows = worst_violators(dual, kept, _NEWTON_SIZE)
        if is_wide and workspace.can_fill(len(rows)):
            effort = self._solve_widely(np.sort(rows), goal, budget)
        else:
            solve = partial(self._solve_part, goal=goal, budget=budget)
            effort = self._solve_rows(dual, workspace.sums, rows, solve)
        self._last_free = rows[_are_free(dual)[rows]] if effort.pair_steps else rows[:0]
        return effort

    def _solve_widely(self, rows: Indices, goal: float, budget: float) -> Effort:
        """With many features, kernel values come in blocks, and free points keep their rows."""
        dual, workspace = self._dual, self._workspace
        part = dual._replace(X=dual.X[:1]).part(rows)  # no kernel value is computed from it
        before, values = part.beta.copy(), workspace.fill(rows, self._progress)
        effort = self._step(part, goal, budget)
        values += workspace.row_cache.add_sums(
            rows, before - part.beta, _are_free(part), dual.grad, self._progress
        )
        dual.beta[rows] = part.beta
        self._wide_work += effort.work
        return effort.plus(Effort(0, values, values))
