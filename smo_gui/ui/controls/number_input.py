"""Numbers that are typed, or set on a logarithmic slider."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QLineEdit,
    QSlider,
    QSpinBox,
    QWidget,
)

from smo_gui.data.errors import InputError
from smo_gui.data.words import number
from smo_gui.language import tr
from smo_gui.ui.controls.widgets import column, configured, label, named, row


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
    typed = text.strip().replace("−", "-").replace("∞", "inf")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed):
        raise InputError(
            tr(
                "In {text!r} the comma could mark decimals or thousands. Use a point, or leave "
                "it out.",
                text=text,
            )
        )
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise InputError(
            tr("{name} must be a number, not {text!r}.", name=name, text=text)
        ) from None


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

    def span(self, low: float, high: float, top: float | None = None) -> None:
        """`top` is what the far end stands for, if not for `high` to three digits."""
        self._top = top
        with QSignalBlocker(self):
            self.setRange(self._position_of(low), self._position_of(high))

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(self._position_of(min(max(value, 1e-300), 1e300)))

    def _position_of(self, value: float) -> int:
        return round(math.log10(value) * self._STEPS_A_DECADE)

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _report(self, position: int) -> None:
        value = float(f"{10 ** (position / self._STEPS_A_DECADE):.3g}")
        if self._top is not None and position == self.maximum():
            value = self._top
        self.moved.emit(value, self._gesture if self.isSliderDown() else None)


class WholeNumberEdit(QSpinBox):
    def __init__(self, name: str, low: int, high: int, value: int = 0, tip: str = "") -> None:
        super().__init__()
        configured(self, minimum=low, maximum=high, value=value, keyboardTracking=False)
        named(self, name, tip)

    def show_value(self, value: float) -> None:
        """Unlike `setValue`, this is no edit."""
        if self.value() != (shown := min(int(value), self.maximum())):
            with QSignalBlocker(self):
                self.setValue(shown)


class Dial(QWidget):
    """One of the main settings: its symbol, its number and its slider."""

    def __init__(self, edit: NumberEdit, *beside: QWidget) -> None:
        super().__init__()
        symbol = edit.accessibleName()
        self.edit, self.slider = edit, LogSlider(symbol, 0.01, 100)
        self.setLayout(column(row(label(symbol, wrap=False), edit, *beside), self.slider))

    def show_value(self, value: float) -> None:
        self.edit.show_value(value)
        self.slider.show_value(value)
