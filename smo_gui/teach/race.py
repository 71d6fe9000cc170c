"""Every selection rule on the same problem, each unaided and with the same budget of work."""

from collections.abc import Iterator
from typing import NamedTuple

from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.steppers.stepper import Counts, Status
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import Run
from smo_gui.svm.settings import SOLVERS
from smo_gui.svm.solve import best_known
from smo_gui.teach.history import Sample, advance_and_sample, sample_of

RACE_WORK = 1_500_000_000


class Runner(NamedTuple):
    solver: str
    status: Status
    counts: Counts
    samples: list[Sample]
    optimum: float

    @property
    def share(self) -> float:
        """How much of the optimal dual it reached."""
        return self.samples[-1].dual / self.optimum


def race(problem: Problem, progress: Progress = no_progress) -> Iterator[Runner]:
    optimum = best_known(problem, lambda _: progress(0.0)).certificate.dual
    for number, solver in enumerate(SOLVERS):
        entry = problem.with_settings(solver=solver, max_iter=None)
        run = Run(entry, watched=True, race_budget=RACE_WORK)
        samples = [sample_of(run.fit())]
        while run.is_running:
            progress((number + run.spent_share) / len(SOLVERS))
            advance_and_sample(run, samples)
        yield Runner(solver, run.fit().status, run.counts, samples, optimum)
