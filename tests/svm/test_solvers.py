import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from smo_gui.data.dataset import Dataset
from smo_gui.data.generators import generate
from smo_gui.svm import run
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import Run, solve
from smo_gui.svm.settings import SOLVERS, Settings
from smo_gui.svm.warm_start import warm_start
from tests.reference import (
    assert_feasible,
    assert_optimal,
    datasets,
    dual_objective,
    gram_of,
    problem_of,
    settings_of,
)

HARD_CASES = json.loads((Path(__file__).parent / "hard_cases.json").read_text())


@pytest.mark.parametrize("solver", ["platt", "fast"])
@pytest.mark.parametrize("case", HARD_CASES, ids=lambda case: case["name"])
def test_hard_cases(case, solver):
    points, expect = np.array(case["points"], float), case["expect"]
    for seed in range(5):
        settings = Settings(case["kernel"], case["C"], case.get("sigma"), solver=solver, seed=seed)
        fit = solve(Problem.of(Dataset(points[:, :2], points[:, 2].copy()), settings))
        assert fit.status == "converged"
        assert fit.certificate.dual == pytest.approx(expect["dual"], rel=2e-4)
        if "w" in expect:
            size = np.linalg.norm(expect["w"])
            assert fit.machine.w == pytest.approx(expect["w"], abs=0.01 * size or 1e-6)
            assert fit.is_flat == (size == 0)
        if "b" in expect:
            assert fit.machine.b == pytest.approx(expect["b"], rel=0.01, abs=1e-3)


@given(datasets(), settings_of())
def test_default_solvers_end_at_the_optimum(data, settings):
    assert_optimal(solve(Problem.of(data, settings)))


@given(datasets(30), settings_of(("linear", "rbf", "poly", "sigmoid"), list(SOLVERS)))
def test_every_step_is_feasible_and_the_dual_never_falls(data, settings):
    problem = Problem.of(data, settings)
    K, stepping, dual = gram_of(problem), Run(problem, watched=True), 0.0
    while stepping.is_running and stepping.counts.steps < 40:
        stepping.advance(until_step=stepping.counts.steps + 1)
        fit = stepping.fit()
        assert_feasible(fit)
        rounding = 1e-13 * (1 + fit.alpha @ np.abs(K) @ fit.alpha)
        assert dual_objective(K, fit.beta) >= dual - rounding
        dual = dual_objective(K, fit.beta)


@given(datasets(), settings_of(("linear", "rbf")))
def test_agrees_with_scikit_learn(data, settings):
    settings = replace(settings, C=min(settings.C, 10), scale="none", tol=1e-6)
    data = Dataset(data.X - data.X.mean(axis=0), data.y)
    problem, weight = Problem.of(data, settings), settings.class_weight
    weights = weight if weight == "balanced" else {1: weight, -1: 1}
    peer = SVC(C=settings.C, kernel=settings.kernel, gamma=problem.space.sigma**-2, tol=1e-4)
    peer.set_params(class_weight=weights).fit(data.X, data.y)
    fit, K, theirs = solve(problem), gram_of(problem), np.zeros(len(data))
    theirs[peer.support_] = peer.dual_coef_[0]
    assert fit.certificate.dual == pytest.approx(dual_objective(K, theirs), rel=1e-4)
    assert K @ fit.beta == pytest.approx(K @ theirs, abs=0.02)


@pytest.mark.parametrize("kernel", ["poly", "sigmoid"])
def test_kernels_are_defined_as_in_libsvm(kernel):
    problem = problem_of(kernel=kernel, sigma=3, coef0=0.3, degree=5, tol=1e-6)
    peer = SVC(kernel=kernel, gamma=1 / 9, coef0=0.3, degree=5, tol=1e-6)
    expected = peer.fit(problem.points, problem.y).decision_function(problem.points)
    assert solve(problem).machine.decision(problem.points) == pytest.approx(expected, abs=1e-3)


@given(datasets(), settings_of(("sigmoid",), ("fast", "platt", "second-order")))
def test_sigmoid_ends_on_the_kkt_test_alone(data, settings):
    assert_optimal(solve(Problem.of(data, settings)))


def edited(data, settings, edit, row):
    X, y, keep = data.X.copy(), data.y.copy(), np.arange(len(data)) != row
    match edit:
        case "add":
            X, y = np.vstack([X, X[row] + 0.3]), np.append(y, -y[row])
        case "repeat":
            X, y = np.vstack([X, X[row]]), np.append(y, y[row])
        case "move":
            X[row] += 1.5
        case "flip":
            y[row] *= -1
        case "delete":
            X, y = X[keep], y[keep]
        case "lower C" | "raise C":
            settings = replace(settings, C=settings.C * (0.3 if edit == "lower C" else 3))
        case "sigma":
            settings = replace(settings, sigma=(settings.sigma or 4) * 1.3)
    return Dataset(X, y), settings


