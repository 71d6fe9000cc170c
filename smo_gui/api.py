"""What `import smo_gui` gives: `train`, `tune`, `show`, `Model` and `load_model`."""

import os
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import Dataset, Floats, Mask, class_numbers
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.splits import describe_split
from smo_gui.formats.arrays.prediction import rows_like
from smo_gui.formats.arrays.training import DataOptions, as_dataset
from smo_gui.formats.models import write_model
from smo_gui.formats.stored.model import read_model
from smo_gui.formats.stored.project import Project, write_project
from smo_gui.formats.stored.staging import Staging
from smo_gui.formats.tables import MISSING_RULES
from smo_gui.language import tr
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm import model as svm_model
from smo_gui.svm.assessment import tuning
from smo_gui.svm.defaults import resolve_settings
from smo_gui.svm.plan import Plan
from smo_gui.svm.settings import Settings, check_choice, only_given, sigma_from_gamma
from smo_gui.svm.solution import Solution
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import TASK_FOR, TASKS, refuse_unused
from smo_gui.teach.wording import remark_on


class ConvergenceWarning(UserWarning):
    """A run ended before the optimum was certified."""


class Model(svm_model.Model):
    """A trained support vector machine. `support` holds the training rows of its vectors.

    With k > 2 classes there is a machine for each pair, in the order (0, 1), (0, 2) … (1, 2) ….
    Then f has a column for each, and `dual_coef`, `b` and `w` have a row.
    """

    @property
    def classes(self) -> np.ndarray | None:
        """In sorted order. None for regression."""
        return self._labels[self.schema.sorted_order] if self.schema.classes else None

    @property
    def dual_coef(self) -> Floats:
        """αᵢyᵢ, or α − α*, for each support vector."""
        table = np.zeros((len(self.members), len(self.support)))
        for row, member in zip(table, self.members, strict=True):
            row[self.places_of(member)] = member.machine.coefficients
        return self._for_each_pair(table)

    @property
    def b(self) -> float | Floats:
        return self._for_each_pair([member.machine.b for member in self.members])

    @property
    def w(self) -> Floats | None:
        """The normal of a linear boundary, in the units of X; None for other kernels."""
        if not self.machine.is_linear:
            return None
        return self._for_each_pair([member.machine.w for member in self.members])

    def decision_function(self, X: ArrayLike, *, missing: str = "auto") -> Floats:
        """Return f(x) for each row. A data frame's columns are found by name.

        Gaps are treated as in training, unless `missing` is "fill" or "skip".
        """
        return self._answers(X, missing, lambda rows: self._for_each_pair(self.decisions(rows).T).T)

    def predict(self, X: ArrayLike, *, missing: str = "auto") -> np.ndarray:
        """For each row: one of the labels of y; a number; or 1 for an inlier and −1 otherwise."""
        if not self.schema.classes:
            return self._answers(X, missing, self.predicted)
        return self._answers(
            X, missing, lambda rows: self._labels[class_numbers(self.predicted(rows))]
        )

    def predict_proba(self, X: ArrayLike, *, missing: str = "auto") -> Floats:
        """With a column for each of `classes`."""
        if self.sigmoids is None:
            raise InputError(tr("This model has no probabilities: train it with probability=True."))
        return self._answers(X, missing, self.probabilities)[:, self.schema.sorted_order]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .json (which `load_model` reads), .model (LIBSVM) or .py (a NumPy module)."""
        write_model(Path(path), self)

    def __repr__(self) -> str:
        return f"<Model: {self.settings.kernel}, {len(self.support)} vectors, {self.status}>"

    def _answers(
        self, X: ArrayLike, missing: str, answer: Callable[[Floats], np.ndarray]
    ) -> np.ndarray:
        """A frame's row that is skipped for a gap gets NaN, or None."""
        check_choice("missing", missing, MISSING_RULES)
        rows = rows_like(X, self.schema, missing)
        if rows.notes:
            warnings.warn(" ".join(rows.notes), stacklevel=3)
        found = answer(self.with_gaps_filled(rows.X))
        if rows.kept.all():
            return found
        shape = (len(rows.kept), *found.shape[1:])
        answers = np.full(shape, np.nan) if found.dtype.kind == "f" else np.full(shape, None)
        answers[rows.kept] = found
        return answers

    @property
    def _labels(self) -> np.ndarray:
        return np.array([each.value for each in self.schema.classes])

    def _for_each_pair(self, values: Any) -> Any:
        return values[0] if len(self.members) == 1 else np.asarray(values)


