"""A plan's machines trained one after another, as one run that can be watched and rewound."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.referee import Start
from smo_gui.smo.steppers.script import Script
from smo_gui.smo.steppers.stepper import FOREVER, Counts
from smo_gui.svm.fit import Fit
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Pair, Space
from smo_gui.svm.run import Checkpoint, Run
from smo_gui.svm.settings import Settings
from smo_gui.svm.solution import Solution


class Course(NamedTuple):
    """What a relay is to do."""

    plan: Plan
    optimum: Solution | None = None  # it has the probabilities, and the machines that are left be
    only: int | None = None  # the one machine to train
    start: Start | None = None  # for that one
    race_budget: int | None = None
    script: Script | None = None  # in place of a rule

    @classmethod
    def to(
        cls,
        optimum: Solution,
        settings: Settings,
        pair: Pair | None = None,
        start: Start | None = None,
        script: Script | None = None,
    ) -> Course:
        """The way to a known optimum, with the rule and the limit of those settings."""
        plan = replace(optimum.plan, settings=settings)
        if script:
            plan = plan.with_settings(max_iter=None)
        if script and script.betas is not None:  # their Σβ may not be 0, and their b is uncentred
            plan = replace(plan, space=Space.of(plan.data, settings, centres=False))
        return cls(plan, optimum, plan.place_of(pair), start, script=script)


class Baton(NamedTuple):
    finished: tuple[Fit, ...]
    counts: Counts
    run: Checkpoint


class Relay:
    def __init__(self, course: Course, progress: Progress = no_progress) -> None:
        self._course, self.progress = course, progress
        problems = course.plan.problems
        self._legs = problems if course.only is None else problems[course.only : course.only + 1]
        self._waiting = tuple(Run(leg, progress=progress).fit() for leg in self._legs[1:])
        self._begin(())

    @property
    def counts(self) -> Counts:
        return self._before.plus(self._run.counts)

    @property
    def is_running(self) -> bool:
        return self._run.is_running or len(self._finished) + 1 < len(self._legs)

    @property
    def spent_share(self) -> float:
        return (len(self._finished) + self._run.spent_share) / len(self._legs)

    def advance(self, until_step: int = FOREVER, until_iteration: int = FOREVER) -> None:
        if self.is_running and not self._run.is_running:
            self._begin((*self._finished, self._run.fit()))
        before = self._before
        self._run.advance(until_step - before.steps, until_iteration - before.iterations)

    def solution(self) -> Solution:
        plan, optimum, only = self._course[:3]
        active = len(self._finished)
        fits = (*self._finished, self._run.fit(), *self._waiting[active:])
        if optimum and only is not None:
            fits, active = (*optimum.fits[:only], *fits, *optimum.fits[only + 1 :]), only
        sigmoids = (
            optimum.sigmoids if optimum and not (self.is_running or self._course.script) else None
        )
        return Solution(plan, fits, sigmoids, active, only)

    def checkpoint(self) -> Baton:
        return Baton(self._finished, self.counts, self._run.checkpoint())

    def restore(self, baton: Baton) -> None:
        if len(baton.finished) != len(self._finished):
            self._begin(baton.finished)
        self._run.restore(baton.run)

    def _begin(self, finished: tuple[Fit, ...]) -> None:
        course, leg = self._course, self._legs[len(finished)]
        self._run = Run(
            leg, course.start, self.progress, True, course.race_budget, script=course.script
        )
        self._finished = finished
        self._before = reduce(Counts.plus, (fit.counts for fit in finished), Counts())
