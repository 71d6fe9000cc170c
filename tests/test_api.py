import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import smo_gui
from smo_gui.data.generators import generate
from tests.reference import gram

DATA = generate("moons", 60)
X, y = DATA.X, DATA.y


def test_the_model_is_the_stated_sum():
    model = smo_gui.train(X.tolist(), y.tolist(), kernel="rbf", C=10, sigma=1.3)
    expected = gram(X, X[model.support], "rbf", 1.3) @ model.dual_coef + model.b
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-12)
    assert np.array_equal(np.sign(model.dual_coef), y[model.support])
    assert model.decision_function(np.empty((0, 2))).shape == (0,)


def test_w_and_b_are_in_the_units_of_X():
    stretched = X * [3, 5000] + [40, 9e4]
    model = smo_gui.train(stretched, y, "linear", scale="standard")
    assert model.decision_function(stretched) == pytest.approx(stretched @ model.w + model.b)


def test_gamma_and_the_default_sigma():
    by_gamma = smo_gui.train(X, y, gamma=1 / X.var(axis=0).sum())
    assert smo_gui.train(X, y).decision_function(X) == pytest.approx(
        by_gamma.decision_function(X), abs=2e-3
    )


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1), (False, True), (2.5, 10.0), (9, 10)])
def test_predict_gives_the_labels_of_y_also_after_reloading(labels, tmp_path):
    named = np.where(y > 0, labels[1], labels[0])
    smo_gui.train(X, named, C=1e4, sigma=0.3).save(tmp_path / "model.json")
    model = smo_gui.load_model(str(tmp_path / "model.json"))
    assert model.predict(X).tolist() == named.tolist()
    assert model.predict(X).dtype == named.dtype
    assert np.array_equal(model.decision_function(X) > 0, y > 0)


@pytest.mark.parametrize(
    "points", [X[:, :1], np.asfortranarray(X), X.astype("f4"), (9 * X).astype(int), X[:, ::-1]]
)
def test_any_array_layout_is_taken_and_left_unchanged(points):
    before = points.copy()
    points.flags.writeable = False
    clean = np.array(points, float, order="C")
    expected = smo_gui.train(clean, y, "linear").decision_function(clean)
    assert smo_gui.train(points, y, "linear").decision_function(points) == pytest.approx(expected)
    assert np.array_equal(points, before)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"X": X[:, 0]}, "shape"),
        ({"X": np.where(np.arange(60)[:, None] == 7, np.nan, X)}, r"X\[7, 0\] is nan"),
        ({"X": [["a", "b"]] * 60}, "real numbers"),
        ({"X": X * 1j}, "real numbers"),
        ({"y": y[1:]}, "60 values"),
        ({"y": np.ones(60)}, "from 2 to 50 classes"),
        ({"y": np.arange(60), "task": "classify"}, "has 60 distinct"),
        ({"y": None}, "novelty"),
        ({"y": ["a", "b"] * 30, "task": "regress"}, "holds text"),
        ({"epsilon": 0.1}, "Only regression"),
        ({"task": "regress", "probability": True}, "Only classification"),
        ({"y": np.where(y > 0, 1, np.nan)}, "NaN"),
        ({"y": [None, "a"] * 30}, "only finite numbers or only text"),
        ({"y": ["a", np.nan] * 30}, "NaN"),
        ({"y": pd.array(["a", pd.NA] * 30)}, "NaN"),
        ({"C": 0}, "C must be a positive number"),
        ({"C": "1"}, "C must be"),
        ({"sigma": np.inf}, "sigma must be"),
        ({"sigma": 1, "gamma": 1}, "not both"),
        ({"kernel": "cubic"}, "linear, rbf"),
        ({"solver": "slow"}, "solver must be"),
        ({"degree": 2.5}, "whole number"),
        ({"X": X * 1e90, "kernel": "poly", "sigma": 1}, "overflow"),
    ],
)
def test_bad_input_raises_value_error_naming_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        smo_gui.train(**({"X": X, "y": y} | arguments))


def test_a_run_that_falls_short_warns():
    with pytest.warns(smo_gui.ConvergenceWarning):
        assert smo_gui.train(X, y, solver="platt", max_iter=1).status == "limit"


def test_training_loads_no_qt():
    program = "import sys, smo_gui; smo_gui.train([[0], [1]], [0, 1]); print(sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "numba" in loaded
    assert "PySide6" not in loaded
