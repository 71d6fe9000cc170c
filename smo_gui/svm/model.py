"""Trained machines with the names that give them meaning: what is saved, loaded and exported."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Schema, class_code, class_numbers
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, in_chunks, no_progress, still_at
from smo_gui.data.targets import Target
from smo_gui.language import tr
from smo_gui.svm import combining
from smo_gui.svm.machine import Machine, decisions_of
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks import task_of
from smo_gui.svm.tasks.task import Task

_ROWS_AT_ONCE = 32_768
_NUMBERS_AT_ONCE, _NUMBERS_FOR_A_PAIR = 4_000_000, 2  # they bound the memory that a chunk takes


class Member(NamedTuple):
    """One of a model's machines."""

    machine: Machine
    rows: Indices  # the training rows of its support vectors
    costs: tuple[float, float]  # the bound on a negative coefficient, and on a positive one


@dataclass(frozen=True, eq=False)
class Model:
    members: tuple[Member, ...]  # for the classes (0, 1), (0, 2) … (1, 2) …; or just one
    schema: Schema
    settings: Settings
    status: str  # how the training run ended
    targets: Floats  # the y of each row of `support`
    weights: Floats | None = None  # and its own weight, which multiplies its bound
    margin: float = 1.0  # for regression, ε
    sigmoids: Floats | None = None  # each member's slope and offset, for probabilities
    # With probabilities, the class with the largest weight × probability is predicted.
    class_weights: Floats | None = None
    # Whether f = 0 is a vote for the later class, as it is in LIBSVM for more than two classes.
    zero_is_later: bool = False
    medians: Floats | None = None  # of each feature in training, to fill gaps with on request

    @property
    def task(self) -> Task:
        return task_of(self.settings)

    @property
    def is_optimum(self) -> bool:
        """Whether its run went to the end. Version 1 wrote `given` for a model saved again."""
        return self.status in ("converged", "given")

    @property
    def machine(self) -> Machine:
        """The first. All have its kernel and its scaling."""
        return self.members[0].machine

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(max(len(self.schema.classes), 2)), 2))

    @cached_property
    def support(self) -> Indices:
        """The training rows that are a support vector of any member."""
        return np.unique(np.concatenate([member.rows for member in self.members]))

    def places_of(self, member: Member) -> Indices:
        """Of its vectors in `support`."""
        return np.searchsorted(self.support, member.rows)

    @cached_property
    def vectors(self) -> Floats:
        vectors = np.empty((len(self.support), len(self.schema.features)))
        for member in self.members:
            vectors[self.places_of(member)] = member.machine.vectors
        return vectors

    def coefficients_by_class(self) -> tuple[Floats, Indices]:
        """As LIBSVM keeps them: each vector's against every other class. Also its own class."""
        table = np.zeros((len(self.support), self.pairs[-1][1]))
        owners = (
            class_numbers(self.targets)
            if self.task.target is Target.CLASSES
            else np.zeros(len(table), np.intp)
        )
        for member, (earlier, later) in zip(self.members, self.pairs, strict=True):
            places = self.places_of(member)
            table[places, np.where(owners[places] == earlier, later - 1, earlier)] = (
                member.machine.coefficients
            )
        return table, owners

    def in_chunks(self, X: Floats, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """Some rows, and their f with a column for each member."""
        machines = [member.machine for member in self.members]
        size = min(
            _NUMBERS_AT_ONCE
            // (len(self.machine.encoder.shift) + _NUMBERS_FOR_A_PAIR * len(machines)),
            _ROWS_AT_ONCE,
        )
        for rows in in_chunks(len(X), max(size, 1), progress):
            yield rows, decisions_of(machines, X[rows], still_at(progress, rows.start / len(X))).T

    def decisions(self, X: Floats, progress: Progress = no_progress) -> Floats:
        found = np.empty((len(X), len(self.members)))
        for rows, f in self.in_chunks(X, progress):
            found[rows] = f
        return found

    def probabilities_at(self, decisions: Floats) -> Floats:
        """Return each class's probability for these values of f."""
        assert self.sigmoids is not None
        return combining.probabilities(decisions, len(self.schema.classes), self.sigmoids)

    def class_scores(self, decisions: Floats) -> np.ndarray:
        """Return each class's votes, or its weighted probability. The largest is predicted."""
        if self.sigmoids is None:
            return combining.votes(decisions, len(self.schema.classes), self.zero_is_later)
        found = self.probabilities_at(decisions)
        return found if self.class_weights is None else found * self.class_weights

    def y_of(self, decisions: Floats) -> Floats:
        """Coded as in a Dataset. A tie goes to the first class."""
        if not self.schema.classes:
            return decisions[:, 0]
        return class_code(self.class_scores(decisions).argmax(axis=1))

    def predicted(self, X: Floats, progress: Progress = no_progress) -> Floats:
        return np.concatenate([[], *(self.y_of(f) for _, f in self.in_chunks(X, progress))])

    def probabilities(self, X: Floats, progress: Progress = no_progress) -> Floats:
        """With a column for each class, in the schema's order."""
        none = np.empty((0, len(self.schema.classes)))
        return np.vstack(
            [none, *(self.probabilities_at(f) for _, f in self.in_chunks(X, progress))]
        )

    def with_gaps_filled(self, X: Floats) -> Floats:
        """Return X with the training median in each gap of a numeric feature."""
        if self.machine.encoder.coding or not np.isnan(X).any():  # Coding fills them itself.
            return X
        if self.medians is None:
            raise InputError(tr("This model has no training medians. Train it again to fill gaps."))
        return np.where(np.isnan(X), self.medians, X)
