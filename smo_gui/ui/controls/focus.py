"""Hands the keys back to the plot when a control has done its job, so that Space still trains."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QLineEdit,
    QSlider,
    QWidget,
)

from smo_gui.ui.controls.widgets import Choices

_TYPED_IN = (QLineEdit, QAbstractSpinBox)
_CLICKED = (QAbstractSlider, QAbstractSpinBox, QCheckBox)


class FocusReturn(QObject):
    def __init__(self, plot: QWidget) -> None:
        super().__init__(plot)
        self._plot = plot

    def watch(self, panel: QWidget) -> None:
        for control in panel.findChildren(QWidget):
            if isinstance(control, (*_TYPED_IN, QSlider, QCheckBox, Choices)):
                control.installEventFilter(self)
            if isinstance(control, Choices):
                control.list_closed.connect(self._plot.setFocus)

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        key = event.key() if is_press else None  # type: ignore[attr-defined]
        if key == Qt.Key.Key_Space and not isinstance(control, QCheckBox):  # no value holds one
            self._plot.setFocus()
            QApplication.sendEvent(self._plot, event)
            return True
        is_entered = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(control, _TYPED_IN)
        is_let_go = event.type() == QEvent.Type.MouseButtonRelease and isinstance(control, _CLICKED)
        if is_entered or is_let_go:
            control.event(event)
            self._plot.setFocus()
        return is_entered or is_let_go
