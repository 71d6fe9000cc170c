"""Choosing what to take from a table: the task, the target, and each column's type and role."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from smo_gui.app.loading import Import
from smo_gui.data.encoder import resolve_scale
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.data.targets import Target
from smo_gui.formats import tables
from smo_gui.formats.tables import Choice
from smo_gui.formats.tables.column import Type
from smo_gui.formats.tables.table import listing
from smo_gui.formats.tables.target import class_candidates
from smo_gui.formats.text import is_unicode
from smo_gui.language import mark, tr
from smo_gui.svm.tasks import TASKS
from smo_gui.teach.wording import SCALING_TITLES
from smo_gui.ui.controls.widgets import (
    Choices,
    button,
    column,
    configured,
    form,
    holder,
    label,
    row,
    scrolling,
    show_text,
    translated,
)
from smo_gui.ui.dialogs.column_list import ColumnList
from smo_gui.ui.dialogs.prompts import ok_and_cancel
from smo_gui.ui.threads.jobs import Job, Jobs

_MOST_CLASSES = 200
_GAP_RULES = {
    "auto": mark("Skip a few rows, else fill"),
    "skip": mark("Skip those rows"),
    "fill": mark("Fill them"),
}
_ENCODINGS = (
    *("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "latin-1", "mac-roman"),
)


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, found: Import, jobs: Jobs) -> None:
        super().__init__(parent)
        table = found.table
        configured(self, windowTitle=tr("Import {name}", name=table.name))
        self.found, self._jobs = found, jobs
        self._reading: Job | None = None
        self._left_out: set[int] = set()  # by the user
        self._scaling_is_chosen = False
        self.task = Choices(tr("Task"), {task.target: tr(task.title) for task in TASKS.values()})
        self.class_column = Choices(tr("Target"), {}, tr("The column that is to be predicted"))
        self.class_column.setPlaceholderText(tr("Choose…"))
        self.positive, self.negative = Choices(tr("Class +1"), {}), Choices(tr("Class −1"), {})
        self.gaps = Choices(tr("Gaps"), translated(_GAP_RULES))
        self.scaling = Choices(tr("Scaling"), translated(SCALING_TITLES))
        names = dict.fromkeys([(table.encoding or "").lower(), *_ENCODINGS])
        self.encoding = Choices(tr("Encoding"), {name: name for name in names})
        self.columns = ColumnList()
        self._notes, self.fault = label(role="muted"), label(role="alert")
        self._buttons = ok_and_cancel(self)
        self._lay_out()

        self.task.chosen.connect(self._choose_task)
        self.class_column.chosen.connect(lambda at: self._guess(at, None))
        self.positive.chosen.connect(self._choose_sides)
        self.negative.chosen.connect(self._choose_sides)
        self.gaps.chosen.connect(lambda rule: self._change(missing=rule))
        self.scaling.chosen.connect(self.keep_scaling)
        self.encoding.chosen.connect(self._read_again)
        self.columns.cast.connect(self._cast)
        self.columns.typed.connect(self._retype)
        self.finished.connect(self._cancel_reading)
        self._show_table(found)

    def _lay_out(self) -> None:
        table = self.found.table
        self._fields = form(
            {
                tr("Tas&k"): self.task,
                tr("&Target"): self.class_column,
                tr("&+1 is"): self.positive,
                tr("−1 is"): self.negative,
                tr("&Gaps"): self.gaps,
                tr("&Scaling"): self.scaling,
                tr("&Encoding"): self.encoding,
            }
        )
        self._fields.setRowVisible(self.encoding, bool(self.found.path and table.encoding))
        doubt = label(
            tr("The encoding is a guess. If the text looks wrong, choose another."), "card"
        )
        side = scrolling(holder(column(self._fields, doubt, self.fault, self._notes, None)))
        doubt.setVisible(not is_unicode(table.encoding or "utf-8"))
        none = button(tr("Leave all out"), tr("Then choose a few features"), self._leave_all_out)
        none.setAutoDefault(False)
        middle = row(side, column(self.columns, row(none, None, self._buttons)))
        middle.setStretch(0, 1)
        middle.setStretch(1, 2)
        middle.setSpacing(14)
        middle.setContentsMargins(12, 12, 12, 12)
        self.setLayout(middle)
        self.resize(QSize(940, 560).boundedTo(self.screen().availableSize() * 0.9))

    @property
    def can_accept(self) -> bool:
        return self._buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()

    def keep_scaling(self, scale: str) -> None:
        self._scaling_is_chosen = True
        self.scaling.show_value(scale)

    def _show_table(self, found: Import) -> None:
        self.found = found
        self.columns.show_table(found.table)
        self.class_column.offer({at: each.name for at, each in enumerate(found.table.columns)})
        self._fields.setRowVisible(
            self.gaps, any(each.missing.any() for each in found.table.columns)
        )
        self._change()

    def _guess(self, label: int | None, target: Target | None) -> None:
        """What the user has said of the other columns stands."""
        old, new = self.found.choice, tables.best_guess(self.found.table, label, target)
        freed = {i for i in new.features if i == old.label} - self._left_out
        features = tuple(i for i in sorted({*old.features, *freed}) if i != new.label)
        categorical = tuple(i for i in features if i in (new if i in freed else old).categorical)
        id_column = None if old.id_column == new.label else old.id_column
        changes = {
            "features": features,
            "categorical": categorical,
            "id_column": id_column,
            "missing": old.missing,
        }
        self._change(**new._asdict() | changes)

    def _choose_task(self, target: Target) -> None:
        at, columns = self.class_column.value, self.found.table.columns
        is_fit = at is not None and (target is not Target.QUANTITY or columns[at].is_numeric)
        is_fit &= target is not Target.NONE  # a guessed target may be a feature after all
        self._guess(at if is_fit else None, target)

    def _choose_sides(self, _: object) -> None:
        if self.positive.value == self.negative.value and self.positive.count() == 2:
            self.negative.setCurrentIndex(2 - self.positive.currentIndex())  # swap the two
        positive = self.positive.value
        self._change(positive=positive, negative=None if positive is None else self.negative.value)

    def _cast(self, at: int, role: str) -> None:
        choice, kind = self.found.choice, self.found.table.columns[at].type
        if role == "target":
            return self._guess(at, None)
        self._left_out = self._left_out - {at} if role == "feature" else self._left_out | {at}
        self._change(
            features=_including(choice.features, at, role == "feature"),
            categorical=_including(
                choice.categorical, at, role == "feature" and kind is not Type.NUMBER
            ),
            label=None if choice.label == at else choice.label,
            id_column=at if role == "id" else None if choice.id_column == at else choice.id_column,
        )

    def _retype(self, at: int, kind: Type) -> None:
        if at == self.found.choice.label:
            return self._guess(at, Target.CLASSES if kind is Type.CATEGORY else Target.QUANTITY)
        self._cast(at, "feature")
        self._change(
            categorical=_including(self.found.choice.categorical, at, kind is Type.CATEGORY)
        )

    def _leave_all_out(self) -> None:
        self._left_out |= {*self.found.choice.features}
        self._change(features=(), categorical=())

    def _change(self, **changes: Any) -> None:
        table, choice = self.found.table, self.found.choice._replace(**changes)
        self.found = self.found._replace(choice=choice)
        self._show_choice(choice)
        if choice.label is None and choice.target is not Target.NONE:
            return self._show(None, self._question())
        try:
            extraction = tables.extract(table, choice)
            if not self._scaling_is_chosen:
                self.scaling.show_value(resolve_scale("auto", extraction.dataset))
        except InputError as error:
            return self._show(None, error)
        self._show(extraction)

    def _show_choice(self, choice: Choice) -> None:
        table, has_target = self.found.table, choice.target is not Target.NONE
        self.columns.show_choice(table, choice if has_target else choice._replace(label=None))
        has_classes = choice.target is Target.CLASSES and choice.label is not None
        classes = table.columns[choice.label or 0].classes()[:_MOST_CLASSES] * has_classes
        titles = {
            name: name for name in (*classes, choice.positive, choice.negative) if name is not None
        }
        self.positive.offer(
            ({} if len(titles) == 2 else {None: tr("none: train every class")}) | titles
        )
        self.negative.offer({None: tr("all the others"), **titles})
        boxes = (self.task, self.class_column, self.positive, self.negative, self.gaps)
        values = (choice.target, choice.label, choice.positive, choice.negative, choice.missing)
        for box, value in zip(boxes, values, strict=True):
            box.show_value(value)
        self._fields.setRowVisible(self.class_column, has_target)
        self._fields.setRowVisible(self.positive, has_classes)
        self._fields.setRowVisible(self.negative, has_classes and choice.positive is not None)

    def _question(self) -> str:
        table = self.found.table
        if names := [table.columns[i].name for i in class_candidates(table)]:
            return tr("Which column is the target? It could be: {names}.", names=listing(names, 30))
        return tr("No column looks as if it held classes. Choose the target.")

    def _show(self, extraction: tables.Extraction | None, fault: object = "") -> None:
        self.found = self.found._replace(extraction=extraction)
        show_text(self.fault, str(fault))
        show_text(self._notes, "\n".join(extraction.notes) if extraction else "")
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(extraction is not None)

    def _read_again(self, encoding: str) -> None:
        path = self.found.path
        if path is None:
            return

        def read(progress: Progress) -> Import:
            table = tables.read_table(path, encoding, progress)
            return Import(table, tables.best_guess(table), None, path)

        self._cancel_reading()
        self._show(None)
        title = tr("Reading {name}", name=path.name)
        self._reading = self._jobs.start(title, read, self._show_table, partial(self._show, None))

    def _cancel_reading(self) -> None:
        if self._reading:
            self._reading.cancel()


def _including(columns: tuple[int, ...], at: int, is_in: bool) -> tuple[int, ...]:
    return tuple(sorted({*columns, at} if is_in else {*columns} - {at}))
