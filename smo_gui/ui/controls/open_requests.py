"""The files that macOS asks the program to open. Finder sends them as events, not as arguments."""

import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_RETRY_MS = 200


class OpenRequests(QObject):
    """An event filter for the application. Files wait for `start`, and for any dialog to close."""

    def __init__(self, open_file: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._open_file, self._is_started = open_file, False
        self._waiting: deque[Path] = deque()
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(self._open_waiting)

    def start(self) -> None:
        self._is_started = True
        self._open_waiting()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        if not self._is_own_argument(path := Path(event.file())):
            self._waiting.append(path)
            self._retry.start(0)
        return True

    def _is_own_argument(self, path: Path) -> bool:
        """At launch macOS also sends the command line's paths, even that of the program itself."""
        arguments = sys.argv[:1] if self._is_started else sys.argv
        return any(path.resolve() == Path(each).resolve() for each in arguments)

    def _open_waiting(self) -> None:
        if QApplication.activeModalWidget():
            return self._retry.start(_RETRY_MS)
        while self._is_started and self._waiting:
            self._open_file(self._waiting.popleft())
