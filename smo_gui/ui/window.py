"""The main window: it lays out the parts, and connects them."""

from pathlib import Path
from typing import ClassVar

import shiboken6
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMenuBar

from smo_gui.app.document import Document
from smo_gui.app.lessons import scene
from smo_gui.app.origin import Origin
from smo_gui.data.generators import SHAPES, Example, generate
from smo_gui.language import tr
from smo_gui.picture.frame import VIEWS
from smo_gui.ui.controls.blank_screen import BlankScreen
from smo_gui.ui.controls.focus import FocusReturn
from smo_gui.ui.controls.geometry import Panes, restore_geometry
from smo_gui.ui.controls.icons import icon
from smo_gui.ui.controls.widgets import column, configured, holder, label, row, scrolling, show_text
from smo_gui.ui.dialogs.help import HINT
from smo_gui.ui.dialogs.prompts import TITLE, Answer
from smo_gui.ui.menus.edit import BRUSH_KEY
from smo_gui.ui.menus.menus import Menus
from smo_gui.ui.menus.toolbar import Toolbar
from smo_gui.ui.panels.data import DataPanel
from smo_gui.ui.panels.loss import LossPanel
from smo_gui.ui.panels.model import ModelPanel
from smo_gui.ui.panels.status_bar import StatusBar
from smo_gui.ui.panels.strip import Strip
from smo_gui.ui.panels.task import TaskPanel
from smo_gui.ui.panels.timeline import Timeline
from smo_gui.ui.panels.view_bar import ViewBar
from smo_gui.ui.presentation import Presentation
from smo_gui.ui.tabs.tabs import TABS, Tabs
from smo_gui.ui.work.exporting import charts_in
from smo_gui.ui.work.language_switch import LanguageSwitch
from smo_gui.ui.work.restoring import Restoring
from smo_gui.ui.work.workbench import Workbench

_CASCADE = QPoint(32, 32)  # so that a further window does not hide the first
_LONGEST_NOTE = 800  # characters shown above the plot


def _first_document() -> Document:
    example = Example()
    project = scene(generate(*example), kernel="linear", C=0.6)
    return Document(
        project, Origin(tr(SHAPES[example.shape].title), saved=project, example=example)
    )


