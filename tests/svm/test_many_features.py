"""Matrix products and kept rows change the speed, and never the certificate."""

import threading

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import svm

import smo_gui
from smo_gui.data.dataset import Dataset, class_code
from smo_gui.data.progress import no_progress
from smo_gui.smo.fast import rounds, row_cache
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.settings import Settings
from smo_gui.svm.solve import solve_all
from tests.reference import assert_optimal

RNG = np.random.default_rng(16)
HIDDEN = RNG.normal(size=(2700, 4))
X = HIDDEN @ RNG.normal(size=(4, 45)) + RNG.normal(size=(2700, 45)) + 1e4  # far from the origin
T = HIDDEN[:, 0] * HIDDEN[:, 1] + RNG.normal(0, 0.4, 2700)
GAMMA = 1 / X.var(axis=0).sum()


@pytest.mark.parametrize(
    ("peer", "y", "options"),
    [
        (svm.SVC(C=10), np.sign(T), {"C": 10}),
        (svm.NuSVC(nu=0.6), np.sign(T), {"nu": 0.6}),
        (svm.SVR(C=1, epsilon=0.3), T, {"C": 1, "epsilon": 0.3}),
        (svm.NuSVR(C=1, nu=0.3), T, {"C": 1, "nu": 0.3}),
        (svm.OneClassSVM(nu=0.1), None, {"task": "novelty", "nu": 0.1}),
    ],
)
def test_every_machine_agrees_with_libsvm(peer, y, options):
    model = smo_gui.train(X, y, gamma=GAMMA, scale="none", tol=1e-5, **options)
    peer.set_params(gamma=GAMMA, tol=1e-6).fit(X - 1e4, y)
    theirs = getattr(peer, "decision_function", peer.predict)(X - 1e4)
    assert model.decision_function(X) == pytest.approx(theirs, abs=2e-3)


@pytest.mark.parametrize("count", [900, 2700])
@pytest.mark.parametrize(
    ("options", "copies"),
    [({"kernel": "poly", "coef0": 1, "gamma": GAMMA}, 1), ({"kernel": "linear", "C": 0.003}, 6)],
)
def test_kernels_of_the_product_agree_with_libsvm(options, copies, count):
    points, y = np.tile(X[:count] - 1e4, copies), np.sign(T + HIDDEN[:, 2])[:count]
    model = smo_gui.train(points, y, scale="none", tol=1e-5, **options)
    theirs = svm.SVC(tol=1e-6, **options).fit(points, y).decision_function(points)
    assert model.decision_function(points) == pytest.approx(theirs, abs=2e-3)


@pytest.mark.parametrize("task", ["classify", "regress"])
def test_free_variables_take_turns_when_they_are_too_many(task, monkeypatch):
    monkeypatch.setattr(rounds, "_NEWTON_SIZE", 150)
    points, gamma = X[:1800, :6] - 1e4, 0.1
    y, peer = (np.sign(T[:1800]), svm.SVC()) if task == "classify" else (T[:1800], svm.SVR())
    options = {"C": 3, "gamma": gamma} | ({"epsilon": 0.3} if task == "regress" else {})
    model = smo_gui.train(points, y, task=task, scale="none", tol=1e-5, **options)
    peer.set_params(tol=1e-6, **options).fit(points, y)
    assert np.count_nonzero(np.abs(peer.dual_coef_) < 3) > 300
    theirs = getattr(peer, "decision_function", peer.predict)(points)
    assert model.decision_function(points) == pytest.approx(theirs, abs=2e-3)


@pytest.mark.parametrize(
    "hardship", ["tight tolerance", "small cache", "no patience", "outlier", "300 features"]
)
def test_the_certificate_holds_in_float64(hardship, monkeypatch):
    points, tol = X.copy(), 1e-9 if hardship == "tight tolerance" else 1e-3
    if hardship == "small cache":
        monkeypatch.setattr(row_cache, "_MOST_BYTES", 8 * 50 * len(X))
    elif hardship == "no patience":
        monkeypatch.setattr(rounds, "_WIDE_WORK", 300)
    elif hardship == "outlier":
        points[:2] += 1e7
    elif hardship == "300 features":  # where kept rows also fill the working sets
        points = np.tile(X - 1e4, 7) / 7**0.5
    settings = Settings("rbf", 5, GAMMA**-0.5, tol=tol, solver="fast")
    fit = solve(Problem.of(Dataset(points, np.sign(T)), settings))
    assert_optimal(fit)
    K = np.exp(-GAMMA * cdist(points, fit.machine.vectors, "sqeuclidean"))
    exact = K @ fit.machine.coefficients + fit.machine.bias
    assert fit.machine.decision(points) == pytest.approx(exact, abs=1e-10)


@pytest.mark.parametrize("count", [1, 33, 600])
def test_a_working_set_is_filled_from_kept_rows_and_its_own_mirror_image(count):
    points = np.tile(X[:700] - 1e4, 4) / 2
    space = Problem.of(Dataset(points, np.sign(T[:700])), Settings("rbf", 1, GAMMA**-0.5)).space
    workspace, kept = Workspace(space.kernel, space.X, 1), np.arange(0, 700, 3)
    workspace.row_cache.add_sums(kept, np.ones(len(kept)), kept >= 0, np.zeros(700), no_progress)
    chosen = np.random.default_rng(count).permutation(700)[:count]
    workspace.scratch.rows[:] = np.nan
    size = workspace.fill(chosen, no_progress)
    K = workspace.scratch.rows[:size].reshape(count, -1)[:, :count]
    exact = np.exp(-GAMMA * cdist(points[chosen], points[chosen], "sqeuclidean"))
    assert np.abs(K - exact).max() < 1e-13


def test_pairs_of_classes_are_solved_side_by_side_and_stop_together():
    classes = np.digitize(T, [-0.5, 0, 0.5])
    model = smo_gui.train(X, classes, gamma=GAMMA, scale="none", tol=1e-5)
    peer = svm.SVC(gamma=GAMMA, tol=1e-6, decision_function_shape="ovo").fit(X - 1e4, classes)
    assert model.decision_function(X) == pytest.approx(-peer.decision_function(X - 1e4), abs=2e-3)

    threads = set()

    def interrupt(_):
        threads.add(threading.current_thread())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_all(
            Plan.of(Dataset(X, class_code(classes), model.schema), Settings()), None, interrupt
        )
    assert threads and not any(thread.is_alive() for thread in threads)
