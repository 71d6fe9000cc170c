"""A trained machine with the names that give it meaning: what is saved, loaded and exported."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices, Schema
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.machine import Machine
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.classification import class_costs, terms_at


@dataclass(frozen=True, eq=False)
class Model:
    machine: Machine
    schema: Schema
    settings: Settings
    support: Indices  # the training rows of the support vectors
    costs: tuple[float, float]  # the bound on α for −1 and for +1: C times the class's weight
    status: str  # how the training run ended
    weights: Floats | None = None  # each support vector's own, which multiplies its bound

    @classmethod
    def of(cls, fit: Fit) -> Self:
        problem = fit.problem
        status = "stopped" if fit.status is Status.RUNNING else fit.status.value
        data, settings = problem.data, problem.settings
        costs = class_costs(data, settings)
        weights = None if data.weights is None else data.weights[fit.support]
        return cls(fit.machine, data.schema, settings, fit.support, costs, status, weights)

    def as_fit(self) -> Fit:
        """The model as a fit of its support vectors alone, so that it can be drawn."""
        machine, beta = self.machine, self.machine.coefficients
        data = Dataset(machine.vectors, np.sign(beta), self.schema, self.weights)
        settings = replace(self.settings, sigma=machine.kernel.gamma**-0.5)
        problem = replace(
            Problem.of(data, settings, machine.scaling), terms=terms_at(data, self.costs)
        )
        return Fit.given(problem, beta).with_bias(machine.b)

    def labels(self, decisions: Floats) -> np.ndarray:
        classes = np.array([self.schema.negative.value, self.schema.positive.value])
        return classes[(decisions > 0).astype(np.intp)]
