"""A real 1280 × 720 window to time, with a watch on its GUI thread."""

import gc
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.shapes import sample, wave
from smo_gui.ui import launch
from smo_gui.ui.dialogs.prompts import Answer
from tests.ui.user import User


@contextmanager
def window_on(count, shape=wave):
    """Yields a user with RBF and C = 1 on that many points, and a folder that holds data.txt."""
    if not QApplication.instance():
        launch.prepare(QApplication([]))
        launch.warm_up()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "data.txt", np.column_stack(sample(shape, count)), "%.9g", "\t")
        user = User(folder / "home")
        user.window.work.prompts.ask = lambda *_: Answer.DISCARD
        user.document.change_settings("", kernel="rbf", C=1.0)
        user.open(folder / "data.txt")
        gc.collect()
        yield user, folder
        user.close()
        assert not user.errors, user.errors


def run_until(condition):
    """Turns the event loop as the program does. Returns the seconds, and the longest stall."""
    pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.start()
    start = last = time.perf_counter()
    stall = 0.0
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        now = time.perf_counter()
        stall, last = max(stall, now - last), now
    return last - start, stall


def until_painted(user, act):
    """From the action to the painted frame that answers it: the seconds, and the longest stall."""
    start = time.perf_counter()
    act()
    acted = time.perf_counter() - start
    _, stall = run_until(lambda: user.session.is_settled and not user.session.jobs.running)
    before_paint = time.perf_counter()
    QApplication.processEvents()  # the paint that the last frame asked for
    while not user.canvas.figure.is_painted:
        QApplication.processEvents()
    end = time.perf_counter()
    return end - start, max(acted, stall, end - before_paint)
