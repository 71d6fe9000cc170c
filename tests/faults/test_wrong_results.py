"""Defaults, class weights, ties and gaps, through the command line, the API and the exports."""

import json
import runpy
import shutil
import subprocess
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import svm
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score

import smo_gui
from smo_gui import estimators

WEIGHTED = ("weights_vs_probability.csv", "--class-weight", "balanced", "--hold-out", 0.3, "--json")


def exported(model, folder):
    model.save(folder / "model.py")
    return runpy.run_path(str(folder / "model.py"))


def test_probabilities_keep_the_class_weights(run):
    without, calibrated = run("train", *WEIGHTED), run("train", *WEIGHTED, "--probability")
    assert without["recall"][0] == pytest.approx(0.91, abs=0.01)
    assert calibrated["recall"][0] > 0.8


def test_accuracy_that_class_weights_give_up_for_recall_is_no_failure(run):
    words = ("train", *WEIGHTED[:3], "--folds", 5)
    report = run(*words, "--json")
    assert report["cv_accuracy"] < report["baseline"] and report["cv_balanced"] > 0.65
    assert "not clearly better" not in run(*words)


@pytest.mark.parametrize("count", [2, 3])
def test_the_largest_weight_times_probability_is_predicted_everywhere(count, tmp_path):
    shares = [0.8, 0.2] if count == 2 else [0.7, 0.2, 0.1]
    X, y = make_classification(
        400, 5, n_informative=3, n_classes=count, weights=shares, class_sep=0.5, random_state=0
    )
    model = smo_gui.train(X, y, class_weight="balanced", probability=True)
    p = model.predict_proba(X)
    assert p.mean(axis=0) == pytest.approx(shares, abs=0.04)
    expected = (p / np.bincount(y)).argmax(axis=1)
    assert (expected != p.argmax(axis=1)).any()
    model.save(tmp_path / "model.json")
    reloaded = smo_gui.load_model(tmp_path / "model.json")
    for predict in (model.predict, reloaded.predict, exported(model, tmp_path)["predict"]):
        assert np.array_equal(predict(X), expected)


def test_the_export_says_that_libsvm_ignores_the_weights(run, tmp_path):
    notes = run("train", *WEIGHTED, "--probability", "--model", tmp_path / "m.model")["notes"]
    assert "svm-predict -b 1 ignores the class weights" in " ".join(notes)


def test_tuning_scores_the_model_that_it_returns(run):
    options = ("weights_vs_probability.csv", "--kernel", "linear", "--probability", "--json")
    best = run("tune", *options, "--score", "balanced")
    again = run("train", *options, "-C", best["C"], "--folds", 5)
    assert best["balanced"] == pytest.approx(again["cv_balanced"], abs=0.02)


def test_word_counts_are_not_standardised(run):
    report = run("train", "words.libsvm", "--folds", 5, "--json")
    assert (report["scale"], report["cv_accuracy"]) == ("none", pytest.approx(0.965, abs=0.01))


def test_an_income_beside_many_dummy_columns_is_standardised():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(5e4, 2e4, 300), np.eye(40)[rng.integers(40, size=300)]])
    assert smo_gui.train(X, X[:, 1:20].any(axis=1)).settings.scale == "standard"


@pytest.mark.parametrize(("name", "answers"), [("square", "1 1 1 -1"), ("normal", "1 -1")])
def test_novelty_has_no_hole_and_ignores_no_feature(run, tmp_path, name, answers):
    run("train", f"{name}.csv", "--task", "novelty", "--model", tmp_path / "m.json")
    assert run("predict", tmp_path / "m.json", f"{name}_new.csv").split() == answers.split()


def test_a_tie_between_three_classes_goes_as_in_libsvm(tmp_path):
    X, y, ties = [[0.0], [2.0], [4.0]], [0, 1, 2], [[1.0], [3.0]]
    model = smo_gui.train(X, y, "linear")
    assert svm.SVC(kernel="linear").fit(X, y).predict(ties).tolist() == [1, 2]
    model.save(tmp_path / "m.json")
    reloaded = smo_gui.load_model(tmp_path / "m.json")
    for predict in (model.predict, reloaded.predict, exported(model, tmp_path)["predict"]):
        assert predict(ties).tolist() == [1, 2]
    stored = json.loads((tmp_path / "m.json").read_text())
    del stored["zero_is_later"]
    (tmp_path / "old.json").write_text(json.dumps(stored | {"version": 2}))
    assert smo_gui.load_model(tmp_path / "old.json").predict(ties).tolist() == [0, 1]


