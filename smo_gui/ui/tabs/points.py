"""The Points tab: a sortable table that follows the drawn fit and shares the plot's selection."""

from functools import partial

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    Qt,
)
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QHeaderView, QTableView

from smo_gui.data.dataset import Indices
from smo_gui.formats.files import write_atomically
from smo_gui.formats.point_report import report_text
from smo_gui.language import mark, tr
from smo_gui.ui.controls.widgets import button, column, configured, named, row
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.plot import tools
from smo_gui.ui.session import NO_ROWS
from smo_gui.ui.tabs.points_model import PointsModel
from smo_gui.ui.work.workbench import Workbench

_WIDTHS = {"class": 26, "alpha": 50, "alpha-alpha*": 50, "KKT": 44}
_MOST_RANGES = 2000  # Qt's selections slow down beyond this many separate runs of rows


class PointsPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        session = work.session
        super().__init__(work, session.state_changed, session.drawn, session.parts_changed)
        self._is_syncing = False
        self.model = PointsModel(self)
        self.table = named(
            configured(QTableView(), showGrid=False, alternatingRowColors=True, wordWrap=False),
            tr("The training points"),
        )
        self.table.setToolTip("")
        self.table.setModel(self.model)
        self.table.setFont(tools.font(11))
        self.table.setTabKeyNavigation(False)
        self.table.setCornerButtonEnabled(False)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(22)
        header: QHeaderView = self.table.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.mark = named(
            QCheckBox(tr("Mark violators")),
            tr("Mark violators"),
            tr("Put a square on each point that breaks its KKT condition"),
        )
        self.copy_button = button(
            tr("Copy"), tr("Copy the selected rows, or all of them"), self.copy
        )
        self.save_button = button(tr("Save…"), tr("Save the whole table as CSV"), self.save)
        self.lay_out(
            column(self.table, row(self.mark, None, self.copy_button, self.save_button)), 4
        )

        QShortcut(
            QKeySequence.StandardKey.Copy,
            self.table,
            self.copy,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.mark.clicked.connect(lambda: session.show_part("violators", self.mark.isChecked()))
        header.sortIndicatorChanged.connect(self._show_selection)
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        session.selection_changed.connect(self._follow_selection)

    def refresh(self) -> None:
        shown = self.session.solution, self.session.fit
        self.table.setEnabled(not self.session.is_out_of_date)
        self.mark.setChecked("violators" not in self.session.hidden)
        for control in (self.copy_button, self.save_button):
            control.setEnabled(shown[0] is not None and self.table.isEnabled())
        if shown != self.model.shown:
            self._is_syncing = True
            self.model.show(*shown)
            self._is_syncing = False
            self._size_columns()
            self._show_selection()

    def _size_columns(self) -> None:
        model, header = self.model, self.table.horizontalHeader()
        widths = _WIDTHS | {"row": max(38, 8 * len(str(len(self.document.points))) + 6)}
        if "called" in model.columns:
            widths |= {"class": 76, "called": 76}
        for at, heading in enumerate(model.headings):
            header.resizeSection(at, widths.get(heading, 44))

    def copy(self) -> None:
        lines, model = self._selected_lines(), self.model
        report = partial(
            report_text,
            model.columns,
            model.schema,
            model.order[lines] if len(lines) else model.order,
        )
        if model.columns:
            self.session.jobs.start(
                tr("Copying"), lambda _: report("\t"), QApplication.clipboard().setText
            )

    def save(self) -> None:
        report = partial(report_text, self.model.columns, self.model.schema, self.model.order)
        formats = {".csv": mark("CSV table")}
        if path := self.work.saving.choose_target(tr("Save the table"), formats, "alphas"):
            self.session.jobs.start(
                tr("Writing {name}", name=path.name),
                lambda _: write_atomically(path, report(",")),
                must_finish=True,
            )

    def _document_rows(self) -> Indices:
        """The document's row on each line; none while the table is a fit behind."""
        rows, solution = self.document.points.training_rows, self.model.shown[0]
        if not solution or len(rows) != len(solution.plan.data):
            return NO_ROWS
        return rows[self.model.columns["row"][self.model.order] - 1]

    def _selected_lines(self) -> Indices:
        return np.flatnonzero(np.isin(self._document_rows(), self.session.selection))

    def _share_selection(self) -> None:
        rows = self._document_rows()
        if not self._is_syncing and len(rows):
            selection = self.table.selectionModel().selection()
            runs = [rows[run.top() : run.bottom() + 1] for run in selection.toList()]
            self._is_syncing = True
            self.session.select(np.unique(np.concatenate([NO_ROWS, *runs])))
            self._is_syncing = False

    def _follow_selection(self) -> None:
        if not self._is_syncing and self.isVisible():
            self._show_selection()
            if len(lines := self._selected_lines()):
                self.table.scrollTo(self.model.index(int(lines[0]), 0))

    def _show_selection(self) -> None:
        lines, selection = self._selected_lines(), QItemSelection()
        breaks = np.flatnonzero(np.diff(lines) > 1)[:_MOST_RANGES] + 1
        for run in np.split(lines, breaks)[:_MOST_RANGES] if len(lines) else []:
            selection.select(
                self.model.index(int(run[0]), 0),
                self.model.index(int(run[-1]), self.model.columnCount() - 1),
            )
        self._is_syncing = True
        self.table.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._is_syncing = False
