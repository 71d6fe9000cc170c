"""The File menu."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from smo_gui.language import tr
from smo_gui.ui.menus.commands import Commands, Key
from smo_gui.ui.work.exporting import charts_in
from smo_gui.ui.work.workbench import Workbench


class FileMenu(QObject):
    def __init__(self, window: QMainWindow, commands: Commands, work: Workbench) -> None:
        super().__init__(window.menuBar())
        self._window, self._commands, self._work = window, commands, work

    def fill(self, menu: QMenu) -> None:
        add, opening, saving, exporting = (
            self._commands.add,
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
        exports = self._commands.add_menu(menu, "export", tr("&Export"))
        add(exports, "export_plot", tr("&Plot as PNG, SVG or PDF…"), exporting.plot, "Ctrl+E")
        add(exports, "export_run", tr("Training &run as GIF…"), exporting.animation)
        add(exports, "export_glide", tr("Change of &view as GIF…"), exporting.glide)
        charts = self._commands.add_menu(exports, "export_chart", tr("&Chart"))
        charts.aboutToShow.connect(partial(self._list_charts, charts))
        add(exports, "export_worksheet", tr("Wor&ksheet…"), exporting.worksheet)
        add(exports, "export_model", tr("&Model…"), exporting.model, "Ctrl+Shift+E")
        add(exports, "export_points", tr("P&oints…"), exporting.points)
        exports.addSeparator()
        on_white = partial(setattr, exporting, "on_white")
        add(exports, "on_white", tr("Pictures on &white"), on_white, checked=exporting.on_white)
        menu.addSeparator()
        add(menu, "quit", tr("&Quit"), self._window.close, "Ctrl+Q Ctrl+W")
        self._commands["quit"].setMenuRole(QAction.MenuRole.QuitRole)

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