class Tuning(NamedTuple):
    best: Model  # trained on all the rows
    score: float  # cross-validated. It flatters, being the best of many tries
    grid: list[dict[str, Any]]  # each cell's settings and score
    split: str  # a sentence that says how the rows were split, and why


def _prepared(
    X: ArrayLike,
    y: ArrayLike | None,
    *,
    task: str | None = None,
    gamma: float | None = None,
    **options: Any,
) -> tuple[Dataset, Settings, Mask]:
    given = only_given(options)
    about_data = DataOptions(
        **{name: given.pop(name) for name in DataOptions._fields if name in given}
    )
    if gamma is not None:
        if "sigma" in given:
            raise InputError(tr("Give sigma or gamma, not both: gamma = 1/sigma²."))
        given["sigma"] = sigma_from_gamma(gamma)
    check_choice("missing", about_data.missing, MISSING_RULES)
    if task is not None:
        check_choice("task", task, TASKS)
    elif given.get("probability") or given.get("class_weight", 1) != 1:
        task = "classify"  # whatever y looks like
    data, target, kept = as_dataset(X, y, TASKS[task].target if task else None, about_data)
    settings = resolve_settings(data, **given, task=task or TASK_FOR[target])
    refuse_unused(settings, given)
    return data, settings, kept


def train(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: str = "rbf",
    C: float | None = None,
    sigma: float | None = None,
    **options: Any,
) -> Model:
    """Train on X of shape (n, d), and y of classes or numbers. Of two classes, the later is +1.

    X may be a data frame, with text columns and gaps, or a sparse matrix. The options are those of
    the command line: task, epsilon, nu, probability, gamma, degree, coef0, q, scale, missing,
    features, exclude, categorical, group, time, class_weight, solver, tol, max_iter and seed.

    Bad input raises ValueError. A run that does not converge warns; see `Model.status`.
    """
    data, settings, kept = _prepared(X, y, kernel=kernel, C=C, sigma=sigma, **options)
    return trained(solve_all(Plan.of(data, settings)), kept)


def tune(
    X: ArrayLike,
    y: ArrayLike,
    kernel: str = "rbf",
    *,
    folds: int = 5,
    score: str | None = None,
    **options: Any,
) -> Tuning:
    """Cross-validate a grid of C × σ. `score` is accuracy, balanced, auc or rmse."""
    data, settings, kept = _prepared(X, y, kernel=kernel, **options)
    *_, found = tuning.tune(data, settings, folds, aim=score)
    assert found.champion is not None
    best, split = trained(found.champion, kept), describe_split(data.schema.split)
    return Tuning(best, float(found.scores[found.best]), found.cells, split)


def show(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: str = "rbf",
    *,
    wait: bool | None = None,
    **options: Any,
) -> None:
    """Open the window on these rows, with the options of `train`.

    It is a program of its own, so a notebook goes on working. A script waits for it to close.
    """
    data, settings, _ = _prepared(
        X, y, kernel=kernel, solver=options.pop("solver", "platt"), **options
    )
    Plan.of(data, settings)  # to refuse here what the window could not train
    if not has_display():
        raise InputError(tr("The window needs a display."))
    points, has_own_sigma = Points.of(data), options.get("sigma") or options.get("gamma")
    project = Project(points, settings, not has_own_sigma, is_locked=not points.is_planar)
    folder = tempfile.TemporaryDirectory()
    write_project(path := Path(folder.name, "arrays"), project, Staging())  # so Save asks where to
    window = subprocess.Popen([sys.executable, "-m", "smo_gui", str(path)])

    def watch() -> None:
        with folder:
            window.wait()

    is_interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    if wait or (wait is None and not is_interactive):
        watcher.join()


def has_display() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, variables))


def trained(solution: Solution, kept: Mask, warning: type[Warning] = ConvergenceWarning) -> Model:
    """`kept` says which of the caller's rows it was trained on."""
    if solution.status is not Status.CONVERGED:
        message = tr("The run ended short of the optimum.") + " " + remark_on(solution)
        warnings.warn(message, warning, stacklevel=3)
    model = solution.model_with_medians
    if not kept.all():
        rows = np.flatnonzero(kept)
        model = replace(model, members=tuple(m._replace(rows=rows[m.rows]) for m in model.members))
    return _public(model)


def _public(model: svm_model.Model) -> Model:
    return Model(*(getattr(model, field.name) for field in fields(model)))


def load_model(path: str | os.PathLike[str]) -> Model:
    return _public(read_model(Path(path)))
