"""No work is lost, nothing is guessed unasked, and nothing that the program keeps can stop it."""

import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QSpinBox

import smo_gui
from smo_gui.app.state import Mode
from smo_gui.data.targets import Target
from tests.reference import assert_optimal
from tests.ui.user import LEFT, User, wait_until

SAMPLE = Path(__file__).parents[2] / "resources" / "Data.txt"
FAULTS = Path(__file__).parents[1] / "formats" / "faults"


@pytest.mark.parametrize("name", ["work.smo", "Data.txt"])
def test_save_asks_when_the_file_has_changed(user, tmp_path, name):
    user.do("save_as", path := tmp_path / name)
    user.do("new")
    user.open(path)
    user.click((20, -10))
    user.do("save")
    assert not user.questions
    path.write_text("someone else's")
    user.click((21, -8))
    user.answers += ["Cancel", "Overwrite"]
    user.do("save")
    assert (path.read_text(), user.document.is_modified) == ("someone else's", True)
    user.do("save")
    user.do("new")
    user.open(path)
    assert len(user.points) == 102


def test_saving_as_text_says_what_it_cannot_keep(user, tmp_path):
    user.document.edit("Note", note="Try C = 1.")
    user.answers += ["Save", "Save as a project…"]
    user.files += [tmp_path / "a.txt", tmp_path / "a.smo"]
    assert user.window.close()
    assert "the note" in user.questions[-1]
    assert not (tmp_path / "a.txt").exists()
    assert "Try C = 1." in (tmp_path / "a.smo").read_text()


def test_an_edited_test_point_is_unsaved_work(user):
    user.do("test", SAMPLE)
    user.settle()
    assert not user.window.isWindowModified()
    user.session.select(np.array([len(user.points) - 1]))
    user.do("flip")
    assert user.window.isWindowModified()
    user.do("undo")
    assert not user.window.isWindowModified()


def test_weights_survive_edits_and_a_project(user, tmp_path):
    user.open(FAULTS / "weighted.arff")
    user.do("lock")
    user.click((2.5, 4))
    user.do("save_as", tmp_path / "w.smo")
    user.do("new")
    assert user.open(tmp_path / "w.smo").cost == pytest.approx(np.array([*range(1, 9), 1]))


def test_a_range_file_passes_the_same_question_as_the_model(user, tmp_path):
    (ranges := tmp_path / "m.range").write_text("mine")
    user.choose(user.window.model_panel.scaling, "standard")
    user.settle()
    user.answers += ["Cancel", "Replace"]
    user.do("export_model", tmp_path / "m.model")
    user.settle()
    assert (ranges.read_text(), (tmp_path / "m.model").exists()) == ("mine", False)
    user.do("export_model", tmp_path / "m.model")
    user.settle()
    assert ranges.read_text().startswith("x\n")


@pytest.mark.parametrize(
    "content",
    [
        "geometry=\npanels=abc\ntheme=7\nrecent=\nfolder=a,b",
        "geometry=@Variant(\\0\\0\\0\\x7f)\npanels=@ByteArray(xyz)\ntheme=a,b\nrecent=@Size(1 2)",
    ],
)
def test_damaged_preferences_give_the_defaults(qtbot, tmp_path, content):
    (tmp_path / "preferences.ini").write_text(f"[General]\n{content}\n")
    (tmp_path / "recovery").write_text("not a folder")
    user = User(tmp_path)
    user.window.restoring.offer_leftovers()
    assert not user.questions
    assert (user.window.work.theme.choice, user.window.work.preferences.recent_files) == (
        "system",
        [],
    )
    assert user.window.model_panel.width() > 200
    user.open(SAMPLE)
    assert user.window.work.preferences.recent_files == [SAMPLE]
    user.close()


