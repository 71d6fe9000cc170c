"""The Fourier kernel is written in kernels.py alone. These show that it works everywhere else."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

import smo_gui
from smo_gui.svm.run import solve
from smo_gui.svm.settings import SOLVERS
from tests.reference import assert_optimal, dual_objective, fold_numbers, gram, gram_of, problem_of

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "resources" / "Data.txt"
X, y = np.loadtxt(SAMPLE)[:, :2], np.loadtxt(SAMPLE)[:, 2]


def test_no_other_source_file_names_it():
    sources = (ROOT / "smo_gui").rglob("*.py")
    assert [path.name for path in sources if "fourier" in path.read_text("utf-8").lower()] == [
        "kernels.py"
    ]


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_takes_it(solver):
    problem = problem_of(kernel="fourier", q=0.3, C=5, solver=solver)
    fit, K = solve(problem), gram_of(problem)
    peer = SVC(kernel="precomputed", C=5, tol=1e-8).fit(K, problem.y)
    best = dual_objective(K[np.ix_(peer.support_, peer.support_)], peer.dual_coef_[0])
    assert fit.certificate.dual == pytest.approx(dual_objective(K, fit.beta))
    if solver in ("simplified", "textbook") and fit.status == "stalled":  # as with any kernel
        assert 0 < fit.certificate.dual < best
    else:
        assert_optimal(fit)
        assert fit.certificate.dual == pytest.approx(best, rel=1e-6)


def test_the_command_line_and_the_exports(run, tmp_path):
    words = ("train", SAMPLE, "--kernel", "fourier", "--q", 0.7, "--sigma", 2, "-C", 10)
    report = run(*words, "--model", tmp_path / "m.json", "--model", tmp_path / "m.py", "--json")
    model = smo_gui.load_model(tmp_path / "m.json")
    expected = gram(X, X[model.support], "fourier", 2, q=0.7) @ model.dual_coef + report["b"]
    assert report["q"] == 0.7
    assert model.decision_function(X + 4 * np.pi) == pytest.approx(expected)  # its period
    assert runpy.run_path(tmp_path / "m.py")["decision_function"](X) == pytest.approx(expected)
    assert smo_gui.train(X, y, "fourier", 10, 2, q=0.7).decision_function(X) == pytest.approx(
        expected
    )
    assert "LIBSVM has no Fourier kernel" in run(*words, "--model", tmp_path / "m.model", status=2)
    assert "q must be" in run(*words, "--q", 1, status=2)


def test_tuning(run):
    best = run("tune", SAMPLE, "--kernel", "fourier", "--folds", 3, "--json")
    peer, K = SVC(kernel="precomputed", C=best["C"]), gram(X, X, "fourier", best["sigma"])
    called = cross_val_predict(peer, K, y, cv=PredefinedSplit(fold_numbers(y, 3, 0)))
    assert best["accuracy"] == pytest.approx(np.mean(called == y), abs=0.01)
    assert best["accuracy"] > 0.9
