"""Solve a problem to the end, in one call."""

from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import Run
from smo_gui.svm.warm_start import warm_start


def solve(
    problem: Problem,
    earlier: Fit | None = None,
    progress: Progress = no_progress,
    polish: bool = True,
) -> Fit:
    """Run to the end, from an `earlier` fit of similar points where that helps."""
    start = warm_start(problem, earlier, progress) if earlier else None
    fit = Run(problem, start, progress, polish=polish).finish()
    if start and fit.status is Status.STALLED:  # the earlier fit may have led it astray
        return solve(problem, None, progress, polish)
    return fit


def best_known(problem: Problem, progress: Progress = no_progress) -> Fit:
    """The optimum, solved far past the problem's own tolerance, to measure other answers by."""
    tol = min(problem.settings.tol, 1e-7)
    return solve(problem.with_settings(solver="fast", tol=tol, max_iter=None), progress=progress)
