"""What a lecturer needs besides the lessons: layers, own scenes, exports and the manual."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu
from scipy.optimize import minimize_scalar

from smo_gui.app.lessons import LESSONS
from smo_gui.data.generators import Example, generate
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.settings import Settings
from smo_gui.teach.objective import objective_of, rival_through
from smo_gui.ui.dialogs.manual import PAGES, Manual
from smo_gui.ui.work.exporting import charts_in
from tests.ui.user import LEFT

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("seed", range(8))
def test_a_rival_is_at_its_best_and_never_beats_the_optimum(seed):
    rng, data = np.random.default_rng(seed), generate("gaussians", 40, 0.5, seed=seed)
    C, scale = 10 ** rng.uniform(-2, 1), ("none", "standard")[seed % 2]
    fit = solve(Problem.of(data, Settings("linear", C, scale=scale)))
    ends, spread = rng.normal(4, 5, (2, 2)), data.X.std(axis=0) ** (seed % 2)
    rival = rival_through(fit, ends)

    def objective(s):
        w = s * rival.normal
        return (
            np.sum((w * spread) ** 2) / 2
            + C * np.maximum(0, 1 - data.y * ((data.X - ends[0]) @ w)).sum()
        )

    assert rival.objective.total == pytest.approx(minimize_scalar(objective).fun, rel=1e-6)
    assert rival.objective.total > (best := objective_of(fit).total)
    w, b = fit.machine.w, fit.machine.b
    own = -b * w / (w @ w) + np.array([[0, 0], [-w[1], w[0]]])
    assert rival_through(fit, own).objective.total == pytest.approx(best, rel=1e-3)


def test_slack_lines_and_the_bracket_end_on_the_margins(user):
    assert not {"slack", "normal", "rival line"} & set(user.layers)
    for part in ("slack", "normal"):
        user.do(f"show_{part}")
    fit, layers = user.settle(), user.layers
    ends = np.array(layers["slack"].curves)[:, 1]
    assert fit.machine.decision(ends) == pytest.approx(user.points.y[fit.slack > 1e-3])
    arrow, bracket, *_ = layers["normal"].curves
    assert fit.machine.decision(bracket) == pytest.approx([-1, 1])
    assert np.linalg.det([arrow[1] - arrow[0], fit.machine.w]) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("shape", ["circles", "pinwheel", "hills", "cloud"])
def test_the_lift_follows_train_for_every_task(user, shape):
    user.document.change_settings("", kernel="rbf")
    user.window.work.opening.example(Example(shape, 60, 0.3, 1))
    user.do("view_lift")
    user.do("forward")
    user.settle()
    early = user.canvas.scene.frame.relief
    fit, late = user.train(), user.canvas.scene.frame.relief
    heights = user.points.y if shape == "hills" else fit.machine.decision(user.points.X)
    assert late.lifted[:, 2] == pytest.approx(heights)
    assert late.heights == pytest.approx(early.heights, abs=0.05)
    assert not np.array_equal(
        np.vstack(early.lines["above"])[:5], np.vstack(late.lines["above"])[:5]
    )


def test_a_clicker_pages_through_the_lessons_and_is_never_asked_to_save(user):
    user.press(Qt.Key.Key_PageDown)
    assert user.document.origin.lesson is None
    user.do("present")
    for name in list(LESSONS)[:3]:
        user.press(Qt.Key.Key_PageDown)
        user.settle()
        assert user.document.origin.lesson == name
        user.click((-5, 3))
    user.press(Qt.Key.Key_PageUp)
    assert user.window.status.scene.text().startswith(f"2 / {len(LESSONS)}")
    assert not user.questions


@pytest.mark.parametrize("key", [Qt.Key.Key_B, Qt.Key.Key_Period])
def test_a_clicker_blanks_the_screen_and_arms_no_brush(user, key):
    user.do("brush")
    user.do("present")
    window, blank = user.window, user.window.blank_screen
    for ending in (key, Qt.Key.Key_Escape, Qt.Key.Key_PageDown, Qt.Key.Key_Tab, None):
        user.press(key)
        picture = window.grab().toImage()
        for place in (QPoint(2, 2), picture.rect().center(), picture.rect().bottomRight()):
            assert picture.pixelColor(place).name() == "#000000"
        if ending:
            QTest.keyClick(QApplication.focusWidget(), ending)
        else:
            QTest.mouseClick(blank, LEFT)
        assert not blank.isVisible() and QApplication.focusWidget() is user.canvas
    assert window.presentation.is_on and not user.document.undo_title
    assert not window.commands["brush"].isChecked()
    user.type(window.strip.dials["C"].edit, "0.25")
    assert user.document.project.settings.C == 0.25 and not blank.isVisible()
    user.do("present")
    user.press(Qt.Key.Key_B)
    assert window.commands["brush"].isChecked() and not blank.isVisible()


def test_own_scenes_keep_their_staging_and_page_like_lessons(user, tmp_path):
    for command in ("show_slack", "tab_points", "offer_tab", "offer_kernel", "answer"):
        user.do(command)
    user.do("save_as", tmp_path / "2.smo")
    user.do("view_lift")
    user.do("save_as", tmp_path / "10.smo")
    user.do("lesson_hard")
    user.open(tmp_path / "2.smo")
    user.do("present")
    user.settle()
    window = user.window
    assert "boundary" not in user.layers and "hidden" in user.status
    assert window.tabs.isVisible() and window.tabs.currentIndex() == 2
    assert window.strip.dials["C"].isVisible() and not window.strip.kernel.isVisible()
    user.press(Qt.Key.Key_H)
    assert {"boundary", "slack"} <= set(user.layers)
    user.click((-15, 15))
    user.press(Qt.Key.Key_PageDown)
    user.settle()
    assert (user.document.origin.title, user.canvas.scene.view) == ("10.smo", "lift")
    assert not user.questions


def test_unsaved_work_is_still_guarded_after_a_presentation(user, tmp_path):
    user.do("save_as", tmp_path / "1.smo")
    user.do("save_as", tmp_path / "2.smo")
    user.do("present")
    user.click((-15, 15))
    user.do("present")
    assert user.document.is_modified
    user.answers.append("Cancel")
    user.do("previous_scene")
    user.settle()
    assert user.questions and user.document.origin.title == "2.smo"


def test_every_chart_is_copied_and_saved_under_its_own_title(user, tmp_path):
    user.choose(user.window.data_panel.test, 0.3)
    user.do("show_loss")
    user.do("forward")
    seen, title = set(), "<b>My & title"
    for tab in ("step", "race", "tune", "result"):
        user.settle()
        if hasattr(panel := user.tab(tab), "start_button"):
            panel.start_button.click()
        user.settle()
        panel.refresh()
        QApplication.processEvents()
        for chart in set(charts_in(user.window)) - seen:
            seen.add(chart)
            user.window.work.exporting.offer_chart(menu := QMenu(), chart)
            user.files.append(path := tmp_path / f"{len(seen)}.svg")
            user.dialog_steps.append(lambda dialog: dialog.findChild(QLineEdit).setText(title))
            menu.actions()[1].trigger()
            user.settle()
            assert title in "".join(ElementTree.parse(path).getroot().itertext())
    assert len(seen) == 8  # loss, timeline, two of the step, race, map, confusion and ROC
    menu.actions()[0].trigger()
    user.settle()
    assert QApplication.clipboard().image().width() <= 1280


def durations(path):
    with Image.open(path) as gif:
        return [(gif.seek(k), gif.info["duration"])[1] for k in range(gif.n_frames)]


def test_gifs_show_the_first_steps_and_the_glide(user, tmp_path):
    user.do("export_run", tmp_path / "run.gif")
    user.do("view_lift")
    user.settle()
    user.do("export_glide", tmp_path / "glide.gif")
    user.settle()
    assert durations(tmp_path / "run.gif")[:6] == [900] * 6
    assert len(glide := durations(tmp_path / "glide.gif")) > 30 and glide.count(2500) == 2


def test_the_manual_opens_and_every_link_in_it_leads_somewhere(user):
    user.do("tutorial")
    manual = user.window.findChild(Manual)
    for page in PAGES:
        for text, link in re.findall(
            r"(?<!!)\[([^]]*)\]\((?!http)([^)]*)\)", (DOCS / page).read_text("utf-8")
        ):
            manual.follow(QUrl(page))
            manual.follow(QUrl(link))
            block = manual.reader.textCursor().block()
            assert block.text()
            if "#" not in link:
                continue
            assert text.strip("`") in block.text() if ".py" in link else block.blockNumber() > 0, (
                link
            )
    manual.close()


def test_paging_passes_a_damaged_file_and_undo_leads_back_to_guarded_work(user, tmp_path):
    user.do("save_as", tmp_path / "3.smo")
    user.do("save_as", tmp_path / "1.smo")
    (tmp_path / "2.smo").write_text("{")
    user.do("present")
    user.click((-15, 15))
    for _ in range(2):
        user.press(Qt.Key.Key_PageDown)
        user.settle()
    assert user.document.origin.title == "3.smo" and user.errors.pop()
    user.answers.append("Ask at next launch")
    user.do("present")
    user.do("undo")
    assert user.document.is_modified and user.window.width() <= 1280


def test_a_right_click_on_a_chart_offers_its_export(user):
    user.do("forward")
    user.settle()
    user.window.timeline.refresh()
    surface, place = user.window.timeline.chart.viewport(), QPoint(40, 20)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, surface.mapToGlobal(place))
    QApplication.sendEvent(surface, event)
    menu = QApplication.activePopupWidget()
    assert menu.actions()[0].text() == "&Copy chart"
    menu.close()
