"""Every selection rule on the same problem, each unaided and with the same budget of work."""

from collections.abc import Iterator
from typing import NamedTuple

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, no_progress, still_at
from smo_gui.language import tr
from smo_gui.smo.steppers.stepper import Counts, Status
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.relay import Course, Relay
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
    def shares(self) -> list[float]:
        """How much of the way to the optimal dual it had come at each sample."""
        start = self.samples[0].dual
        way = self.optimum - start
        return [(sample.dual - start) / way if way > 0 else 1.0 for sample in self.samples]


def race(problem: Problem, progress: Progress = no_progress) -> Iterator[Runner]:
    best = best_known(problem, still_at(progress, 0.0))
    if best.has_failed:
        raise InputError(tr("These settings leave no margin, so there is no optimum to race to."))
    optimum = best.certificate.dual
    for number, solver in enumerate(SOLVERS):
        entry = problem.with_settings(solver=solver, max_iter=None)
        run = Relay(Course(Plan.of_one(entry), race_budget=RACE_WORK))
        samples = [sample_of(run.solution())]
        while run.is_running:
            progress((number + run.spent_share) / len(SOLVERS))
            advance_and_sample(run, samples)
        yield Runner(solver, run.solution().status, run.counts, samples, optimum)
