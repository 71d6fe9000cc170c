import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smo_gui.data.dataset import Dataset
from smo_gui.data.generators import generate
from smo_gui.picture.field import decision_field
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.ticks import round_axis
from smo_gui.picture.viewport import Bounds, Viewport, bounds_around
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.settings import Settings
from smo_gui.svm.solution import Solution
from tests.reference import gram, problem_of

SETTINGS = [
    {"kernel": "linear"},
    {"sigma": 0.02},
    {"sigma": 0.4, "C": 1000},
    {"sigma": 20, "C": 1e5},
    {"scale": "range"},
    {"kernel": "poly", "degree": 7, "coef0": 1},
    {"kernel": "sigmoid"},
    {"kernel": "fourier", "q": 0.9, "sigma": 0.5},
    {"kernel": "sigmoid", "sigma": 0.1},
]
VIEWS = [Bounds(-2, 2, -1.5, 1), Bounds(-90, 70, -50, 60), Bounds(0.3, 0.3001, 0.1, 0.1001)]


@pytest.mark.parametrize("bounds", VIEWS)
@pytest.mark.parametrize("settings", SETTINGS)
def test_the_field_equals_the_plain_sum(settings, bounds):
    problem = problem_of(**settings)
    fit, s = solve(problem), problem.settings
    grid = np.stack(np.meshgrid(np.linspace(*bounds[:2], 150), np.linspace(*bounds[2:], 140)), -1)
    points = (problem.space.encoder.apply(X) for X in (grid.reshape(-1, 2), problem.points))
    expected = (
        gram(*points, s.kernel, problem.space.sigma, **s.parameters) @ fit.beta + fit.machine.bias
    )
    found = decision_field(fit.machine, bounds, 150, 140)
    np.testing.assert_allclose(found.ravel(), expected, rtol=1e-6, atol=1e-3)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_lines_lie_where_f_is_zero_and_one(kernel, offset):
    data = generate("moons", 80)
    fit = solve(Problem.of(Dataset(data.X + offset, data.y), Settings(kernel, 10)))
    frame = build_frame(
        Subject(Solution(Plan.of_one(fit.problem), (fit,))),
        Viewport(bounds_around(fit.problem.points), 800, 600),
    )
    assert np.abs(fit.machine.decision(np.vstack(frame.lines["boundary"]))).max() < 1e-3
    assert np.abs(fit.machine.decision(np.vstack(frame.lines["margins"]))) == pytest.approx(
        1, abs=1e-3
    )
    assert min(frame.surface.shades.shape) >= 400


def test_pixels_and_data_are_inverses_at_equal_scales():
    viewport = Viewport(Bounds(0, 10, 0, 10), 400, 200).with_equal_scales()
    assert viewport.bounds == (-5, 15, 0, 10)
    assert viewport.to_pixels(np.array([[0.0, 10]])).tolist() == [[100, 0]]
    assert viewport.to_data(np.array([[100.0, 200]])).tolist() == [[0, 0]]


@given(st.floats(-1e3, 1e3), st.integers(-100, 97), st.floats(-10.9, 1), st.integers(2, 12))
def test_ticks_are_short_and_read_back_as_their_values(middle, power, closeness, most):
    low = middle * 10.0**power
    span = max(abs(middle), 1) * 10.0 ** (power + closeness)
    title, ticks, _ = round_axis("x", low, low + span, most)
    formula = title.replace("−", "-").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    formula = formula.replace("/ 10", "/ 1e")
    assert len(ticks) >= most // 3
    for value, label in ticks:
        assert len(label) <= 6
        assert low - span / 1000 <= value <= low + 1.001 * span
        step = eval(formula, {"x": value + span}) - eval(formula, {"x": value})
        assert eval(formula, {"x": value}) == pytest.approx(
            float(label.replace("−", "-")), abs=step / 500
        )
