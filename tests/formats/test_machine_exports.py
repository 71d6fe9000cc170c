"""Every machine in every model format, and LIBSVM's own programs on the results."""

import runpy
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics import log_loss

import smo_gui
from smo_gui.data.generators import generate
from smo_gui.formats.points import libsvm_pairs
from smo_gui.svm.reopening import solution_of

MACHINES = {
    "classes": ("clusters", {}),
    "weighted": ("pinwheel", {"class_weight": "balanced"}),
    "nu": ("pinwheel", {"nu": 0.8}),
    "hard": ("blobs", {"C": np.inf}),
    "probability": ("moons", {"probability": True}),
    "probabilities": ("clusters", {"probability": True}),
    "regression": ("hills", {"task": "regress"}),
    "nu regression": ("wave", {"task": "regress", "nu": 0.4}),
    "no vectors": ("wave", {"task": "regress", "epsilon": 50}),
    "novelty": ("cloud", {"task": "novelty"}),
}

needs_libsvm = pytest.mark.skipif(
    not shutil.which("svm-predict"), reason="LIBSVM's programs are not installed"
)


def read_probabilities(path):
    """Return the output of `svm-predict -b 1`, with a column for each class in sorted order."""
    heading, *lines = path.read_text().splitlines()
    return np.loadtxt(lines)[:, 1:][:, np.argsort(np.array(heading.split()[1:], float))]


@pytest.fixture(params=[(m, k) for m in MACHINES for k in ("linear", "rbf", "poly")], ids=str)
def trained(request):
    (shape, options), kernel = MACHINES[request.param[0]], request.param[1]
    data = generate(shape, 83)
    X = data.X + 6
    scale = "none" if kernel == "linear" else "standard"
    model = smo_gui.train(X, data.y, kernel, scale=scale, coef0=1.0, degree=2, **options)
    return model, np.vstack([X, X + np.random.default_rng(0).normal(size=X.shape)])


def test_json_reloads_whole_and_can_be_drawn(trained, tmp_path):
    model, X = trained
    model.save(tmp_path / "m.json")
    again = smo_gui.load_model(tmp_path / "m.json")
    assert again.settings == model.settings
    assert np.array_equal(again.decision_function(X), model.decision_function(X))
    assert np.array_equal(again.predict(X), model.predict(X))
    if len(model.support):
        drawn = np.transpose([fit.machine.decision(X) for fit in solution_of(again).fits])
        assert drawn == pytest.approx(model.decisions(X), abs=1e-8)


def test_the_numpy_module_answers_alike(trained, tmp_path):
    model, X = trained
    model.save(tmp_path / "m.py")
    module = runpy.run_path(tmp_path / "m.py")
    assert module["decision_function"](X) == pytest.approx(model.decision_function(X), abs=1e-8)
    assert module["predict"](X) == pytest.approx(model.predict(X))
    if model.settings.probability:
        assert module["predict_proba"](X) == pytest.approx(model.predict_proba(X))


@needs_libsvm
def test_svm_predict_answers_alike(trained, tmp_path):
    model, X = trained
    model.save(tmp_path / "m.model")
    lines = (f"0 {libsvm_pairs(model.schema.indices, x)}\n" for x in X.tolist())
    (tmp_path / "data").write_text("".join(lines))
    if (tmp_path / "m.range").exists():
        scaled = subprocess.check_output(["svm-scale", "-r", "m.range", "data"], cwd=tmp_path)
        (tmp_path / "data").write_bytes(scaled)
    chances = str(int(model.settings.probability))
    subprocess.run(
        ["svm-predict", "-q", "-b", chances, "data", "m.model", "out"], cwd=tmp_path, check=True
    )
    out = np.loadtxt(tmp_path / "out", skiprows=int(chances), ndmin=2)
    assert out[:, 0] == pytest.approx(model.predict(X), abs=1e-4)
    if model.settings.probability:
        found = read_probabilities(tmp_path / "out")
        assert found == pytest.approx(model.predict_proba(X), abs=1e-4)


@needs_libsvm
@pytest.mark.parametrize("shape", ["moons", "gaussians", "clusters", "pinwheel"])
def test_log_loss_is_within_five_percent_of_libsvms(shape, tmp_path):
    """scikit-learn is dropping LIBSVM's own probabilities, so the programs are the peer."""
    data, test = generate(shape, 600, 0.9), generate(shape, 3000, 0.9, seed=1)
    model = smo_gui.train(data.X, data.y, probability=True, scale="none")
    for name, part in (("train", data), ("test", test)):
        dump_svmlight_file(part.X, part.y, str(tmp_path / name), zero_based=False)
    for command in (
        f"svm-train -q -b 1 -g {model.machine.kernel.gamma} train peer",
        "svm-predict -q -b 1 test peer out",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    p = read_probabilities(tmp_path / "out")
    p /= p.sum(axis=1, keepdims=True)  # they are printed to six digits
    assert log_loss(test.y, model.predict_proba(test.X)) <= 1.05 * log_loss(test.y, p)
