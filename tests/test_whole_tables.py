"""Text features and gaps, from the file to the scored rows, and beside scikit-learn."""

import csv
import runpy
import shutil
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets, metrics
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_iris
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

import smo_gui
from smo_gui.data.generators import generate
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.formats import tables
from tests.reference import fold_numbers


def customers(count=200, seed=0):
    rng = np.random.default_rng(seed)
    age, plan = rng.uniform(18, 80, count), rng.choice(["basic", "plus", "=pro"], count)
    region = rng.choice(["north", "south", None], count, p=[0.45, 0.45, 0.1])
    risk = (
        (age - 45) / 15 + 2 * (plan == "basic") - (region == "north") + rng.normal(size=count) / 2
    )
    age[rng.random(count) < 0.1] = np.nan
    return pd.DataFrame(
        {
            "id": np.arange(count) + 7000,
            "age": age,
            "plan": plan,
            "region": region,
            "spend": rng.gamma(2, 300, count),
        }
    ).assign(churn=np.where(risk > 0, "yes", "no"))


def pipeline(machine):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    texts = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    coder = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (texts, make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(coder, machine)


FRAME, NEW = customers(), customers(60, seed=1)
FEATURES = ["age", "plan", "region", "spend"]


@pytest.fixture
def saved(tmp_path):
    FRAME.to_csv(tmp_path / "train.csv", index=False)
    NEW[["spend", "region", "id", "plan", "age"]].to_csv(tmp_path / "new.csv", index=False)
    return tmp_path


def test_the_coding_is_scikit_learns_on_files_and_frames_alike(run, saved):
    report = run(
        "train",
        saved / "train.csv",
        "--gamma",
        0.3,
        "--tol",
        1e-8,
        "--model",
        saved / "m.json",
        "--json",
    )
    peer = pipeline(SVC(gamma=0.3, tol=1e-8)).fit(FRAME[FEATURES], FRAME.churn)
    expected = pytest.approx(peer.decision_function(NEW[FEATURES]), abs=1e-5)
    assert (report["features"], report["n_features"], report["scale"]) == (FEATURES, 4, "standard")
    assert (
        np.loadtxt(run("predict", saved / "m.json", saved / "new.csv", "--decision").split())
        == expected
    )
    model = smo_gui.train(FRAME.drop(columns="churn"), FRAME.churn, gamma=0.3, tol=1e-8)
    assert model.decision_function(NEW) == expected
    model.save(saved / "m.py")
    assert runpy.run_path(saved / "m.py")["decision_function"](NEW) == expected


def test_each_fold_fits_its_own_coding(run, saved):
    report = run(
        "train", saved / "train.csv", "--gamma", 0.3, "--tol", 1e-8, "--folds", 4, "--json"
    )
    fold_of = fold_numbers(FRAME.churn.to_numpy(str), 4, 0)
    peer, folds = pipeline(SVC(gamma=0.3, tol=1e-8)), PredefinedSplit(fold_of)
    f = cross_val_predict(peer, FRAME[FEATURES], FRAME.churn, cv=folds, method="decision_function")
    truth, parts = FRAME.churn.to_numpy(str) == "yes", [fold_of == k for k in range(4)]
    right = (f > 0) == truth
    assert report["cv_accuracy"] == pytest.approx(right.mean())
    assert report["cv_accuracy_std"] == pytest.approx(
        np.std([right[part].mean() for part in parts])
    )
    assert report["cv_auc"] == pytest.approx(
        np.mean([metrics.roc_auc_score(truth[p], f[p]) for p in parts])
    )
    text = run("train", saved / "train.csv", "--folds", 4)
    assert all(words in text for words in ("Confusion", "AUC", " ± "))


def test_an_unseen_category_is_reported_and_shifts_nothing(run, saved):
    run("train", saved / "train.csv", "--model", saved / "m.json")
    before = run("predict", saved / "m.json", saved / "new.csv", "--decision").split()
    odd = NEW.copy()
    odd.loc[0, "plan"], odd.loc[1, "plan"] = "aaa", odd.plan[1].upper()
    odd.to_csv(saved / "odd.csv", index=False)
    after = run("predict", saved / "m.json", saved / "odd.csv", "--decision").split()
    assert "'plan' that training never saw count as none of the others: aaa (1 of" in run.err
    assert (after[1:], after[0] != before[0]) == (before[1:], True)
    with pytest.warns(UserWarning, match="never saw.*aaa"):
        assert smo_gui.load_model(saved / "m.json").decision_function(odd)[0] == pytest.approx(
            float(after[0])
        )


def test_held_out_rows_leave_no_trace_in_the_model(run, tmp_path):
    frame = FRAME.assign(plan=[f"plan {k % 40 if k < 40 else 99}" for k in range(200)])
    frame.to_csv(tmp_path / "a.csv", index=False)
    run("train", tmp_path / "a.csv", "--hold-out", 0.5, "--model", tmp_path / "m.json")
    assert 10 < (tmp_path / "m.json").read_text().count('"plan ') < 35


@pytest.mark.parametrize(
    ("gaps", "words", "rows"),
    [(10, [], 190), (11, [], 200), (11, ["skip"], 189), (1, ["fill"], 200)],
)
def test_a_few_rows_with_gaps_are_skipped_and_more_are_filled(run, tmp_path, gaps, words, rows):
    frame = FRAME[["spend", "plan", "churn"]].assign(spend=FRAME.spend.mask(FRAME.index < gaps))
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert (
        run("train", tmp_path / "a.csv", *(f"--missing={w}" for w in words), "--json")["n_points"]
        == rows
    )
    with pytest.warns(UserWarning, match="190 of 200") if rows == 190 else nullcontext():
        model = smo_gui.train(frame[["spend", "plan"]], frame.churn, missing=(*words, "auto")[0])
    assert model.support.min() >= 200 - rows
    assert np.array_equal(model.vectors[:, 0], frame.spend[model.support], equal_nan=True)
    with pytest.warns(UserWarning, match=f"{rows} of 200") if rows < 200 else nullcontext():
        assert list(model.predict(frame)).count(None) == 200 - rows


@pytest.mark.parametrize(("count", "is_used"), [(50, True), (51, False)])
def test_up_to_fifty_categories(run, tmp_path, count, is_used):
    FRAME.assign(plan=[f"p{k % count}" for k in range(200)]).to_csv(tmp_path / "a.csv", index=False)
    assert ("plan" in run("train", tmp_path / "a.csv", "--json")["features"]) == is_used
    if not is_used:
        assert "50 categories" in run("train", tmp_path / "a.csv", "--features", "plan", status=2)


def test_columns_are_excluded_or_taken_as_categories(run, saved):
    FRAME.assign(store=FRAME.id % 3).to_csv(saved / "a.csv", index=False)
    words = (
        "--label",
        "churn",
        "--exclude",
        "age,region",
        "--categorical",
        "store",
        "--kernel",
        "linear",
    )
    names = run("train", saved / "a.csv", *words, "--json")["coded_features"]
    assert names[3:] == ["spend", "store = 0", "store = 1", "store = 2"]


def test_predictions_stand_beside_every_row_and_column(run, saved):
    run("train", saved / "train.csv", "--probability", "--model", saved / "m.json")
    assert run("predict", saved / "m.json", saved / "new.csv", "--out", saved / "out.csv") == ""
    out, model = pd.read_csv(saved / "out.csv"), smo_gui.load_model(saved / "m.json")
    assert list(out) == ["spend", "region", "id", "plan", "age", "predicted", "p_no", "p_yes"]
    assert (list(out.id), list(out.predicted)) == (list(NEW.id), list(model.predict(NEW)))
    assert out[["p_no", "p_yes"]].to_numpy() == pytest.approx(model.predict_proba(NEW))
    assert {*out.plan} == {"basic", "plus", "'=pro"}
    assert "input file" in run(
        "predict", saved / "m.json", saved / "new.csv", "--out", saved / "new.csv", status=2
    )


def test_no_cell_of_a_prediction_file_is_a_formula(run, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,kind\n0,0,=cat\n1,0,=cat\n5,5,@dog\n6,5,@dog\n")
    (tmp_path / "new.csv").write_text("=name,a,b\n=1+1,-0.5,0\n+x,5,5\n-nan,,1\n\t@SUM(A1),5,6\n")
    run("train", tmp_path / "a.csv", "--probability", "--model", tmp_path / "m.json")
    run("predict", tmp_path / "m.json", tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))] == ["-0.5"]
    assert [row[3] for row in rows] == ["predicted", "'=cat", "'@dog", "NA", "'@dog"]


