"""The edits that menus and keys make, so that none needs a mouse."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from smo_gui.data.dataset import MAX_MAGNITUDE, class_code
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.data.words import class_titles
from smo_gui.language import tr
from smo_gui.svm.settings import check_number
from smo_gui.ui.controls.number_input import read_number
from smo_gui.ui.controls.widgets import Choices, column, form, label, named
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.session import Session


class Editing:
    def __init__(self, session: Session, prompts: Prompts) -> None:
        self._session, self._document, self._prompts = session, session.document, prompts

    def flip(self) -> None:
        self._document.edit(
            tr("Flip class"), points=self._document.points.flipped(self._session.selection)
        )

    def delete(self) -> None:
        self._document.edit(
            tr("Delete"), points=self._document.points.without(self._session.selection)
        )

    def clear(self) -> None:
        points = self._document.points
        self._document.edit(tr("Clear"), points=points.without(np.arange(len(points))))

    def add_point(self) -> None:
        self._type_point(tr("Add point"), None)

    def move_point(self) -> None:
        self._type_point(tr("Move point"), int(self._session.selection[0]))

    def edit_note(self) -> None:
        text = named(QPlainTextEdit(self._document.project.note, tabChangesFocus=True), tr("Note"))
        hint = label(
            tr("Shown above the plot. Save the project, and hand the file out as a lesson."),
            "muted",
        )
        if self._prompts.fill_in(tr("Note"), column(hint, text)):
            self._document.edit(tr("Edit note"), note=text.toPlainText().strip())

    def _type_point(self, title: str, row: int | None) -> None:
        points, has_classes = (
            self._document.points,
            self._session.state.task.target is Target.CLASSES,
        )
        schema = points.kept.schema
        place = ["", ""] if row is None else map(repr, points.kept.X[row].tolist())
        texts = dict(zip((tr("Across"), tr("Up")), place, strict=True))
        if row is None and not schema.classes:
            texts[tr("Target")] = ""
        edits = {name: named(QLineEdit(text), name) for name, text in texts.items()}
        titles = class_titles(schema)
        chosen = Choices(tr("Class"), {class_code(k): titles[k] for k in schema.shown_order})
        fields = form(edits | {tr("Class"): chosen})
        fields.setRowVisible(chosen, row is None and has_classes)
        if not self._prompts.fill_in(title, fields):
            return
        try:
            values = [read_number(edit.text(), name) for name, edit in edits.items()]
            for name, value in zip(edits, values, strict=True):
                check_number(name, value, -MAX_MAGNITUDE, MAX_MAGNITUDE)
        except InputError as error:
            return self._prompts.report(error)
        x, y = np.array(values[:2]), np.array(values[2:] or [chosen.value], float)
        self._document.edit(
            title, points=points.added(x[None], y) if row is None else points.moved(row, x)
        )