class Window(QMainWindow):
    _further: ClassVar[list[Window]] = []  # those opened by another, which nothing else refers to

    def __init__(self, home: Path) -> None:
        """`home` is the folder for preferences and recovery copies."""
        super().__init__()
        configured(self, windowIcon=icon("application"), acceptDrops=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._home, self._shows_hint = home, True
        self.work = work = Workbench(self, _first_document(), home)
        self.document, self.session, self.canvas = work.document, work.session, work.canvas
        self.restoring = Restoring(work, lambda: self._open_window().work)
        self._language = LanguageSwitch(work.prompts, self._must_keep_language)
        self._focus = FocusReturn(work.canvas)
        self.blank_screen = BlankScreen(self, work.canvas)
        self._build_controls()
        restore_geometry(self, work.preferences)
        self._connect_work()
        self._fit_view()
        self._refresh_all()

    def _build_controls(self) -> None:
        """Make everything but the plot. Each text is set once, so a new language repeats this."""
        work = self.work
        self.data_panel, self.model_panel, self.tabs = DataPanel(work), ModelPanel(work), Tabs(work)
        self.task_panel = TaskPanel(work)
        self.status, self.note = StatusBar(work.session), label(role="note")
        self.timeline: Timeline | None = None  # these three are made when first needed
        self.loss: LossPanel | None = None
        self.strip: Strip | None = None
        menus = Menus(self, work, self.show_tab, self.present, self._turn_page)
        menus.language_chosen.connect(self._language.choose)
        self.commands = menus.commands
        self._toolbar = Toolbar(self.commands, work.session, work.theme)
        self.view_bar = ViewBar(work, [self.commands[f"view_{name}"] for name in VIEWS])
        self._lay_out()
        hidden = (self.menuBar(), self._toolbar, self._settings)
        self.presentation = Presentation(self, work, self._panes, self.tabs, hidden)
        self._connect_controls()

    def _lay_out(self) -> None:
        settings = column(self.data_panel, self.task_panel, self.model_panel)
        self._plots = row()
        self._plots.addWidget(self.canvas, 5)
        self._middle = column(self.note, self.view_bar, self._plots)
        for layout in (settings, self._middle):
            layout.setSpacing(0)
            layout.setStretch(layout.count() - 1, 1)
        self._settings = scrolling(holder(settings))
        self._panes = Panes(self._settings, holder(self._middle), self.tabs)
        self.setCentralWidget(self._panes)
        self.addToolBar(self._toolbar)
        self.setStatusBar(self.status)
        self._panes.restore_widths(self.work.preferences)

    def _connect_work(self) -> None:
        session, work = self.session, self.work
        for signal in (
            session.state_changed,
            session.drawn,
            session.selection_changed,
            session.parts_changed,
            session.view_changed,
            session.compiling,
        ):
            signal.connect(self._refresh_plot)
        for signal in (session.playhead_changed, session.parts_changed):
            signal.connect(self._show_panels)
        session.opened.connect(self._take_staging)
        session.document_changed.connect(self._refresh_title_and_note)
        session.document_saved.connect(self._refresh_title_and_note)
        session.tab_wanted.connect(self.show_tab)
        session.failed.connect(self._report)
        work.theme.changed.connect(self._restyle)
        work.canvas.view_changed.connect(session.frames.look_at)
        self._language.postponed.connect(self._announce_language)
        self._language.switched.connect(self._translate_all)

    def _connect_controls(self) -> None:
        work = self.work
        self.presentation.changed.connect(self._show_panels)
        self.presentation.changed.connect(self._show_place)
        self.tabs.currentChanged.connect(lambda at: work.session.restage(tab=list(TABS)[at]))
        work.gestures.pointed.connect(self.status.place.setText)
        work.exporting.done.connect(self.status.say)
        work.recovery.failed.connect(self.status.say)
        self.tabs.built.connect(self._focus.watch)
        for panel in (self.data_panel, self.task_panel, self.model_panel, self.view_bar):
            self._focus.watch(panel)

    def _refresh_all(self) -> None:
        self._refresh_plot()
        self._refresh_title_and_note()
        self._show_panels()
        self.canvas.setFocus()

    @staticmethod
    def visible() -> list[Window]:
        widgets = QApplication.topLevelWidgets()
        return [each for each in widgets if isinstance(each, Window) and each.isVisible()]

    def open_from_system(self, path: Path) -> None:
        """Open a file that was asked for outside the program, in a window that is not in use."""
        document = self.document
        is_taken = document.undo_title or document.is_modified or self.work.opening.is_reading
        (self._open_window() if is_taken else self).work.opening.open(path)

    def _open_window(self) -> Window:
        self._further[:] = filter(shiboken6.isValid, self._further)
        window, last = Window(self._home), [self, *self._further][-1]
        window.move(last.pos() + _CASCADE)
        window.show()
        self._further.append(window)
        return window

    def show_tab(self, name: str) -> None:
        self.tabs.open(name)
        if not self.presentation.is_on:  # A presentation sets its own widths.
            self._panes.expand_tabs()

    def present(self, is_on: bool) -> None:
        self._switch_presentation(is_on)
        if is_on:
            self.work.recovery.start_setting_aside()
        else:
            self.restoring.offer_scenes(self.work.recovery.stop_setting_aside())

    def _switch_presentation(self, is_on: bool) -> None:
        self.commands["present"].setChecked(is_on)
        self.presentation.switch(is_on)
        for name, key in (("next_scene", "PgDown"), ("previous_scene", "PgUp")):
            self.commands[name].setShortcut(key * is_on)  # at other times they scroll
        brush = self.commands["brush"]
        if is_on and brush.isChecked():  # a presentation has no button to show it, or to end it
            brush.trigger()
        brush.setShortcut("" if is_on else BRUSH_KEY)
        self.blank_screen.allow(is_on)
        self.status.say(tr("Page Down goes on. Esc leaves") * is_on)

    def _turn_page(self, by: int) -> None:
        self.status.say("")
        self.presentation.turn_page(by)

    def _must_keep_language(self) -> bool:
        """The language is that of the whole process, so a GIF would change it halfway through."""
        return any(
            window.work.exporting.is_writing or window.presentation.is_on
            for window in self.visible()
        )

    def _announce_language(self) -> None:
        self.status.say(tr("The language will change when the export or presentation has ended."))

    def _translate_all(self) -> None:
        for window in self.visible():
            window._translate()

    def _translate(self) -> None:
        """Replace the controls. The workbench stays, with its document, its run and its jobs."""
        self.canvas.setFocus()  # which enters a number that is still being typed
        self._panes.save_widths(self.work.preferences)
        tabs, model_panel, had_timeline = self.tabs, self.model_panel, self.timeline is not None
        old = (self._toolbar, self._panes, self.status, self.menuBar())
        self.takeCentralWidget()
        self.removeToolBar(self._toolbar)
        self.setMenuBar(QMenuBar(self))
        self._build_controls()
        self.tabs.take_over(tabs)
        self.model_panel.take_over(model_panel)
        for part in old:
            shiboken6.delete(part)  # at once, so that they get no more signals
        if had_timeline and not self.timeline:
            self._add_timeline()
        self.canvas.translate()
        self.session.look(self.session.view, self.session.cut.axes)  # a slice has a caption
        self._refresh_all()

    def _remember_layout(self) -> None:
        self._switch_presentation(False)
        self.work.preferences.set("geometry", self.saveGeometry())
        self._panes.save_widths(self.work.preferences)
        self.work.preferences.set("theme", self.work.theme.choice)

    def _report(self, error: BaseException) -> None:
        self.work.prompts.report(error)

    def _restyle(self) -> None:
        self.canvas.set_page(style=self.work.theme.style)

    def _take_staging(self) -> None:
        origin = self.document.origin
        self._fit_view()
        self._show_place()
        if origin.staging.tab:
            self.show_tab(origin.staging.tab)
        if origin.staging.view and self.commands["eraser"].isChecked():
            self.commands["eraser"].trigger()

    def _show_place(self) -> None:
        self.status.scene.setText(self.presentation.place)
        self.status.scene.setVisible(self.presentation.is_on)

    def _fit_view(self) -> None:
        self.canvas.show_scene(self.session.scene)
        self.canvas.fit_data(
            self.document.origin.staging.bounds if self.document.points.is_planar else None
        )

    def _show_panels(self) -> None:
        session, presentation, commands = self.session, self.presentation, self.commands
        # The timeline comes with the first run and then stays, so that the plot holds still.
        is_wanted = (
            presentation.offers("train") if presentation.is_on else self.timeline is not None
        )
        has_timeline = is_wanted or session.state.playhead is not None
        if has_timeline and not self.timeline:
            self._add_timeline()
        if (has_loss := "loss" not in session.hidden) and not self.loss:
            self.loss = LossPanel(self.work)
            self._plots.addWidget(self.loss, 4)
        if presentation.is_on and not self.strip:
            self.strip = Strip(self.work, commands["eraser"], commands["answer"])
            self._middle.addWidget(self.strip)
            self._focus.watch(self.strip)
        shown = {
            self.timeline: has_timeline,
            self.loss: has_loss,
            self.strip: presentation.is_on,
            self.view_bar: presentation.offers("views"),
        }
        for panel, is_shown in shown.items():
            if panel:
                panel.setVisible(is_shown)

    def _add_timeline(self) -> None:
        transport = [self.commands[name] for name in ("back", "play", "forward")]
        self.timeline = Timeline(self.work, transport)
        self._middle.insertWidget(3, self.timeline)
        self._focus.watch(self.timeline)

    def _refresh_plot(self) -> None:
        session, document = self.session, self.document
        self._shows_hint &= not (
            document.undo_title or session.state.playhead or document.is_modified
        )
        notice = session.status.notice or tr(HINT) * (self._shows_hint and session.can_draw)
        self.canvas.show_scene(session.scene, notice, frame_is_coming=not session.is_settled)

    def _refresh_title_and_note(self) -> None:
        document = self.document
        show_text(self.note, document.project.note[:_LONGEST_NOTE].replace("\n", " "))
        self.setWindowTitle(f"{document.origin.title}[*] – {TITLE}")
        if self.isWindowModified() != document.is_modified:  # setting it is slow
            self.setWindowModified(document.is_modified)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        names = {
            Qt.Key.Key_Space: "play",
            Qt.Key.Key_Right: "forward",
            Qt.Key.Key_Left: "back",
            Qt.Key.Key_Escape: "present" if self.presentation.is_on else "stop",
        }
        if name := names.get(event.key()):  # type: ignore[call-overload]
            self.commands[name].trigger()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        exporting = self.work.exporting
        for chart in charts_in(self):
            if chart.rect().contains(chart.mapFrom(self, event.pos())):
                menu = QMenu(self)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                exporting.offer_chart(menu, chart)
                menu.popup(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.work.opening.open(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.work.recovery.has_unwritten_scenes():  # the next launch could not offer them
            event.ignore()
            return self.present(False)
        if not self.work.saving.may_discard():
            return event.ignore()
        self._remember_layout()
        self.hide()
        self.work.recovery.close()
        for error in self.session.close():  # the window is gone, but the user must still know
            self.work.prompts.ask(str(error), {Answer.CANCEL: tr("Close")})