@pytest.mark.skipif(not shutil.which("svm-predict"), reason="LIBSVM's programs are not installed")
def test_libsvm_gets_the_coded_rows(run, saved):
    run("train", saved / "train.csv", "--model", saved / "m.json", "--model", saved / "m.model")
    run("predict", saved / "m.json", saved / "new.csv", "--out", saved / "new.libsvm")
    for rows, frame in (("m.model.libsvm", FRAME), ("new.libsvm", NEW)):
        subprocess.run(["svm-predict", "-q", rows, "m.model", "out"], cwd=saved, check=True)
        ours = smo_gui.load_model(saved / "m.json").predict(frame) == "yes"
        assert np.array_equal(np.loadtxt(saved / "out") > 0, ours)
    coding = pd.read_csv(saved / "m.model.coding.csv")
    assert (coding.column[0], coding.fill[0]) == ("age", pytest.approx(FRAME.age.median()))


def test_tuning_aims_at_a_score_and_owns_up(run, saved):
    words = ("tune", saved / "train.csv", "--kernel", "linear", "--score", "auc")
    assert "no rows were held out" in run(*words)
    report = run(*words, "--hold-out", 0.25, "--model", saved / "m.json", "--json")
    assert (report["n_test"], report["test_auc"] > 0.85) == (50, True)
    assert report["C"] == smo_gui.load_model(saved / "m.json").settings.C
    found = smo_gui.tune(FRAME[FEATURES], FRAME.churn, "linear", score="auc")
    assert found.score == max(cell["auc"] for cell in found.grid) == run(*words, "--json")["auc"]
    assert np.mean(found.best.predict(NEW) == NEW.churn) > 0.8


