"""An old or half-trained solution never passes for the present one, and never meets new rows."""

import json
import threading
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from smo_gui.picture.frame import VIEWS
from smo_gui.smo.native.compiled import compiling
from smo_gui.teach.history import History
from smo_gui.ui.tabs.tabs import TABS
from tests.reference import assert_optimal
from tests.test_whole_tables import customers
from tests.ui.user import wait_until

SAMPLE = Path(__file__).parents[2] / "resources" / "Data.txt"


def predicted(user, folder):
    user.files.append(SAMPLE)
    user.do("predict", path := folder / "predicted.csv")
    user.settle()
    return pd.read_csv(path)["predicted"].tolist()


@pytest.mark.parametrize("way", ["paused", "stopped", "limited", "left behind"])
def test_predict_uses_the_optimum_and_not_the_state_of_a_run(user, tmp_path, way):
    user.open(SAMPLE)
    expected = predicted(user, tmp_path)
    assert not user.notices
    user.do("live")
    if way == "limited":
        user.document.change_settings("", max_iter=1)
        user.train()
    else:
        user.press(Qt.Key.Key_Right)
        user.settle()
    if way == "stopped":
        user.do("stop")
    if way == "left behind":  # this ends the run, and its state stays on the plot
        user.document.change_settings("", solver="fast")
    user.settle()
    assert user.session.current.status != "converged"
    assert predicted(user, tmp_path) == expected
    assert "come from the optimum" in user.notices.pop()


def test_exporting_the_model_during_a_run_asks_which_one(user, tmp_path):
    user.press(Qt.Key.Key_Right)
    user.settle()
    user.answers += ["Cancel", "Export the optimum", "Export this state"]
    user.do("export_model")
    for name, status in (("a.json", "converged"), ("b.json", "stopped")):
        user.do("export_model", path := tmp_path / name)
        user.settle()
        assert json.loads(path.read_text())["status"] == status
    user.train()
    user.do("export_model", tmp_path / "c.json")
    user.settle()
    assert len(user.questions) == 3


def test_a_hidden_result_tab_does_not_score_the_last_file_on_new_test_rows(user, tmp_path):
    user.choose(user.window.data_panel.test, 0.3)
    customers().to_csv(tmp_path / "table.csv", index=False)
    appraisal = user.tab("result").appraisal
    appraisal.calm.setInterval(10**6)  # so that the test decides when the wait is over
    user.open(tmp_path / "table.csv")
    assert appraisal.calm.isActive()
    user.tab("step")
    user.do("undo")
    appraisal.calm.timeout.emit()
    user.settle()
    assert (user.errors, appraisal.ranking, appraisal.validation) == ([], None, None)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("is_undone", [False, True])
def test_an_old_solution_survives_a_change_of_the_classes(user, view, is_undone):
    user.choose(user.window.data_panel.test, 0.3)
    user.settle()
    if not is_undone:
        user.do("live")
    user.do("add_class")
    for x in range(-20, -10, 2):
        user.click((x, 15))
    user.choose(user.window.data_panel.test, 0.5)
    user.settle()
    if is_undone:
        user.do("live")
        while len(user.points.schema.classes) > 2:
            user.do("undo")
    for name in ("margin", view):
        user.do(f"view_{name}")
        user.settle()
    for tab in TABS:
        user.tab(tab)
    assert user.layers and not user.errors
    assert user.status.startswith("Not trained")


@pytest.mark.parametrize("reason", ["Compiling", "Waiting for the solver"])
def test_the_boundary_is_greyed_while_the_solver_is_held_up(user, monkeypatch, reason):
    entered, released, record = threading.Event(), threading.Event(), History.record

    def record_when_released(history):
        entered.set()
        released.wait()
        return record(history)

    monkeypatch.setattr(History, "record", record_when_released)
    try:
        user.press(Qt.Key.Key_Space)
        wait_until(entered.is_set)
        if reason == "Compiling":
            compiling.set()
        user.press(Qt.Key.Key_Escape)
        user.click((-15, 15))
        wait_until(lambda: user.canvas.scene.greyed)
        assert reason in user.canvas.notice
    finally:
        compiling.clear()
        released.set()
    assert_optimal(user.settle())
    assert not user.canvas.scene.greyed and not user.canvas.notice
