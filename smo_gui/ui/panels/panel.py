"""What the panels share: each redraws itself from the session, and only while it can be seen."""

from typing import Self

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from smo_gui.ui.work.workbench import Workbench

_REST_MS = 50  # numbers need not change at the plot's rate, and this leaves it the time


class Panel(QWidget):
    def __init__(self, work: Workbench, *followed: SignalInstance) -> None:
        """It is refreshed after each of the `followed`, and when the theme changes."""
        super().__init__()
        self.work, self.session, self.document, self.theme = (
            work,
            work.session,
            work.document,
            work.theme,
        )
        self._is_behind = False
        self._resting = QTimer(self, singleShot=True, interval=_REST_MS)
        self._resting.timeout.connect(self._catch_up)
        for signal in (*followed, self.theme.changed):
            signal.connect(self.refresh_soon)

    @property
    def is_due(self) -> bool:
        """Whether a refresh is waiting for the end of the rest."""
        return self._is_behind and self.isVisible()

    def refresh(self) -> None:
        raise NotImplementedError

    def take_over(self, earlier: Self) -> None:
        """Carry on from the panel that this one replaces when the language changes.

        This is for what the session does not hold, such as results and typed text.
        """

    def lay_out(self, layout: QLayout, margin: int = 10) -> None:
        layout.setContentsMargins(margin, margin, margin, margin)
        self.setLayout(layout)

    def refresh_soon(self) -> None:
        self._is_behind = True
        if not self._resting.isActive():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._is_behind = False
        self.refresh()

    def _catch_up(self) -> None:
        if self.is_due:
            self._is_behind = False
            self._resting.start()
            self.refresh()
