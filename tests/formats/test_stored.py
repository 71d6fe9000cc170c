"""The stored formats: files from released versions, damaged files, and failed writes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import smo_gui
from smo_gui.data.errors import InputError
from smo_gui.formats.files import write_atomically
from smo_gui.formats.stored.model import read_model
from smo_gui.formats.stored.project import read_project, write_project
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.settings import Settings
from tests.reference import gram

MODEL, PROJECT = (
    Path(__file__).parent / "stored" / name for name in ("model-1.json", "project-1.smo")
)
FIRST = MODEL.parent / "released-1"
RELEASED = json.loads((FIRST / "expected.json").read_bytes())
SECOND = MODEL.parent / "released-2"
RELEASED_2 = json.loads((SECOND / "expected.json").read_bytes())


def test_a_version_1_model_means_what_the_manual_says():
    file, x = json.loads(MODEL.read_text("utf-8")), np.array([[4.0, 25], [20, 50]])
    scaled = (
        (np.array(points) - file["shift"]) / file["divisor"] for points in (x, file["vectors"])
    )
    expected = gram(*scaled, "rbf", file["gamma"] ** -0.5) @ file["coefficients"] + file["bias"]
    model = smo_gui.load_model(MODEL)
    assert model.decision_function(x) == pytest.approx(expected)
    assert model.predict(x).tolist() == ["cat", "dog"]
    assert (model.schema.features, model.schema.layout.features) == (("mass", "height"), (1, 2))


def test_a_version_1_project_opens_whole_and_saves_the_same(tmp_path):
    project, view = read_project(PROJECT)
    points = project.points
    assert points.all.X.tolist() == [[4, 25], [5, 23], [20, 50], [0.1, 1e-9]]
    assert (points.all.y.tolist(), points.roles.tolist()) == ([-1, -1, 1, 1], [0, 1, 0, 2])
    assert (points.all.schema.features, points.all.schema.classes[1].text) == (
        ("mass", "höhe"),
        "dog",
    )
    assert project.settings == Settings(
        "poly", 5, 1.5, "range", "balanced", "platt", 1e-4, 50, 7, {"degree": 2, "coef0": 1}
    )
    assert (project.note, project.sigma_is_auto, view.bounds) == (
        "Try C = 1.",
        False,
        (0, 40, 10, 70),
    )
    write_project(tmp_path / "again.smo", project, view)
    again, same_view = read_project(tmp_path / "again.smo")
    assert (again.settings, again.note, same_view) == (project.settings, project.note, view)
    assert again.points.all.has_points_of(points.all)
    assert (again.points.all.schema, list(again.points.roles)) == (points.all.schema, [0, 1, 0, 2])


@pytest.mark.parametrize("name", RELEASED["models"])
def test_released_models_give_their_answers_also_when_saved_again(name, run, tmp_path):
    smo_gui.load_model(FIRST / name).save(tmp_path / name)
    old, new = (json.loads((folder / name).read_bytes()) for folder in (FIRST, tmp_path))
    assert new["version"] == 3
    assert all(new[key] == old[key] for key in old.keys() - {"version", "schema", "settings"})
    assert old["settings"].items() <= new["settings"].items()
    for folder in (FIRST, tmp_path):
        words, expected = (
            ("predict", folder / name, FIRST / "new_trees.csv"),
            RELEASED["models"][name],
        )
        assert run(*words).splitlines() == expected["predict"]
        *found, gap = run(*words, "--decision").splitlines()
        assert np.array(found, float) == pytest.approx(np.array(expected["decision"][:-1], float))
        assert gap == "NA"


@pytest.mark.parametrize("name", RELEASED["projects"])
def test_released_projects_give_their_fits(name):
    (project, view), expected = read_project(FIRST / name), RELEASED["projects"][name]
    stored, fit = (
        json.loads((FIRST / name).read_bytes()),
        solve(Problem.of(project.points.training, project.settings)),
    )
    assert (len(fit.beta), len(project.points.test)) == (expected["n_points"], expected["n_test"])
    assert fit.certificate.dual == pytest.approx(expected["dual"], rel=2e-4)
    assert fit.misclassified.sum() == expected["train_errors"]
    assert (project.note, view.bounds and list(view.bounds)) == (stored["note"], stored["view"])
    assert project.settings.scale == stored["settings"]["scale"]


@pytest.mark.parametrize("name", RELEASED_2["models"])
def test_models_of_release_2_give_their_answers_also_when_saved_again(name, run, tmp_path):
    def numbers(lines):
        return np.array([line.replace("NA", "nan").split() for line in lines], float)

    smo_gui.load_model(SECOND / name).save(tmp_path / name)
    for folder in (SECOND, tmp_path):
        for kind, expected in RELEASED_2["models"][name].items():
            option = [] if kind == "predict" else [f"--{kind}"]
            found = run("predict", folder / name, SECOND / "new_plots.csv", *option).splitlines()
            if kind == "predict" and not name.startswith("regression"):
                assert found == expected
            else:
                assert numbers(found) == pytest.approx(numbers(expected), rel=1e-12, nan_ok=True)


def test_a_weighted_model_of_release_2_still_predicts_its_most_probable_class(tmp_path):
    stored = json.loads((SECOND / "classes-probability.json").read_bytes())
    stored["settings"]["class_weight"] = "balanced"
    (tmp_path / "m.json").write_text(json.dumps(stored))
    assert read_model(tmp_path / "m.json").class_weights is None


@pytest.mark.parametrize("name", RELEASED_2["projects"])
def test_projects_of_release_2_keep_their_settings_also_when_saved_again(name, run, tmp_path):
    write_project(tmp_path / name, *read_project(SECOND / name))
    old, new = (json.loads((folder / name).read_bytes()) for folder in (SECOND, tmp_path))
    assert all(new[key] == old[key] for key in old.keys() - {"version", "schema"})
    for folder in (SECOND, tmp_path):
        report, expected = run("train", folder / name, "--json"), RELEASED_2["projects"][name]
        for key, value in expected.items():
            assert report[key] == (value if key == "task" else pytest.approx(value, rel=2e-4))


def test_a_version_1_model_of_a_libsvm_file_gets_its_indices_back(tmp_path):
    file = json.loads(MODEL.read_bytes())
    file["schema"] |= {"features": ["feature 0", "feature 2"]}
    file["schema"]["layout"] = {"features": [0, 2], "label": 3, "width": 4, "named": False}
    (tmp_path / "m.json").write_text(json.dumps(file))
    assert read_model(tmp_path / "m.json").schema.indices == [0, 2]


@pytest.mark.parametrize(("path", "read"), [(MODEL, read_model), (PROJECT, read_project)])
def test_a_newer_version_is_refused_by_name(path, read, tmp_path):
    newer = json.loads(path.read_bytes()) | {"version": 4, "settings": "of another shape"}
    (tmp_path / "newer").write_text(json.dumps(newer))
    with pytest.raises(InputError, match=r"version 4 of the smo-gui .* up to version 3"):
        read(tmp_path / "newer")


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "kept").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left on device"):
        write_atomically(tmp_path / "kept", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(tmp_path / "no folder" / "file", "new")


def test_a_kill_during_saves_leaves_a_whole_file(tmp_path):
    program = (
        "import sys, pathlib; from smo_gui.formats.files import write_atomically\n"
        "for n in range(10**6): write_atomically(pathlib.Path(sys.argv[1]), str(n % 10) * "
        "3_000_000); print(flush=True)"
    )
    for delay in (0.0, 0.002, 0.005, 0.011):
        with subprocess.Popen(
            [sys.executable, "-c", program, tmp_path / "file"], stdout=subprocess.PIPE
        ) as writer:
            writer.stdout.readline()
            time.sleep(delay)
            writer.kill()
        content = (tmp_path / "file").read_text()
        assert content == content[0] * 3_000_000
