"""Uses the real window as a person would: with the mouse, the keys and the menus."""

from collections import deque

import numpy as np
import shiboken6
from PySide6.QtCore import QCoreApplication, QDeadlineTimer, QEvent, QPoint, QPointF, Qt, QThread
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from smo_gui.picture.views.plot import plot_view
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=120):
    deadline = QDeadlineTimer(1000 * seconds)
    while not condition():
        assert not deadline.hasExpired(), "the window never got there"
        QApplication.processEvents()
        QThread.usleep(200)


class User:
    def __init__(self, home):
        self.errors, self.notices, self.questions = [], [], []
        self.answers, self.files, self.dialog_steps = deque(), deque(), deque()
        self.turn_to(Window(home))

    def turn_to(self, window):
        self.window = window
        self.session, self.document, self.canvas = window.session, window.document, window.canvas
        prompts = window.work.prompts
        prompts.report = lambda error: self.errors.append(error)
        prompts.tell = self.notices.append
        prompts.ask = self._answer
        prompts.file_to_open = prompts.file_to_save = lambda *_: self.files.popleft()
        prompts.confirm = self._use_dialog
        window.showNormal()
        window.resize(1280, 720)
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        self.settle()

    def _answer(self, question, answers):
        """Presses the button with the next title in `answers`."""
        self.questions.append(question)
        return {title: answer for answer, title in answers.items()}[self.answers.popleft()]

    def _use_dialog(self, dialog):
        dialog.show()
        accepted = self.dialog_steps.popleft()(dialog) if self.dialog_steps else True
        dialog.done(accepted is not False)
        dialog.deleteLater()
        self.window.activateWindow()
        return accepted is not False

    def close(self):
        if shiboken6.isValid(self.window):
            self.answers = deque(["Discard"])
            assert self.window.close()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        """Waits for the last state, and returns the fit that is drawn."""
        QApplication.processEvents()
        wait_until(self._is_at_rest)
        return self.session.fit

    def _is_at_rest(self):
        return (
            self.session.is_settled
            and not self.session.jobs.running
            and not any(panel.is_due for panel in self.window.findChildren(Panel))
        )

    @property
    def points(self):
        return self.document.points.all

    @property
    def layers(self):
        return plot_view(self.canvas.scene, self.canvas.page).layers

    @property
    def status(self):
        return self.window.status.state.text()

    def do(self, command, file=None):
        if file:
            self.files.append(file)
        assert self.window.commands[command].isEnabled(), f"{command} is disabled"
        self.window.commands[command].trigger()

    def open(self, path):
        self.do("open", path)
        return self.settle()

    def tab(self, name):
        self.do(f"tab_{name}")
        panel = self.window.tabs.open(name)
        QApplication.processEvents()
        panel.refresh()
        return panel

    def place(self, x):
        pixels = self.canvas.viewport.to_pixels(np.array([x], float))[0].clip(-9999, 9999)
        return (QPointF(*pixels) + self.canvas.area.topLeft()).toPoint()

    def click(self, x, button=LEFT, modifier=PLAIN):
        QTest.mouseClick(self.canvas, button, modifier, self.place(x))

    def drag(self, *path, widget=None):
        """Along places in the data's units, or along QPoints."""
        widget = widget or self.canvas
        places = [each if isinstance(each, QPoint) else self.place(each) for each in path]
        QTest.mousePress(widget, LEFT, PLAIN, places[0])
        for place in places[1:]:
            QTest.mouseMove(widget, place)
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, PLAIN, places[-1])

    def press(self, key, modifier=PLAIN):
        self.canvas.setFocus()
        QTest.keyClick(self.canvas, key, modifier)

    def type(self, edit, text):
        edit.selectAll()
        QTest.keyClicks(edit, text)
        QTest.keyClick(edit, Qt.Key.Key_Return)

    def choose(self, choices, value):
        choices.show_value(value)
        assert choices.currentIndex() >= 0
        choices.activated.emit(choices.currentIndex())

    def train(self, speed=1000):
        self.session.solver.speed = speed
        self.do("play")
        return self.settle()
