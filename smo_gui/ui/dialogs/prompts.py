"""The window's questions and messages. Text is always plain."""

import traceback
from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QMessageBox, QWidget

from smo_gui.data.errors import InputError
from smo_gui.language import tr
from smo_gui.ui.controls.preferences import Preferences
from smo_gui.ui.controls.widgets import Choices, column, configured, label

TITLE = "SMO Visualiser"
_MOST_BOXES = 3


class Answer(Enum):
    ACCEPT = QMessageBox.ButtonRole.AcceptRole
    DISCARD = QMessageBox.ButtonRole.DestructiveRole  # go on, and lose something
    CANCEL = QMessageBox.ButtonRole.RejectRole


class Prompts:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self.window, self.preferences = window, preferences

    def _box(self, icon: QMessageBox.Icon, text: str) -> QMessageBox:
        box = QMessageBox(icon, TITLE, text, parent=self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box

    def tell(self, text: str) -> None:
        box = self._box(QMessageBox.Icon.Information, text)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def report(self, error: BaseException) -> None:
        text, details = str(error), ""
        if not isinstance(error, InputError):
            text = (
                tr("Something unexpected went wrong. Your points are unchanged.") + f"\n\n{error!r}"
            )
            details = "".join(traceback.format_exception(error))
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        if any(box.text() == text for box in boxes) or len(boxes) >= _MOST_BOXES:
            return  # an error that repeats must not bury the window
        box = self._box(QMessageBox.Icon.Warning, text)
        box.setDetailedText(details)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def ask(self, question: str, answers: Mapping[Answer, str]) -> Answer:
        """`answers` has each button's title. The first is the default, and Escape cancels."""
        box = self._box(QMessageBox.Icon.Question, question)
        buttons = {box.addButton(title, answer.value): answer for answer, title in answers.items()}
        box.setDefaultButton(next(iter(buttons)))
        box.exec()
        box.deleteLater()
        return buttons.get(box.clickedButton(), Answer.CANCEL)  # type: ignore[call-overload]

    def may_replace(self, path: Path) -> bool:
        question = tr("{name} exists. Replace it?", name=path.name)
        answers = {Answer.CANCEL: tr("Cancel"), Answer.DISCARD: tr("Replace")}
        return self.ask(question, answers) is Answer.DISCARD

    def confirm(self, dialog: QDialog) -> bool:
        answer = dialog.exec()
        dialog.deleteLater()
        return answer == QDialog.DialogCode.Accepted

    def fill_in(self, title: str, fields: QLayout) -> bool:
        """Show the fields above OK and Cancel. They can be read until control returns to Qt."""
        dialog = configured(QDialog(self.window), windowTitle=title)
        layout = column(fields, ok_and_cancel(dialog))
        layout.setContentsMargins(14, 14, 14, 14)
        layout.setSpacing(12)
        dialog.setLayout(layout)
        return self.confirm(dialog)

    def matlab_variables(self, choices: list[str]) -> str | None:
        """Ask which of a MATLAB file's tables to read. Return None if the user cancels."""
        titles = {each: each.replace(",", ", ") for each in choices}
        picker = Choices(tr("Variables"), titles)
        question = label(tr("This file holds several tables. Which one do you want to read?"))
        return picker.value if self.fill_in(tr("Variables"), column(question, picker)) else None

    def file_to_open(self, title: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self.window, title, self._folder())
        return self._remember(Path(name)) if name else None

    def file_to_save(self, title: str, name: str, formats: Mapping[str, str]) -> Path | None:
        """`formats` maps extensions to titles. Without a known extension, the filter's is added."""
        filters = {f"{tr(text)} (*{extension})": extension for extension, text in formats.items()}
        suggested = str(Path(self._folder()) / name)
        typed, chosen = QFileDialog.getSaveFileName(
            self.window, title, suggested, ";;".join(filters)
        )
        if not typed:
            return None
        path = Path(typed)
        if path.suffix.lower() not in formats:
            path = path.with_name(path.name + filters.get(chosen, next(iter(formats))))
            if path.exists() and not self.may_replace(path):
                return None
        return self._remember(path)

    def _folder(self) -> str:
        return self.preferences.get("folder", "")

    def _remember(self, path: Path) -> Path:
        self.preferences.set("folder", str(path.parent))
        return path


def ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(
        QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
    )
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons
