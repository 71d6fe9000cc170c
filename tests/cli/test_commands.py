import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import smo_gui
from smo_gui.cli.main import main

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "resources" / "Data.txt"
PUBLIC = Path(os.environ.get("SMO_GUI_TEST_DATA", "none"), "expected.json")
CASES = json.loads(PUBLIC.read_text("utf-8")) if PUBLIC.exists() else []
PETS = "id,mass,height,pet\n1,4,25,cat\n2,5,23,cat\n3,3.5,NA,cat\n4,20,50,dog\n5,30,61,dog\n"


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        found = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status == 2 else json.loads(out) if "--json" in words else out

    return run


def program(*words, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, ROOT / "main.py", *words]
    return subprocess.run(
        command, env=environment | variables, capture_output=True, encoding="utf-8", timeout=120
    )


@pytest.mark.parametrize(
    ("case", "solver"),
    [(case, "fast") for case in CASES]
    + [(case, "platt") for case in CASES if "mlia" in case["file"]],
    ids=lambda value: (
        value if isinstance(value, str) else " ".join([value["file"], *value["args"]])
    ),
)
def test_public_files_reach_their_certified_optima(case, solver, public_data, run):
    test = ["--test", public_data / case["test"]] if "test" in case else []
    report = run(
        "train", public_data / case["file"], *case["args"], *test, "--solver", solver, "--json"
    )
    assert report["status"] == "converged"
    for key, value in case["expect"].items():
        size = 0.01 * float(np.linalg.norm(value)) or 1e-4
        allowed = {
            "dual": 2e-4 * size / 0.01,
            "w": size,
            "b": size,
            "train_errors": 2,
            "test_errors": 2,
        }
        assert report[key] == pytest.approx(value, abs=allowed.get(key, 0)), key


@pytest.mark.parametrize(
    ("name", "advice"),
    [("R15_unlabelled.txt", "--label"), ("R15.arff", "--positive"), ("R_satdata.csv", "--label")],
)
def test_ambiguous_public_files_name_the_option(name, advice, public_data, run):
    assert advice in run("train", public_data / name, status=2)


def test_the_command_line_and_the_api_give_one_model(run, tmp_path):
    report = run("train", SAMPLE, "-C", "10", "--model", tmp_path / "m.json", "--json")
    table = np.loadtxt(SAMPLE)
    model = smo_gui.train(table[:, :2], table[:, 2], C=10)
    assert (report["n_points"], report["n_support"], report["b"]) == (
        120,
        len(model.support),
        pytest.approx(model.b),
    )
    decisions = run("predict", tmp_path / "m.json", SAMPLE, "--decision").split()
    assert np.array(decisions, float) == pytest.approx(model.decision_function(table[:, :2]))


