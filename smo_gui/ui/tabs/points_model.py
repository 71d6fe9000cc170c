"""The Points tab's table, as a model for Qt's view."""

import html
from contextlib import suppress
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from smo_gui.data.dataset import Indices, class_numbers
from smo_gui.data.words import feature_titles, number, one_line, short_class_name, value_text
from smo_gui.formats.point_report import BROKEN, TEST, PointReport
from smo_gui.language import mark, tr
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import NO_ROWS

FILTERS = {
    "all": mark("All rows"),
    "errors": mark("Errors"),
    "support": mark("Support vectors"),
    "test": mark("Test rows"),
}
_TITLES = {
    "row": "#",
    "class": "y",
    "called": mark("called"),
    "alpha": "α",
    "alpha-alpha*": "α − α*",
    "y*f": "y·f",
    "f-y": "f − y",
    "slack": mark("slack"),
}
_STATES = ("α = 0", mark("free"), mark("at {bound}"), mark("broken"), mark("test"))
_MOST_FEATURES = 500
Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
# Looked up once: `data` is called thousands of times for each repaint.
_DISPLAY, _FOREGROUND = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ForegroundRole)
_TIP, _ALIGNMENT = int(Qt.ItemDataRole.ToolTipRole), int(Qt.ItemDataRole.TextAlignmentRole)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class PointsModel(QAbstractTableModel):
    """Cells are made when they are looked at, and sorting is one argsort."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.report: PointReport | None = None
        self.order: Indices = NO_ROWS  # the report's entry on each line
        self.headings: list[str | int] = []  # "id", one of the report's, or a feature's number
        self.filter = "all"
        self._panel, self._decimals = panel, 2
        self._sorting: tuple[str | int | None, bool] = (None, False)

    def show(self, report: PointReport | None) -> None:
        headings, order = (_headings(report), self._ordered(report)) if report else ([], NO_ROWS)
        is_reshaped = (len(order), headings) != (len(self.order), self.headings)
        if is_reshaped:
            self.beginResetModel()
        self.report, self.headings, self.order = report, headings, order
        if report:
            size = np.ptp(report.columns["f"]) / 4 if "f" in report.columns else 1.0
            self._decimals = 2 - round(np.log10(size or 1.0))
        if is_reshaped:
            self.endResetModel()
        elif len(order):
            self.dataChanged.emit(self.index(0, 0), self.index(len(order) - 1, len(headings) - 1))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        heading = self.headings[column] if 0 <= column < len(self.headings) else None
        self._sorting = (heading, order == Qt.SortOrder.DescendingOrder)
        self.show(self.report)

    def _ordered(self, report: PointReport) -> Indices:
        (by, descending), state = self._sorting, report.columns["KKT"]
        alpha = np.nan_to_num(
            report.columns.get("alpha", report.columns.get("alpha-alpha*", state))
        )
        wrong = report.wrong
        if "f-y" in report.columns:  # for regression, the rows outside the tube
            wrong = np.abs(report.columns["f-y"]) > 1.001 * report.margin
        chosen = {"errors": wrong, "support": alpha != 0, "test": state == TEST}
        entries = np.flatnonzero(chosen.get(self.filter, state >= 0))
        keys: np.ndarray = report.rows
        if isinstance(by, int) and by < report.data.X.shape[1]:
            keys = report.data.X[report.rows, by]
        elif by == "id" and report.data.ids is not None:
            ids = report.data.ids[report.rows]
            with suppress(ValueError):  # so that 9 comes before 10
                ids = ids.astype(float)
            keys = np.unique(ids, return_inverse=True)[1]
        elif by in report.columns:
            keys = report.columns[str(by)]
        order = np.argsort(-keys[entries] if descending else keys[entries], kind="stable")
        return entries[order]

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        if not (is_title and self.report and section < len(self.headings)):
            return None
        heading, schema = self.headings[section], self.report.data.schema
        if isinstance(heading, int):
            return (
                feature_titles(schema)[heading]
                if len(schema.features) == 2
                else one_line(schema.features[heading], 60)
            )
        return (
            one_line(schema.id_name or tr("line"), 30)
            if heading == "id"
            else tr(_TITLES.get(heading, heading))
        )

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT
        if role not in (_DISPLAY, _FOREGROUND, _TIP) or not (report := self.report):
            return None
        entry = self.order[index.row()]
        if role == _FOREGROUND:
            return (
                QColor(self._panel.theme.style.alert)
                if report.columns["KKT"][entry] == BROKEN
                else None
            )
        text = self._text(report, entry, self.headings[index.column()], role == _TIP)
        return f"<nobr>{html.escape(text)}</nobr>" if role == _TIP else text

    def _text(self, report: PointReport, entry: int, heading: str | int, in_full: bool) -> str:
        data, row = report.data, report.rows[entry]
        if isinstance(heading, int):
            return value_text(data.schema, heading, data.X[row, heading], 10 if in_full else 4)
        if heading == "id":
            return "" if data.ids is None else one_line(str(data.ids[row]))
        value = report.columns[heading][entry]
        if np.isnan(value):
            return ""
        if heading == "row":
            return str(int(value))
        if heading == "called":
            return short_class_name(data.schema, int(class_numbers(value)))
        if heading == "class":
            return short_class_name(data.schema, int(class_numbers(data.y[row])))
        if heading == "KKT":
            return tr(_STATES[value], bound=report.bound)
        if in_full:
            return number(value, 10)
        return number(value if heading.startswith("alpha") else round(value, self._decimals), 3)


def _headings(report: PointReport) -> list[str | int]:
    data = report.data
    has_ids = data.ids is not None and (data.schema.id_name or not report.points.is_planar)
    return [*["id"] * bool(has_ids), *report.columns, *range(min(data.X.shape[1], _MOST_FEATURES))]
