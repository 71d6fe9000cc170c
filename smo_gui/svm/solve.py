"""Solve every machine of a plan to the end, in one call."""

from functools import partial

import numpy as np

from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.svm.calibration import sigmoid_of
from smo_gui.svm.fit import Fit
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.solution import Solution
from smo_gui.svm.warm_start import unchanged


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
    fits, sigmoids = [], []

    def report(number: int, done: float) -> None:
        progress((number + done) / len(plan.problems))

    for number, problem in enumerate(plan.problems):
        own, place = partial(report, number), known.get(problem.pair)
        if number:
            own(0.0)
        before = earlier.fits[place] if earlier and place is not None else None
        # Moving a point leaves most pairs of classes as they were.
        same = unchanged(problem, before) if before and len(known) > 1 else None
        fits.append(fit := same or solve(problem, before, own, polish, workspace))
        if not plan.settings.probability or fit.has_failed:
            continue
        if same and earlier and earlier.sigmoids is not None:
            sigmoids.append(earlier.sigmoids[place])
        else:
            sigmoids.append(np.array(sigmoid_of(fit, own)))
    return Solution(plan, tuple(fits), np.array(sigmoids) if len(sigmoids) == len(fits) else None)


def best_known(problem: Problem, progress: Progress = no_progress) -> Fit:
    """The optimum, solved far past the problem's own tolerance, to measure other answers by."""
    tol = min(problem.settings.tol, 1e-7)
    return solve(problem.with_settings(solver="fast", tol=tol, max_iter=None), progress=progress)
