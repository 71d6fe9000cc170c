"""The menu bar, its two short menus, and when each command applies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from smo_gui.app.state import Mode, SessionState
from smo_gui.data.targets import Target
from smo_gui.data.words import one_line
from smo_gui.language import mark, tr
from smo_gui.picture.relief import can_lift
from smo_gui.ui.dialogs import help
from smo_gui.ui.menus.commands import Commands
from smo_gui.ui.menus.edit import fill_edit_menu
from smo_gui.ui.menus.file import FileMenu
from smo_gui.ui.menus.teaching import TeachingCommands
from smo_gui.ui.menus.view import ViewMenu
from smo_gui.ui.work.workbench import Workbench


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        work: Workbench,
        show_tab: Callable[[str], None],
        present: Callable[[bool], None],
        turn_page: Callable[[int], None],
    ) -> None:
        super().__init__(window.menuBar())
        self.commands = Commands(window)
        self._window, self._work, self._session = window, work, work.session
        self._add = self.commands.add
        teaching = TeachingCommands(self, self.commands, work, turn_page)
        view = ViewMenu(window, self.commands, work, show_tab, present)
        self.language_chosen = view.language_chosen
        for caption, fill in (
            (tr("&File"), FileMenu(window, self.commands, work).fill),
            (tr("&Edit"), partial(fill_edit_menu, self.commands, work)),
            (tr("&View"), partial(view.fill, teaching=teaching)),
            (tr("&Run"), self._run),
            (tr("&Lessons"), teaching.fill_lessons),
            (tr("&Help"), self._help),
        ):
            fill(window.menuBar().addMenu(caption))
        session = work.session
        for signal in (
            session.state_changed,
            session.drawn,
            session.selection_changed,
            session.view_changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _run(self, menu: QMenu) -> None:
        def doing(
            transition: Callable[..., SessionState], *arguments: object
        ) -> Callable[..., None]:
            return partial(self._session.do, transition, *arguments)

        add, state, tip = self._add, SessionState, tr("Watch SMO from α = 0; pause; go on")
        add(menu, "play", tr("&Train"), doing(state.play_or_pause), "Ctrl+R", tip)
        add(menu, "iterate", tr("&Next outer iteration"), doing(state.iterate), "N").setIconText(
            tr("Iterate")
        )
        # The window takes these keys only when the focused control has no use for them.
        add(
            menu, "forward", tr("Next &pair\tRight"), doing(state.step), tip=tr("Next pair (Right)")
        )
        add(
            menu,
            "back",
            tr("&Back one pair\tLeft"),
            doing(state.step, -1),
            tip=tr("Back one pair (Left)"),
        )
        add(menu, "stop", tr("&Stop"), doing(state.stop), "Ctrl+.")
        menu.addSeparator()
        add(menu, "live", tr("&Live fit"), doing(state.set_live), "L", checked=True)
        for name in ("play", "iterate"):  # so that Space and the arrow keys reach the run
            self.commands[name].triggered.connect(lambda: self._work.canvas.setFocus())

    def _help(self, menu: QMenu) -> None:
        for name, caption, page in (
            ("manual", tr("M&anual"), "window.md"),
            ("tutorial", tr("&Tutorial"), "tutorial.md"),
        ):
            self._add(menu, name, caption, partial(help.show_manual, self._window, page))
        self._add(
            menu, "gestures", tr("&Mouse and keys"), partial(help.show_gestures, self._window), "F1"
        )
        self._add(
            menu, "about", tr("A&bout SMO Visualiser"), partial(help.show_about, self._window)
        )
        self.commands["about"].setMenuRole(QAction.MenuRole.AboutRole)

    def _refresh(self) -> None:
        session, state, document = self._session, self._session.state, self._work.document
        commands, is_open = self.commands, not document.project.is_locked
        selected = len(session.selection) * is_open
        enabled = {
            "undo": document.undo_title,
            "redo": document.redo_title,
            "columns": document.origin.table is not None,
            "flip": selected and state.task.target is Target.CLASSES,
            "delete": selected,
            "move": selected == 1 and document.points.is_planar,
            "add": is_open and document.points.is_planar,
            **dict.fromkeys(("brush", "eraser"), session.can_draw),
            "clear": len(document.points) * is_open,
            "export_points": len(document.points),
            **dict.fromkeys(
                ("export_model", "predict"), session.solution and not session.is_out_of_date
            ),
            "view_lift": can_lift(document.points),
            "export_glide": session.solution and not session.is_out_of_date,
            "back": state.playhead,
            "stop": state.can_stop,
            **dict.fromkeys(
                ("play", "iterate", "forward", "export_run", "export_worksheet"), state.can_train
            ),
        }
        for name, applies in enabled.items():
            commands[name].setEnabled(bool(applies))
        commands["lock"].setChecked(not is_open)
        commands[f"view_{session.view}"].setChecked(True)
        commands["live"].setChecked(state.is_live)
        onwards = tr("&Resume") if state.is_under_way else tr("&Train")
        commands["play"].setText(tr("&Pause") if state.mode is Mode.PLAYING else onwards)
        for name, caption, step in (
            ("undo", mark("&Undo {step}"), document.undo_title),
            ("redo", mark("&Redo {step}"), document.redo_title),
        ):
            commands[name].setText(
                tr(caption, step=one_line(step or "", 50).replace("&", "&&")).strip()
            )
