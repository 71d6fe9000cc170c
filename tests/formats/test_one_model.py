"""One model answers alike everywhere, and writing it harms no other file."""

import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

import smo_gui
from smo_gui.data.generators import generate

FAULTS = Path(__file__).parent / "faults"
MOONS = generate("moons", 60)
needs_libsvm = pytest.mark.skipif(not shutil.which("svm-scale"), reason="LIBSVM is not installed")


def svm_predict(model, data):
    if (ranges := model.with_suffix(".range")).exists():
        scaled = subprocess.check_output(["svm-scale", "-r", ranges, data])
        (data := model.with_name("scaled")).write_bytes(scaled)
    subprocess.run(["svm-predict", "-q", data, model, model.with_name("out")], check=True)
    return model.with_name("out").read_text().split()


@needs_libsvm
def test_a_file_that_counts_from_0_keeps_its_indices(run, tmp_path):
    data = FAULTS / "zero_based.svm"
    run("train", data, "-C", 10, "--model", tmp_path / "m.model", "--model", tmp_path / "m.json")
    assert not (tmp_path / "m.range").exists()
    assert (
        svm_predict(tmp_path / "m.model", data) == run("predict", tmp_path / "m.json", data).split()
    )


@needs_libsvm
@pytest.mark.parametrize("features", [[], ["--features", "3,1"]])
@pytest.mark.parametrize("zero_based", [False, True])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
def test_svm_predict_agrees_on_the_files_own_indices(
    run, tmp_path, kernel, scale, zero_based, features
):
    rng, data = np.random.default_rng(0), tmp_path / "data.svm"
    X = np.column_stack([MOONS.X + 2, rng.normal(size=60), MOONS.X[:, 1] * 3, np.full(60, 7)])
    X[:, :4] *= rng.random((60, 4)) > 0.2  # omitted values
    dump_svmlight_file(X, MOONS.y, str(data), zero_based=zero_based)
    models = ("--model", tmp_path / "m.model", "--model", tmp_path / "m.json")
    run("train", data, "--kernel", kernel, "--scale", scale, *features, *models)
    X[:, 4] = 12  # it was constant in training
    dump_svmlight_file(X, MOONS.y, str(data), zero_based=zero_based)
    assert (
        svm_predict(tmp_path / "m.model", data) == run("predict", tmp_path / "m.json", data).split()
    )


@needs_libsvm
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_svm_predict_agrees_when_index_0_is_far_from_zero(run, tmp_path, kernel):
    dump_svmlight_file(MOONS.X * [1e3, 1] + [1.7e9, 0], MOONS.y, str(data := tmp_path / "data.svm"))
    models = ("--model", tmp_path / "m.model", "--model", tmp_path / "m.json")
    run("train", data, "--kernel", kernel, *models)
    assert (
        svm_predict(tmp_path / "m.model", data) == run("predict", tmp_path / "m.json", data).split()
    )


@pytest.mark.parametrize("scale", ["range", "standard"])
def test_a_feature_that_was_constant_is_ignored(run, tmp_path, scale):
    words = ("train", FAULTS / "const.svm", "--scale", scale, "--test", FAULTS / "const_t.svm")
    outputs = ("--model", tmp_path / "m.py", "--model", tmp_path / "m.json")
    assert run(*words, *outputs, "--json")["test_errors"] == 0
    exported = runpy.run_path(tmp_path / "m.py")["decision_function"]
    for f in (exported, smo_gui.load_model(tmp_path / "m.json").decision_function):
        assert f([[1, 1, 7]]) == pytest.approx(f([[1, 1, 1e90]]), abs=1e-12)


def test_the_training_files_indices_hold_and_further_ones_are_reported(run, tmp_path):
    run("train", FAULTS / "zero_based.svm", "--model", tmp_path / "m.json")
    (tmp_path / "new").write_text("0 1:0.5 2:9\n1 1:-0.25\n")
    found = run("predict", tmp_path / "m.json", tmp_path / "new", "--decision").split()
    expected = smo_gui.load_model(tmp_path / "m.json").decision_function([[0, 0.5], [0, -0.25]])
    assert np.array(found, float) == pytest.approx(expected)
    assert "Ignored the indices 2: the training data had 0 to 1" in run.err
    assert "Ignored the indices 2" in run(
        "train", FAULTS / "zero_based.svm", "--test", tmp_path / "new"
    )


