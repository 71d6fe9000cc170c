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

from smo_gui.data.dataset import Indices
from smo_gui.data.words import number
from smo_gui.formats.point_report import BROKEN, HEADINGS, columns_of
from smo_gui.language import mark, tr
from smo_gui.svm.fit import Fit
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import NO_ROWS

_TITLES = ("#", "y", "α", "y·f", "E", mark("slack"), "KKT")
_STATES = ("α = 0", mark("free"), mark("at C"), mark("broken"))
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
        self.fit: Fit | None = None
        self.order: Indices = NO_ROWS  # the training row on each line
        self._columns: list[np.ndarray] = []
        self._theme, self._sorting = panel.theme, (0, False)

    def show(self, fit: Fit | None) -> None:
        resized = (len(fit.beta) if fit else 0) != len(self.order)
        if resized:
            self.beginResetModel()
        self.fit, self._columns = fit, columns_of(fit) if fit else []
        by, descending = self._sorting
        self.order = (
            np.argsort(self._columns[by] * (-1 if descending else 1), kind="stable")
            if fit
            else NO_ROWS
        )
        if resized:
            self.endResetModel()
        elif fit:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.order) - 1, len(_TITLES) - 1)
            )

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order == Qt.SortOrder.DescendingOrder)
        self.show(self.fit)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return tr(_TITLES[section]) if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT
        if role not in (_DISPLAY, _FOREGROUND, _TIP):
            return None
        line, heading = self.order[index.row()], HEADINGS[index.column()]
        value = self._columns[index.column()][line]
        if role == _FOREGROUND:
            return QColor(self._theme.style.alert) if self._columns[-1][line] == BROKEN else None
        if heading == "row":
            return str(value)
        if heading == "class":
            return "+1" if value > 0 else "−1"
        if heading == "KKT":
            return tr(_STATES[value])
        return (
            number(value, 10)
            if role == _TIP
            else number(value if heading == "alpha" else round(value, 2), 3)
        )
