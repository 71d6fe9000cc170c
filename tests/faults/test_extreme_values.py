"""No single row loosens the convergence test for the others, or sets a default for them."""

import warnings
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn import svm

import smo_gui
from smo_gui.data.extremes import extreme_values

# With these ν some vectors are free, so that b is unique.
MACHINES = {
    "SVC": {"task": "classify", "C": 1.0},
    "NuSVC": {"task": "classify", "nu": 0.71},
    "SVR": {"task": "regress", "C": 1.0, "epsilon": 0.1},
    "NuSVR": {"task": "regress", "C": 1.0, "nu": 0.41},
    "OneClassSVM": {"task": "novelty", "nu": 0.1},
}
KERNELS = {
    "linear": {},
    "rbf": {"gamma": 0.3},
    "poly": {"gamma": 0.1, "coef0": 1.0, "degree": 2},
    "sigmoid": {"gamma": 0.002},
    "fourier": {"gamma": 0.3},
}
PLANTED = 2


def ordinary_table(name, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.choice([120, 560]), 3))  # Only the smaller size is polished.
    t = X[:, 0] + 0.3 * X[:, 1] ** 2 + 0.3 * rng.normal(size=len(X))
    y = t if "SVR" in name else np.where(t > np.median(t), 1, -1)
    return X + 4 * (name == "OneClassSVM"), y, rng


def libsvm_decisions(name, kernel, X, y):
    options = {key: value for key, value in MACHINES[name].items() if key != "task"}
    if kernel == "fourier":  # LIBSVM lacks it, and so is given its values.
        t = (X[:, None] - X[None]) * 0.3**0.5
        X, options["kernel"] = (0.25 / (1.25 - np.cos(t))).prod(axis=2), "precomputed"
    else:
        options |= {"kernel": kernel, **KERNELS[kernel]}
    fitted = getattr(svm, name)(tol=1e-9, **options).fit(X, y)
    return fitted.predict(X) if "SVR" in name else fitted.decision_function(X)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", MACHINES)
def test_ordinary_rows_get_libsvms_answers_beside_planted_ones(name, kernel, seed):
    X, y, rng = ordinary_table(name, seed)
    if "SVR" in name:
        y[:PLANTED] = 10 ** rng.uniform(4, 12, PLANTED) * [1, -1]
    # LIBSVM keeps kernel values in float32, and itself goes wrong if products grow beyond these.
    farthest = {"rbf": 1e7, "fourier": 1e7, "linear": 40, "poly": 15, "sigmoid": 15}[kernel]
    if name == "OneClassSVM" and kernel in ("linear", "poly"):
        farthest = 1e4
    X[:PLANTED] = farthest * rng.uniform(0.5, 1, (PLANTED, 3))
    ours = smo_gui.train(X, y, kernel, scale="none", **MACHINES[name], **KERNELS[kernel])
    theirs = libsvm_decisions(name, kernel, X, y)[PLANTED:]
    assert ours.decision_function(X[PLANTED:]) == pytest.approx(theirs, abs=0.03 * theirs.std())


@pytest.mark.parametrize("size", [1e3, 1e6, 1e12])
@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize("units", [[1, 1, 1], [1, 100, 0.01]])
def test_a_mistyped_value_leaves_the_default_model_as_it_was(name, size, units):
    X, y, _ = ordinary_table(name, 1)
    X *= units
    options = {key: MACHINES[name][key] for key in ("task", "nu") if key in MACHINES[name]}
    # A far row takes up one of the νn outliers, as it should.
    rest = {"nu": (0.1 * len(X) - 1) / (len(X) - 1)} if name == "OneClassSVM" else {}
    clean = smo_gui.train(X[1:], y[1:], **options | rest)
    X[0, 0] = size
    y[0] = size if "SVR" in name else y[0]
    mistyped = smo_gui.train(X, y, **options)
    for setting in ("C", "epsilon", "sigma"):
        expected = getattr(clean.settings, setting)
        assert getattr(mistyped.settings, setting) == pytest.approx(expected, rel=0.05)
    f = clean.decision_function(X[1:])
    assert np.abs(mistyped.decision_function(X[1:]) - f).mean() < 0.06 * f.std()


def test_extreme_values_of_many_sizes_do_not_widen_the_kernel():
    X = np.random.default_rng(0).normal(size=(300, 8)) * [100, 1, 1, 1, 1, 1, 1, 1]
    X[range(6), range(1, 7)] = 20 * 3.0 ** np.arange(6)
    settings = smo_gui.train(X, X[:, 0] > 0).settings
    assert (settings.scale, settings.sigma) == ("trimmed", pytest.approx(8**0.5))


