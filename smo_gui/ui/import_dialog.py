"""Choosing the columns and classes of a table, with a preview of the table and of the points."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.scaling import spreads_are_uneven
from smo_gui.data.ticks import Tick
from smo_gui.formats import tables
from smo_gui.formats.tables import Choice, Extraction, Table
from smo_gui.formats.wording import SCALING_TITLES
from smo_gui.ui.canvas import Canvas
from smo_gui.ui.drawing.scene import Scene
from smo_gui.ui.drawing.style import Style
from smo_gui.ui.jobs import Job, Jobs
from smo_gui.ui.prompts import ok_and_cancel
from smo_gui.ui.widgets import (
    Choices,
    column,
    configured,
    form,
    holder,
    label,
    named,
    row,
    scrolling,
    show_text,
)

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_POINTS = 50, 60, 5000
_MOST_CLASSES = 200
_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "latin-1",
    "mac-roman",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
)
_NOTHING = Scene(Points.of(Dataset(np.empty((0, 2)), np.empty(0))))


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        table: Table,
        choice: Choice,
        path: Path | None,
        jobs: Jobs,
        style: Style,
    ) -> None:
        super().__init__(parent)
        configured(self, windowTitle=f"Import {table.name}")
        self.table, self._path, self._jobs = table, path, jobs
        self.extraction: Extraction | None = None
        self._reading: Job | None = None
        self.across, self.up = Choices("Feature across", {}), Choices("Feature up", {})
        self.class_column = Choices("Class column", {})
        self.positive, self.negative = Choices("Class +1", {}), Choices("Class −1", {})
        self.scaling = Choices("Scaling", SCALING_TITLES)
        self._scaling_is_chosen = False
        names = dict.fromkeys([table.encoding or "", *_ENCODINGS])
        self.encoding = Choices("Encoding", {name: name for name in names})
        self._cells = named(QTableWidget(), "The first rows")
        self._cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self._cells.setTabKeyNavigation(False)
        self._cells.verticalHeader().setDefaultSectionSize(22)
        self._cells.setMinimumHeight(70)
        self._cells.setMaximumHeight(170)
        self._preview = Canvas(_NOTHING, style)
        self._notes, self._fault = label(role="muted"), label(role="alert")
        self._buttons = ok_and_cancel(self)

        fields = form(
            {
                "&Across": self.across,
                "&Up": self.up,
                "&Class column": self.class_column,
                "&+1 is": self.positive,
                "−1 is": self.negative,
                "&Scaling": self.scaling,
                "&Encoding": self.encoding,
            }
        )
        fields.setRowVisible(self.encoding, bool(path and table.encoding))
        middle = row(
            scrolling(holder(column(fields, self._fault, self._notes, None))), self._preview
        )
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        middle.setSpacing(14)
        layout = column(self._cells, middle, self._buttons)
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSpacing(10)
        layout.setStretch(0, 2)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.resize(QSize(880, 620).boundedTo(self.screen().availableSize() * 0.9))

        for box in (self.across, self.up, self.positive, self.negative):
            box.chosen.connect(self._extract)
        self.class_column.chosen.connect(self._choose_class_column)
        self.scaling.chosen.connect(lambda _: self.keep_scaling(self.scaling.value))
        self.encoding.chosen.connect(self._read_again)
        self.finished.connect(self._cancel_reading)
        self._show_table(table, choice)

    @property
    def choice(self) -> Choice:
        features = (self.across.value, self.up.value)
        return Choice(features, self.class_column.value, self.positive.value, self.negative.value)

    def keep_scaling(self, scale: str) -> None:
        self._scaling_is_chosen = True
        self.scaling.show_value(scale)

    def _show_table(self, table: Table, choice: Choice) -> None:
        self.table, rows = table, table.preview(_PREVIEW_ROWS)
        names = [each.name for each in table.columns]
        self._cells.setRowCount(len(rows))
        self._cells.setColumnCount(min(len(names), _PREVIEW_COLUMNS))
        self._cells.setHorizontalHeaderLabels(names[:_PREVIEW_COLUMNS])
        for at, cells in enumerate(rows):
            for place, text in enumerate(cells[:_PREVIEW_COLUMNS]):
                self._cells.setItem(at, place, QTableWidgetItem(text[:60]))
        self._cells.resizeColumnsToContents()
        numeric = {at: name for at, name in enumerate(names) if table.columns[at].is_numeric}
        for box, at in zip((self.across, self.up), choice.features, strict=True):
            box.offer(numeric)
            box.show_value(at)
        self.class_column.offer(dict(enumerate(names)))
        self.class_column.show_value(choice.label)
        self._offer_classes(choice.positive, choice.negative)

    def _offer_classes(self, positive: str | None = None, negative: str | None = None) -> None:
        classes = self.table.columns[self.class_column.value].classes()[:_MOST_CLASSES]
        if positive is None and classes:
            positive, negative = (
                (classes[1], classes[0]) if len(classes) == 2 else (classes[0], None)
            )
        titles = {name: name for name in (*classes, positive, negative) if name is not None}
        self.positive.offer(titles)
        self.negative.offer({None: "all the others", **titles})
        self.positive.show_value(positive)
        self.negative.show_value(negative)
        self._extract()

    def _choose_class_column(self, _: int) -> None:
        self._offer_classes()

    def _extract(self, _: object = None) -> None:
        if self.positive.value == self.negative.value and self.positive.count() == 2:
            self.negative.setCurrentIndex(2 - self.positive.currentIndex())  # swap the two
        try:
            if self.positive.value is None:
                raise InputError("That column holds no classes.")
            found = tables.extract(self.table, self.choice)
        except InputError as error:
            return self._refuse(error)
        data = found.dataset
        if not self._scaling_is_chosen:
            self.scaling.show_value("standard" if spreads_are_uneven(data.X) else "none")
        sample = np.random.default_rng(0).permutation(len(data))[:_PREVIEW_POINTS]
        self._preview.fit_to(data.X)
        self._show(found, Scene(Points.of(data.take(sample))), "")

    def _refuse(self, error: Exception) -> None:
        self._show(None, _NOTHING, str(error))

    def _show(self, extraction: Extraction | None, scene: Scene, fault: str) -> None:
        self.extraction = extraction
        self._preview.show_scene(scene)
        show_text(self._fault, fault)
        show_text(self._notes, "\n".join(extraction.notes) if extraction else "")
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(extraction is not None)

    def _read_again(self, encoding: str) -> None:
        path = self._path
        if path is None:
            return

        def read(tick: Tick) -> tuple[Table, Choice]:
            table = tables.read_table(path, encoding, tick)
            return table, tables.best_guess(table)

        self._cancel_reading()
        self._show(None, _NOTHING, "")
        self._reading = self._jobs.start(
            f"Reading {path.name}", read, lambda found: self._show_table(*found), self._refuse
        )

    def _cancel_reading(self) -> None:
        if self._reading:
            self._reading.cancel()
