"""The menus: every command with its name and key, and when it applies."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from smo_gui.app.lessons import lessons
from smo_gui.app.state import Mode, SessionState
from smo_gui.ui.controls.theme import THEMES
from smo_gui.ui.dialogs import help
from smo_gui.ui.tabs.tabs import TABS
from smo_gui.ui.work.gestures import Tool

if TYPE_CHECKING:
    from smo_gui.ui.window import Window

Key = QKeySequence.StandardKey
_PAN = {"Left": (60, 0), "Right": (-60, 0), "Up": (0, 60), "Down": (0, -60)}


class Actions(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._by_name: dict[str, QAction] = {}
        for build in (self._file, self._edit, self._view, self._run, self._lessons, self._help):
            build()
        window.session.changed.connect(self._refresh)
        window.session.selection_changed.connect(self._refresh)
        window.canvas.view_changed.connect(self._refresh)
        self._refresh()

    def __getitem__(self, name: str) -> QAction:
        return self._by_name[name]

    def _add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        do: Callable[..., object],
        keys: Key | str = "",
        tip: str = "",
        checked: bool | None = None,
    ) -> QAction:
        """A checkable action passes its new state to `do`."""
        action = self._by_name[name] = menu.addAction(text)
        bindings = (
            [QKeySequence(key) for key in keys.split()]
            if isinstance(keys, str)
            else QKeySequence.keyBindings(keys)
        )
        action.setShortcuts(bindings)
        shown = (
            f" ({bindings[0].toString(QKeySequence.SequenceFormat.NativeText)})" if bindings else ""
        )
        action.setToolTip((tip or text.replace("&", "").rstrip("…")) + shown)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.triggered.connect(lambda: do() if checked is None else do(action.isChecked()))
        self._window.addAction(action)  # its key then works while the menus are hidden
        return action

    def _file(self) -> None:
        window, menu = self._window, self._window.menuBar().addMenu("&File")
        self._add(menu, "new", "&New", window.opening.new, Key.New)
        self._add(
            menu,
            "open",
            "&Open…",
            window.opening.choose_file,
            Key.Open,
            "Open data, a project or a model",
        )
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        self._add(menu, "test", "Open &test file…", window.opening.choose_test_file)
        self._add(menu, "columns", "&Columns and classes…", window.opening.choose_columns)
        menu.addSeparator()
        self._add(menu, "save", "&Save", window.saving.save, Key.Save)
        self._add(menu, "save_as", "Save &as…", window.saving.save_as, "Ctrl+Shift+S")
        exports = menu.addMenu("&Export")
        self._by_name["export"] = exports.menuAction()
        self._add(
            exports, "export_plot", "&Plot as PNG, SVG or PDF…", window.exporting.plot, "Ctrl+E"
        )
        self._add(exports, "export_run", "Training &run as GIF…", window.exporting.animation)
        self._add(exports, "export_model", "&Model…", window.exporting.model, "Ctrl+Shift+E")
        self._add(exports, "export_points", "P&oints…", window.exporting.points)
        exports.addSeparator()
        on_white = partial(setattr, window.exporting, "on_white")
        self._add(exports, "on_white", "Pictures on &white", on_white, checked=True)
        menu.addSeparator()
        self._add(menu, "quit", "&Quit", window.close, "Ctrl+Q Ctrl+W").setMenuRole(
            QAction.MenuRole.QuitRole
        )

    def _list_recent(self, menu: QMenu) -> None:
        preferences = self._window.preferences
        menu.clear()
        for path in preferences.recent_files:
            menu.addAction(str(path).replace("&", "&&"), partial(self._window.opening.open, path))
        menu.addSeparator()
        menu.addAction("Clear the list", preferences.clear_recent_files).setEnabled(
            bool(preferences.recent_files)
        )

    def _edit(self) -> None:
        window, menu = self._window, self._window.menuBar().addMenu("&Edit")
        self._add(menu, "undo", "&Undo", window.document.undo, Key.Undo).setIconText("Undo")
        self._add(menu, "redo", "&Redo", window.document.redo, "Ctrl+Shift+Z Ctrl+Y").setIconText(
            "Redo"
        )
        menu.addSeparator()
        self._add(menu, "copy", "&Copy plot", window.exporting.copy_plot, "Ctrl+Shift+C")
        self._add(menu, "paste", "&Paste table", window.opening.paste, Key.Paste)
        menu.addSeparator()
        classes, tools = QActionGroup(self), QActionGroup(self)
        tools.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for name, sign, title, key in (("positive", 1.0, "+1", "1"), ("negative", -1.0, "−1", "2")):
            choose = partial(self._choose_class, sign)
            classes.addAction(
                self._add(
                    menu, name, f"Place {title}", choose, key, f"A click places {title}", sign > 0
                )
            )
            self[name].setIconText(title)
        for tool, key, tip in (
            (Tool.BRUSH, "B", "Drag to spray points"),
            (Tool.ERASER, "E", "Drag to erase points"),
        ):
            name = tool.name.lower()
            tools.addAction(
                self._add(
                    menu,
                    name,
                    f"&{name.title()}",
                    partial(self._choose_tool, tool),
                    key,
                    tip,
                    False,
                )
            )
        menu.addSeparator()
        self._add(menu, "add", "&Add point…", window.editing.add_point, "A")
        window.point_menu.addActions(
            [
                self._add(menu, "move", "&Move point…", window.editing.move_point, "M"),
                self._add(menu, "flip", "&Flip class", window.editing.flip, "F"),
                self._add(menu, "delete", "&Delete", window.editing.delete, "Del Backspace"),
            ]
        )
        self._add(menu, "clear", "C&lear all points", window.editing.clear, "Ctrl+L")
        menu.addSeparator()
        self._add(menu, "note", "&Note…", window.editing.edit_note)

    def _choose_class(self, sign: float, _: bool) -> None:
        self._window.gestures.sign = sign
        if self["eraser"].isChecked():
            self["eraser"].trigger()

    def _choose_tool(self, tool: Tool, is_on: bool) -> None:
        self._window.gestures.set_tool(tool if is_on else Tool.POINT)

    def _view(self) -> None:
        window, canvas, menu = (
            self._window,
            self._window.canvas,
            self._window.menuBar().addMenu("&View"),
        )
        self._add(
            menu,
            "fit",
            "&Fit to data",
            lambda: canvas.fit_to(window.document.points.all.X),
            "0 Ctrl+0",
        ).setIconText("Fit")
        self._add(menu, "zoom_in", "Zoom &in", lambda: canvas.zoom(1.4), "+ = Ctrl++")
        self._add(menu, "zoom_out", "Zoom &out", lambda: canvas.zoom(1 / 1.4), "- Ctrl+-")
        pan = menu.addMenu("P&an")
        for direction, pixels in _PAN.items():
            self._add(
                pan,
                f"pan_{direction}",
                f"&{direction}",
                partial(canvas.pan, QPointF(*pixels)),
                f"Alt+{direction}",
            )
        self._add(
            menu,
            "equal",
            "&Equal scales",
            lambda on: canvas.set_page(equal_scales=on),
            checked=True,
        )
        self._add(
            menu,
            "violators",
            "Mark KKT &violators",
            self._session.set_marks_violators,
            "V",
            checked=False,
        )
        menu.addSeparator()
        for number, title in enumerate(TABS, 1):
            self._add(menu, title, title, partial(window.show_tab, title), f"Ctrl+{number}")
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for choice, title in THEMES.items():
            choose = partial(self._choose_theme, choice)
            group.addAction(
                self._add(themes, choice, title, choose, checked=choice == window.theme.choice)
            )
        self._add(menu, "present", "&Presentation mode", window.present, "F11 F5", checked=False)

    def _choose_theme(self, choice: str, _: bool) -> None:
        self._window.theme.choose(choice)

    def _run(self) -> None:
        session, menu = self._session, self._window.menuBar().addMenu("&Run")
        self._add(
            menu,
            "play",
            "&Train",
            partial(session.do, SessionState.play_or_pause),
            "Ctrl+R",
            "Watch SMO from α = 0; pause; go on",
        )
        self._add(
            menu, "iterate", "&Next outer iteration", partial(session.do, SessionState.iterate), "N"
        ).setIconText("Step")
        # The window takes these keys only when the focused control has no use for them.
        self._add(
            menu,
            "forward",
            "Next &pair\tRight",
            partial(session.do, SessionState.step),
            tip="Next pair (Right)",
        )
        self._add(
            menu,
            "back",
            "&Back one pair\tLeft",
            partial(session.do, SessionState.step, -1),
            tip="Back one pair (Left)",
        )
        self._add(menu, "stop", "&Stop", partial(session.do, SessionState.stop), "Ctrl+.")
        menu.addSeparator()
        self._add(
            menu, "live", "&Live fit", partial(session.do, SessionState.set_live), "L", checked=True
        )
        for name in ("play", "iterate"):  # so that Space and the arrow keys reach the run
            self[name].triggered.connect(lambda: self._window.canvas.setFocus())

    def _lessons(self) -> None:
        menu = self._window.menuBar().addMenu("&Lessons")
        for number, lesson in enumerate(lessons(), 1):
            self._add(
                menu,
                lesson.title,
                f"&{number}  {lesson.title}",
                partial(self._window.open_lesson, lesson),
            )

    def _help(self) -> None:
        menu = self._window.menuBar().addMenu("&Help")
        self._add(
            menu, "gestures", "&Mouse and keys", partial(help.show_gestures, self._window), "F1"
        )
        self._add(
            menu, "about", "&About SMO Visualiser", partial(help.show_about, self._window)
        ).setMenuRole(QAction.MenuRole.AboutRole)

    def _refresh(self) -> None:
        session, document = self._session, self._window.document
        is_playing, selected = session.state.mode is Mode.PLAYING, len(session.selection)
        enabled = {
            "undo": document.undo_title,
            "redo": document.redo_title,
            "columns": document.origin.table is not None,
            "flip": selected,
            "delete": selected,
            "move": selected == 1,
            "clear": len(document.points),
            "export_points": len(document.points),
            "export_model": session.fit and not session.is_out_of_date,
            "back": session.state.mode is not Mode.LIVE,
            "stop": session.state.can_stop,
            **dict.fromkeys(("play", "iterate", "forward", "export_run"), session.state.can_train),
        }
        for name, applies in enabled.items():
            self[name].setEnabled(bool(applies))
        checked = {
            "live": session.state.is_live,
            "violators": session.marks_violators,
            "equal": self._window.canvas.page.equal_scales,
        }
        for name, is_on in checked.items():
            self[name].setChecked(is_on)

        title = "Pause" if is_playing else "Resume" if session.state.is_under_way else "Train"
        self["play"].setText(f"&{title}")
        for name, step in (("undo", document.undo_title), ("redo", document.redo_title)):
            self[name].setText(f"&{name.title()} {(step or '').replace('&', '&&')}".strip())