@pytest.mark.parametrize("draw", ["normal", "exponential", "lognormal", "poisson", "uniform"])
def test_ordinary_columns_have_no_extreme_values(draw):
    X = getattr(np.random.default_rng(0), draw)(size=(300, 40)).astype(float)
    X[:, :10] *= np.arange(300)[:, None] % 25 == 0  # These columns are mostly zeros.
    assert extreme_values(X[:, 10:]) is None
    assert extreme_values(np.minimum(X[:, :10], 1).round()) is None


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_one_wild_target(run, solver):
    files = ("wild_target.csv", "--test", "wild_target_test.csv", "--solver", solver, "--json")
    given = run("train", *files, "-C", 1, "--epsilon", 0.1)
    assert given["test_rmse"] == pytest.approx(0.057, abs=0.001)
    assert run("train", *files, "-C", 1, "--nu", 0.5)["test_rmse"] < 0.07
    by_default = run("train", *files)
    assert by_default["test_rmse"] < 0.1
    assert "999999 in target (line 2)" in " ".join(by_default["notes"])


def test_the_defaults_of_regression_follow_their_definition():
    y = np.random.default_rng(0).lognormal(size=300)
    settings = smo_gui.train(np.arange(300.0)[:, None], y).settings
    clipped = y.clip(*np.sort(y)[[3, -4]]).std()
    first, third = np.percentile(y, [25, 75])
    assert (settings.C, settings.epsilon) == pytest.approx((clipped, (third - first) / 13.49))


def test_typical_rows_of_a_skewed_target_get_typical_predictions():
    table = pd.read_csv("skewed_pay.csv")
    predicted = smo_gui.train(table[["age", "exp"]], table.pay).predict(table)
    assert np.median(np.abs(predicted / table.pay - 1)) < 0.25


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("size", [1e4, 1e6])
@pytest.mark.parametrize("sigma", [None, 1e5])
def test_a_far_row_hides_no_outliers(kernel, size, sigma):
    X = pd.read_csv("wild_row.csv").to_numpy(copy=True)
    X[0] = size
    model = smo_gui.train(X, task="novelty", kernel=kernel, sigma=sigma)
    assert 54 <= np.count_nonzero(model.predict(X) < 0) <= 60


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("gamma", [None, 0.01])
def test_heavy_tails_leave_a_margin_wherever_libsvm_finds_one(seed, gamma):
    X = np.random.default_rng(seed).standard_cauchy((200, 11))
    y, options = np.sign(X[:, 0] + X[:, 1]), {"degree": 5, "coef0": 1.0, "nu": 0.05}
    with warnings.catch_warnings(action="ignore"):
        ours = smo_gui.train(X, y, "poly", gamma=gamma, scale="none", **options)
        gamma = ours.machine.kernel.gamma
        theirs = svm.NuSVC(kernel="poly", gamma=gamma, max_iter=50_000, **options).fit(X, y)
    assert ours.status != "no margin"
    assert np.sum(ours.predict(X) != y) <= max(np.sum(theirs.predict(X) != y), 0.05 * len(y))


@pytest.mark.parametrize("count", [8, 12, 30])
def test_a_code_for_missing_values_spoils_no_other_row(run, write, count):
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = X.sum(axis=1) > 0
    X[:count, 0] = -9999
    path = write("a,b,label", np.column_stack([X, y]).tolist())
    report = run("train", path, "--folds", 5, "--json")
    assert report["cv_accuracy"] > 0.9
    assert f"-9999 in a (line 2, one of {count})" in " ".join(report["notes"])


def test_a_mistyped_target_does_not_choose_the_tuned_setting():
    table = pd.read_csv("wild_target.csv")[:200]
    X, y = table[["a", "b"]].to_numpy(), table.target.to_numpy()
    clean, mistyped = smo_gui.tune(X[1:], y[1:]), smo_gui.tune(X, y)
    errors = [np.std(each.best.predict(X[1:]) - y[1:]) for each in (clean, mistyped)]
    assert errors[1] < 2 * errors[0]
    assert mistyped.score < 2 * clean.score


def words_of_the_plot(run, tmp_path, *options):
    run("train", "wild_target.csv", *options, "--plot", tmp_path / "plot.svg")
    texts = ElementTree.parse(tmp_path / "plot.svg").iterfind(".//{*}text")
    return " ".join(word for text in texts for word in "".join(text.itertext()).split())


def test_an_extreme_target_does_not_stretch_the_colour_scale(run, tmp_path):
    second_largest = pd.read_csv("wild_target.csv")["target"].nlargest(2).iloc[1]
    assert f"≥ {second_largest:.3g}" in words_of_the_plot(run, tmp_path)


def test_a_long_caption_is_whole_and_says_which_rows_each_score_is_for(run, tmp_path):
    options = ["--hold-out", "0.3", "--kernel", "poly", "--scale", "standard"]
    words = words_of_the_plot(run, tmp_path, *options)
    assert "…" not in words
    assert "training: RMSE" in words and "test: RMSE" in words
