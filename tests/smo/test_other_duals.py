"""The solver knows no classes: any linear term, box and feasible start state a machine."""

import numpy as np
import pytest
from sklearn.svm import SVR, OneClassSVM

from smo_gui.data.progress import no_progress
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_sums import diagonal
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.native.vector_math import by_feature
from smo_gui.smo.referee import Referee
from smo_gui.smo.rules import RULES
from smo_gui.smo.steppers.pairs import PairStepper
from smo_gui.smo.steppers.stepper import FOREVER, Status
from smo_gui.smo.steppers.working_sets import WorkingSetStepper
from tests.reference import gram

X = np.random.default_rng(0).normal(size=(80, 2))
STEPPERS = {
    "fast": lambda referee: WorkingSetStepper(referee, watched=False),
    "platt": lambda referee: PairStepper(referee, RULES["platt"], 0, 10**10),
}


def solved(stepper_name, points, p, low, high, start):
    """f at the points X."""
    kernel, columns = Kernel.named("rbf", 1.0, {}), by_feature(points)
    dual = Dual(columns, diagonal(kernel, columns), p, low, high, start.copy(), p.copy())
    referee = Referee(dual, kernel, start.sum(), 1e-7, no_progress)
    referee.refresh_gradient()
    stepper = STEPPERS[stepper_name](referee)
    while (status := stepper.advance(FOREVER, FOREVER)) is Status.RUNNING:
        pass
    assert status is Status.CONVERGED
    assert referee.certificate.primal == pytest.approx(referee.certificate.dual, rel=2e-7)
    return gram(X, points, "rbf") @ dual.beta + referee.certificate.b


@pytest.mark.parametrize("stepper", STEPPERS)
def test_regression(stepper):
    y, (zeros, C) = np.sin(2 * X[:, 0]) + X[:, 1], (np.zeros(80), np.full(80, 3.0))
    f = solved(
        stepper,
        np.vstack([X, X]),
        np.r_[y - 0.1, y + 0.1],
        np.r_[zeros, -C],
        np.r_[C, zeros],
        np.zeros(160),
    )
    assert f == pytest.approx(SVR(C=3, gamma=1, tol=1e-7).fit(X, y).predict(X), abs=1e-5)


@pytest.mark.parametrize("stepper", STEPPERS)
def test_one_class(stepper):
    f = solved(stepper, X, np.zeros(80), np.zeros(80), np.ones(80), np.full(80, 0.2))
    assert f == pytest.approx(
        OneClassSVM(nu=0.2, gamma=1, tol=1e-7).fit(X).decision_function(X), abs=1e-5
    )
