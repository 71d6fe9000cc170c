"""A fit depends on its points and settings alone: not on earlier fits, nor on the solver."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smo_gui.data.dataset import Dataset
from smo_gui.data.generators import generate
from smo_gui.data.progress import Cancelled
from smo_gui.smo.referee import Start
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.relay import Course
from smo_gui.svm.run import Run, solve
from smo_gui.svm.settings import Settings
from smo_gui.teach.history import History
from tests.reference import assert_optimal, datasets, problem_of


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_spirals_after_lowering_C(solver):
    data, fit = generate("spirals", 100, seed=2), None
    for C in (0.6, 0.1, 0.05):
        fit = solve(Problem.of(data, Settings(C=C, solver=solver)), fit)
    assert (fit.machine.b, fit.misclassified.sum()) == (pytest.approx(0.027, abs=5e-4), 33)


@pytest.mark.parametrize("count", [100, 2000])
def test_an_alpha_that_rounding_left_under_C_does_not_set_b(count):
    problem = problem_of("spirals", count, C=1e-4)
    clean = solve(problem)
    assert clean.at_bound.all()
    beta = clean.beta.copy()
    row = np.where(beta > 0, clean.grad, np.inf).argmin()
    beta[row] = np.nextafter(beta[row], 0)
    fit = Run(problem, Start(beta, problem.gradient(beta))).finish()
    assert fit.at_bound.all()
    assert fit.machine.b == pytest.approx(clean.machine.b, abs=1e-9)


@given(
    datasets(),
    st.sampled_from(["linear", "rbf"]),
    st.sampled_from([1.0, "balanced"]),
    st.lists(st.sampled_from([1e-4, 0.003, 0.05, 0.1, 0.6, 30.0]), min_size=2, max_size=4),
    st.integers(0, 99),
)
def test_every_history_and_solver_gives_the_same_f(data, kernel, weight, Cs, seed):
    warm = None
    for C in Cs:
        settings = Settings(kernel, C, class_weight=weight)
        warm = solve(Problem.of(data, settings), warm)
    for solver in ("fast", "platt", "second-order"):
        cold = solve(Problem.of(data, replace(settings, solver=solver, seed=seed)))
        assert cold.decisions == pytest.approx(warm.decisions, abs=1e-5)


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_a_textbook_exercise_has_its_exact_answer(solver):
    data = Dataset(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1]))
    fit = solve(Problem.of(data, Settings("linear", 0.6, solver=solver)))
    assert [*fit.alpha, fit.machine.b] == pytest.approx([0.25, 0, 0.25, -2], abs=1e-11)


def test_a_finished_run_goes_no_further():
    data = Dataset(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1]))
    history = History(Course(Plan.of(data, Settings("linear", solver="platt"))))
    end = history.at_step(10**6).counts
    history.record()
    assert history.at_step(10**6).counts == end


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_a_wide_problem_can_be_cancelled_in_the_midst_of_a_round(kernel):
    X = np.random.default_rng(0).normal(size=(600, 4000))
    ticks = []

    def progress(done):
        ticks.append(done)
        if len(ticks) == 1:
            raise Cancelled

    run = Run(Problem.of(Dataset(X, np.sign(X[:, 0])), Settings(kernel)), progress=progress)
    with pytest.raises(Cancelled):
        run.advance()
    assert run.counts.iterations == 0
    assert run.finish().status == "converged"


def test_weighted_points_reach_their_optimum():
    data = replace(generate("moons", 80), weights=np.random.default_rng(0).uniform(0.1, 5, 80))
    fit = solve(Problem.of(data, Settings(C=0.3, class_weight="balanced")))
    assert_optimal(fit)
    assert fit.cost[data.y > 0].sum() == pytest.approx(0.3 * data.weights.sum() / 2)


def test_a_damaged_or_unwritable_compile_cache_is_compiled_again(tmp_path):
    program = (
        "import sys, numba.core.caching as caching\n"
        "def full(*_): raise OSError(28, 'No space left on device')\n"
        "if sys.argv[1:]: caching.IndexDataCacheFile._open_for_write = full\n"
        "from smo_gui.smo.native.compiled import compiled\n"
        "from colorsys import rgb_to_yiq\n"
        "function = compiled(rgb_to_yiq)\n"
        "print(function(0.0, 0.0, 0.0)[0], len(function.stats.cache_hits))"
    )

    def launch(*words):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", program, *words], env=environment
        ).split()

    assert launch("full disk") == launch() == [b"0.0", b"0"]
    for pattern in ("*.nbi", "*.nbc"):
        [path] = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:40])
        assert launch() == [b"0.0", b"0"]
    assert launch() == [b"0.0", b"1"]
