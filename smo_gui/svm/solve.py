"""Solve every machine of a plan to the end, in one call."""

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.smo.native.threads import side_by_side
from smo_gui.svm.calibration import sigmoid_of
from smo_gui.svm.fit import Fit
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.solution import Solution
from smo_gui.svm.warm_start import unchanged

_WORTH_THREADS = 3000  # feature values in a class. With fewer, Python's own share is too large


def solve_all(
    plan: Plan,
    earlier: Solution | None = None,
    progress: Progress = no_progress,
    polish: bool = True,
    workspace: Workspace | None = None,
) -> Solution:
    """From an `earlier` solution for similar points, where that helps.

    A plan of one machine may share a `workspace` with others that differ only in C or ν.
    """
    known = {fit.problem.pair: k for k, fit in enumerate(earlier.fits)} if earlier else {}

    def solve_one(number: int, own: Progress) -> tuple[Fit, Floats | None]:
        problem = plan.problems[number]
        place = known.get(problem.pair)
        before = earlier.fits[place] if earlier and place is not None else None
        # Moving a point leaves most pairs of classes as they were.
        same = unchanged(problem, before) if before and len(known) > 1 else None
        fit = same or solve(problem, before, own, polish, workspace)
        if not plan.settings.probability or fit.has_failed:
            return fit, None
        if same and earlier and earlier.sigmoids is not None:
            return fit, earlier.sigmoids[place]
        return fit, np.array(sigmoid_of(fit, own))

    is_long = plan.space.X.size > _WORTH_THREADS * len(plan.classes)
    fits, sigmoids = zip(
        *side_by_side(solve_one, len(plan.problems), progress, is_long), strict=True
    )
    has_all = all(sigmoid is not None for sigmoid in sigmoids)
    return Solution(plan, fits, np.array(sigmoids) if has_all else None)


def best_known(problem: Problem, progress: Progress = no_progress) -> Fit:
    """The optimum, solved far past the problem's own tolerance, to measure other answers by."""
    tol = min(problem.settings.tol, 1e-7)
    return solve(problem.with_settings(solver="fast", tol=tol, max_iter=None), progress=progress)
