"""The Points tab's table, as a model for Qt's view."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor

from smo_gui.data.dataset import Indices, Schema, class_numbers
from smo_gui.data.words import number, short_class_name
from smo_gui.formats.point_report import BROKEN, Columns, columns_of
from smo_gui.language import mark, tr
from smo_gui.svm.fit import Fit
from smo_gui.svm.solution import Solution
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import NO_ROWS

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
_STATES = ("α = 0", mark("free"), mark("at {bound}"), mark("broken"))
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
        self.shown: tuple[Solution | None, Fit | None] = (None, None)
        self.order: Indices = NO_ROWS  # the entry of the columns on each line
        self.columns: Columns = {}
        self.headings: list[str] = []
        self.schema, self._bound, self._decimals = Schema(), "", 2
        self._theme, self._sorting = panel.theme, (0, False)

    def show(self, solution: Solution | None, fit: Fit | None) -> None:
        columns = columns_of(solution, fit) if solution else {}
        keys = next(iter(columns.values()), NO_ROWS)
        is_reshaped = (len(keys), list(columns)) != (len(self.order), self.headings)
        if is_reshaped:
            self.beginResetModel()
        self.shown, self.columns, self.headings = (solution, fit), columns, list(columns)
        by, descending = self._sorting
        if solution:
            self.schema, self._bound = solution.plan.data.schema, solution.plan.task.notation.bound
            size = np.ptp(columns["f"]) / 4 if "f" in columns else 1.0
            self._decimals = 2 - round(np.log10(size or 1.0))
            keys = columns[self.headings[by if by < len(columns) else 0]]
        self.order = np.argsort(-keys if descending else keys, kind="stable")
        if is_reshaped:
            self.endResetModel()
        elif solution:
            self.dataChanged.emit(self.index(0, 0), self.index(len(keys) - 1, len(columns) - 1))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order == Qt.SortOrder.DescendingOrder)
        self.show(*self.shown)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        if not is_title or section >= len(self.headings):
            return None
        return tr(_TITLES.get(self.headings[section], self.headings[section]))

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT
        if role not in (_DISPLAY, _FOREGROUND, _TIP):
            return None
        line, heading = self.order[index.row()], self.headings[index.column()]
        value = self.columns[heading][line]
        if role == _FOREGROUND:
            return QColor(self._theme.style.alert) if self.columns["KKT"][line] == BROKEN else None
        if heading == "row":
            return str(value)
        if heading in ("class", "called") and "called" in self.columns:
            return short_class_name(self.schema, int(class_numbers(value)))
        if heading == "class":
            return "+1" if value > 0 else "−1"
        if heading == "KKT":
            return tr(_STATES[value], bound=self._bound)
        if role == _TIP:
            return number(value, 10)
        return number(value if heading.startswith("alpha") else round(value, self._decimals), 3)