def test_predict_keeps_an_empty_row_and_rows_that_start_like_comments(run, tmp_path):
    run("train", FAULTS / "hash_ids.csv", "--model", tmp_path / "m.json")
    assert run("predict", tmp_path / "m.json", FAULTS / "empty_row.csv").split() == ["n", "NA", "p"]
    assert "by line: 3" in run.err
    assert run("predict", tmp_path / "m.json", FAULTS / "hash_ids.csv").split() == list("nnnnpppp")


@pytest.mark.parametrize("source", ["frame", "file"])
@pytest.mark.parametrize("consumer", ["model", "module"])
def test_a_data_frame_is_matched_by_name(run, tmp_path, source, consumer):
    frame = pd.DataFrame(MOONS.X, columns=["mass", "height"]).assign(kind=MOONS.y)
    if source == "frame":
        smo_gui.train(frame[["mass", "height"]], frame["kind"]).save(tmp_path / "m.json")
    else:
        frame.to_csv(tmp_path / "d.csv", index=False)
        run("train", tmp_path / "d.csv", "--model", tmp_path / "m.json")
    (model := smo_gui.load_model(tmp_path / "m.json")).save(tmp_path / "m.py")
    f = (
        model.decision_function
        if consumer == "model"
        else runpy.run_path(tmp_path / "m.py")["decision_function"]
    )
    assert f(frame[["kind", "height", "mass"]]) == pytest.approx(model.decision_function(MOONS.X))
    with pytest.raises(ValueError, match=r"lacks columns.*mass"):
        f(frame[["kind", "height"]])
    with pytest.warns(UserWarning, match="'mass'"):
        assert np.isnan(f(frame.assign(mass=np.nan))).all()
    with pytest.raises(ValueError, match="finite"):
        f(frame.assign(mass=np.inf))


def test_plain_names_are_names_too():
    model = smo_gui.train(pd.DataFrame(MOONS.X, columns=["x", "y"]), MOONS.y)
    with pytest.raises(ValueError, match="lacks columns that the model uses: y"):
        model.predict(pd.DataFrame(MOONS.X, columns=["id", "x"]))


def test_a_model_without_names_takes_a_frame_by_position(tmp_path):
    (model := smo_gui.train(MOONS.X, MOONS.y)).save(tmp_path / "m.py")
    for predict in (model.predict, runpy.run_path(tmp_path / "m.py")["predict"]):
        assert np.array_equal(
            predict(pd.DataFrame(MOONS.X, columns=["p", "q"])), model.predict(MOONS.X)
        )


def test_no_file_is_overwritten_that_was_not_named(run, tmp_path):
    shutil.copy(FAULTS / "const.svm", data := tmp_path / "in.range")
    assert "overwritten" in run(
        "train", data, "--scale", "standard", "--model", tmp_path / "in.model", status=2
    )
    with pytest.raises(ValueError, match=r"in\.range"):
        smo_gui.train(MOONS.X, MOONS.y, scale="range").save(tmp_path / "in.model")
    (tmp_path / "link.json").hardlink_to(data)
    assert "overwritten" in run("train", data, "--model", tmp_path / "link.json", status=2)
    assert not (tmp_path / "in.model").exists()
    assert "no part of it" in run("train", data, "--model", tmp_path / "in.model")
    assert data.read_bytes() == (FAULTS / "const.svm").read_bytes()


def test_a_models_own_ranges_are_replaced_with_it_and_never_left_stale(run, tmp_path):
    words, ranges = (
        ("train", FAULTS / "const.svm", "--model", tmp_path / "m.model"),
        tmp_path / "m.range",
    )
    run(*words, "--scale", "standard")
    first = ranges.read_text()
    run(*words, "--scale", "range")
    assert ranges.read_text() != first
    run(*words, "--scale", "none")
    assert not ranges.exists()
    run(*words, "--scale", "range")
    ranges.write_text(edited := ranges.read_text().replace("4.5", "5"))
    assert "overwritten" in run(*words, "--scale", "range", status=2)
    run(*words, "--scale", "none")
    assert ranges.read_text() == edited
