"""Small widgets and layouts that the panels share."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from smo_gui.data.words import Figure, one_line
from smo_gui.language import tr

_LONGEST_CHOICE = 60


def configured[Object: QObject](target: Object, **properties: object) -> Object:
    """Set Qt properties in one expression. PySide's type stubs omit the inherited ones."""
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def label(text: str = "", role: str = "", wrap: bool = True, rich: bool = False) -> QLabel:
    """Plain text unless `rich`, so that a name from a file can never be markup."""
    result = QLabel(text, wordWrap=wrap)
    result.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    if wrap:  # a word that is too long to wrap is cut, and widens nothing
        result.setMinimumWidth(1)
    return result


class ShortLabel(QLabel):
    """One line of plain text, which ends in … where it lacks room, and never widens the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        configured(self, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
        self.setProperty("role", role)

    @property
    def shown(self) -> str:
        width = self.contentsRect().width() + 1  # a text's own width is rounded
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown)


def value_label() -> QLabel:
    value = label(wrap=False)
    value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
    value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return value


def translated[Key](titles: Mapping[Key, str]) -> dict[Key, str]:
    return {key: tr(title) for key, title in titles.items()}


def show_text(target: QLabel, text: str) -> None:
    """A label takes no room while it has nothing to say."""
    target.setText(text)
    target.setVisible(bool(text))


def named[Widget: QWidget](widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)
    return widget


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    result = named(QPushButton(text), text.replace("&", ""), tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space and the arrows to the run
    result.clicked.connect(lambda: clicked())
    return result


def _fill(layout: QHBoxLayout | QVBoxLayout, items: tuple[QWidget | QLayout | None, ...]) -> Any:
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    return layout


def row(*items: QWidget | QLayout | None) -> QHBoxLayout:
    """None is stretching space."""
    return _fill(QHBoxLayout(), items)


def column(*items: QWidget | QLayout | None) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items)


def form(rows: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=8, verticalSpacing=5)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows.items():
        layout.addRow(title, field)
    return layout


def holder(layout: QLayout, margin: int = 0) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = configured(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


class Choices(QComboBox):
    """A combo box of values with titles. `chosen` is emitted only for the user's own choice."""

    chosen = Signal(object)
    list_closed = Signal()

    def __init__(self, name: str, titles: Mapping[Any, str], tip: str = "") -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        named(self, name, tip)
        self.offer(titles)
        self.activated.connect(lambda _: self.chosen.emit(self.value))

    def offer(self, titles: Mapping[Any, str]) -> None:
        self._values = list(titles)
        self.clear()
        self.addItems([one_line(title, _LONGEST_CHOICE) for title in titles.values()])

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            self.list_closed.emit()

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class Figures(QWidget):
    """Titles on the left and values on the right, in rows that are made as they are needed."""

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, str] = {}
        self._rows: list[tuple[QLabel, QLabel]] = []
        self._grid = configured(QGridLayout(self), verticalSpacing=2)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 1)

    def show_figures(self, figures: Mapping[str, Figure]) -> None:
        self.values = {key: figure.value for key, figure in figures.items()}
        while len(self._rows) < len(figures):
            self._rows.append((ShortLabel("muted"), value_label()))
            for place, cell in enumerate(self._rows[-1]):
                self._grid.addWidget(cell, len(self._rows), place)
        spare = [Figure("", "", "")] * (len(self._rows) - len(figures))
        for (title, value), figure in zip(self._rows, [*figures.values(), *spare], strict=True):
            show_text(title, figure.title)
            show_text(value, figure.value)
            title.setToolTip(figure.tip)
            title.setContentsMargins(0, 8 * figure.starts_group, 0, 0)