EDITS = ["add", "repeat", "move", "flip", "delete", "lower C", "raise C", "sigma"]


@given(datasets(), settings_of(), st.lists(st.sampled_from(EDITS), min_size=1, max_size=4))
def test_a_warm_start_after_any_edit_equals_a_cold_one(data, settings, edits):
    settings = replace(settings, solver="fast")
    fit = solve(Problem.of(data, settings))
    for edit in edits:
        data, settings = edited(data, settings, edit, fit.support[len(fit.support) // 2])
        if len(data.present_classes) < 2:
            return
        problem = Problem.of(data, settings)
        if start := warm_start(problem, fit):
            K = gram_of(problem, problem.space.centre)
            rounding = 1e-11 * (1 + np.abs(K).max() * np.abs(start.beta).sum() + fit.alpha.sum())
            assert start.grad == pytest.approx(data.y - K @ start.beta, abs=rounding)
        fit = solve(problem, fit)
        assert_optimal(fit)
        assert fit.certificate.dual == pytest.approx(solve(problem).certificate.dual, rel=1e-3)


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ("moons", {"C": 100}),
        ("gaussians", {"sigma": 0.7}),
        ("gaussians", {"kernel": "linear", "C": 1000}),
        ("checkerboard", {"kernel": "poly", "coef0": 1, "degree": 6}),
        ("circles", {"kernel": "sigmoid", "coef0": -1}),
    ],
)
def test_problems_larger_than_one_working_set(shape, settings):
    problem = problem_of(shape, 3000, **settings)
    fit = solve(problem)
    assert_optimal(fit)
    data, settings = edited(problem.space.data, problem.settings, "delete", fit.support[0])
    assert_optimal(solve(Problem.of(data, settings), fit))


@given(datasets(), settings_of(solvers=["fast"]))
def test_warm_starts_along_C(data, settings):
    problem, fit = Problem.of(data, settings), None
    for factor in (0.01, 0.1, 1):
        fit = solve(problem.with_settings(C=factor * settings.C), fit)
        assert_optimal(fit)


def test_many_features():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 37))
    y = np.sign(X[:, 0] * X[:, 36] + rng.normal(size=400))
    for kernel in ("linear", "rbf"):
        assert_optimal(solve(Problem.of(Dataset(X, y), Settings(kernel, 5))))


def test_fast_finishes_when_platt_has_spent_its_budget(monkeypatch):
    monkeypatch.setattr(run, "HAND_OVER_WORK", 10**7)
    data = generate("gaussians", 200)
    pixels = Dataset(np.round(data.X * 25 + 300), data.y)
    fit = solve(Problem.of(pixels, Settings("linear", 10, solver="platt")))
    assert fit.handed_over
    assert_optimal(fit)


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_a_tolerance_below_the_rounding_noise_stalls(solver, monkeypatch):
    monkeypatch.setattr(run, "HAND_OVER_WORK", 10**7)
    data = generate("uniform", 40)
    settings = Settings("linear", 1000, tol=1e-13, solver=solver)
    assert solve(Problem.of(Dataset(data.X * 1000, data.y), settings)).status == "stalled"


def test_the_iteration_limit_is_kept():
    fit = solve(problem_of(solver="platt", max_iter=3))
    assert (fit.status, fit.counts.iterations) == ("limit", 3)


@pytest.mark.parametrize("size", [1e-9, 1.0, 1e9])
def test_the_units_do_not_matter_to_rbf(size):
    data = generate("moons", 80)
    fit = solve(Problem.of(Dataset(data.X * size, data.y), Settings(C=10)))
    expected = solve(Problem.of(data, Settings(C=10))).certificate.dual
    assert fit.certificate.dual == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_thousands_of_identical_points(kernel):
    y = np.where(np.arange(5000) < 2000, 1.0, -1.0)
    fit = solve(Problem.of(Dataset(np.full((5000, 2), 0.1), y), Settings(kernel)))
    assert (fit.status, fit.is_flat) == ("converged", True)
    assert fit.certificate.dual == pytest.approx(4000)


@pytest.mark.parametrize("seed", range(10))
def test_a_warm_start_from_huge_alphas_to_tiny_ones_keeps_the_sum(seed):
    data, settings = generate("blobs", 20, seed=seed), Settings("linear", 1e5)
    spoilt = Dataset(data.X * 1e5, np.append(-data.y[0], data.y[1:]))
    clean = Problem.of(Dataset(spoilt.X, data.y), settings)
    warm = solve(clean, solve(Problem.of(spoilt, settings)))
    assert warm.decisions == pytest.approx(solve(clean).decisions, abs=0.01)
