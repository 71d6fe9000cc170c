"""The Points tab: a sortable table that follows the drawn fit and shares the plot's selection."""

from typing import Self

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
from smo_gui.formats.point_report import PointReport
from smo_gui.language import mark, tr
from smo_gui.ui.controls.widgets import Choices, button, column, configured, named, row, translated
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.plot import tools
from smo_gui.ui.session import NO_ROWS
from smo_gui.ui.tabs.points_model import FILTERS, PointsModel
from smo_gui.ui.work.workbench import Workbench

_WIDTHS = {"class": 26, "alpha": 66, "alpha-alpha*": 70, "KKT": 44, "id": 76}
_MOST_RANGES = 2000  # Qt's selections slow down beyond this many separate runs of rows


class PointsPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        session = work.session
        super().__init__(work, session.state_changed, session.drawn, session.parts_changed)
        self._is_syncing = False
        self._shown: object = None
        self._sized_for: object = None
        self.filter = Choices(tr("Rows to list"), translated(FILTERS))
        self.model = PointsModel(self)
        self.table = named(
            configured(QTableView(), showGrid=False, alternatingRowColors=True, wordWrap=False),
            tr("The points"),
        )
        self.table.setToolTip("")
        self.table.setModel(self.model)
        self.table.setFont(tools.font(11))
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.setTabKeyNavigation(False)
        self.table.setCornerButtonEnabled(False)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(22)
        header: QHeaderView = self.table.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setHighlightSections(False)
        self.table.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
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
            column(
                row(self.filter, self.mark),
                self.table,
                row(None, self.copy_button, self.save_button),
            ),
            4,
        )

        QShortcut(
            QKeySequence.StandardKey.Copy,
            self.table,
            self.copy,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.filter.chosen.connect(lambda _: self._show(self.model.report))
        self.mark.clicked.connect(lambda: session.show_part("violators", self.mark.isChecked()))
        header.sortIndicatorChanged.connect(self._show_selection)
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        session.selection_changed.connect(self._follow_selection)

    def take_over(self, earlier: Self) -> None:
        self.filter.show_value(earlier.filter.value)
        self.refresh()  # so that there are columns to sort by
        header = earlier.table.horizontalHeader()
        self.table.sortByColumn(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def refresh(self) -> None:
        frame = None if self.session.staging.hides_answer else self.session.frames.frame
        self.table.setEnabled(not self.session.is_out_of_date)
        self.mark.setChecked("violators" not in self.session.hidden)
        for control in (self.copy_button, self.save_button):
            control.setEnabled(frame is not None and self.table.isEnabled())
        shown = frame and (
            frame.subject.solution,
            frame.subject.fit,
            frame.subject.points,
            frame.test_scores,
        )
        if shown != self._shown:
            self._shown = shown
            self._show(PointReport.of(*shown) if shown else None)

    def _show(self, report: PointReport | None) -> None:
        headings, self._is_syncing = self.model.headings, True
        self.model.filter = self.filter.value
        self.model.show(report)
        self._is_syncing = False
        if report and (headings, report.data.schema) != (self.model.headings, self._sized_for):
            self._sized_for = report.data.schema
            self._size_columns(report)
        self._show_selection()

    def _size_columns(self, report: PointReport) -> None:
        model, header = self.model, self.table.horizontalHeader()
        widths = _WIDTHS | {"row": max(38, 8 * len(str(len(report.rows))) + 6)}
        if not report.data.schema.is_signed:
            widths |= {"class": 60, "called": 60}
        for at, heading in enumerate(model.headings):
            title = model.headerData(at, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
            wide = min(max(66, 7 * len(title) + 14), 130)
            width = wide if isinstance(heading, int) else widths.get(heading, 44)
            header.resizeSection(at, round(width * self.theme.style.zoom**0.7))

    def copy(self) -> None:
        lines, order = self._selected_lines(), self.model.order
        if report := self.model.report:
            entries = order[lines] if len(lines) else order
            self.session.jobs.start(
                tr("Copying"),
                lambda _: report.text(entries, "\t").lstrip("\ufeff"),
                QApplication.clipboard().setText,
            )

    def save(self) -> None:
        report, order, formats = self.model.report, self.model.order, {".csv": mark("CSV table")}
        if report and (
            path := self.work.saving.choose_target(tr("Save the table"), formats, "alphas")
        ):
            self.session.jobs.start(
                tr("Writing {name}", name=path.name),
                lambda _: write_atomically(path, report.text(order, ",")),
                must_finish=True,
            )

    def _document_rows(self) -> Indices:
        """The document's row on each line; none while the table is a fit behind."""
        report = self.model.report
        is_in_step = report and len(report.points) == len(self.document.points)
        return report.rows[self.model.order] if report and is_in_step else NO_ROWS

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
