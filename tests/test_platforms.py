"""What differs on other systems and in other environments, simulated where need be."""

import errno
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import smo_gui
from smo_gui.cli.main import main
from smo_gui.data.generators import generate
from smo_gui.smo.kernels import KERNELS
from smo_gui.ui.plot.renderer import child_environment
from tests.reference import gram

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "resources" / "Data.txt"


def python(program, *arguments, variables=None, **streams):
    """Run a program in a new interpreter, with Python's default encoding and buffering."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return subprocess.run(
        [sys.executable, "-c", program, *arguments],
        cwd=ROOT,
        env=inherited | (variables or {}),
        **({"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams),
    )


def without_jit(program, given):
    """Return the `result` that the program computes from `given`. A warning is an error."""
    process = python(
        "import pickle, sys, warnings\n"
        "warnings.simplefilter('error')\n"
        "given = pickle.load(sys.stdin.buffer)\n"
        f"{program}\n"
        "pickle.dump(result, sys.stdout.buffer)",
        variables={"NUMBA_DISABLE_JIT": "1"},
        input=pickle.dumps(given),
    )
    assert process.returncode == 0, process.stderr.decode()
    return pickle.loads(process.stdout)


def test_the_same_models_are_trained_with_the_jit_disabled():
    cases = [
        *(("moons", 2, {"kernel": kernel}) for kernel in KERNELS),
        *(("moons", 8, {"kernel": kernel}) for kernel in KERNELS),
        *(("moons", 2, {"solver": solver}) for solver in ("platt", "second-order")),
        ("moons", 2, {"nu": 0.5}),
        ("moons", 2, {"C": np.inf}),
        ("clusters", 2, {"probability": True}),
        ("wave", 1, {"task": "regress"}),
        ("cloud", 2, {"task": "novelty", "nu": 0.2}),
    ]
    problems = []
    for shape, n_features, options in cases:
        data = generate(shape, 30)
        noise = np.random.default_rng(0).normal(0, 0.3, (30, n_features))
        problems.append((np.hstack([data.X, noise])[:, :n_features], data.y, options))
    results = without_jit(
        "import smo_gui\n"
        "result = []\n"
        "for X, y, options in given:\n"
        "    model = smo_gui.train(X, y, **options)\n"
        "    result.append((model.status, model.decision_function(X), model.predict(X)))",
        problems,
    )
    for (X, y, options), (status, values, answers) in zip(problems, results, strict=True):
        model = smo_gui.train(X, y, **options)
        assert status == "converged", options
        assert values == pytest.approx(model.decision_function(X), abs=5e-3), options
        is_clear = (np.abs(values).reshape(len(X), -1) > 5e-3).all(axis=1)
        assert answers[is_clear] == pytest.approx(model.predict(X)[is_clear], abs=5e-3), options


@pytest.mark.parametrize(("method", "n_features"), [("Patches", 2), ("Blocks", 8)])
def test_the_kernel_sums_of_large_data_work_with_the_jit_disabled(method, n_features):
    rng = np.random.default_rng(0)
    X, Z = rng.uniform(0, 1, (2, 200, n_features))
    weights = rng.normal(size=200)
    found = without_jit(
        "from smo_gui.smo import kernel_sums\n"
        "from smo_gui.smo.native.vector_math import by_feature\n"
        "kernel, X, Z, weights = given\n"
        f"result = kernel_sums.{method}(kernel, by_feature(X)).sums(by_feature(Z), weights)",
        (smo_gui.train([[0], [1]], [0, 1], "rbf", gamma=1.0).machine.kernel, X, Z, weights),
    )
    assert found == pytest.approx(gram(X, Z, "rbf") @ weights, abs=1e-9)


def test_the_window_waits_for_no_compiler_with_the_jit_disabled():
    assert without_jit(
        "from smo_gui.smo.native.compiled import is_cached\nresult = is_cached(given)", print
    )


RUN = "import sys\nfrom smo_gui.cli.main import main\nsys.exit(main())"
# The libraries are loaded first, since they would take the platform's name at its word.
AS_ON_WINDOWS = """
import errno, io, os, sys
import smo_gui.cli.arguments