@pytest.mark.skipif(not shutil.which("svm-predict"), reason="LIBSVM's programs are not installed")
@pytest.mark.parametrize("count", [2, 3])
def test_svm_predict_agrees_at_a_tie(count, tmp_path):
    model = smo_gui.train([[0.0], [2.0], [4.0]][:count], range(count), "linear")
    model.save(tmp_path / "m.model")
    (tmp_path / "ties").write_text("0 1:1\n0 1:3\n")
    subprocess.run(["svm-predict", "-q", "ties", "m.model", "out"], cwd=tmp_path, check=True)
    assert np.loadtxt(tmp_path / "out").tolist() == model.predict([[1.0], [3.0]]).tolist()


@pytest.mark.parametrize("count", [2, 3])
def test_the_estimator_agrees_at_a_tie(count):
    X, y, ties = [[0.0], [2.0], [4.0]][:count], list(range(count)), [[1.0], [3.0]]
    theirs, ours = (each.SVC(kernel="linear").fit(X, y).predict(ties) for each in (svm, estimators))
    assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_scikit_learns_default_leaves_probabilities_off(name):
    ours = getattr(estimators, name)(**getattr(svm, name)().get_params())
    assert not hasattr(ours, "predict_proba")
    assert ours.fit(np.arange(20.0)[:, None], np.arange(20) > 9).model_.sigmoids is None


@pytest.mark.parametrize("probability", [True, False])
def test_the_auc_of_three_classes_is_scikit_learns(run, write, tmp_path, probability):
    X, y = make_classification(300, 5, n_informative=3, n_classes=3, flip_y=0.2, random_state=1)
    rows = [[*x, k] for x, k in zip(X.tolist(), y, strict=True)]
    files = (
        write("a,b,c,d,e,label", rows[:200]),
        "--test",
        write("a,b,c,d,e,label", rows[200:], "t"),
    )
    options = ["--model", tmp_path / "m.json", *["--probability"] * probability]
    found = run("train", *files, *options, "--json")
    if probability:
        p = smo_gui.load_model(tmp_path / "m.json").predict_proba(X[200:])
    else:
        scores = (
            svm.SVC(gamma=found["sigma"] ** -2).fit(X[:200], y[:200]).decision_function(X[200:])
        )
        p = (scores + 1) / (scores + 1).sum(axis=1, keepdims=True)
    expected = roc_auc_score(y[200:], p, multi_class="ovo")
    assert found["test_auc"] == pytest.approx(expected, abs=1e-9 if probability else 0.005)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_category_called_none_is_found_in_a_frame(run, tmp_path, read):
    run("train", "none_category.csv", "--model", tmp_path / "m.json")
    from_file = np.array(run("predict", tmp_path / "m.json", "none_category.csv").split(), float)
    model, frame = smo_gui.load_model(tmp_path / "m.json"), read("none_category.csv")
    assert model.predict(frame) == pytest.approx(from_file)
    assert exported(model, tmp_path)["predict"](frame) == pytest.approx(from_file)


def test_rows_with_gaps_are_answered_row_by_row_or_filled(run, tmp_path):
    run("train", "two_gaps.csv", "--model", path := tmp_path / "m.json")
    model, frame = smo_gui.load_model(path), pd.read_csv("two_gaps.csv")
    with pytest.warns(UserWarning, match="missing value in 'total'"):
        answers = model.predict(frame)
    with pytest.warns(UserWarning, match="'total'"):
        assert exported(model, tmp_path)["predict"](frame).tolist() == answers.tolist()
    assert [answer is None for answer in answers] == frame.total.isna().tolist()
    assert run("predict", path, "two_gaps.csv").split().count("NA") == 2
    assert "--missing fill" in run.err
    f = model.decision_function(frame.fillna({"total": frame.total.median()}))
    filled = run("predict", path, "two_gaps.csv", "--missing", "fill", "--decision")
    assert np.array(filled.split(), float) == pytest.approx(f)
    assert model.decision_function(frame, missing="fill") == pytest.approx(f)


