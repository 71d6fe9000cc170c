"""All the machines that a dataset needs: one, or one for each pair of its classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from smo_gui.data.dataset import Dataset, class_numbers
from smo_gui.data.encoder import Encoder
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.language import tr
from smo_gui.svm.problem import Pair, Problem, Space
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks import task_of
from smo_gui.svm.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Plan:
    space: Space
    settings: Settings
    one: Problem | None = None  # in place of all that the data needs

    @classmethod
    def of(cls, data: Dataset, settings: Settings, encoder: Encoder | None = None) -> Plan:
        """Raises InputError if the task cannot learn from that data with those settings."""
        task_of(settings).check(data, settings)
        return cls(Space.of(data, settings, encoder), settings)

    @classmethod
    def of_one(cls, problem: Problem) -> Plan:
        return cls(problem.space, problem.settings, problem)

    def with_settings(self, **changes: object) -> Plan:
        """The same points and kernel, with another C or solver."""
        return replace(self, settings=self.settings.changed(**changes))

    @property
    def data(self) -> Dataset:
        return self.space.data

    @property
    def task(self) -> Task:
        return task_of(self.settings)

    @property
    def classes(self) -> list[int]:
        """The numbers of those that take part. Other tasks have one machine, as two classes do."""
        return self.data.present_classes if self.task.target is Target.CLASSES else [0, 1]

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        if self.one:
            return (self.one,)
        pairs = list(combinations(self.classes, 2))
        if len(pairs) == 1:
            return (Problem(self.space, self.settings, pairs[0]),)
        numbers = class_numbers(self.data.y)
        has = {number: numbers == number for number in self.classes}
        return tuple(
            Problem(self.space, self.settings, (a, b), np.flatnonzero(has[a] | has[b]))
            for a, b in pairs
        )

    def problem_of(self, pair: Pair | None) -> Problem:
        """For what looks at one machine."""
        if (place := self.place_of(pair)) is None:
            raise InputError(tr("This is about one machine: choose a pair of classes."))
        return self.problems[place]

    def place_of(self, pair: Pair | None) -> int | None:
        """Of that pair's problem, or of the only one."""
        pairs = [problem.pair for problem in self.problems]
        return 0 if len(pairs) == 1 else pairs.index(pair) if pair in pairs else None