class Output(io.FileIO):
    def write(self, data):
        if os.path.samestat(os.fstat(1), os.stat(os.devnull)):
            return len(data)
        sys.platform = "win32"
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))

sys.stdout = io.TextIOWrapper(io.BufferedWriter(Output(1, "w", closefd=False)))
"""
simulates_windows = pytest.mark.skipif(sys.platform == "win32", reason="this is Windows itself")


@pytest.fixture
def model_file(run, tmp_path):
    run("train", SAMPLE, "--model", tmp_path / "m.json")
    return tmp_path / "m.json"


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    "prelude", ["", pytest.param(AS_ON_WINDOWS, marks=simulates_windows)], ids=["here", "Windows"]
)
def test_a_closed_pipe_ends_the_program_quietly(prelude, model_file, closed_pipe):
    process = python(prelude + RUN, "predict", model_file, SAMPLE, stdout=closed_pipe)
    assert process.returncode == 0
    assert process.stderr in (b"", python(RUN, "predict", model_file, SAMPLE).stderr)


def test_the_closed_pipe_may_be_standard_error_too(model_file, closed_pipe):
    streams = {"stdout": closed_pipe, "stderr": closed_pipe}
    assert python(RUN, "predict", model_file, SAMPLE, **streams).returncode == 0


@simulates_windows
def test_an_invalid_argument_is_still_a_failure_when_the_output_is_a_file(model_file, tmp_path):
    with (tmp_path / "out").open("wb") as file:
        process = python(AS_ON_WINDOWS + RUN, "predict", model_file, SAMPLE, stdout=file)
    assert process.returncode == 2
    assert f"Cannot write the output: {os.strerror(errno.EINVAL)}." in process.stderr.decode()


def test_commands_run_with_no_console(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    model = tmp_path / "m.json"
    assert main(["train", str(SAMPLE), "--model", str(model)]) == 0
    assert main(["predict", str(model), str(SAMPLE)]) == 0
    assert main(["train", str(tmp_path / "absent.csv")]) == 2
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["--help"])
    assert sys.stdout is sys.stderr is None


def test_piped_output_is_utf8_whatever_the_locale():
    process = python(RUN, "train", SAMPLE, variables={"LC_ALL": "C"})
    assert "σ = " in process.stdout.decode("utf-8")


def test_what_a_chosen_encoding_lacks_is_escaped():
    process = python(RUN, "train", SAMPLE, variables={"PYTHONIOENCODING": "cp1252"})
    assert process.returncode == 0
    assert r"\u03c3 = " in process.stdout.decode("cp1252")


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("darwin", {"QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM": "1"}),
        ("linux", {"QT_QPA_PLATFORM": "offscreen"}),
        ("win32", {}),
    ],
)
def test_the_process_that_renders_exports_stays_off_the_screen(platform, expected, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", {})
        patch.setattr(sys, "platform", platform)
        variables = child_environment()
    del variables["PYTHONPATH"]
    assert variables == expected


def test_libraries_are_loaded_only_when_they_are_needed():
    process = python(
        "import sys\n"
        "from smo_gui.cli.main import main\n"
        "assert 'numpy' not in sys.modules\n"
        "assert main(sys.argv[1:]) == 0\n"
        "assert not {'PySide6', 'tqdm'} & set(sys.modules)",
        "train",
        SAMPLE,
    )
    assert process.returncode == 0, process.stderr.decode()


def test_qt_that_cannot_be_loaded_is_a_message(tmp_path):
    program = f"import sys\nsys.modules['PySide6'] = None\n{RUN}"
    process = python(program, "train", SAMPLE, "--plot", tmp_path / "plot.png")
    assert process.returncode == 2
    assert process.stderr.startswith(b"smo-gui: Qt cannot be loaded")
