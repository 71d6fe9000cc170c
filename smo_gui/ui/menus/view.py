"""The View menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from smo_gui.language import LANGUAGES, mark, present_language, tr
from smo_gui.picture.frame import VIEWS
from smo_gui.picture.scene import PARTS
from smo_gui.ui.controls.theme import THEMES
from smo_gui.ui.menus.commands import Commands
from smo_gui.ui.menus.teaching import TeachingCommands
from smo_gui.ui.tabs.tabs import TABS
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


class ViewMenu(QObject):
    language_chosen = Signal(str)

    def __init__(
        self,
        window: QMainWindow,
        commands: Commands,
        work: Workbench,
        show_tab: Callable[[str], None],
        present: Callable[[bool], None],
    ) -> None:
        super().__init__(window.menuBar())
        self._commands, self._work, self._session = commands, work, work.session
        self._show_tab, self._present = show_tab, present

    def fill(self, menu: QMenu, teaching: TeachingCommands) -> None:
        add, work, canvas = self._commands.add, self._work, self._work.canvas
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
            checked=canvas.data_page.equal_scales,
        )
        parts = menu.addMenu(tr("&Show"))
        for part, caption in PARTS.items():
            show, key = partial(self._session.show_part, part), "V" * (part == "violators")
            add(parts, f"show_{part}", tr(caption), show, key, checked=True)
        teaching.add_ideas(menu)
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
        teaching.add_controls(menu)
        canvas.view_changed.connect(self._check_equal_scales)

    def _look(self, view: str, _: bool) -> None:
        self._session.look(view, self._session.cut.axes)

    def _choose_language(self, language: str, _: bool) -> None:
        self._commands[f"language_{present_language()}"].setChecked(True)
        self.language_chosen.emit(language)

    def _choose_theme(self, choice: str, _: bool) -> None:
        self._work.theme.choose(choice)

    def _check_equal_scales(self) -> None:
        self._commands["equal"].setChecked(self._work.canvas.data_page.equal_scales)
