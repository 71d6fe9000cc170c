"""The menus: every command with its caption and key, and when it applies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from smo_gui.app.state import Mode, SessionState
from smo_gui.data.targets import Target
from smo_gui.data.words import one_line
from smo_gui.language import LANGUAGES, mark, present_language, tr
from smo_gui.picture.frame import VIEWS
from smo_gui.picture.relief import can_lift
from smo_gui.picture.scene import PARTS
from smo_gui.ui.controls.theme import THEMES
from smo_gui.ui.dialogs import help
from smo_gui.ui.menus.classes import ClassCommands
from smo_gui.ui.menus.commands import Commands, Key
from smo_gui.ui.menus.teaching import TeachingCommands
from smo_gui.ui.tabs.tabs import TABS
from smo_gui.ui.work.exporting import charts_in
from smo_gui.ui.work.gestures import Tool
from smo_gui.ui.work.workbench import Workbench

_VIEW_TIPS = {
    "data": mark("The points in the plane of two features"),
    "lift": mark("Two features, with f as a height. Drag to turn it"),
    "margin": mark("Every point at its own f, where the boundary is straight"),
}
_PANS = {
    "Left": (mark("&Left"), 60, 0),
    "Right": (mark("&Right"), -60, 0),
    "Up": (mark("&Up"), 0, 60),
    "Down": (mark("&Down"), 0, -60),
}


class Menus(QObject):
    language_chosen = Signal(str)

    def __init__(
        self,
        window: QMainWindow,
        work: Workbench,
        show_tab: Callable[[str], None],
        present: Callable[[bool], None],
        turn_page: Callable[[int], None],
    ) -> None:
        super().__init__(window)
        self.commands = Commands(window)
        self._window, self._work, self._session = window, work, work.session
        self._add, self._show_tab, self._present = self.commands.add, show_tab, present
        self._teaching = TeachingCommands(self.commands, work, turn_page)
        for caption, fill in (
            (tr("&File"), self._file),
            (tr("&Edit"), self._edit),
            (tr("&View"), self._view),
            (tr("&Run"), self._run),
            (tr("&Lessons"), self._teaching.fill_lessons),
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
        session.parts_changed.connect(self._check_parts)
        work.canvas.view_changed.connect(self._check_equal_scales)
        self._refresh()
        self._check_parts()

    def _file(self, menu: QMenu) -> None:
        add, opening, saving, exporting = (
            self._add,
            self._work.opening,
            self._work.saving,
            self._work.exporting,
        )
        add(menu, "new", tr("&New"), opening.new, Key.New)
        add(
            menu,
            "exercise",
            tr("New from an e&xercise…"),
            opening.exercise,
            "Ctrl+Shift+N",
            tr("Type or paste a textbook's points"),
        )
        add(
            menu,
            "open",
            tr("&Open…"),
            opening.choose_file,
            Key.Open,
            tr("Open data, a project or a model"),
        )
        recent = menu.addMenu(tr("Open &recent"))
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add(menu, "test", tr("Open &test file…"), opening.choose_test_file)
        add(menu, "columns", tr("&Columns and classes…"), opening.choose_columns)
        add(
            menu,
            "predict",
            tr("&Predict…"),
            exporting.predictions,
            "Ctrl+P",
            tr("Score the rows of another file"),
        )
        menu.addSeparator()
        add(menu, "save", tr("&Save"), saving.save, Key.Save)
        add(menu, "save_as", tr("Save &as…"), saving.save_as, "Ctrl+Shift+S")
        exports = self.commands.add_menu(menu, "export", tr("&Export"))
        add(exports, "export_plot", tr("&Plot as PNG, SVG or PDF…"), exporting.plot, "Ctrl+E")
        add(exports, "export_run", tr("Training &run as GIF…"), exporting.animation)
        add(exports, "export_glide", tr("Change of &view as GIF…"), exporting.glide)
        charts = self.commands.add_menu(exports, "export_chart", tr("&Chart"))
        charts.aboutToShow.connect(partial(self._list_charts, charts))
        add(exports, "export_worksheet", tr("Wor&ksheet…"), exporting.worksheet)
        add(exports, "export_model", tr("&Model…"), exporting.model, "Ctrl+Shift+E")
        add(exports, "export_points", tr("P&oints…"), exporting.points)
        exports.addSeparator()
        on_white = partial(setattr, exporting, "on_white")
        add(exports, "on_white", tr("Pictures on &white"), on_white, checked=True)
        menu.addSeparator()
        add(menu, "quit", tr("&Quit"), self._window.close, "Ctrl+Q Ctrl+W")
        self.commands["quit"].setMenuRole(QAction.MenuRole.QuitRole)

    def _list_recent(self, menu: QMenu) -> None:
        preferences = self._work.preferences
        menu.clear()
        for path in (paths := preferences.recent_files):
            menu.addAction(str(path).replace("&", "&&"), partial(self._work.opening.open, path))
        menu.addSeparator()
        menu.addAction(tr("Clear the list"), preferences.clear_recent_files).setEnabled(bool(paths))

    def _list_charts(self, menu: QMenu) -> None:
        menu.clear()
        for chart in charts_in(self._window):
            self._work.exporting.offer_chart(menu.addMenu(chart.title), chart)
        if menu.isEmpty():
            menu.addAction(tr("Open a tab with a chart first")).setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        add, work, editing = self._add, self._work, self._work.editing
        add(menu, "undo", tr("&Undo"), work.document.undo, Key.Undo).setIconText(tr("Undo"))
        add(menu, "redo", tr("&Redo"), work.document.redo, "Ctrl+Shift+Z Ctrl+Y").setIconText(
            tr("Redo")
        )
        menu.addSeparator()
        add(menu, "copy", tr("&Copy plot"), work.exporting.copy_plot, "Ctrl+Shift+C")
        add(menu, "paste", tr("&Paste table"), work.opening.paste, Key.Paste)
        menu.addSeparator()
        ClassCommands(self.commands, menu, work)
        tools = QActionGroup(self)
        tools.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for name, tool, caption, key, tip in (
            ("brush", Tool.BRUSH, tr("&Brush"), "B", tr("Drag to spray points")),
            ("eraser", Tool.ERASER, tr("&Eraser"), "E", tr("Drag to erase points")),
        ):
            tools.addAction(
                add(menu, name, caption, partial(self._choose_tool, tool), key, tip, False)
            )
        menu.addSeparator()
        add(menu, "lock", tr("Loc&k the points"), work.document.lock, "Ctrl+K", checked=False)
        add(menu, "add", tr("&Add point…"), editing.add_point, "A")
        on_a_point = [
            add(menu, "move", tr("&Move point…"), editing.move_point, "M"),
            add(menu, "flip", tr("&Flip class"), editing.flip, "F"),
            add(menu, "delete", tr("&Delete"), editing.delete, "Del Backspace"),
        ]
        work.point_menu.addActions(on_a_point)
        add(menu, "clear", tr("C&lear all points"), editing.clear, "Ctrl+L")
        menu.addSeparator()
        add(menu, "note", tr("&Note…"), editing.edit_note)

    def _choose_tool(self, tool: Tool, is_on: bool) -> None:
        self._work.gestures.set_tool(tool if is_on else Tool.POINT)

    def _view(self, menu: QMenu) -> None:
        add, work, canvas = self._add, self._work, self._work.canvas
        views = QActionGroup(self)
        for number, (name, title) in enumerate(VIEWS.items(), 2):
            look = partial(self._look, name)
            views.addAction(
                add(
                    menu, f"view_{name}", tr(title), look, f"F{number}", tr(_VIEW_TIPS[name]), False
                )
            )
        menu.addSeparator()
        fit = add(
            menu,
            "fit",
            tr("&Fit to data"),
            canvas.fit_data,
            "0 Ctrl+0",
        )
        fit.setIconText(tr("Fit"))
        add(menu, "zoom_in", tr("Zoom &in"), lambda: canvas.zoom(1.4), "+ = Ctrl++")
        add(menu, "zoom_out", tr("Zoom &out"), lambda: canvas.zoom(1 / 1.4), "- Ctrl+-")
        pans = menu.addMenu(tr("P&an"))
        for key, (caption, x, y) in _PANS.items():
            add(
                pans,
                f"pan_{key.lower()}",
                tr(caption),
                partial(canvas.pan, QPointF(x, y)),
                f"Alt+{key}",
            )
        add(
            menu,
            "equal",
            tr("&Equal scales"),
            lambda on: canvas.set_page(equal_scales=on),
            checked=True,
        )
        parts = menu.addMenu(tr("&Show"))
        for part, caption in PARTS.items():
            show, key = partial(self._session.show_part, part), "V" * (part == "violators")
            add(parts, f"show_{part}", tr(caption), show, key, checked=True)
        self._teaching.add_ideas(menu)
        menu.addSeparator()
        for number, (name, tab) in enumerate(TABS.items(), 1):
            add(menu, f"tab_{name}", tr(tab.title), partial(self._show_tab, name), f"Ctrl+{number}")
        menu.addSeparator()
        themes, group = menu.addMenu(tr("&Theme")), QActionGroup(self)
        for choice, caption in THEMES.items():
            choose = partial(self._choose_theme, choice)
            group.addAction(
                add(themes, choice, tr(caption), choose, checked=choice == work.theme.choice)
            )
        languages, group = (
            menu.addMenu(tr("&Language") + " (Language)" * (present_language() != "en")),
            QActionGroup(self),
        )
        for code, title in LANGUAGES.items():
            speak = partial(self._choose_language, code)
            group.addAction(
                add(languages, f"language_{code}", title, speak, checked=code == present_language())
            )
        add(menu, "present", tr("&Presentation mode"), self._present, "F11 F5", checked=False)
        self._teaching.add_controls(menu)

    def _look(self, view: str, _: bool) -> None:
        self._session.look(view, self._session.cut.axes)

    def _choose_language(self, language: str, _: bool) -> None:
        self.commands[f"language_{present_language()}"].setChecked(True)
        self.language_chosen.emit(language)

    def _choose_theme(self, choice: str, _: bool) -> None:
        self._work.theme.choose(choice)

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
            menu, "about", tr("&About SMO Visualiser"), partial(help.show_about, self._window)
        )
        self.commands["about"].setMenuRole(QAction.MenuRole.AboutRole)

    def _check_parts(self) -> None:
        for part in PARTS:
            self.commands[f"show_{part}"].setChecked(part not in self._session.staging.hidden)

    def _check_equal_scales(self) -> None:
        self.commands["equal"].setChecked(self._work.canvas.data_page.equal_scales)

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
