"""A start from a sample changes the speed, and never the answer."""

import numpy as np
import pytest
from sklearn import svm

import smo_gui
from smo_gui.data.dataset import Dataset
from smo_gui.data.progress import no_progress
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.sample_start import sample_of, start_like
from smo_gui.svm.settings import Settings

RNG = np.random.default_rng(17)
X = RNG.uniform(-2, 2, (4000, 2))
T = X[:, 1] - np.sin(2 * X[:, 0]) + RNG.normal(0, 0.5, len(X))
RARE = np.where(np.arange(len(X)) < 2, 1, -1)  # too rare to be in the sample


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(
    ("peer", "y", "options"),
    [
        (svm.SVC(C=3), np.sign(T), {"C": 3}),
        (svm.SVC(class_weight="balanced"), T > 1.5, {"class_weight": "balanced"}),
        (svm.SVC(), RARE, {}),
        (svm.NuSVC(nu=0.6), np.sign(T), {"nu": 0.6}),
        (svm.SVR(C=1, epsilon=0.3), T, {"C": 1, "epsilon": 0.3}),
        (svm.NuSVR(C=1, nu=0.3), T, {"C": 1, "nu": 0.3}),
        (svm.OneClassSVM(nu=0.3), None, {"task": "novelty", "nu": 0.3}),
    ],
)
def test_every_machine_agrees_with_libsvm(peer, y, options, kernel):
    points = X + 3 * (y is None)
    own = {"gamma": 0.5} if kernel == "rbf" else {}
    model = smo_gui.train(points, y, kernel, scale="none", tol=1e-6, **own, **options)
    peer.set_params(kernel=kernel, tol=1e-6, **own).fit(points, y)
    theirs = getattr(peer, "decision_function", peer.predict)(points)
    assert model.decision_function(points) == pytest.approx(theirs, abs=5e-3 * np.abs(theirs).max())


def test_a_large_linear_problem_takes_few_rounds():
    rng = np.random.default_rng(3)
    points = rng.normal(size=(100_000, 2))
    y = np.sign(points @ [1, 2] + rng.normal(size=len(points)))
    fit = solve(Problem.of(Dataset(points, y), Settings("linear", solver="fast")))
    assert fit.status == "converged" and fit.counts.steps < 60


def test_the_start_is_feasible_despite_rounding():
    rng = np.random.default_rng(0)
    y = rng.choice([-1.0, 1.0], 200_000)
    points = rng.normal(size=(len(y), 2)) + 2.5 * y[:, None]
    problem = Problem.of(Dataset(points, y), Settings("linear", C=0.1))
    beta = start_like(solve(sample_of(problem)), problem, no_progress).beta
    assert abs(beta.sum()) <= 1e-10 * np.abs(beta).sum()


def test_class_weights_imply_classes():
    y = 100 + 10 * (np.arange(250) % 25)
    assert len(smo_gui.train(X[:250], y, class_weight="balanced").classes) == 25
