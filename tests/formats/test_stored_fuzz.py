"""A damaged model or project, of any version, either works or is a clear error."""

import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smo_gui
from smo_gui.app.loading import read_any
from smo_gui.data.errors import InputError
from smo_gui.data.generators import generate
from smo_gui.data.points import Points
from smo_gui.data.progress import no_progress
from smo_gui.formats.models import write_model
from smo_gui.formats.stored.model import read_model
from smo_gui.formats.stored.project import Project, write_project
from smo_gui.formats.stored.staging import Staging
from smo_gui.formats.tables import choose, extract, read_table
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course, Relay
from smo_gui.svm.settings import Settings
from smo_gui.svm.solve import solve_all
from tests.test_whole_tables import customers

EXAMPLES = int(os.environ.get("SMO_GUI_TEST_FILES", 500))
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("originals"), customers(24)
    text, numbers = table.select_dtypes(exclude="number"), np.arange(24.0)
    for name, y, options in (
        (
            "classes",
            numbers % 3,
            {"probability": True, "class_weight": "balanced", "kernel": "fourier"},
        ),
        ("quantity", numbers, {"task": "regress", "nu": 0.5, "kernel": "linear"}),
        ("novelty", None, {"task": "novelty"}),
    ):
        X = text.iloc[:, -2:].assign(size=np.where(numbers % 5, numbers / 2, np.nan))
        smo_gui.train(X, y, missing="fill", **options).save(folder / f"{name}.json")
        project, _ = read_any(folder / f"{name}.json", no_progress)
        write_project(folder / f"{name}.smo", project, Staging(rival=(0, 0, 1, 1)))
    curve = Project(Points.of(generate("wave", 12)), Settings(task="regress", sigma=1.0))
    write_project(folder / "curve.smo", curve, Staging())
    released = Path(__file__).parent.glob("stored/*-1.*")
    table = read_table(Path(__file__).parents[1] / "faults" / "files" / "repeated_patients.csv")
    grouped = Points.of(extract(table, choose(table)).dataset.take(slice(0, 240, 20)))
    write_project(folder / "grouped.smo", Project(grouped, Settings(sigma=1.0)), Staging())
    return [path.read_text("utf-8") for path in (*sorted(folder.iterdir()), *sorted(released))]


def damage(file, draw):
    holder = file
    while True:
        key = draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        value = holder[key]
        if not value or not isinstance(value, dict | list) or draw(st.integers(0, 3)) == 0:
            break
        holder = value
    if draw(st.integers(0, 5)) == 0:
        del holder[key]
    else:
        holder[key] = draw(JUNK | st.sampled_from(WORDS))


WORDS = [0, 1, 2, 3, -1, 0.5, "regress", "novelty", "classify", "linear", "poly", "inf", True]


def use(path):
    project, origin = read_any(path, no_progress)
    with suppress(InputError):  # it may be sound, and yet have nothing to train on
        if origin.model:
            model = read_model(path)
            assert not np.isnan(model.predicted(model.vectors)).any()
            for suffix in (".json", ".py", ".model"):
                smo_gui.load_model(path).save(path.with_name("again").with_suffix(suffix))
        elif len(project.points.training):
            quick = project.settings.changed(solver="fast", max_iter=3)
            solve_all(Plan.of(project.points.training, quick))


@settings(max_examples=EXAMPLES)
@given(st.data())
def test_any_damage_loads_or_is_a_clear_error(originals, tmp_path_factory, data):
    path, draw = tmp_path_factory.getbasetemp() / "damaged", data.draw
    file = json.loads(originals[draw(st.integers(0, len(originals) - 1))])
    for _ in range(draw(st.integers(1, 2))):
        damage(file, draw)
    content = json.dumps(file).encode()
    if draw(st.integers(0, 9)) == 0:
        content = content[: draw(st.integers(1, len(content)))] + draw(st.binary(max_size=9))
    path.write_bytes(content)
    try:
        use(path)
    except InputError as error:
        assert "damaged" in str(error)


def test_a_model_that_was_stopped_before_its_last_class_says_why_it_cannot_be_drawn(tmp_path):
    relay = Relay(Course(Plan.of(generate("clusters", 50), Settings())))
    relay.advance(until_step=1)
    write_model(tmp_path / "early.json", relay.solution().model)
    assert read_model(tmp_path / "early.json").status == "stopped"
    with pytest.raises(InputError, match="a class without support vectors"):
        read_any(tmp_path / "early.json", no_progress)