def test_a_rare_class_makes_tuning_aim_at_balanced_accuracy():
    X = np.random.default_rng(0).normal(size=(120, 2))
    assert "balanced" in smo_gui.tune(X, X[:, 0] > 1.6, "linear").grid[0]


def test_a_sparse_matrix_is_as_its_array():
    X = sparse.random(80, 30, 0.2, "csr", random_state=0)
    y = X @ np.arange(30) > 40
    assert np.array_equal(
        smo_gui.train(X, y).decision_function(X),
        smo_gui.train(X.toarray(), y).decision_function(X.toarray()),
    )
    with pytest.raises(ValueError, match="limit"):
        smo_gui.train(sparse.eye(10_000, format="csr"), np.arange(10_000) % 2)


def test_scikit_learn_and_pandas_stay_optional():
    program = (
        "import sys; sys.modules.update(sklearn=None, pandas=None); import "
        "smo_gui.cli.arguments, smo_gui;"
        "print(smo_gui.train([[0], [1]], [0, 1]).status); import smo_gui.estimators"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, "smo-gui[sklearn]" in done.stderr) == ("converged\n", True)


PUBLIC = {
    "TitanicSurvival.csv": "survived",
    "OJ.csv": "Purchase",
    "credit-g.arff": "class",
    "horse-colic.data": "24",
    "wine.data": "1",
    "penguins.csv": "species",
    "housing": "label",
}


