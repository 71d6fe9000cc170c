"""A textbook's exercise, typed or pasted as it stands there."""

import numpy as np
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.formats.exercise import parse_points
from smo_gui.language import tr
from smo_gui.ui.controls.widgets import column, configured, form, label, named, show_text
from smo_gui.ui.dialogs.prompts import ok_and_cancel


class ExerciseDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle=tr("Type an exercise"), minimumWidth=420)
        self.data: Dataset | None = None
        self.positive, self.negative = (
            named(
                configured(
                    QPlainTextEdit(tabChangesFocus=True, placeholderText=example), maximumHeight=70
                ),
                title,
            )
            for title, example in (("+1", "(3, 3), (4, 3)"), ("−1", "(1, 1)"))
        )
        self.fault, self._buttons = label(role="alert"), ok_and_cancel(self)
        hint = tr(
            "Type or paste each class's points. They open with the linear kernel and a hard margin."
        )
        layout = column(
            label(hint, "muted"),
            form({"+1": self.positive, "−1": self.negative}),
            self.fault,
            self._buttons,
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        for box in (self.positive, self.negative):
            box.textChanged.connect(self._read)
        self._read()

    def _read(self) -> None:
        self.data, fault = None, ""
        try:
            classes = [parse_points(box.toPlainText()) for box in (self.positive, self.negative)]
            if all(map(len, classes)):
                self.data = Dataset(
                    np.vstack(classes), np.repeat([1.0, -1.0], list(map(len, classes)))
                )
        except InputError as error:
            fault = str(error)
        show_text(self.fault, fault)
        self._buttons.button(self._buttons.StandardButton.Ok).setEnabled(self.data is not None)
