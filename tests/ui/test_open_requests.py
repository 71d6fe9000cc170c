"""Files that are opened from Finder. The tests send the event that Qt makes of macOS's request."""

import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog

from smo_gui.ui.controls.open_requests import OpenRequests
from smo_gui.ui.launch import open_in_front_window
from smo_gui.ui.window import Window
from tests.ui.user import wait_until

SAMPLE = Path(__file__).parents[2] / "resources" / "Data.txt"


@pytest.fixture
def requests(qapp, user):
    qapp.installEventFilter(requests := OpenRequests(open_in_front_window, user.window))
    yield requests
    qapp.removeEventFilter(requests)
    for window in set(Window.visible()) - {user.window}:
        window.close()


def send(path):
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(path)))
    QApplication.processEvents()


def titles():
    return {window.document.origin.title for window in Window.visible()}


def test_a_file_waits_for_the_launch_and_for_a_dialog(user, requests):
    send(SAMPLE)
    (dialog := QDialog(user.window)).open()
    requests.start()
    user.settle()
    assert "Data.txt" not in titles()
    dialog.close()
    wait_until(lambda: titles() == {"Data.txt"})


def test_several_files_and_unsaved_work_each_keep_a_window(user, requests, tmp_path):
    user.do("save_as", tmp_path / "other.smo")
    user.do("save_as", tmp_path / "mine.smo")
    user.click((-15, 15))
    requests.start()
    for path in (SAMPLE, tmp_path / "other.smo"):
        send(path)
    wait_until(lambda: titles() == {"mine.smo", "Data.txt", "other.smo"})
    assert len(user.points) == 101 and not user.questions


def test_the_command_line_is_not_opened_a_second_time(user, requests, monkeypatch):
    monkeypatch.setattr(sys, "argv", [__file__, str(SAMPLE)])
    send(SAMPLE)
    requests.start()
    send(__file__)
    user.settle()
    assert not user.document.undo_title
    send(SAMPLE)
    wait_until(lambda: titles() == {"Data.txt"})
