"""Solve a problem to the end, in one call."""

from smo_gui.data.ticks import Tick, no_tick
from smo_gui.svm.fit import Fit, Status
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import Run
from smo_gui.svm.warm_start import warm_start


def solve(
    problem: Problem, earlier: Fit | None = None, tick: Tick = no_tick, polish: bool = True
) -> Fit:
    """Run to the end, from an `earlier` fit of similar points where that helps."""
    start = warm_start(problem, earlier, tick) if earlier else None
    fit = Run(problem, start, tick, polish=polish).finish()
    if start and fit.status is Status.STALLED:  # the earlier fit may have led it astray
        return solve(problem, None, tick, polish)
    return fit


def best_known(problem: Problem, tick: Tick = no_tick) -> Fit:
    """The optimum, solved far past the problem's own tolerance, to measure other answers by."""
    tol = min(problem.settings.tol, 1e-7)
    return solve(problem.with_settings(solver="fast", tol=tol, max_iter=None), tick=tick)