def test_choosing_a_tab_while_presenting_leaves_the_window_as_it_was(user):
    sizes = user.window.centralWidget().sizes()
    user.do("present")
    user.press(Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    user.press(Qt.Key.Key_Escape)
    user.window.resize(1280, 720)
    QApplication.processEvents()
    assert user.window.centralWidget().sizes() == sizes


def test_esc_straight_after_space_leaves_no_stale_boundary(user):
    user.type(user.window.model_panel.dials["C"].edit, "0.001")
    user.press(Qt.Key.Key_Space)
    user.press(Qt.Key.Key_Escape)
    assert_optimal(user.settle())
    assert (user.session.fit.problem.settings.C, user.session.state.is_live) == (0.001, True)


def test_an_opened_model_does_not_fix_sigma_for_later_data(user, tmp_path):
    table = np.loadtxt(SAMPLE)
    smo_gui.train(table[:, :2], table[:, 2], sigma=0.123).save(tmp_path / "m.json")
    assert user.open(tmp_path / "m.json").problem.space.sigma == pytest.approx(0.123)
    assert user.open(SAMPLE).problem.space.sigma == pytest.approx(
        table[:, :2].var(axis=0).sum() ** 0.5
    )


def test_the_keys_return_to_the_plot(user):
    model, data = user.window.model_panel, user.window.data_panel
    for field in (model.dials["C"].edit, data.sample):
        field.setFocus()
        user.type(field, "2")
        assert QApplication.focusWidget() is user.canvas
    assert (user.document.project.settings.C, user.document.origin.example.seed) == (2, 2)
    QTest.mouseClick(model.dials["C"].slider, LEFT)
    assert QApplication.focusWidget() is user.canvas
    data.example.setFocus()
    QTest.keyClick(data.example, Qt.Key.Key_Down)
    assert QApplication.focusWidget() is data.example  # so that the next arrow goes on
    QTest.keyClick(data.example, Qt.Key.Key_Space)
    assert user.session.state.mode is Mode.PLAYING


def test_closing_does_not_wait_for_a_gif(user, tmp_path):
    user.dialog_steps.append(lambda dialog: dialog.findChild(QSpinBox).setValue(2000))
    user.do("export_run", tmp_path / "run.gif")
    wait_until(user.window.status.progress.isVisible)
    user.close()
    assert not (tmp_path / "run.gif").exists()


def test_long_names_widen_nothing(user, tmp_path):
    name = "x" * 3000
    rows = "".join(f"{k}.5,{k % 3}.1,,{name}{k % 2}\n" for k in range(12)) + f",1,,{name}0\n"
    (tmp_path / "long.csv").write_text(f"{name}a,{name}b,{name}c,{name}d\n{rows}")
    user.open(tmp_path / "long.csv")
    user.choose(user.window.data_panel.test, 0.3)
    user.settle()
    user.tab("result")
    user.dialog_steps.append(lambda dialog: widths.append(dialog.minimumSizeHint().width()))
    widths = [user.window.minimumSizeHint().width()]
    user.do("columns")
    assert max(widths) < 960
    assert len(user.window.work.gestures.describe(0)) < 250


def test_the_dialog_waits_for_an_unclear_target_and_the_window_names_it(user, tmp_path):
    def choose(dialog):
        assert not dialog.can_accept
        assert "status, sex" in dialog.fault.text()
        user.choose(dialog.class_column, 3)
        assert (dialog.can_accept, dialog.task.currentText()) == (True, "Regression")
        user.choose(dialog.task, Target.CLASSES)
        assert (dialog.can_accept, "measurements" in dialog.fault.text()) == (False, True)
        user.choose(dialog.class_column, 0)
        assert dialog.can_accept

    rng = np.random.default_rng(0)
    rows = [
        f"{'good' if k % 4 else 'bad'},{'FM'[k % 3 % 2]},{a},{b}"
        for k, (a, b) in enumerate(rng.normal(size=(80, 2)))
    ]
    (tmp_path / "loans.csv").write_text(
        "\n".join(["status,sex,age,debt,z", *(f"{row},{rng.random()}" for row in rows)])
    )
    user.dialog_steps.append(choose)
    user.open(tmp_path / "loans.csv")
    tab = user.tab("result")
    wait_until(lambda: tab.appraisal.validation)
    user.settle()
    assert "Target: status" in tab.headline.basis.text()
    assert "Every point is called “good”: try balanced" in user.status
    assert user.window.work.theme.style.alert in tab.headline.accuracy.text()
    assert tab.headline.figures.values == {
        "baseline": "75.0%",
        "recall 1": "100.0%",
        "recall 0": "0.0%",
        "training": "75.0%",
    }


def test_a_guessed_encoding_is_shown_before_the_table_opens(user, monkeypatch):
    def choose(dialog):
        assert dialog.encoding.isVisible()
        user.choose(dialog.encoding, "gb18030")
        wait_until(lambda: dialog.can_accept)

    monkeypatch.setenv("LANGUAGE", "en")
    user.dialog_steps.append(choose)
    user.open(FAULTS / "gbk.csv")
    assert user.points.schema.classes[1].text == "好瓜"


def test_an_opened_model_is_exported_as_it_was(user, tmp_path):
    table = np.loadtxt(SAMPLE)[:90]
    with pytest.warns(smo_gui.ConvergenceWarning):
        model = smo_gui.train(
            table[:, :2], table[:, 2], class_weight="balanced", solver="platt", max_iter=2
        )
    model.save(tmp_path / "a.json")
    user.open(tmp_path / "a.json")
    user.do("export_model", tmp_path / "b.json")
    user.settle()
    assert (tmp_path / "b.json").read_bytes() == (tmp_path / "a.json").read_bytes()
    assert "not the optimum" in user.notices.pop()


def test_a_run_without_a_step_is_no_model(user, tmp_path):
    user.answers.append("Export this state")
    for command in ("forward", "back", "export_model"):
        user.do(command, tmp_path / "m.py")
        user.settle()
    assert "no step" in str(user.errors.pop())
    assert not (tmp_path / "m.py").exists()


def test_an_export_that_fails_while_the_window_closes_is_still_reported(user, tmp_path):
    user.do("export_plot", tmp_path / "no folder" / "plot.svg")
    user.answers.append("Close")
    assert user.window.close()
    assert "Cannot write" in user.questions.pop()


def test_no_menu_gives_one_key_to_two_commands(user):
    for menu in user.window.findChildren(QMenu):
        keys = re.findall(r"&(\w)", " ".join(action.text() for action in menu.actions()).lower())
        assert len(keys) == len(set(keys)), menu.title()
