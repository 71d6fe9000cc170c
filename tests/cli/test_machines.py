"""More classes, regression, novelty and ν on the command line."""

import json

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVR

import smo_gui
from smo_gui.data.generators import generate
from tests.reference import fold_numbers


def written(folder, shape, count=90):
    data = generate(shape, count)
    names = [*"ab"[: data.X.shape[1]], *(["target"] if shape != "cloud" else [])]
    table = np.column_stack([data.X, data.y])[:, : len(names)]
    np.savetxt(folder / f"{shape}.csv", table, "%.17g", ",", header=",".join(names), comments="")
    return folder / f"{shape}.csv", data


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_every_expected_case(solver, public_data, run):
    for case in json.loads((public_data / "expected-machines.json").read_text()):
        test = ["--test", public_data / case["test"]] if "test" in case else []
        report = run(
            "train", public_data / case["file"], *case["args"], *test, "--solver", solver, "--json"
        )
        for key, value in case["expect"].items():
            allowed = {"dual": 2e-4 * value, "train_rmse": 0.005 * value}.get(
                key, 2 * (key[:2] != "n_" or key == "n_outliers")
            )
            assert report[key] == pytest.approx(value, abs=allowed), (case, key)


@pytest.mark.parametrize(
    ("shape", "words", "task"),
    [
        ("clusters", ["--probability"], "classify"),
        ("wave", [], "regress"),
        ("hills", ["--nu", "0.3"], "regress"),
        ("cloud", ["--task", "novelty"], "novelty"),
    ],
)
def test_training_testing_drawing_and_predicting(shape, words, task, run, tmp_path):
    path, data = written(tmp_path, shape)
    plots = [word for name in ("p.svg", "p.gif") for word in ("--plot", tmp_path / name)]
    report = run(
        "train",
        path,
        *words,
        "--test",
        path,
        "--model",
        tmp_path / "m.json",
        *plots,
        "--size",
        "300x240",
        "--json",
    )
    options = {"probability": "--probability" in words, "nu": 0.3 if "--nu" in words else None}
    model = smo_gui.train(data.X, data.y, task=task, **options)
    answers = np.array(run("predict", tmp_path / "m.json", path).split(), float)
    assert (report["task"], answers) == (task, pytest.approx(model.predict(data.X)))
    pair = {"classify": ("train_errors", "test_errors"), "regress": ("train_rmse", "test_rmse")}
    training, test = pair.get(task, ("n_outliers", "test_outliers"))
    assert report[training] == pytest.approx(report[test])
    assert (tmp_path / "p.gif").read_bytes().startswith(b"GIF")
    assert (
        run("train", path, *words, "--hold-out", 0.3)
        .splitlines()[0]
        .endswith("On the test points.")
    )


def test_predict_gives_probabilities_and_a_decision_for_each_pair(run, tmp_path):
    path, data = written(tmp_path, "pinwheel")
    run("train", path, "--probability", "--model", tmp_path / "m.json")
    model = smo_gui.load_model(tmp_path / "m.json")
    for option, method in (
        ("--probability", model.predict_proba),
        ("--decision", model.decision_function),
    ):
        assert np.array_equal(
            np.loadtxt(run("predict", tmp_path / "m.json", path, option).splitlines()),
            method(data.X),
        )


def test_what_is_not_separable_exits_with_1_and_writes_no_model(run, tmp_path):
    (tmp_path / "xor.txt").write_text("0 0 1\n1 1 1\n0 1 -1\n1 0 -1\n")
    words = ("train", tmp_path / "xor.txt", "-C", "inf", "--json", "--model", tmp_path / "m.json")
    report = run(*words, "--kernel", "linear", status=1)
    assert (report["status"], report["conflicts"]) == ("not separable", [1, 2, 3, 4])
    assert not (tmp_path / "m.json").exists()
    assert run(*words)["train_errors"] == 0


def test_tuning_regression_matches_scikit_learn(run, tmp_path):
    path, data = written(tmp_path, "wave")
    report = run("tune", path, "--json")
    peer = SVR(C=report["C"], gamma=report["sigma"] ** -2, epsilon=data.y.std() / 10)
    folds = PredefinedSplit(fold_numbers(data.strata, 5, 0))
    misses = cross_val_predict(peer, data.X, data.y, cv=folds) - data.y
    assert report["rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)), rel=0.01)
    assert report["rmse"] == min(cell["rmse"] for cell in report["grid"])


def test_tuning_searches_nu_and_has_nothing_to_score_without_a_target(run, tmp_path):
    report = run("tune", written(tmp_path, "pinwheel", 45)[0], "--nu", 0.5, "--json")
    assert (0 < report["nu"] < 1, report["accuracy"] > 0.9) == (True, True)
    assert "no right answers" in run(
        "tune", written(tmp_path, "cloud")[0], "--task", "novelty", status=2
    )


@pytest.mark.parametrize(("count", "status"), [(50, 0), (51, 2)])
def test_up_to_fifty_classes(count, status, run, tmp_path):
    rows = (
        f"{k % count + k // count / 10},{k % count % 7},kind {k % count}\n"
        for k in range(3 * count)
    )
    (tmp_path / "a.csv").write_text("a,b,class\n" + "".join(rows))
    report = run("train", tmp_path / "a.csv", "--sigma", 1, "--json", status=status)
    assert "from 2 to 50" in report if status else report["train_errors"] == 0


def test_a_run_without_steps_is_still_an_animation(run, tmp_path):
    run(
        "train",
        written(tmp_path, "wave")[0],
        "--task",
        "regress",
        "--epsilon",
        1000,
        "--plot",
        tmp_path / "x.gif",
    )
    assert (tmp_path / "x.gif").read_bytes().startswith(b"GIF")


def test_a_view_that_cannot_be_drawn_is_refused_before_any_work(run, tmp_path):
    outputs = "--model", tmp_path / "m.json", "--plot", tmp_path / "p.png"
    assert "Lift" in run(
        "train", written(tmp_path, "clusters")[0], "--view", "lift", *outputs, status=2
    )
    assert not (tmp_path / "m.json").exists()
