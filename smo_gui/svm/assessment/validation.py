"""Cross-validation: each fold is scored by a model that was fitted on the others alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, no_progress
from smo_gui.data.splits import make_folds
from smo_gui.data.words import Figure
from smo_gui.language import tr
from smo_gui.svm.defaults import resolve_settings, without_defaults
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Space
from smo_gui.svm.settings import Settings
from smo_gui.svm.solution import Solution
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import task_of
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.svm.tasks.scores import Answers, Scores


def why_not_scorable(settings: Settings) -> str:
    if task_of(settings).measures:
        return ""
    return tr("Without a target there are no right answers, so settings cannot be scored.")


def fold_plan(data: Dataset, settings: Settings) -> Plan:
    """The coding and the scaling are fitted on the fold's own training rows."""
    return Plan(Space.of(data, settings), settings.quick)


def only_class_scores(training: Dataset, test: Dataset) -> Scores | None:
    """If a fold has only one class to train on, return the scores of always predicting that."""
    if not training.schema.classes or len(training.present_classes) > 1:
        return None
    no_preference = np.zeros((len(test), len(test.schema.classes)))
    answers = Answers(np.full(len(test), training.y[0]), no_preference, no_preference)
    return ClassScores(test, answers)


def measured(parts: list[Scores], aim: str) -> float:
    """Over all the folds' rows together. But two folds' f have no common scale, as AUC needs."""
    if aim == "auc":
        areas = [area for part in parts if (area := part.measure(aim)) is not None]
        return float(np.mean(areas)) if areas else 0.5
    return pooled(parts).measure(aim)


def pooled(parts: list[Scores]) -> Scores:
    truth = np.concatenate([part.data.y for part in parts])
    data = Dataset(np.empty((len(truth), 0)), truth, parts[0].data.schema)
    return type(parts[0])(data, Answers.joined([part.answers for part in parts]))


@dataclass(frozen=True, eq=False)
class Validation:
    settings: Settings
    parts: list[Scores]  # for each fold

    @cached_property
    def pooled(self) -> Scores:
        return pooled(self.parts)

    @cached_property
    def results(self) -> dict[str, tuple[float, float]]:
        """Each measure, and its standard deviation over the folds."""
        found = {}
        for name in task_of(self.settings).measures:
            each = [value for part in self.parts if (value := part.measure(name)) is not None]
            if each:
                found[name] = measured(self.parts, name), float(np.std(each))
        return found

    @property
    def figures(self) -> dict[str, Figure]:
        tip = tr("Over {folds} folds, with their standard deviation", folds=len(self.parts))
        measures, figures = task_of(self.settings).measures, {}
        for name, (value, deviation) in self.results.items():
            title, show = tr(measures[name].title), measures[name].show
            figures[name] = Figure(
                title[:1].upper() + title[1:], f"{show(value)} ± {show(deviation)}", tip
            )
        return figures


def cross_validate(
    data: Dataset,
    settings: Settings,
    folds: int = 5,
    progress: Progress = no_progress,
    inspect: Callable[[Solution, Dataset, Progress], None] | None = None,
) -> Validation:
    """Return the scores of each fold. `inspect` is shown each fold's solution and test rows.

    Settings that have their defaults are worked out again from each fold's own training rows.
    """
    if reason := why_not_scorable(settings):
        raise InputError(reason)
    parts: list[Scores] = []
    all_folds, choices = make_folds(data, folds, settings.seed), without_defaults(settings, data)

    def report(done: float) -> None:
        progress((len(parts) + done) / folds)

    for fold in all_folds:
        report(0.0)
        training, test, solution = data.take(fold.training), data.take(fold.test), None
        if (scores := only_class_scores(training, test)) is None:
            solution = solve_all(
                fold_plan(training, resolve_settings(training, **choices)), progress=report
            )
            scores = solution.scores_on(test, lambda _: report(1.0))
        if inspect and solution:
            inspect(solution, test, lambda _: report(1.0))
        parts.append(scores)
    return Validation(settings, parts)
