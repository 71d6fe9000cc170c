"""Points that the user has drawn are never dropped without a question or a recovery copy."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from smo_gui.formats.stored.project import read_project
from smo_gui.ui.dialogs.prompts import Answer, Prompts
from smo_gui.ui.window import Window
from tests.ui.user import User, wait_until

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "resources" / "Data.txt"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def copies(home):
    return sorted(home.glob("recovery/*.smo"))


def draw(user):
    """Adds one point, in a corner of the plot."""
    count, (left, right, bottom, top) = len(user.points), user.canvas.viewport.bounds
    user.click((0.97 * left + 0.03 * right, 0.03 * bottom + 0.97 * top))
    assert len(user.points) == count + 1


def page_down(user):
    user.press(Qt.Key.Key_PageDown)
    user.settle()


def redraw_with_the_same_classes(user):
    data = user.points
    user.do("clear")
    user.document.edit("Edit", points=user.document.points.added(data.X + 1, data.y))


def close_others(user, monkeypatch):
    monkeypatch.setattr(Prompts, "ask", lambda *_: Answer.DISCARD)
    for window in set(Window.visible()) - {user.window}:
        window.close()


@pytest.mark.parametrize(
    "edit",
    [
        draw,
        lambda user: user.do("clear"),
        lambda user: user.document.edit("Edit", note="Mine"),
        redraw_with_the_same_classes,
    ],
)
def test_work_in_a_lesson_is_asked_about_and_has_a_copy(user, home, edit):
    user.do("lesson_margin")
    user.settle()
    edit(user)
    wait_until(lambda: copies(home))
    assert read_project(*copies(home))[0].points.are_those_of(user.document.points)
    user.answers += ["Cancel", "Cancel"]
    user.do("lesson_hard")
    assert not user.window.close()
    assert (len(user.questions), user.document.origin.lesson) == (2, "margin")
    while user.document.is_modified:
        user.do("undo")
    assert user.document.origin.lesson == "margin"
    wait_until(lambda: not copies(home))


def test_doing_what_a_lesson_says_asks_nothing(user):
    user.do("lesson_outlier")
    user.settle()
    before = user.points.X
    user.drag(before[0], before[0] + 0.5, before[0] + 1)
    user.session.select(np.array([1]))
    user.do("delete")
    user.type(user.window.model_panel.dials["C"].edit, "3")
    assert not np.array_equal(user.points.X[0], before[0])
    assert user.window.close() and not user.questions


@pytest.mark.parametrize("leave", ["next_scene", "new"])
@pytest.mark.parametrize("name", ["Data.txt", "work.smo"])
def test_an_edited_file_is_offered_when_the_presentation_ends(user, tmp_path, home, name, leave):
    user.do("save_as", tmp_path / "zzz.smo")
    user.do("save_as", path := tmp_path / name)
    user.do("present")
    draw(user)
    points = user.document.points
    user.do(leave)
    user.settle()
    assert user.document.points is not points and not user.questions
    user.answers.append("Restore")
    user.press(Qt.Key.Key_Escape)
    assert name in user.questions.pop()
    assert user.document.points is points and user.document.is_modified and len(copies(home)) == 1
    user.do("save")
    wait_until(lambda: not copies(home))
    user.do("new")
    user.open(path)
    assert len(user.points) == 101


def edit_three_lessons(user):
    user.do("present")
    for _ in range(3):
        page_down(user)
        draw(user)
    page_down(user)


def test_each_of_several_edited_scenes_gets_its_own_answer(user, home, monkeypatch):
    edit_three_lessons(user)
    user.answers += ["Choose for each…", "Restore", "Discard", "Restore"]
    user.do("present")
    assert "3 scenes" in user.questions[0] and "The widest margin" in user.questions[0]
    restored = {window.document.origin.lesson: window.document for window in Window.visible()}
    assert set(restored) == {"guess", "support"} and len(copies(home)) == 2
    assert all(document.is_modified for document in restored.values())
    close_others(user, monkeypatch)


@pytest.mark.parametrize(("answer", "left"), [("Discard all", 0), ("Ask at next launch", 3)])
def test_one_answer_can_settle_all_the_edited_scenes(user, home, answer, left):
    edit_three_lessons(user)
    user.answers.append(answer)
    user.do("present")
    user.close()
    assert (len(user.questions), len(copies(home))) == (1, left)


def test_quitting_a_presentation_asks_about_this_scene_and_keeps_the_others(user, home):
    edit_three_lessons(user)
    draw(user)
    user.answers.append("Cancel")
    assert not user.window.close() and user.window.presentation.is_on
    user.close()
    again = User(home)
    again.answers += ["Discard", "Restore", "Discard"]
    again.window.restoring.offer_leftovers()
    assert (again.document.origin.title, len(again.points)) == ("The widest margin", 25)
    again.close()
    assert not list(home.glob("recovery/*"))


PRESENT_UNTIL_KILLED = """
import sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.ui.test_lost_work import *
application = QApplication([])
user = User(home := Path(sys.argv[1]))
user.open(SAMPLE)
user.do("present")
draw(user)
page_down(user)
draw(user)
wait_until(lambda: len(copies(home)) == 2)
print(flush=True)
time.sleep(600)
"""


def test_the_scenes_of_a_killed_presentation_are_offered_at_the_next_launch(user, home):
    command = [sys.executable, "-c", PRESENT_UNTIL_KILLED, home]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as presenting:
        assert presenting.stdout.readline()
        presenting.kill()
    user.answers += ["Restore", "Discard"]
    user.window.restoring.offer_leftovers()
    assert "“Data.txt” (121 points)" in user.questions[0] and "25 points" in user.questions[1]
    assert len(user.points) == 121


def test_sliders_count_only_if_they_were_moved_before_the_presentation(user, tmp_path):
    for name in ("3.smo", "2.smo", "1.smo"):
        user.do("save_as", tmp_path / name)
    user.document.change_settings("", C=7.0)
    user.do("present")
    page_down(user)
    user.document.change_settings("", C=9.0)
    page_down(user)
    user.answers.append("Restore")
    user.do("present")
    assert (len(user.questions), user.document.project.settings.C) == (1, 7)


def test_undo_and_redo_across_scenes_neither_lose_nor_double_one(user, home):
    user.do("present")
    page_down(user)
    draw(user)
    page_down(user)
    for command in ("undo", "redo", "undo", "redo"):
        user.do(command)
    user.answers.append("Ask at next launch")
    user.do("present")
    assert (len(user.questions), len(copies(home))) == (1, 1)


def test_a_scene_without_a_copy_on_disk_is_offered_before_quitting(user, home):
    home.mkdir(exist_ok=True)
    (home / "recovery").write_text("not a folder")
    user.do("present")
    draw(user)
    page_down(user)
    user.answers.append("Restore")
    assert not user.window.close()
    assert len(user.points) == 101 and user.document.is_modified
