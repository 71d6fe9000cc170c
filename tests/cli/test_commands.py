import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import smo_gui

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "resources" / "Data.txt"
PUBLIC = Path(os.environ.get("SMO_GUI_TEST_DATA", "none"), "expected.json")
CASES = json.loads(PUBLIC.read_text("utf-8")) if PUBLIC.exists() else []
PETS = "id,mass,height,pet\n1,4,25,cat\n2,5,23,cat\n3,3.5,NA,cat\n4,20,50,dog\n5,30,61,dog\n"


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
    [("R15_unlabelled.txt", "--label"), ("R_satdata.csv", "--label")],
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
    report = run(
        "train", tmp_path / "pets.csv", "--missing", "skip", "--model", tmp_path / "m.json"
    )
    assert "Features: mass, height" in report
    assert "Skipped for a missing value in 'height', by line: 4." in report
    assert run("predict", tmp_path / "m.json", tmp_path / "new.csv").split() == ["dog", "NA", "cat"]


def test_uneven_features_are_scaled_alike_everywhere_but_in_check(run, tmp_path):
    table = np.loadtxt(SAMPLE) * [1, 500, 1]
    np.savetxt(path := tmp_path / "d.txt", table)
    report, model = run("train", path, "--json"), smo_gui.train(table[:, :2], table[:, 2])
    assert (report["scale"], model.settings.scale) == ("standard", "standard")
    assert report["b"] == pytest.approx(model.b)
    assert run("tune", path, "--kernel", "linear", "--json")["scale"] == "standard"
    unscaled = run("train", path, "--scale", "none", "--json")
    assert unscaled["train_errors"] > report["train_errors"] + 5
    assert run("train", SAMPLE, "--json")["scale"] == "none"

    alphas, plain = (
        np.zeros(len(table)),
        smo_gui.train(table[:, :2], table[:, 2], sigma=99, scale="none"),
    )
    alphas[plain.support] = np.abs(plain.dual_coef)
    np.savetxt(tmp_path / "a.txt", alphas)
    words = ("check", path, tmp_path / "a.txt", "--kernel", "rbf", "-C", 1, "--sigma", 99, "--json")
    assert run(*words)["optimal"]
    assert run(*words, "--scale", "standard", status=1)["causes"] == ["unscaled"]


def test_the_default_scaling_wins_on_a_public_table(run, public_data):
    words = ("train", public_data / "OJ.csv", "--label", "Purchase", "--hold-out", 0.3, "--json")
    report = run(*words)
    assert report["test_errors"] / report["n_test"] < 0.2 < 1 - report["baseline"]


def test_the_report_leads_with_the_baseline_and_owns_up_to_one_class(run, tmp_path):
    X = np.random.default_rng(0).normal(size=(100, 2))
    rows = [f"{a},{b},{'bad' if k < 28 else 'good'}" for k, (a, b) in enumerate(X)]
    (tmp_path / "loans.csv").write_text("\n".join(["a,b,status", *rows]))
    words = ("train", tmp_path / "loans.csv", "-C", 0.01)
    first, second, third, *_ = run(*words).splitlines()
    assert first == "Training accuracy 72.0%."
    assert third.split() == ["Always", "answering", "“good”", "72.0%"]
    assert second.startswith("Every point is called “good”: try balanced class weights")
    report = run(*words, "--json")
    assert (report["target"], report["classes"], report["baseline"]) == (
        "status",
        ["bad", "good"],
        0.72,
    )
    assert (report["confusion"], report["recall"]) == ([[0, 28], [0, 72]], [0, 1])
    assert "Every point" not in run("train", SAMPLE)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full device")
def test_output_that_cannot_be_written_is_a_message(run, tmp_path):
    run("train", SAMPLE, "--model", tmp_path / "m.json")
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, ROOT / "main.py", "predict", tmp_path / "m.json", SAMPLE]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "Cannot write the output" in result.stderr


def test_piped_output_keeps_the_encoding_of_its_reader(run, tmp_path):
    (tmp_path / "d.csv").write_text("1.5,2,好\n3,4.5,坏\n", "utf-8")
    run("train", tmp_path / "d.csv", "--model", tmp_path / "m.json")
    command = [sys.executable, ROOT / "main.py", "predict", tmp_path / "m.json", tmp_path / "d.csv"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "gbk"})
    assert output.decode("gbk").split() == ["好", "坏"]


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
