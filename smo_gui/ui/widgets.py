"""Small widgets and layouts that the panels share."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from smo_gui.data.errors import InputError
from smo_gui.formats.wording import number

Object = TypeVar("Object", bound=QObject)
Widget = TypeVar("Widget", bound=QWidget)


def configured(target: Object, **properties: object) -> Object:
    """Set Qt properties in one expression. PySide's type stubs omit the inherited ones."""
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def label(text: str = "", role: str = "", wrap: bool = True, rich: bool = False) -> QLabel:
    """Plain text unless `rich`, so that a name from a file can never be markup."""
    result = QLabel(text, wordWrap=wrap)
    result.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    return result


def show_text(target: QLabel, text: str) -> None:
    """A label takes no room while it has nothing to say."""
    target.setText(text)
    target.setVisible(bool(text))


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)
    return widget


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    result = named(QPushButton(text), text.replace("&", ""), tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space and the arrows to the run
    result.clicked.connect(lambda: clicked())
    return result


def spin_box(name: str, low: int, high: int, value: int = 0, tip: str = "") -> QSpinBox:
    box = configured(QSpinBox(), minimum=low, maximum=high, value=value, keyboardTracking=False)
    return named(box, name, tip)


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

    def __init__(self, name: str, titles: Mapping[Any, str], tip: str = "") -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        named(self, name, tip)
        self.offer(titles)
        self.activated.connect(lambda _: self.chosen.emit(self.value))

    def offer(self, titles: Mapping[Any, str]) -> None:
        self._values = list(titles)
        self.clear()
        self.addItems(list(titles.values()))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class NumberEdit(QLineEdit):
    """A number as people type it. `accept` may raise InputError, which is reported as `refused`."""

    refused = Signal(str)

    def __init__(self, name: str, accept: Callable[[float], object], tip: str = "") -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self._name, self._accept, self._value = name, accept, math.nan
        named(self, name, tip)
        self.editingFinished.connect(self._commit)

    def show_value(self, value: float) -> None:
        if value != self._value:
            self._value = value
            self._restore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            return super().keyPressEvent(event)
        self._commit()  # no number holds a space, so it is left for the window: Train
        event.ignore()

    def _restore(self) -> None:
        self.setText(number(self._value, 5))
        self.setCursorPosition(0)
        if self.hasFocus():
            self.selectAll()

    def _commit(self) -> None:
        if not self.isModified():
            return
        try:
            self._accept(read_number(self.text(), self._name))
        except InputError as error:
            self.refused.emit(str(error))
        self._restore()


def read_number(text: str, name: str) -> float:
    typed = text.strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed):
        raise InputError(
            f"In {text!r} the comma could mark decimals or thousands. Use a point, or leave it out."
        )
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise InputError(f"{name} must be a number, not {text!r}.") from None


class LogSlider(QSlider):
    """Positions are powers of ten. `moved` carries the value, and one token for each drag."""

    moved = Signal(float, object)
    _STEPS_A_DECADE = 50

    def __init__(self, name: str, low: float, high: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        configured(self, singleStep=2, pageStep=25)
        self._gesture = object()
        named(self, name)
        self.span(low, high)
        self.sliderPressed.connect(self._begin_gesture)
        self.valueChanged.connect(self._report)

    def span(self, low: float, high: float) -> None:
        with QSignalBlocker(self):
            self.setRange(self._position_of(low), self._position_of(high))

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(self._position_of(value))

    def _position_of(self, value: float) -> int:
        return round(math.log10(value) * self._STEPS_A_DECADE)

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _report(self, position: int) -> None:
        value = float(f"{10 ** (position / self._STEPS_A_DECADE):.3g}")
        self.moved.emit(value, self._gesture if self.isSliderDown() else None)