def assert_as_good_as_a_pipeline(run, path, label):
    """Every row is held out once. The pipeline gets every column but names and IDs."""
    report, table = (
        run("train", path, "--label", label, "--folds", 5, "--json"),
        tables.read_table(path),
    )
    choice = tables.choose(table, label=label)
    found, target = tables.extract(table, choice), table.columns[choice.label]
    usable = [each for each in table.columns if each is not target and not each.role]
    frame = pd.DataFrame({c.name: c.numbers if c.is_numeric else c.all_cells() for c in usable})[
        found.account.kept
    ]
    y, folds = found.dataset.y, PredefinedSplit(fold_numbers(found.dataset.strata, 5, 0))
    if report["task"] == "regress":
        theirs = cross_val_predict(
            pipeline(SVR(C=y.std(), epsilon=y.std() / 10)), frame, y, cv=folds
        )
        assert 1 - report["cv_rmse"] ** 2 / y.var() >= metrics.r2_score(y, theirs) - 0.02
    else:
        assert (
            report["cv_accuracy"]
            >= np.mean(cross_val_predict(pipeline(SVC()), frame, y, cv=folds) == y) - 0.02
        )


@pytest.mark.parametrize(("name", "label"), PUBLIC.items())
def test_public_tables_score_as_well_as_a_pipeline(run, public_data, name, label):
    assert_as_good_as_a_pipeline(run, public_data / name, label)


@pytest.mark.parametrize("name", ["digits", "diabetes", "breast_cancer"])
def test_so_do_scikit_learns_own(run, tmp_path, name):
    getattr(datasets, f"load_{name}")(as_frame=True).frame.to_csv(tmp_path / "a.csv", index=False)
    assert_as_good_as_a_pipeline(run, tmp_path / "a.csv", "target")


WORDS = [
    (sky, wind, "no" if sky == "rain" and wind == "strong" else "yes")
    for sky in ("sunny", "light cloud", "rain")
    for wind in ("weak", "strong")
] * 5


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("header", [[], [("sky", "wind", "play")]])
def test_a_table_of_words_alone(run, tmp_path, separator, header):
    table, model = tmp_path / "words.csv", tmp_path / "m.json"
    table.write_text("".join(separator.join(row) + "\n" for row in header + WORDS))
    run("train", table, "-C", 100, "--model", model)
    assert run("predict", model, table).split()[: len(WORDS)] == [row[2] for row in WORDS]


def test_novelty_keeps_a_feature_that_merely_looks_like_classes(run, tmp_path):
    rows = (f"{k * 0.37:.2f},{'ab'[k % 2]},{k * k * 0.11:.2f}\n" for k in range(30))
    (tmp_path / "t.csv").write_text("load,line,heat\n" + "".join(rows))
    assert "load, line, heat" in run("train", tmp_path / "t.csv", "--task", "novelty")


def test_a_frame_says_what_it_loses_and_whole_targets_are_judged_as_in_a_file():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=300), "day": pd.date_range("2020", periods=300)})
    with pytest.warns(UserWarning, match="left out: day"):
        model = smo_gui.train(frame, np.rint(30 + 6 * frame["x"]).astype(int))
    assert model.settings.task == "regress"


def test_a_hard_margin_far_from_its_origin_is_certified():
    X, y = load_iris(return_X_y=True)
    for seed in (66, 126, 144, 170):
        rows = np.random.default_rng(seed).permutation(150)[:75]
        model = smo_gui.train(X[rows], y[rows], "linear", np.inf, scale="none")
        assert model.status == "converged"


def test_a_test_file_read_without_its_classes_does_not_outlive_its_task():
    data = generate("moons", 40)
    points = Points.of(data).tested_on(Points.of(replace(data, y=np.ones(40))))
    assert not points.with_target(Target.CLASSES, Target.NONE).has_test_file
    assert points.with_target(Target.NONE, Target.CLASSES).has_test_file
