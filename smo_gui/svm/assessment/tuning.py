"""Cross-validation over a logarithmic grid of C × σ, or of ν × σ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Mask
from smo_gui.data.encoder import Encoder
from smo_gui.data.errors import InputError
from smo_gui.data.extremes import extreme_values
from smo_gui.data.progress import Cancelled, Progress, no_progress
from smo_gui.data.splits import Fold, make_folds
from smo_gui.language import tr
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.smo.kernels import KERNELS
from smo_gui.smo.native.threads import busy_pool
from smo_gui.svm.assessment.validation import (
    fold_plan,
    measured,
    only_class_scores,
    why_not_scorable,
)
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import C_RANGE, Settings, check_choice
from smo_gui.svm.solution import Solution
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import task_of
from smo_gui.svm.tasks.scores import Measure, Scores

GRID_SIZE = 15
_SIGMA_DECADES = (-1.3, 0.8)  # around the data's spread

Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class TuningMap:
    data: Dataset
    settings: Settings
    folds: int
    aim: str  # the name of a measure
    values: Floats  # of the task's first dial, from the smoothest model on
    sigmas: Floats | None  # None for a kernel without σ; `scores` then has one row
    scores: Floats  # a row for each σ and a column for each value; NaN until computed
    n_unscored: int = 0  # rows with extreme values, which train but are not scored
    champion: Solution | None = None  # at the end: the best setting, trained on all of `data`
    held_out: Scores | None = None  # and its scores on test rows, which had no say in the choice

    @property
    def dial(self) -> str:
        return task_of(self.settings).dials[0]

    @property
    def measure(self) -> Measure:
        return task_of(self.settings).measures[self.aim]

    def setting(self, row: int, column: int) -> dict[str, float]:
        sigma = {} if self.sigmas is None else {"sigma": float(self.sigmas[row])}
        return {self.dial: float(self.values[column]), **sigma}

    def facts(self, row: int, column: int) -> dict[str, Any]:
        return {
            "sigma": None,
            **self.setting(row, column),
            self.aim: float(self.scores[row, column]),
        }

    @property
    def cells(self) -> list[dict[str, Any]]:
        return [self.facts(row, column) for row, column in np.ndindex(self.scores.shape)]

    def nearest(self, settings: Settings) -> Cell:
        def place(axis: Floats | None, value: float) -> int:
            return 0 if axis is None else int(np.abs(np.log(axis / min(value, 1e300))).argmin())

        value = getattr(settings, self.dial) or 1
        return place(self.sigmas, settings.sigma or 1), place(self.values, value)

    @property
    def best(self) -> Cell:
        """A tie goes to the smoother model: larger σ, then smaller C."""
        merits = self.scores if self.measure.is_share else -self.scores
        rows, columns = np.nonzero(merits == np.nanmax(merits))
        return int(rows.max()), int(columns[rows == rows.max()].min())

    @property
    def is_finished(self) -> bool:
        return not np.isnan(self.scores).any()

    @property
    def filled(self) -> Floats:
        """The scores, with the nearest computed row standing in for each missing one."""
        done = np.flatnonzero(~np.isnan(self.scores[:, 0]))
        nearest = np.abs(np.arange(len(self.scores))[:, None] - done).argmin(axis=1)
        return self.scores[done[nearest]]

    def describes(self, data: Dataset, settings: Settings) -> bool:
        """Whether it is up to date: nothing has changed but what it searches, and the playback."""
        free = (self.dial, "sigma", "solver", "max_iter")
        is_alike = data is self.data and settings.task == self.settings.task
        if not is_alike or task_of(settings).dials != task_of(self.settings).dials:
            return False
        mine = {name: getattr(self.settings, name) for name in free}
        return replace(settings, **mine) == self.settings


def usual_aim(data: Dataset, settings: Settings) -> str:
    measures = task_of(settings).measures
    if "balanced" in measures and len(data):
        counts = np.unique(data.y, return_counts=True)[1]
        if 5 * counts.min() < counts.mean():  # accuracy would hardly notice that class
            return "balanced"
    return next(iter(measures))


def _scored_rows(data: Dataset) -> Mask:
    """Return the rows to score. One extreme value's squared error would choose the setting."""
    if data.schema.classes:
        return np.ones(len(data), bool)
    extreme = extreme_values(np.column_stack([Encoder.fit("none", data).apply(data.X), data.y]))
    return np.ones(len(data), bool) if extreme is None else ~extreme.any(axis=1)


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.3g}") for value in values])


