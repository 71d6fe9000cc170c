"""What `import smo_gui` gives: `train`, `Model` and `load_model`."""

import os
import warnings
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from smo_gui.data.dataset import Floats, class_numbers
from smo_gui.data.errors import InputError
from smo_gui.data.scaling import resolve_scale
from smo_gui.formats.arrays import as_dataset, points_like
from smo_gui.formats.models import write_model
from smo_gui.formats.stored.model import read_model
from smo_gui.language import tr
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm import model as svm_model
from smo_gui.svm.plan import Plan
from smo_gui.svm.settings import Settings, check_choice, only_given, sigma_from_gamma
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

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for each row. A data frame's columns are found by name."""
        return self._for_each_pair(self.decisions(points_like(X, self.schema)).T).T

    def predict(self, X: ArrayLike) -> np.ndarray:
        """For each row: one of the labels of y; a number; or 1 for an inlier and −1 otherwise."""
        y = self.predicted(points_like(X, self.schema))
        return self._labels[class_numbers(y)] if self.schema.classes else y

    def predict_proba(self, X: ArrayLike) -> Floats:
        """With a column for each of `classes`."""
        if self.sigmoids is None:
            raise InputError(tr("This model has no probabilities: train it with probability=True."))
        return self.probabilities(points_like(X, self.schema))[:, self.schema.sorted_order]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .json (which `load_model` reads), .model (LIBSVM) or .py (a NumPy module)."""
        write_model(Path(path), self)

    def __repr__(self) -> str:
        return f"<Model: {self.settings.kernel}, {len(self.support)} vectors, {self.status}>"

    @property
    def _labels(self) -> np.ndarray:
        return np.array([each.value for each in self.schema.classes])

    def _for_each_pair(self, values: Any) -> Any:
        return values[0] if len(self.members) == 1 else np.asarray(values)


def train(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: str = "rbf",
    C: float | None = None,
    sigma: float | None = None,
    *,
    task: str | None = None,
    epsilon: float | None = None,
    nu: float | None = None,
    probability: bool = False,
    gamma: float | None = None,
    scale: str = "auto",
    class_weight: float | str | None = None,
    solver: str = "fast",
    tol: float = 1e-3,
    max_iter: int | None = None,
    seed: int = 0,
    **kernel_parameters: float,
) -> Model:
    """Train on X of shape (n, d), and y of classes or numbers. Of two classes, the later is +1.

    Further keywords are the kernel's own parameters, such as `degree` and `coef0`.
    Bad input raises ValueError. A run that does not converge warns; see `Model.status`.
    """
    if gamma is not None:
        if sigma is not None:
            raise InputError(tr("Give sigma or gamma, not both: gamma = 1/sigma²."))
        sigma = sigma_from_gamma(gamma)
    if task is not None:
        check_choice("task", task, TASKS)
    data, target = as_dataset(X, y, TASKS[task].target if task else None)
    given = only_given({"C": C, "epsilon": epsilon, "nu": nu, "class_weight": class_weight})
    settings = Settings(
        kernel,
        sigma=sigma,
        scale=resolve_scale(scale, data.X),
        solver=solver,
        tol=tol,
        max_iter=max_iter,
        seed=seed,
        parameters=kernel_parameters,
        task=TASK_FOR[target],
        probability=bool(probability),
        **TASKS[TASK_FOR[target]].defaults(data) | given,
    )
    refuse_unused(settings, given)
    solution = solve_all(Plan.of(data, settings))
    if solution.status is not Status.CONVERGED:
        message = tr("The run ended short of the optimum.") + " " + remark_on(solution)
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return _public(solution.model)


def _public(model: svm_model.Model) -> Model:
    return Model(*(getattr(model, field.name) for field in fields(model)))


def load_model(path: str | os.PathLike[str]) -> Model:
    return _public(read_model(Path(path)))
