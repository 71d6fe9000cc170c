"""Presentation mode: the note, the plot, a strip of controls and at most one tab, all large."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from smo_gui.app.course import place_in_course
from smo_gui.app.origin import Origin
from smo_gui.data.words import one_line
from smo_gui.ui.tabs.tabs import Tabs
from smo_gui.ui.work.workbench import Workbench

_ZOOM, _TAB_SHARE = 1.6, 0.36
_SHEET = "* { font-size: 20px; } QToolButton { icon-size: 30px; } QTableView { font-size: 16px; }"


class Presentation(QObject):
    changed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        work: Workbench,
        splitter: QSplitter,
        tabs: Tabs,
        hidden: Sequence[QWidget],
    ) -> None:
        super().__init__(splitter)
        self._window, self._work, self._splitter, self._tabs = window, work, splitter, tabs
        self._hidden, self.is_on = hidden, False
        self._tab_shown = False, True  # in a presentation, and at all
        self._tried: tuple[Origin | None, int] = None, 0  # so that a damaged file can be passed
        self._before = window.windowState(), splitter.saveState()
        work.session.opened.connect(self._forget_tried)
        work.session.parts_changed.connect(self._show_tab)

    def offers(self, control: str) -> bool:
        """Outside a presentation, everything is on offer."""
        return not self.is_on or control in self._work.session.staging.controls

    def switch(self, is_on: bool) -> None:
        if is_on == self.is_on:
            return
        self.is_on, window = is_on, self._window
        if is_on:
            self._before = window.windowState(), self._splitter.saveState()
        for part in (*self._hidden, self._tabs.tabBar()):
            part.setVisible(not is_on)
        for part in (self._splitter, window.statusBar()):
            part.setStyleSheet(_SHEET * is_on)
        self._tabs.setStyleSheet("* { font-size: 17px; }" * is_on)
        self._work.theme.set_zoom(_ZOOM if is_on else 1.0)
        self._show_tab()
        self._forget_tried()
        self.changed.emit()
        window.setWindowState(Qt.WindowState.WindowFullScreen if is_on else self._before[0])
        if not is_on:
            self._splitter.restoreState(self._before[1])
        self._work.canvas.setFocus()

    def turn_page(self, by: int) -> None:
        scenes, at = place_in_course(origin := self._work.document.origin)
        may_have_declined = self._work.document.is_modified and not self.is_on
        if self._tried[0] is origin and not may_have_declined:
            at = self._tried[1]
        if 0 <= at + by < len(scenes):
            self._tried = origin, at + by
            scene, opening = scenes[at + by], self._work.opening
            opening.lesson(scene) if isinstance(scene, str) else opening.open(scene)

    @property
    def place(self) -> str:
        if not self.is_on:  # finding it may list a folder
            return ""
        scenes, at = place_in_course(origin := self._work.document.origin)
        return f"{at + 1} / {len(scenes)}  {one_line(origin.title, 40)}" if at >= 0 else ""

    def _forget_tried(self) -> None:
        self._tried = None, 0

    def _show_tab(self) -> None:
        if (shown := (self.is_on, self.offers("tab"))) == self._tab_shown:
            return
        self._tab_shown = shown
        self._tabs.setVisible(self.offers("tab"))
        if all(shown):
            width = self._window.screen().size().width()
            self._splitter.setSizes([0, round(width * (1 - _TAB_SHARE)), round(width * _TAB_SHARE)])