def _coarse_first(count: int) -> list[int]:
    """The middle, then the quarters, the eighths and so on."""
    return sorted(range(count), key=lambda row: -((row + 1) & -(row + 1)))


def tune(
    data: Dataset,
    settings: Settings,
    folds: int = 5,
    progress: Progress = no_progress,
    aim: str | None = None,
    test: Dataset | None = None,
) -> Iterator[TuningMap]:
    """Yields the map each time another σ is finished. `progress` is called from several threads."""
    if reason := why_not_scorable(settings):
        raise InputError(reason)
    task, aim = task_of(settings), aim or usual_aim(data, settings)
    check_choice(tr("the score"), aim, task.measures)
    all_folds, is_scored = make_folds(data, folds, settings.seed), _scored_rows(data)
    if not all((fold.test & is_scored).any() for fold in all_folds):
        is_scored[:] = True
    scale, values = (
        default_sigma(data, settings),
        task.tuning_values(data, settings, GRID_SIZE),
    )
    sigmas = None
    if KERNELS[settings.kernel].has_sigma:
        sigmas = _rounded(scale * np.logspace(*_SIGMA_DECADES, GRID_SIZE))
    elif task.dials[0] == "C":  # without σ, it is C‖x‖² that counts
        values = values / scale**2
    scores = np.full((1 if sigmas is None else len(sigmas), len(values)), np.nan)
    blank = TuningMap(
        data,
        settings,
        folds,
        aim,
        _rounded(values).clip(*C_RANGE),
        sigmas,
        scores,
        int(np.count_nonzero(~is_scored)),
    )
    first = settings.changed(**blank.setting(0, 0))
    task_of(first).check(data, first)
    finished: list[None] = []  # an entry for each fit; appending is thread-safe
    abandoned = False

    def report(_: float) -> None:
        if abandoned:
            raise Cancelled
        progress(len(finished) / (scores.size * folds))

    def along_the_dial(row: int, fold: Fold) -> list[Scores]:
        report(0)
        training, held = data.take(fold.training), data.take(fold.test & is_scored)
        if (constant := only_class_scores(training, held)) is not None:
            return [constant] * len(blank.values)
        solution, found = None, []
        plan = fold_plan(training, first.changed(**blank.setting(row, 0)))
        space, is_one = plan.space, len(plan.problems) == 1
        shared = Workspace(space.kernel, space.X, plan.task.copies) if is_one else None
        for value in blank.values.tolist():
            plan = plan.with_settings(**{blank.dial: value})
            solution = solve_all(plan, solution, report, False, shared)
            found.append(solution.scores_on(held, report))
            finished.append(None)
            report(0)
        return found

    with busy_pool() as pool:
        try:
            jobs = {
                row: [pool.submit(along_the_dial, row, fold) for fold in all_folds]
                for row in _coarse_first(len(scores))
            }
            for row in list(jobs):
                by_fold = [job.result() for job in jobs.pop(row)]
                scores[row] = [measured(list(parts), aim) for parts in zip(*by_fold, strict=True)]
                tuning = replace(blank, scores=scores.copy())
                yield _crowned(tuning, test, report) if tuning.is_finished else tuning
        finally:
            abandoned = True


def _crowned(tuning: TuningMap, test: Dataset | None, progress: Progress) -> TuningMap:
    best = tuning.settings.quick.changed(**tuning.setting(*tuning.best))
    champion = solve_all(Plan.of(tuning.data, best), progress=progress)
    return replace(
        tuning, champion=champion, held_out=champion.scores_on(test, progress) if test else None
    )
