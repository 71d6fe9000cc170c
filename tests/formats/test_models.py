import io
import runpy
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.svm import _libsvm

import smo_gui
from smo_gui.data.dataset import ClassName, Dataset, Schema
from smo_gui.data.generators import generate
from smo_gui.formats.points import libsvm_pairs, write_points
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.reopening import solution_of

MOONS = generate("moons", 90)
X, y = MOONS.X * [1, 4] + [3, -2], np.where(np.arange(90) < 30, -1, MOONS.y)  # b is far from 0
QUERIES = np.random.default_rng(0).normal(X.mean(axis=0), 2, (40, 2))


@pytest.fixture(
    params=[(kernel, scale) for kernel in KERNELS for scale in ("none", "standard", "range")],
    ids=str,
)
def model(request):
    kernel, scale = request.param
    return smo_gui.train(X, y, kernel, np.float64(3), scale=scale, coef0=0.5, class_weight=2)


def libsvm_decisions(path, points):
    """Return the labels and the decision values that LIBSVM finds with this file of a C-SVC.

    `svm-predict` prints no decision values, so they come from the LIBSVM in scikit-learn, which
    reads no model files. Where the program is installed, it must read the file and agree.
    """
    heading, body = path.read_text().split("\nSV\n")
    fields = {key: values for key, *values in map(str.split, heading.splitlines())}
    assert fields["svm_type"] == ["c_svc"]
    (n_classes,), (n_vectors,) = (map(int, fields[key]) for key in ("nr_class", "total_sv"))
    rows = [line.split() for line in body.splitlines()]
    assert len(rows) == n_vectors
    unlabelled = "".join(f"0 {' '.join(row[n_classes - 1 :])}\n" for row in rows)
    vectors, _ = load_svmlight_file(
        io.BytesIO(unlabelled.encode()), n_features=points.shape[1], zero_based=False
    )
    kernels = {"linear": "linear", "polynomial": "poly", "rbf": "rbf", "sigmoid": "sigmoid"}
    parameters = {"degree": int, "gamma": float, "coef0": float}
    machine = {
        "support": np.arange(n_vectors, dtype=np.int32),
        "SV": vectors.toarray(),
        "nSV": np.array(fields["nr_sv"], np.int32),
        "sv_coef": np.array([row[: n_classes - 1] for row in rows], float).T.copy(),
        "intercept": -np.array(fields["rho"], float),
        "kernel": kernels[fields["kernel_type"][0]],
    } | {key: parse(*fields[key]) for key, parse in parameters.items() if key in fields}
    labels = np.array(fields["label"], int)[_libsvm.predict(points, **machine).astype(int)]
    if shutil.which("svm-predict"):
        indices = range(1, points.shape[1] + 1)
        data, out = path.with_name("data"), path.with_name("out")
        data.write_text("".join(f"0 {libsvm_pairs(indices, x)}\n" for x in points.tolist()))
        subprocess.run(["svm-predict", "-q", data, path, out], check=True)
        assert np.array_equal(np.loadtxt(out), labels)
    return labels, _libsvm.decision_function(points, **machine).squeeze()


def test_json_reloads_to_identical_decision_values(model, tmp_path):
    model.save(tmp_path / "m.json")
    again = smo_gui.load_model(tmp_path / "m.json")
    assert np.array_equal(again.decision_function(QUERIES), model.decision_function(QUERIES))
    assert (again.settings, again.b, list(again.support)) == (
        model.settings,
        model.b,
        list(model.support),
    )
    assert solution_of(again).fits[0].machine.decision(QUERIES) == pytest.approx(
        model.decision_function(QUERIES)
    )


def test_libsvm_gets_the_same_decision_values(model, tmp_path):
    if not model.machine.kernel.type.libsvm_name:
        with pytest.raises(ValueError, match=r"LIBSVM has no \w+ kernel"):
            model.save(tmp_path / "m.model")
        assert not list(tmp_path.iterdir())
        return
    model.save(tmp_path / "m.model")
    points = QUERIES
    if model.settings.scale != "none":
        _, low, high = np.loadtxt(tmp_path / "m.range", skiprows=2).T
        points = -1 + 2 * (QUERIES - low) / (high - low)  # what svm-scale does
    labels, values = libsvm_decisions(tmp_path / "m.model", points)
    assert values == pytest.approx(model.decision_function(QUERIES), abs=1e-9)
    assert np.array_equal(labels, model.predict(QUERIES))


def test_libsvm_gets_a_linear_model_far_from_the_origin_right(tmp_path):
    model = smo_gui.train(X + 1e9, y, "linear")
    model.save(tmp_path / "m.model")
    expected = model.decision_function(QUERIES + 1e9)
    assert libsvm_decisions(tmp_path / "m.model", QUERIES + 1e9)[1] == pytest.approx(
        expected, abs=1e-5
    )


def test_libsvm_gets_several_linear_machines_far_from_the_origin_right(tmp_path):
    data = generate("clusters", 100)
    model = smo_gui.train(data.X + 1e8, data.y, "linear")
    model.save(tmp_path / "m.model")
    labels, values = libsvm_decisions(tmp_path / "m.model", data.X + 1e8)
    assert -values == pytest.approx(model.decision_function(data.X + 1e8), abs=1e-5)
    assert np.array_equal(labels, model.predict(data.X + 1e8))


@pytest.mark.skipif(not shutil.which("svm-scale"), reason="LIBSVM's programs are not installed")
def test_libsvms_programs_take_the_exports(tmp_path):
    words = np.where(y > 0, "yes", "no")
    model = smo_gui.train(X, words, scale="standard")
    model.save(tmp_path / "m.model")
    write_points(tmp_path / "points.libsvm", Dataset(X, y, model.schema))
    scaled = subprocess.check_output(["svm-scale", "-r", "m.range", "points.libsvm"], cwd=tmp_path)
    (tmp_path / "scaled").write_bytes(scaled)
    subprocess.run(["svm-predict", "-q", "scaled", "m.model", "out"], cwd=tmp_path, check=True)
    assert np.array_equal(np.loadtxt(tmp_path / "out") > 0, model.predict(X) == "yes")


def test_the_numpy_module_stands_alone(model, tmp_path):
    model.save(tmp_path / "m.py")
    module = runpy.run_path(tmp_path / "m.py")
    assert module["decision_function"](QUERIES) == pytest.approx(
        model.decision_function(QUERIES), abs=1e-9
    )
    assert np.array_equal(module["predict"](QUERIES), model.predict(QUERIES))
    assert "smo_gui" not in (tmp_path / "m.py").read_text()


def test_names_stay_text_in_the_numpy_module(tmp_path):
    name = 'é\'"""]\nraise SystemExit({bias})'
    schema = Schema((name, "y"), name, (ClassName("no", "no"), ClassName(name, name)))
    replace(smo_gui.train(X, y), schema=schema).save(tmp_path / "m.py")
    module = runpy.run_path(tmp_path / "m.py")
    assert module["FEATURES"][0] == name
    assert set(module["predict"](X)) == {"no", name}
