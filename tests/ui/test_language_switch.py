"""Changing the language loses nothing: no job, no result, no typed text and no state of the run."""

import threading

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from smo_gui.app.state import Mode
from smo_gui.language import present_language
from smo_gui.ui.controls.speech import can_show, speak
from smo_gui.ui.tabs import tune
from smo_gui.ui.tabs.points_model import FILTERS
from smo_gui.ui.window import Window
from smo_gui.ui.work import opening
from tests.test_whole_tables import customers
from tests.ui.user import wait_until


@pytest.fixture(autouse=True)
def english_afterwards(user):
    if not can_show("zh"):
        pytest.skip("No Chinese font is installed.")
    yield
    speak("en")


def switch(user, language="zh"):
    user.do(f"language_{language}")
    wait_until(lambda: present_language() == language)


def held(monkeypatch, module, name):
    """Makes that function wait until the returned event is set."""
    released, function = threading.Event(), getattr(module, name)

    def when_released(*arguments):
        assert released.wait(120)
        return function(*arguments)

    monkeypatch.setattr(module, name, when_released)
    return released


def test_the_run_the_tools_and_the_history_stay(user):
    user.click((-15, 15))
    for command in ("live", "forward", "forward", "brush", "on_white", "equal", "tab_step"):
        user.do(command)
        user.settle()
    window, bounds = user.window, user.canvas.data_page.bounds
    user.choose(window.timeline.speed, 4.0)
    window.model_panel.more.click()
    window.centralWidget().setSizes([260, 600, 420])
    sizes, actions = window.centralWidget().sizes(), len(window.actions())
    checked = [action.isChecked() for action in window.actions()]
    switch(user)
    user.settle()
    assert window.menuBar().actions()[0].text() == "文件(&F)"
    assert [window.commands[name].iconText() for name in ("open", "undo")] == ["打开", "撤销"]
    assert (len(window.actions()), window.centralWidget().sizes()) == (actions, sizes)
    changed = [a for a, was in zip(window.actions(), checked, strict=True) if a.isChecked() != was]
    assert set(changed) == {window.commands["language_en"], window.commands["language_zh"]}
    state = user.session.state
    assert (state.is_live, state.mode, state.solution.counts.steps) == (False, Mode.PAUSED, 2)
    assert not window.model_panel.live.isChecked() and window.model_panel.more.isChecked()
    assert (window.timeline.speed.value, window.tabs.currentIndex()) == (4, 1)
    assert user.canvas.data_page.bounds == bounds and user.canvas.isVisible()
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert len(user.points) == 100 and not user.questions


def test_the_tabs_keep_their_results_and_what_was_typed(user):
    tab = user.tab("tune")
    tab.folds.setValue(3)
    tab.start_button.click()
    user.tab("race").start_button.click()
    check = user.tab("check")
    user.choose(check.kind, "alphas")
    QApplication.clipboard().setText(str(user.settle().alpha.tolist()))
    check.paste_button.click()
    QTest.keyClicks(check.bias, "-1.2")
    points = user.tab("points")
    user.choose(points.filter, list(FILTERS)[1])
    points.table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    user.settle()
    tuning, runners, order = tab.map, user.tab("race").runners, points.model.order.tolist()
    switch(user)
    assert user.tab("tune").map is tuning and user.tab("tune").map_is_current
    assert user.tab("race").runners == runners and user.tab("race").is_current
    check = user.tab("check")
    assert (check.bias.text(), check.verdict.optimal, check.is_current) == ("-1.2", True, True)
    assert user.tab("points").model.order.tolist() == order


def test_a_table_keeps_its_cross_validation(user, tmp_path):
    customers().to_csv(tmp_path / "table.csv", index=False)
    user.open(tmp_path / "table.csv")
    appraisal = user.tab("result").appraisal
    wait_until(lambda: appraisal.validation and appraisal.ranking)
    validation, ranking = appraisal.validation, appraisal.ranking
    switch(user)
    appraisal = user.tab("result").appraisal
    assert appraisal.validation is validation and appraisal.ranking is ranking


def test_tuning_that_is_under_way_goes_on(user, monkeypatch):
    released = held(monkeypatch, tune, "tune")
    user.tab("tune").start_button.click()
    switch(user)
    assert user.tab("tune").is_busy
    released.set()
    user.settle()
    assert user.tab("tune").map.is_finished


def test_a_file_that_is_being_read_still_opens(user, tmp_path, monkeypatch):
    (tmp_path / "three.txt").write_text("0 0 1\n1 1 -1\n2 0 1\n")
    released = held(monkeypatch, opening, "read_any")
    user.do("open", tmp_path / "three.txt")
    switch(user)
    released.set()
    user.settle()
    assert len(user.points) == 3


def test_a_gif_is_finished_in_one_language_before_the_change(user, tmp_path):
    user.dialog_steps.append(lambda dialog: dialog.findChild(QSpinBox).setValue(300))
    user.do("export_run", path := tmp_path / "run.gif")
    switch(user)
    with Image.open(path) as gif:
        assert gif.n_frames > 5


def test_every_window_changes(user, tmp_path):
    (other := Window(tmp_path / "home")).show()
    switch(user)
    assert other.menuBar().actions()[0].text() == "文件(&F)"
    assert other.close()
