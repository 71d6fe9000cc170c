"""The fits of all a plan's machines at one moment, and what they say together."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices, Mask, Split, class_code, class_numbers
from smo_gui.data.progress import Progress, no_progress
from smo_gui.data.targets import Target
from smo_gui.smo.certificate import relative_gap
from smo_gui.smo.steppers.stepper import Counts, Status
from smo_gui.svm import combining
from smo_gui.svm.fit import Fit
from smo_gui.svm.model import Member, Model
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Pair
from smo_gui.svm.tasks.classification import class_weights
from smo_gui.svm.tasks.scores import Answers, Scores

_MOST_FOR_MEDIANS = 50_000  # rows. More are sampled evenly.
_WORST_FIRST = (
    *(Status.RUNNING, Status.NOT_SEPARABLE, Status.NO_MARGIN),
    *(Status.STALLED, Status.LIMIT, Status.ENDED, Status.GIVEN, Status.CONVERGED),
)


@dataclass(frozen=True, eq=False)
class Solution:
    plan: Plan
    fits: tuple[Fit, ...]
    sigmoids: Floats | None = None
    active: int | None = None  # in a run, the machine that it has come to
    only: int | None = None  # the one machine that the run is about, if it leaves the others be
    given: Model | None = None  # the opened model that this shows

    def alone(self, pair: Pair | None) -> Fit | None:
        """That pair's fit, or the only one."""
        place = self.plan.place_of(pair)
        return None if place is None else self.fits[place]

    def fit_of(self, pair: Pair | None = None) -> Fit | None:
        """Or else the one that a run has come to."""
        return self.alone(pair) or (None if self.active is None else self.fits[self.active])

    @property
    def played(self) -> tuple[Fit, ...]:
        return self.fits if self.only is None else (self.fits[self.only],)

    @cached_property
    def worst(self) -> Fit:
        return min(self.played, key=lambda fit: _WORST_FIRST.index(fit.status))

    @property
    def status(self) -> Status:
        return self.worst.status

    @cached_property
    def counts(self) -> Counts:
        return reduce(Counts.plus, (fit.counts for fit in self.played))

    @property
    def dual(self) -> float:
        return sum(fit.certificate.dual for fit in self.played)

    @property
    def primal(self) -> float:
        return sum(fit.certificate.primal for fit in self.played)

    @property
    def gap(self) -> float:
        return relative_gap(self.dual, self.primal)

    @cached_property
    def has_failed(self) -> bool:
        return any(fit.has_failed for fit in self.fits)

    def rows_where(self, name: str) -> Mask:
        """The training rows of which a Fit's mask of that name holds, in any machine."""
        found = np.zeros(len(self.plan.data), bool)
        for fit in self.fits:
            found[fit.problem.rows[getattr(fit, name)]] = True
        return found

    @cached_property
    def support(self) -> Indices:
        return np.flatnonzero(self.rows_where("support"))

    @cached_property
    def at_bound(self) -> Mask:
        return self.rows_where("at_bound")

    @cached_property
    def alpha(self) -> Floats:
        """Each row's largest."""
        found = np.zeros(len(self.plan.data))
        for fit in self.fits:
            found[fit.problem.rows] = np.maximum(found[fit.problem.rows], fit.alpha)
        return found

    @cached_property
    def model(self) -> Model:
        """It knows only the classes that have training points."""
        if self.given:
            return self.given
        plan, data = self.plan, self.plan.data
        schema, y = (
            plan.task.model_schema(replace(plan.space.encoder.seen(data.schema), split=Split())),
            data.y[self.support],
        )
        is_weighted = self.sigmoids is not None and plan.settings.class_weight != 1
        if plan.task.target is Target.CLASSES:
            schema = replace(schema, classes=tuple(schema.classes[k] for k in plan.classes))
            y = class_code(np.searchsorted(plan.classes, class_numbers(y)))
        return Model(
            tuple(map(_member, self.fits)),
            schema,
            plan.settings,
            "stopped" if self.status in (Status.RUNNING, Status.ENDED) else self.status.value,
            y if plan.task.target is not Target.NONE else np.ones(len(y)),
            None if data.weights is None else data.weights[self.support],
            self.fits[0].reading.margin,
            self.sigmoids,
            class_weights(data, plan.settings)[plan.classes] if is_weighted else None,
            zero_is_later=len(self.fits) > 1,
        )

    @cached_property
    def model_with_medians(self) -> Model:
        """The model to save or hand to the user. Live fits and folds are spared the medians."""
        X = self.plan.data.X
        if self.given or self.plan.space.encoder.coding:
            return self.model
        rows = np.sort(X[:: len(X) // _MOST_FOR_MEDIANS + 1], axis=0)  # This beats np.median.
        return replace(self.model, medians=(rows[(len(rows) - 1) // 2] + rows[len(rows) // 2]) / 2)

    @cached_property
    def scores(self) -> Scores:
        data = self.plan.data
        if len(self.fits) > 1:
            return self.scores_on(data)
        return self.plan.task.scores(data, self._answers(data, self.fits[0].decisions[:, None]))

    def scores_on(self, test: Dataset, progress: Progress = no_progress) -> Scores:
        return self.plan.task.scores(test, self.answers_for(test, progress))

    def answers_for(self, test: Dataset, progress: Progress = no_progress) -> Answers:
        chunks = self.model.in_chunks(test.X, progress)
        return Answers.joined([self._answers(test.take(rows), f) for rows, f in chunks])

    def y_of(self, decisions: Floats) -> Floats:
        """Coded as in the training data, where the model may lack some classes."""
        y = self.model.y_of(0 * decisions if self.has_failed else decisions)
        if self.plan.task.target is not Target.CLASSES:
            return y
        return class_code(np.take(self.plan.classes, class_numbers(y)))

    def _answers(self, data: Dataset, decisions: Floats) -> Answers:
        y, count = self.y_of(decisions), len(data.schema.classes)
        if self.plan.task.target is not Target.CLASSES:
            return Answers(y, decisions, decisions)
        columns = np.full((count, count), len(self.fits))  # a last column of zeros, for no machine
        for column, fit in enumerate(self.fits):
            columns[fit.problem.pair] = columns[fit.problem.pair[::-1]] = column
        padded = np.column_stack([decisions, np.zeros(len(y))])
        against_own = np.take_along_axis(padded, columns[class_numbers(data.y)], axis=1)
        return Answers(y, against_own, self._rankings(decisions, count))

    def _rankings(self, decisions: Floats, count: int) -> Floats:
        """Return the score by which ROC curves rank the rows, for each of `count` classes."""
        classes = self.plan.classes
        found = np.full((len(decisions), count), -1.0)
        if len(classes) == 2:
            found[:, classes] = decisions * [-1, 1]
        elif self.sigmoids is None:
            found[:, classes] = combining.one_against_rest(decisions, len(classes))
        else:
            found[:, classes] = self.model.probabilities_at(decisions)
        return found


def _member(fit: Fit) -> Member:
    problem, weights = fit.problem, fit.problem.space.data.weights
    own = 1.0 if weights is None else problem.per_variable(weights[problem.rows])
    negative, positive = (
        fit.reading.gain * float((np.abs(bounds) / own).max())
        for bounds in (problem.terms.low, problem.terms.high)
    )
    return Member(fit.machine, problem.rows[fit.support], (negative or positive, positive))