def test_the_export_answers_unseen_categories_and_gaps_as_the_model_does(tmp_path):
    frame = pd.DataFrame({"x": np.arange(30.0) % 7, "kind": list("abc") * 10})
    model = smo_gui.train(frame, frame.x * 1.5 + (frame.kind == "a"))
    new = pd.DataFrame({"x": [1, 2, np.nan, 4], "kind": ["a", "new", "b", None]})
    with pytest.warns(UserWarning):
        ours, theirs = model.predict(new), exported(model, tmp_path)["predict"](new)
    assert np.isnan(ours).tolist() == [False, False, True, True]
    assert theirs == pytest.approx(ours, nan_ok=True)


def test_an_older_model_says_that_it_cannot_fill(run, tmp_path):
    run("train", "two_gaps.csv", "--model", path := tmp_path / "m.json")
    stored = json.loads(path.read_text())
    del stored["medians"]
    path.write_text(json.dumps(stored | {"version": 2}))
    message = run("predict", path, "two_gaps.csv", "--missing", "fill", status=2)
    assert "no training medians" in message


def test_an_unfinished_model_is_named_as_such(run, tmp_path):
    limit = ("--solver", "platt", "--max-iter", 1)
    run("train", "two_gaps.csv", *limit, "--model", tmp_path / "m.json", status=1)
    run("predict", tmp_path / "m.json", "two_gaps.csv")
    assert "not the optimum" in run.err


def test_a_polars_frame_gives_the_model_of_a_pandas_frame():
    pandas = pd.read_csv("counter_second_column.csv")
    models = []
    for frame in (pandas, pl.read_csv("counter_second_column.csv")):
        with pytest.warns(UserWarning, match="left out: case"):
            models.append(smo_gui.train(frame[["site", "case", "x", "z"]], frame["label"]))
        assert models[-1].schema.features == ("site", "x", "z")
    reordered = pl.read_csv("counter_second_column.csv").select("z", "x", "site")
    assert models[1].decision_function(reordered) == pytest.approx(
        models[0].decision_function(pandas)
    )


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["TRUE", "FALSE"], []),
        (["01", "02", "02", "01", ""], ["--categorical", "z", "--missing", "fill"]),
        (["53.5%", "7%", "12.25%"], []),
        (['"$1,991.31"', "$5", "($20)"], []),
        (['"2,450,300"', '"13,100"', "950"], []),
    ],
)
def test_the_export_reads_a_frame_as_the_training_file_was_read(
    run, write, tmp_path, read, cells, options
):
    rows = [[k % 7 / 3, cells[k % len(cells)], "ab"[k % len(cells) == 0]] for k in range(60)]
    path = write("x,z,label", rows)
    run("train", path, *options, "--model", tmp_path / "m.json")
    expected = np.array(run("predict", tmp_path / "m.json", path, "--decision").split(), float)
    model = smo_gui.load_model(tmp_path / "m.json")
    module = exported(model, tmp_path)
    assert model.decision_function(read(path)) == pytest.approx(expected)
    assert module["decision_function"](read(path)) == pytest.approx(expected)
    if "%" in cells[0]:
        with pytest.raises(ValueError, match="fractions or percentages"):
            module["predict"]([[1, 0.535]])


def test_years_as_a_frames_column_names_are_found_in_a_file(run, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=[2020, 2021, 2022])
    model = smo_gui.train(frame, np.where(frame[2020] > 0, "up", "down"))
    model.save(tmp_path / "m.json")
    frame[[2022, 2021, 2020]].to_csv(tmp_path / "new.csv", index=False)
    answers = run("predict", tmp_path / "m.json", tmp_path / "new.csv").split()
    assert answers == model.predict(frame).tolist()


@pytest.mark.parametrize("spell", ["${}".format, Decimal])
def test_a_target_of_money_means_regression(spell):
    X, y = np.arange(40.0)[:, None] / 3, [13 + 7 * k for k in range(40)]
    predicted = smo_gui.train(X, pd.Series(map(spell, y))).predict(X)
    assert predicted == pytest.approx(smo_gui.train(X, y).predict(X))
