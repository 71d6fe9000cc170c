"""The black screen that a presenter calls up with B or a full stop, as clickers do."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QWidget

from smo_gui.language import tr


class BlankScreen(QWidget):
    """It covers the window until any key or click, which then does nothing else."""

    def __init__(self, window: QWidget, plot: QWidget) -> None:
        super().__init__(window)
        self._plot = plot
        self.hide()
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._shortcut = QShortcut(window)
        self._shortcut.setKeys([QKeySequence("B"), QKeySequence(".")])
        self._shortcut.setAutoRepeat(False)
        self._shortcut.activated.connect(self._cover)
        self.allow(False)

    def allow(self, is_allowed: bool) -> None:
        self._shortcut.setEnabled(is_allowed)
        if not is_allowed and self.isVisible():
            self._uncover()

    def _cover(self) -> None:
        self.setAccessibleName(tr("The screen is blank. Any key brings the scene back."))
        self.setGeometry(self.window().rect())
        self.window().installEventFilter(self)
        self.raise_()
        self.show()
        self.setFocus()

    def _uncover(self) -> None:
        self.window().removeEventFilter(self)
        self._plot.setFocus()
        self.hide()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # so that no command acts unseen
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, is_next: bool) -> bool:
        return False  # Tab is then a key like any other

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._uncover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._uncover()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
