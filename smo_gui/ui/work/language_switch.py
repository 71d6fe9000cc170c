"""Changing the program's language, at a moment when that disturbs nothing."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from smo_gui.language import present_language
from smo_gui.ui.controls.speech import NO_FONT, can_show, speak
from smo_gui.ui.dialogs.prompts import Prompts

_RETRY_MS = 200


class LanguageSwitch(QObject):
    postponed = Signal()
    switched = Signal()

    def __init__(self, prompts: Prompts, must_wait: Callable[[], bool]) -> None:
        super().__init__(prompts.window)
        self._prompts, self._must_wait = prompts, must_wait
        self._chosen = present_language()
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(self._switch)

    def choose(self, language: str) -> None:
        if not can_show(language):
            return self._prompts.tell(NO_FONT)
        self._chosen = language
        self._prompts.preferences.set("language", language)
        if language != present_language() and self._must_wait():
            self.postponed.emit()
        self._retry.start(0)  # not at once, since the menu that is calling will be deleted

    def _switch(self) -> None:
        if self._chosen == present_language():
            return
        is_in_use = (
            QApplication.activeModalWidget()
            or QApplication.activePopupWidget()
            or QApplication.mouseButtons() != Qt.MouseButton.NoButton
        )
        if is_in_use or self._must_wait():
            return self._retry.start(_RETRY_MS)
        speak(self._chosen)
        self.switched.emit()
