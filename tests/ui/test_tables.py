"""Whole tables in the window: importing, the Margin view and the slice, and handing over."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel

import smo_gui
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats.tables.column import Type
from tests.reference import gram
from tests.test_whole_tables import FEATURES, FRAME
from tests.ui.user import LEFT, PLAIN, wait_until


@pytest.fixture
def analyst(user, tmp_path):
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    user.open(tmp_path / "a.csv")
    wait_until(lambda: not user.canvas.is_gliding)
    return user


def look(user, view):
    user.do(f"view_{view}")
    user.settle()
    wait_until(lambda: not user.canvas.is_gliding)
    return user.canvas.scene


def test_a_table_opens_locked_in_the_margin_view_with_the_command_lines_model(
    analyst, run, tmp_path
):
    user, scene = analyst, analyst.canvas.scene
    model = smo_gui.train(FRAME[FEATURES], FRAME.churn)
    assert scene.places[:, 0] == pytest.approx(model.decision_function(FRAME), abs=1e-8)
    row = int(scene.places[:, 0].argmax())
    user.click(scene.places[row])
    assert (list(user.session.selection), len(user.points)) == ([row], 200)
    assert str(7000 + row) in user.window.work.gestures.describe(row)
    assert not user.window.commands["delete"].isEnabled()
    user.do("save_as", tmp_path / "a.smo")
    user.do("new")
    user.open(tmp_path / "a.smo")
    assert user.canvas.scene.places == pytest.approx(scene.places, abs=1e-6)
    assert (user.document.project.is_locked, user.points.ids[row]) == (True, str(7000 + row))
    report = run(
        "train", tmp_path / "a.smo", "--plot", tmp_path / "p.svg", "--view", "data", "--json"
    )
    assert report["dual"] == pytest.approx(user.session.solution.dual)
    assert run("train", tmp_path / "a.smo", "-C", 5, "--json")["C"] == 5


def test_a_table_of_two_features_is_locked_until_the_user_says(user, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,kind\n0,0,x\n1,0,x\n4,5,y\n5,5,y\n")
    user.open(tmp_path / "a.csv")
    user.click([2, 2])
    user.drag([0, 0], [1, 1], [2, 2])
    assert user.points.X.tolist() == [[0, 0], [1, 0], [4, 5], [5, 5]]
    user.window.data_panel.lock.click()
    user.click([2, 3])
    assert len(user.points) == 5


def test_the_dialog_changes_a_columns_role_and_type(user, tmp_path):
    def change(dialog):
        columns = dialog.columns
        assert [columns.item(k, 2).text()[:-2] for k in range(7)] == [
            "ID",
            *["feature"] * 5,
            "target",
        ]
        cell = columns.visualItemRect(columns.item(1, 2)).center()
        QTest.mouseClick(columns.viewport(), LEFT, PLAIN, cell)
        user.choose(columns.findChild(QComboBox), "out")
        columns.typed.emit(5, Type.CATEGORY)
        columns.typed.emit(2, Type.NUMBER)
        assert (dialog.can_accept, "not a number" in dialog.fault.text()) == (False, True)
        columns.typed.emit(2, Type.CATEGORY)

    FRAME.assign(store=FRAME.id % 3)[["id", *FEATURES, "store", "churn"]].to_csv(
        tmp_path / "a.csv", index=False
    )
    user.dialog_steps.append(change)
    user.open(tmp_path / "a.csv")
    assert user.points.schema.features == ("plan", "region", "spend", "store")
    assert user.points.schema.categories[3] == ("0", "1", "2")


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_the_margin_view_is_an_orthogonal_projection_onto_the_leading_component(analyst, kernel):
    analyst.document.change_settings("", kernel=kernel)
    fit = analyst.settle()
    space, up = fit.problem.space, analyst.canvas.scene.places[:, 1]
    X = space.encoder.apply(space.data.X)
    K = gram(X, X, kernel, space.sigma)
    u = K @ fit.beta / np.sqrt(fit.beta @ K @ fit.beta)
    centring = np.eye(len(K)) - 1 / len(K)
    component = np.linalg.eigh(centring @ (K - np.outer(u, u)) @ centring)[1][:, -1]
    assert abs(np.corrcoef(up, component)[0, 1]) == pytest.approx(1)


def test_the_margin_view_holds_steady_while_C_moves_and_train_plays(analyst):
    user, before = analyst, analyst.canvas.scene.places
    user.document.change_settings("", C=3.0)
    user.settle()
    final, bounds = user.canvas.scene.places, user.canvas.page.bounds
    assert np.corrcoef(before[:, 1], final[:, 1])[0, 1] > 0.95
    user.do("forward")
    fit = user.settle()
    assert user.canvas.scene.places[:, 0] == pytest.approx(fit.decisions)
    assert user.canvas.page.bounds[:2] == pytest.approx(bounds[:2])
    user.train()
    assert user.canvas.scene.places == pytest.approx(final, abs=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "fourier"])
@pytest.mark.parametrize("axes", [(0, 3), (2, 0), (1, 2)])
def test_a_slice_is_the_model_with_the_other_features_held_still(analyst, kernel, axes):
    user, bar = analyst, analyst.window.view_bar
    user.document.change_settings("", kernel=kernel)
    assert set(look(user, "data").cut.axes) == {0, 1}  # age and plan tell most
    user.session.look("data", axes)
    user.session.select(np.array([5]))
    fit = user.settle()
    bar.refresh()
    assert "7005" in bar.note.text()
    frame = user.session.frames.frame
    (left, right, bottom, top), shades = frame.viewport.bounds, frame.surface.shades
    for down, along in np.random.default_rng(0).integers(40, 360, (20, 2)):
        x = user.points.X[5].copy()
        x[list(axes)] = (
            left + (right - left) * along / (shades.shape[1] - 1),
            bottom + (top - bottom) * down / (len(shades) - 1),
        )
        for feature, count in ((1, 3), (2, 2)):
            x[feature] = (
                np.nan
                if not np.rint(x[feature]) < count + (feature == 1)
                else np.clip(np.rint(x[feature]), 0, count - 1)
            )
        assert shades[down, along] == pytest.approx(
            np.clip(32 * fit.machine.decision(x[None])[0] + 128, 0, 255), abs=1.01
        )


@pytest.mark.parametrize("scene", ["sigma", "classes", "regression", "novelty", "probabilities"])
def test_switching_views_glides_each_point_and_exports(user, scene, tmp_path):
    user.do(f"lesson_{scene}")
    fit = user.settle()
    user.do("view_margin")
    user.settle()
    start, end = user.canvas._ends
    assert len(start.layers["points"].X) == len(end.layers["points"].X) == len(user.points)
    places, rows = end.layers["points"].X, user.document.points.training_rows
    if fit is None:
        assert np.array_equal(places[:, 0] < 0, user.session.solution.scores.wrong)
    else:
        assert places[rows, int(scene == "regression")] == pytest.approx(fit.decisions)
    if scene == "sigma":  # the curve ends up straight
        assert np.abs(np.vstack(end.layers["boundary"].curves)[:, 0]).max() < 0.05
    user.do("export_plot", tmp_path / "p.svg")
    user.settle()
    assert any(
        title in (tmp_path / "p.svg").read_text() for title in ("f(x)", "predicted", "rival")
    )
    assert look(user, "data").projection is None


def test_the_result_tab_cross_validates_and_ranks_by_name(analyst, run, tmp_path):
    appraisal = analyst.tab("result").appraisal
    wait_until(lambda: appraisal.validation and appraisal.ranking)
    sigma = analyst.document.project.settings.sigma
    report = run("train", tmp_path / "a.csv", "--folds", 5, "--sigma", sigma, "--json")
    assert appraisal.scores.values["accuracy"].startswith(f"{report['cv_accuracy']:.1%} ± ")
    assert (set(appraisal.ranking.names[:2]), appraisal.ranking.names[-1]) == (
        {"age", "plan"},
        "spend",
    )
    analyst.choose(analyst.window.model_panel.kernel, "linear")
    w = analyst.settle().machine.scaled_w
    wait_until(lambda: appraisal.ranking and "Weights" in appraisal.ranking.meaning)
    assert appraisal.ranking.values[appraisal.ranking.names.index("age")] == pytest.approx(w[0])


def test_an_analysts_whole_job(user, public_data, tmp_path):
    user.dialog_steps.append(lambda dialog: user.choose(dialog.class_column, 1))
    user.open(public_data / "wdbc.data")
    user.choose(user.window.data_panel.test, 0.2)
    user.settle()
    tune = user.tab("tune")
    tune.start_button.click()
    user.settle()
    tune.refresh()
    assert "The 113 held-out rows give 9" in tune.summary.text()
    tune.use_best.click()
    user.settle()

    points = user.tab("points")
    user.choose(points.filter, "errors")
    points.table.selectRow(0)
    wrong_id = points.model.index(0, 0).data()
    assert user.points.ids[user.session.selection].tolist() == [wrong_id]
    user.do("export_plot", tmp_path / "margin.svg")

    rows = pd.read_csv(public_data / "wdbc.data", names=[f"column {k}" for k in range(1, 33)])
    rows.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    user.files.extend([tmp_path / "new.csv", tmp_path / "scored.csv"])
    user.do("predict")
    user.settle()
    scored = pd.read_csv(tmp_path / "scored.csv")
    missed = scored["column 1"][scored.predicted != scored["column 2"]]
    assert (str(missed.iloc[0]), len(missed)) == (wrong_id, points.model.rowCount())
    assert "f(x)" in (tmp_path / "margin.svg").read_text()


def test_show_opens_the_window_on_a_frame(user, monkeypatch):
    class Child:
        def __init__(self, command):
            assert command[1:3] == ["-m", "smo_gui"]
            user.open(Path(command[3]))

        def wait(self):
            pass

    monkeypatch.setattr(subprocess, "Popen", Child)
    smo_gui.show(FRAME[FEATURES], FRAME.churn, C=2)
    expected = smo_gui.train(FRAME[FEATURES], FRAME.churn, C=2).decision_function(FRAME)
    assert user.canvas.scene.places[:, 0] == pytest.approx(expected, abs=1e-8)
    assert user.document.origin.save_path is None


def test_novelty_takes_back_a_guessed_target_and_then_has_no_classes(user, tmp_path):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=60), rng.integers(3, size=60), rng.normal(size=(60, 2))])
    np.savetxt(tmp_path / "t.csv", X, "%.4g", ",", header="a,doors,b,c", comments="")
    user.dialog_steps.append(lambda dialog: user.choose(dialog.task, Target.NONE))
    user.open(tmp_path / "t.csv")
    assert user.points.schema.features == ("a", "doors", "b", "c")
    with pytest.raises(InputError, match="no classes"):
        user.document.change_task("classify")


def test_an_opened_model_quotes_no_baseline_from_its_support_vectors(user, tmp_path):
    user.do("export_model", tmp_path / "m.json")
    user.settle()
    user.do("export_points", tmp_path / "test.csv")
    user.settle()
    user.open(tmp_path / "m.json")
    user.do("test", tmp_path / "test.csv")
    user.settle()
    texts = " ".join(
        each.text() for each in user.tab("result").findChildren(QLabel) if each.isVisible()
    )
    assert "On the test points" in texts and "Always answering" not in texts


def test_long_class_names_leave_the_figures_in_sight(user, tmp_path):
    names = ["Adelie penguin (Pygoscelis adeliae)", "Gentoo penguin (Pygoscelis papua)"]
    X = np.random.default_rng(0).normal(size=(60, 3))
    frame = pd.DataFrame(X, columns=list("abc")).assign(label=np.take(names, X[:, 0] > 0))
    frame.to_csv(tmp_path / "t.csv", index=False)
    user.open(tmp_path / "t.csv")
    tab = user.tab("result")
    user.settle()
    labels = [each for each in tab.findChildren(QLabel) if each.isVisible()]
    assert any("“Gentoo penguin (Pygosce…”" in each.text() for each in labels)
    assert all(each.visibleRegion().boundingRect().width() in (0, each.width()) for each in labels)
