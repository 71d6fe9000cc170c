from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from smo_gui.data.dataset import Dataset
from smo_gui.data.generators import generate
from smo_gui.formats.alphas import parse_bias, parse_numbers
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import Run, solve
from smo_gui.svm.settings import Settings
from smo_gui.teach.check import check
from tests.reference import assert_optimal, problem_of

PROBLEMS = [
    problem_of("gaussians", 80, kernel="linear", C=0.6),
    problem_of("blobs", 50, kernel="linear", C=1000),
    problem_of("moons", 120, C=10, sigma=0.8),
    problem_of("uniform", 150, C=1000, sigma=3),
    problem_of("circles", 80, kernel="poly", C=1, sigma=2, coef0=1),
]
LINEAR, _, RBF, *_ = PROBLEMS


def scikit_learn(problem, **changes):
    s = problem.settings
    peer = SVC(
        C=s.C, kernel=s.kernel, gamma=problem.space.sigma**-2, coef0=s.parameters["coef0"]
    ).set_params(**changes)
    peer.fit(problem.points, problem.y)
    alphas = np.zeros(len(problem.space.data))
    alphas[peer.support_] = np.abs(peer.dual_coef_[0])
    return alphas, peer.intercept_[0]


def verdict_on(problem, alphas, b=None, style=".8g"):
    text = "\n".join(format(alpha, style) for alpha in alphas)
    bias = None if b is None else parse_bias(format(b, style))
    return check(problem, parse_numbers(text, "alphas", len(alphas)), bias)


@pytest.mark.parametrize("style", [".17g", ".6f", ".4f", ".3f", ".4g", ".3e"])
@pytest.mark.parametrize("problem", PROBLEMS)
def test_scikit_learns_solution_gets_no_hint(problem, style):
    verdict = verdict_on(problem, *scikit_learn(problem), style)
    assert (verdict.feasible, verdict.optimal, verdict.hints) == (True, True, {})
    assert not len(verdict.violators)


def test_an_optimum_other_than_ours_is_accepted():
    X, y = np.array([[0.0, 0], [0, 1], [2, 0], [2, 1]]), np.array([-1.0, -1, 1, 1])
    problem = Problem.of(Dataset(X, y), Settings("linear", 10))
    for alphas in ([0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0.125, 0.375, 0.125, 0.375]):
        assert verdict_on(problem, alphas, -1).optimal


def test_an_interior_point_solvers_near_zeros_are_zeros():
    alphas, b = scikit_learn(RBF)
    assert verdict_on(RBF, alphas.clip(3e-9, 10 - 2e-8), b, ".17g").optimal


@pytest.mark.parametrize("problem", [LINEAR, RBF])
def test_stopped_early(problem):
    partial = solve(problem.with_settings(solver="platt", max_iter=2))
    verdict = verdict_on(problem, partial.alpha)
    assert (verdict.feasible, verdict.optimal, list(verdict.hints)) == (
        True,
        False,
        ["stopped_early"],
    )
    assert verdict.share == pytest.approx(
        partial.certificate.dual / solve(problem).certificate.dual, rel=1e-3
    )
    assert len(verdict.violators)
    assert_optimal(Run(problem.with_settings(solver="platt"), verdict.start).finish())


def test_all_zeros_are_feasible_but_not_optimal():
    verdict = verdict_on(RBF, np.zeros(len(RBF.space.data)))
    assert (verdict.feasible, verdict.optimal, list(verdict.hints)) == (
        True,
        False,
        ["all_zero"],
    )


def test_a_sum_that_is_not_zero():
    alphas, _ = scikit_learn(RBF)
    alphas[alphas.argmax()] *= 0.9
    verdict = verdict_on(RBF, alphas)
    assert (verdict.feasible, list(verdict.hints)) == (False, ["nonzero_sum"])


@pytest.mark.parametrize("value", [-0.3, 12.0])
def test_alphas_outside_the_box(value):
    alphas, _ = scikit_learn(RBF)
    rows = [np.flatnonzero((alphas == 0) & (RBF.space.data.y == sign))[0] for sign in (1, -1)]
    alphas[rows] = value
    verdict = verdict_on(RBF, alphas)
    assert (verdict.feasible, list(verdict.hints)) == (False, ["outside_box"])
    assert set(verdict.outside_box) == set(rows) <= set(verdict.violators)


@pytest.mark.parametrize("problem", [LINEAR, RBF])
def test_b_with_the_opposite_sign_or_just_wrong(problem):
    alphas, b = scikit_learn(problem)
    assert list(verdict_on(problem, alphas, -b).hints) == ["opposite_b"]
    assert list(verdict_on(problem, alphas, b + 0.5).hints) == ["wrong_b"]


@pytest.mark.parametrize("sign", [1, -1])
def test_signed_coefficients(sign):
    alphas, _ = scikit_learn(RBF)
    assert list(verdict_on(RBF, sign * alphas * RBF.space.data.y).hints) == ["signed"]


@pytest.mark.parametrize(
    ("factor", "hint"), [(2, "two_sigma_squared"), (0.5, "half_sigma_squared")]
)
def test_the_two_sigma_squared_convention(factor, hint):
    alphas, b = scikit_learn(RBF, gamma=1 / (factor * RBF.space.sigma**2))
    assert list(verdict_on(RBF, alphas, b).hints) == [hint]


@pytest.mark.parametrize("C", [1.0, 100.0])
def test_another_C(C):
    verdict = verdict_on(RBF, *scikit_learn(RBF, C=C))
    assert list(verdict.hints) == ["other_C"]
    assert f"C: {C:g}." in verdict.hints["other_C"]


def test_class_weights_change_the_box():
    weighted = Problem.of(RBF.space.data, replace(RBF.settings, class_weight=3.0))
    assert verdict_on(weighted, *scikit_learn(RBF, class_weight={1: 3})).optimal


def test_a_wrong_count_is_an_error():
    with pytest.raises(ValueError, match="3 alphas for 120 points"):
        verdict_on(RBF, [0.5, 0, 0.5])


@pytest.mark.parametrize(
    ("shape", "offset", "settings"),
    [
        ("gaussians", 0, {"kernel": "linear", "C": 1000}),
        ("gaussians", 170, {"kernel": "linear"}),
        ("moons", 0, {"C": 1e5}),
        ("moons", 5, {"kernel": "poly"}),
    ],
)
def test_libsvms_single_precision_is_no_mistake(shape, offset, settings):
    data = generate(shape, 200, seed=1)
    problem = Problem.of(Dataset(data.X + offset, data.y), Settings.of(**settings))
    assert verdict_on(problem, *scikit_learn(problem), ".17g").hints == {}


@pytest.mark.parametrize(
    ("changes", "hint"),
    [
        ({"gamma": 0.8}, "sigma_as_gamma"),
        ({"gamma": "scale"}, "default_gamma"),
        ({"kernel": "linear"}, "linear"),
        ({"kernel": "poly"}, "other_problem"),
    ],
)
def test_another_kernel_is_not_called_stopping_early(changes, hint):
    assert list(verdict_on(RBF, scikit_learn(RBF, **changes)[0]).hints) == [hint]


def test_too_few_digits_are_not_called_stopping_early():
    problem = LINEAR.with_settings(C=0.01)
    assert list(verdict_on(problem, scikit_learn(problem)[0], style=".2f").hints) == ["few_digits"]


def test_two_mistakes_at_once():
    alphas, b = scikit_learn(LINEAR)
    assert list(verdict_on(LINEAR, alphas * LINEAR.space.data.y, -b).hints) == [
        "signed",
        "opposite_b",
    ]
