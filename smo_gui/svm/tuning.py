"""Cross-validation over a logarithmic grid of C × σ."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.progress import Cancelled, Progress, no_progress
from smo_gui.data.splits import fold_numbers
from smo_gui.smo.kernel_sums import CORES
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.problem import Problem, default_sigma
from smo_gui.svm.settings import C_RANGE, Settings
from smo_gui.svm.solve import solve

GRID_SIZE = 15
_C_DECADES = (-2.0, 3.6)
_SIGMA_DECADES = (-1.3, 0.8)  # around the data's spread


@dataclass(frozen=True, eq=False)
class TuningMap:
    data: Dataset
    settings: Settings
    folds: int
    Cs: Floats
    sigmas: Floats | None  # None for a kernel without σ; `accuracy` then has one row
    accuracy: Floats  # a row for each σ and a column for each C; NaN until computed

    def setting(self, row: int, column: int) -> tuple[float, float | None]:
        return float(self.Cs[column]), None if self.sigmas is None else float(self.sigmas[row])

    def nearest(self, settings: Settings) -> tuple[int, int]:
        row = (
            0
            if self.sigmas is None
            else np.abs(np.log(self.sigmas / (settings.sigma or 1))).argmin()
        )
        return int(row), int(np.abs(np.log(self.Cs / settings.C)).argmin())

    @property
    def best(self) -> tuple[int, int]:
        """The most accurate cell. A tie goes to the smoother model: larger σ, then smaller C."""
        rows, columns = np.nonzero(self.accuracy == np.nanmax(self.accuracy))
        return int(rows.max()), int(columns[rows == rows.max()].min())

    @property
    def filled(self) -> Floats:
        """The accuracies, with the nearest computed row standing in for each missing one."""
        done = np.flatnonzero(~np.isnan(self.accuracy[:, 0]))
        nearest = np.abs(np.arange(len(self.accuracy))[:, None] - done).argmin(axis=1)
        return self.accuracy[done[nearest]]

    def describes(self, data: Dataset, settings: Settings) -> bool:
        """Whether it is up to date: nothing but C, σ and the playback has changed."""
        mine = self.settings
        same = replace(
            settings, C=mine.C, sigma=mine.sigma, solver=mine.solver, max_iter=mine.max_iter
        )
        return data is self.data and same == mine


def _axis(centre: float, decades: tuple[float, float]) -> Floats:
    values = centre * np.logspace(*decades, GRID_SIZE)
    return np.array([float(f"{value:.3g}") for value in values])


def _coarse_first(count: int) -> list[int]:
    """The middle, then the quarters, the eighths and so on."""
    return sorted(range(count), key=lambda row: -((row + 1) & -(row + 1)))


def tune(
    data: Dataset, settings: Settings, folds: int = 5, progress: Progress = no_progress
) -> Iterator[TuningMap]:
    """Yields the map each time another σ is finished. `progress` is called from several threads."""
    fold_of = fold_numbers(data.y, folds, settings.seed)
    scale = default_sigma(data.X, settings.scale)
    if KERNELS[settings.kernel].has_sigma:
        Cs, sigmas = _axis(1.0, _C_DECADES), _axis(scale, _SIGMA_DECADES)
    else:  # without σ, it is C‖x‖² that counts
        Cs, sigmas = _axis(scale**-2, _C_DECADES).clip(*C_RANGE), None
    accuracy = np.full((1 if sigmas is None else len(sigmas), len(Cs)), np.nan)
    blank = TuningMap(data, settings, folds, Cs, sigmas, accuracy)
    finished: list[None] = []  # an entry for each fit; appending is thread-safe
    abandoned = False

    def report(_: float) -> None:
        if abandoned:
            raise Cancelled
        progress(len(finished) / (accuracy.size * folds))

    def errors_along_C(row: int, fold: int) -> list[int]:
        report(0)
        held = data.take(fold_of == fold)
        quick = replace(settings, sigma=blank.setting(row, 0)[1], solver="fast", max_iter=None)
        problem, fit, errors = Problem.of(data.take(fold_of != fold), quick), None, []
        for C in Cs.tolist():
            fit = solve(problem.with_settings(C=C), fit, report, polish=False)
            errors.append(fit.scores_on(held).errors)
            finished.append(None)
            report(0)
        return errors

    with ThreadPoolExecutor(CORES) as pool:
        try:
            jobs = {
                row: [pool.submit(errors_along_C, row, fold) for fold in range(folds)]
                for row in _coarse_first(len(accuracy))
            }
            for row, results in jobs.items():
                accuracy[row] = 1 - np.sum([job.result() for job in results], axis=0) / len(data)
                yield replace(blank, accuracy=accuracy.copy())
        finally:
            abandoned = True
