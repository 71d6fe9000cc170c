"""The main window: it lays out the parts, and connects them."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QWidget

from smo_gui.app.document import Document
from smo_gui.app.lessons import Lesson, scene
from smo_gui.app.origin import Origin
from smo_gui.app.state import Mode, SessionState
from smo_gui.app.status import state_of
from smo_gui.data.generators import SHAPES, Example, generate
from smo_gui.ui.controls.focus import FocusReturn
from smo_gui.ui.controls.icons import icon
from smo_gui.ui.controls.preferences import Preferences
from smo_gui.ui.controls.theme import Theme
from smo_gui.ui.controls.widgets import column, configured, holder, label, scrolling, show_text
from smo_gui.ui.dialogs.help import HINT
from smo_gui.ui.dialogs.prompts import TITLE, Prompts
from smo_gui.ui.menus.menus import Actions
from smo_gui.ui.menus.toolbar import Toolbar
from smo_gui.ui.panels.data import DataPanel
from smo_gui.ui.panels.model import ModelPanel
from smo_gui.ui.panels.status_bar import StatusBar
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.session import Session
from smo_gui.ui.tabs.tabs import Tabs
from smo_gui.ui.work.editing import Editing
from smo_gui.ui.work.exporting import Exporting
from smo_gui.ui.work.gestures import Gestures
from smo_gui.ui.work.opening import Opening
from smo_gui.ui.work.recovery import Recovery
from smo_gui.ui.work.saving import Saving

_PRESENTATION_ZOOM = 1.7
_USUAL_SIZE = QSize(1280, 720)
_SIDE_WIDTHS = (208, 322)
_ROOM_FOR_TABS = 1000  # pixels of screen width
_LONGEST_NOTE = 800  # characters shown above the plot


class Window(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for preferences and recovery copies."""
        super().__init__()
        configured(self, windowIcon=icon("application"), acceptDrops=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preferences = Preferences(home, self)
        self.theme = Theme(self, self.preferences.get("theme", "system"))
        self.prompts = Prompts(self, self.preferences)
        example = Example()
        project = scene(generate(*example), kernel="linear", C=0.6)
        origin = Origin(SHAPES[example.shape].title, saved=project, example=example)
        self.document = Document(project, origin)
        self.session = Session(self.document, self)
        self.canvas, self.point_menu = Canvas(self.session.scene, self.theme.style), QMenu(self)
        self.gestures = Gestures(self.canvas, self.session, self.point_menu)
        self.saving = Saving(self.document, self.canvas, self.prompts)
        self.opening = Opening(self.session, self.prompts, self.saving, self.theme)
        self.exporting = Exporting(self.session, self.canvas, self.prompts, self.saving)
        self.editing = Editing(self.session, self.prompts)
        self.recovery = Recovery(home / "recovery", self.document, self.canvas)
        self.data_panel = DataPanel(self.session, self.theme, self.opening)
        self.model_panel = ModelPanel(self.session, self.theme)
        self._focus = FocusReturn(self.canvas)
        for panel in (self.data_panel, self.model_panel):
            self._focus.watch(panel)
        self.tabs = Tabs(self.session, self.theme, self.saving, self.prompts, self._focus.watch)
        self.status, self.note = StatusBar(self.session), label(role="note")
        self.timeline: QWidget | None = None
        self.commands = Actions(self)
        self._toolbar = Toolbar(self.commands, self.theme)
        self._is_presenting, self._shows_hint = False, True
        self._state_before_presenting = self.windowState()
        self._lay_out()
        self._connect()
        self._fit_view()
        self._refresh()
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        settings, self._middle = (
            column(self.data_panel, self.model_panel),
            column(self.note, self.canvas),
        )
        for layout in (settings, self._middle):
            layout.setSpacing(0)
            layout.setStretch(1, 1)
        self._settings = scrolling(holder(settings))
        self._settings.setMinimumWidth(_SIDE_WIDTHS[0])
        self._splitter = QSplitter(handleWidth=1)
        for part in (self._settings, holder(self._middle), self.tabs):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setCollapsible(1, False)
        self._splitter.setSizes(
            [_SIDE_WIDTHS[0], _USUAL_SIZE.width() - sum(_SIDE_WIDTHS), _SIDE_WIDTHS[1]]
        )
        if self.screen().availableSize().width() < _ROOM_FOR_TABS:  # they open when asked for
            self._splitter.setSizes([_SIDE_WIDTHS[0], _USUAL_SIZE.width(), 0])
        self.setCentralWidget(self._splitter)
        self.addToolBar(self._toolbar)
        self.setStatusBar(self.status)
        self.resize((self.screen().availableSize() * 0.8).expandedTo(_USUAL_SIZE))
        if (
            self.screen().availableSize().height() < _USUAL_SIZE.height() + 40
        ):  # no room for a frame
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(self.preferences.get("geometry", QByteArray()))
        self._splitter.restoreState(self.preferences.get("panels", QByteArray()))
        self._splitter.setCollapsible(0, False)
        if self._splitter.sizes()[0] == 0:  # or there would be no way to see the settings again
            self._splitter.setSizes([_SIDE_WIDTHS[0], *self._splitter.sizes()[1:]])

    def _connect(self) -> None:
        session = self.session
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)
        session.opened.connect(self._fit_view)
        session.failed.connect(self._report)
        self.document.saved.connect(self._refresh)
        self.theme.changed.connect(self._restyle)
        self.canvas.view_changed.connect(session.frames.look_at)
        self.gestures.pointed.connect(self.status.place.setText)
        self.exporting.done.connect(self.status.say)
        self.recovery.failed.connect(self.status.say)

    def open_lesson(self, lesson: Lesson) -> None:
        if self.opening.replace(lesson.project, Origin(lesson.title)):
            self.session.do(SessionState.set_live, True)
            self.show_tab(lesson.tab)

    def show_tab(self, title: str) -> None:
        self.tabs.open(title)
        if self._is_presenting:  # hidden panels have no widths to keep
            return
        left, middle, right = self._splitter.sizes()
        if not right:
            self._splitter.setSizes([left, middle - _SIDE_WIDTHS[1], _SIDE_WIDTHS[1]])

    def present(self, is_on: bool) -> None:
        """Only the plot and the transport, large."""
        if is_on == self._is_presenting:
            return
        self._is_presenting = is_on
        self.commands["present"].setChecked(is_on)
        for part in (self.menuBar(), self._toolbar, self._settings, self.tabs):
            part.setVisible(not is_on)
        if is_on:
            self._state_before_presenting = self.windowState()
            self._show_timeline()
            self.status.say("Esc leaves the presentation")
        self.setWindowState(
            Qt.WindowState.WindowFullScreen if is_on else self._state_before_presenting
        )
        self._restyle()
        self.canvas.setFocus()

    def _report(self, error: BaseException) -> None:
        self.prompts.report(error)

    def _restyle(self) -> None:
        zoom = _PRESENTATION_ZOOM if self._is_presenting else 1.0
        self.canvas.set_page(style=replace(self.theme.style, zoom=zoom))
        for part in (self.note, self.status, self.timeline):
            if part:
                part.setStyleSheet(
                    "* { font-size: 20px; } QToolButton { icon-size: 30px; }" * self._is_presenting
                )

    def _fit_view(self) -> None:
        self.canvas.fit_to(self.document.points.all.X, self.document.origin.view)

    def _show_timeline(self) -> None:
        """It comes with the first run and then stays, so that the plot holds still."""
        if self.timeline is None:
            from smo_gui.ui.panels.timeline import Timeline

            transport = [self.commands[name] for name in ("back", "play", "forward")]
            self.timeline = Timeline(self.session, self.theme, transport)
            self._middle.addWidget(self.timeline)
            self._focus.watch(self.timeline)
            self.timeline.show()

    def _refresh(self) -> None:
        session, document = self.session, self.document
        if session.state.mode is not Mode.LIVE:
            self._show_timeline()
        self._shows_hint &= (
            document.undo_title is None
            and not document.is_modified
            and session.state.mode is Mode.LIVE
        )
        notice = state_of(session).notice or HINT * self._shows_hint
        self.canvas.show_scene(session.scene, notice, frame_is_coming=not session.is_settled)
        show_text(self.note, document.project.note[:_LONGEST_NOTE].replace("\n", " "))
        self.setWindowTitle(f"{document.origin.title}[*] – {TITLE}")
        self.setWindowModified(document.is_modified)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        names = {
            Qt.Key.Key_Space: "play",
            Qt.Key.Key_Right: "forward",
            Qt.Key.Key_Left: "back",
            Qt.Key.Key_Escape: "present" if self._is_presenting else "stop",
        }
        if name := names.get(event.key()):  # type: ignore[call-overload]
            self.commands[name].trigger()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.opening.open(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saving.may_discard():
            return event.ignore()
        self.present(False)
        self.preferences.set("geometry", self.saveGeometry())
        self.preferences.set("panels", self._splitter.saveState())
        self.preferences.set("theme", self.theme.choice)
        self.hide()
        self.recovery.close()
        self.session.close()
