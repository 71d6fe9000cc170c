"""A table's columns, one on each line, with the type and the role that the user gives each."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QStyledItemDelegate,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from smo_gui.data.words import one_line
from smo_gui.formats.tables import Choice, Table
from smo_gui.formats.tables.column import Type
from smo_gui.language import mark, tr
from smo_gui.ui.controls.widgets import Choices, configured, named, translated

TYPES = {
    Type.NUMBER: mark("number"),
    Type.CATEGORY: mark("category"),
    Type.TEXT: mark("free text"),
    Type.DATE: mark("date"),
}
ROLES = {
    "feature": mark("feature"),
    "target": mark("target"),
    "id": mark("ID"),
    "out": mark("left out"),
}
NAME, TYPE, ROLE, GAPS, VALUES = range(5)
_SHOWN_VALUES = 8

Index = QModelIndex | QPersistentModelIndex


class _Picker(QStyledItemDelegate):
    def __init__(self, owner: ColumnList) -> None:
        super().__init__(owner)
        self._owner = owner

    def createEditor(self, parent: QWidget, option: object, index: Index) -> QWidget:
        kinds = {kind: TYPES[kind] for kind in (Type.NUMBER, Type.CATEGORY)}
        editor = Choices("", translated(kinds) if index.column() == TYPE else translated(ROLES))
        editor.setParent(parent)
        signal, row = self._owner.typed if index.column() == TYPE else self._owner.cast, index.row()
        editor.chosen.connect(lambda value: signal.emit(row, value))
        editor.chosen.connect(lambda _: self.closeEditor.emit(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(index.data().removesuffix(" ▾")))

    def setModelData(self, *_: object) -> None:
        """The dialog fills the cells in, from the choice that results."""


class ColumnList(QTableWidget):
    typed = Signal(int, object)  # a column, and its new Type
    cast = Signal(int, object)  # and its new role

    def __init__(self) -> None:
        super().__init__(0, 5)
        named(self, tr("The columns"), tr("Click a type or a role to change it"))
        configured(
            self, showGrid=False, alternatingRowColors=True, wordWrap=False, tabKeyNavigation=False
        )
        self.setHorizontalHeaderLabels(
            [tr("Column"), tr("Type"), tr("Role"), tr("Gaps"), tr("First values")]
        )
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setDefaultSectionSize(24)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setItemDelegate(_Picker(self))
        self.clicked.connect(self._open_picker)
        for at, width in enumerate((140, 86, 78, 46)):
            self.setColumnWidth(at, width)

    def show_table(self, table: Table) -> None:
        self.setRowCount(len(table.columns))
        for row, column in enumerate(table.columns):
            values = ", ".join(column.cell(k) for k in range(min(len(table), _SHOWN_VALUES)))
            gaps = table.n_filled - column.n_present
            for at, text in enumerate((column.name, "", "", f"{gaps:,}" * (gaps > 0), values)):
                self.setItem(row, at, item := QTableWidgetItem(one_line(text, 100)))
                if at not in (TYPE, ROLE):
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def show_choice(self, table: Table, choice: Choice) -> None:
        roles = dict.fromkeys(choice.features, "feature") | {
            choice.id_column: "id",
            choice.label: "target",
        }
        categorical, muted = set(choice.categorical), self.palette().placeholderText()
        with QSignalBlocker(self):
            for row, column in enumerate(table.columns):
                role = roles.get(row, "out")
                kind = (
                    column.type
                    if role != "feature"
                    else Type.CATEGORY
                    if row in categorical
                    else Type.NUMBER
                )
                for at, text in (
                    (TYPE, TYPES[kind]),
                    (ROLE, ROLES[role]),
                    (NAME, ""),
                    (VALUES, ""),
                ):
                    item = self.item(row, at)
                    assert item is not None
                    item.setForeground(muted if role == "out" else self.palette().text())
                    if text:
                        item.setText(f"{tr(text)} ▾")

    def _open_picker(self, index: QModelIndex) -> None:
        if index.column() in (TYPE, ROLE):
            self.edit(index)
            if isinstance(editor := self.indexWidget(index), QComboBox):
                editor.showPopup()