def test_predict_uses_the_training_files_columns_and_spelling(run, tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    (tmp_path / "new.csv").write_text("height,mass\n55,25\nNA,3\n24,4\n")
    report = run("train", tmp_path / "pets.csv", "--scale", "range", "--model", tmp_path / "m.json")
    assert "Features: mass, height" in report
    assert "Skipped 1 row with a missing value: line 4" in report
    assert run("predict", tmp_path / "m.json", tmp_path / "new.csv").split() == ["dog", "NA", "cat"]


def test_the_report_suggests_scaling(run, tmp_path):
    (tmp_path / "d.txt").write_text("0 0 1\n1 500 -1\n")
    assert "--scale standard" in run("train", tmp_path / "d.txt")
    assert "--scale" not in run("train", tmp_path / "d.txt", "--scale", "range")


def test_a_run_that_falls_short_exits_with_1(run):
    assert (
        run("train", SAMPLE, "--solver", "platt", "--max-iter", 2, "--json", status=1)["status"]
        == "limit"
    )
    assert run("train", SAMPLE, "--solver", "textbook", "--json", status=1)["status"] == "stalled"


def test_sigmoid_claims_no_gap(run):
    report = run("train", SAMPLE, "--kernel", "sigmoid", "--coef0", "-1e-1", "--json")
    assert (report["status"], report["primal"], report["gap"]) == ("converged", None, None)
    assert "may be local" in run("train", SAMPLE, "--kernel", "sigmoid")


def test_check(run, tmp_path):
    (tmp_path / "d.txt").write_text("0\t0\t-1\n2\t0\t1\n5\t0\t1\n")
    words = ["check", tmp_path / "d.txt", tmp_path / "a.txt", "--kernel", "linear", "-C", 10]
    (tmp_path / "a.txt").write_text("[0.5 0.5 0. ]")
    report = run(*words, "--bias", "-1e0", "--json")
    assert (report["optimal"], report["dual"], report["violators"], report["hints"]) == (
        True,
        0.5,
        [],
        [],
    )
    (tmp_path / "a.txt").write_text("0.08 0 0.08")
    report = run(*words, "--json", status=1)
    assert (report["feasible"], report["violators"], report["optimal_dual"]) == (
        True,
        [2],
        pytest.approx(0.5),
    )
    assert "row 2: α = 0 needs y·f ≥ 1" in run(*words, status=1)
    (tmp_path / "a.txt").write_text("0.5 0.5")
    assert "2 alphas for 3 points" in run(*words, status=2)
    assert "-C" in run(*words[:-2], status=2)
    assert "--sigma" in run(*words, "--kernel", "rbf", status=2)


def test_tune_reports_the_best_cell(run, qapp, tmp_path):
    report = run("tune", SAMPLE, "--folds", 3, "--plot", tmp_path / "map.png", "--json")
    assert len(report["grid"]) == 225
    assert report["accuracy"] == max(cell["accuracy"] for cell in report["grid"]) > 0.9
    assert {key: report[key] for key in ("C", "sigma", "accuracy")} in report["grid"]
    with Image.open(tmp_path / "map.png") as image:
        assert len(image.getcolors(10**6)) > 30


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "missing.txt"], "Cannot read missing.txt"),
        (["train", SAMPLE, "-C", "-1"], "C must be a positive number"),
        (["train", SAMPLE, "-C", "nan"], "C must be"),
        (["train", SAMPLE, "--gamma", "0"], "gamma must be"),
        (["train", SAMPLE, "--kernel", "cubic"], "cubic"),
        (["train", SAMPLE, "--model", "m.pickle"], ".json, .model, .py"),
        (["train", SAMPLE, "--plot", "no/folder.png"], "no folder"),
        (["train", SAMPLE, "--plot", "p.png", "--size", "99999x5"], "pixels"),
        (["train", SAMPLE, "--plot", "p.png", "--features", "1"], "two features"),
        (["predict", SAMPLE, SAMPLE], "not a readable smo-gui model"),
        (["tune", SAMPLE, "--folds", "1"], "folds"),
        (["trian", SAMPLE], "not a command"),
    ],
)
def test_bad_input_gets_one_line(words, cause, run):
    message = run(*words, status=2)
    assert cause in message
    assert message.count("\n") == 1


def test_plots_need_no_display_and_reports_no_locale(tmp_path):
    plots = [word for kind in ("png", "gif") for word in ("--plot", tmp_path / f"p.{kind}")]
    result = program(
        "train",
        SAMPLE,
        *plots,
        "--size",
        "500x300",
        LC_ALL="C",
        PYTHONCOERCECLOCALE="0",
        PYTHONUTF8="0",
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "σ = " in result.stdout
    with Image.open(tmp_path / "p.png") as still, Image.open(tmp_path / "p.gif") as animation:
        assert still.size == animation.size == (500, 300)
        assert animation.n_frames > 5


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_a_window_that_cannot_open_says_what_to_do(variables):
    result = program(**variables)
    assert result.returncode == 2
    assert "needs a display" in result.stderr
    assert ("apt install" in result.stderr) == bool(variables)
