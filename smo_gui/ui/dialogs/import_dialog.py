"""Choosing what to take from a table: the task, the target, and each column's type and role."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from smo_gui.app.loading import Import
from smo_gui.data.dataset import Split
from smo_gui.data.encoder import automatic_scaling
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.data.splits import describe_split
from smo_gui.data.targets import Target
from smo_gui.data.words import one_line
from smo_gui.formats import tables
from smo_gui.formats.tables import Choice
from smo_gui.formats.tables.column import Type
from smo_gui.formats.tables.splitting import choose_split
from smo_gui.formats.tables.table import listing
from smo_gui.formats.tables.target import target_candidates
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
_SPLITS = {"random": mark("At random"), "group": mark("By group"), "time": mark("By time")}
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
        self._split_is_chosen = found.choice.split != choose_split(table, found.choice.label)
        self.task = Choices(tr("Task"), {task.target: tr(task.title) for task in TASKS.values()})
        self.class_column = Choices(tr("Target"), {}, tr("The column that is to be predicted"))
        self.class_column.setPlaceholderText(tr("Choose…"))
        self.positive, self.negative = Choices(tr("Class +1"), {}), Choices(tr("Class −1"), {})
        self.gaps = Choices(tr("Gaps"), translated(_GAP_RULES))
        about_split = tr("How rows are divided for hold-out, cross-validation and tuning")
        self.split = Choices(tr("Split"), translated(_SPLITS), about_split)
        self.split_column = Choices(tr("Column of the split"), {})
        self.split_column.setPlaceholderText(tr("Choose…"))
        self.suggestion = button("", tr("Take this column as the target"), self._take_suggestion)
        self.suggestion.setAutoDefault(False)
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
        self.split.chosen.connect(lambda kind: self._choose_split(kind, self._likely_column(kind)))
        self.split_column.chosen.connect(lambda name: self._choose_split(self.split.value, name))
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
                tr("S&plit"): self.split,
                tr("Co&lumn"): self.split_column,
                tr("&Scaling"): self.scaling,
                tr("&Encoding"): self.encoding,
            }
        )
        self._fields.setRowVisible(self.encoding, bool(self.found.path and table.encoding))
        doubt = label(
            tr("The encoding is a guess. If the text looks wrong, choose another."), "card"
        )
        side = scrolling(
            holder(column(self._fields, doubt, self.fault, self.suggestion, self._notes, None))
        )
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

    @property
    def chosen_scaling(self) -> str:
        """The user's own choice, or else "auto", which is settled on the training rows."""
        return self.scaling.value if self._scaling_is_chosen else "auto"

    def keep_scaling(self, scale: str) -> None:
        self._scaling_is_chosen = True
        self.scaling.show_value(scale)

    def _show_table(self, found: Import) -> None:
        self.found = found
        self.columns.show_table(found.table)
        self.class_column.offer({at: each.name for at, each in enumerate(found.table.columns)})
        self.split_column.offer({each.name: each.name for each in found.table.columns})
        self._fields.setRowVisible(
            self.gaps, any(each.missing.any() for each in found.table.columns)
        )
        self._change()

    def _guess(self, label: int | None, target: Target | None) -> None:
        """What the user has said of the other columns stands."""
        old, new = self.found.choice, tables.best_guess(self.found.table, label, target)
        freed = {i for i in new.features if i == old.label or not {*old.features} - {new.label}}
        freed -= self._left_out
        features = tuple(i for i in sorted({*old.features, *freed}) if i != new.label)
        categorical = tuple(i for i in features if i in (new if i in freed else old).categorical)
        id_column = None if old.id_column == new.label else old.id_column
        changes = {
            "features": features,
            "categorical": categorical,
            "id_column": id_column,
            "missing": old.missing,
            "split": old.split if self._split_is_chosen else new.split,
        }
        self._change(**new._asdict() | changes)

    def _take_suggestion(self) -> None:
        self._guess(target_candidates(self.found.table)[0], None)

    def _likely_column(self, kind: str) -> str:
        other_guess_off = {"time" if kind == "group" else "group": "none"}
        found = choose_split(self.found.table, self.found.choice.label, **other_guess_off)
        return found.column if found.kind == kind else ""

    def _choose_split(self, kind: Any, name: str) -> None:
        """The column of groups is no feature, as on the command line."""
        table, choice, self._split_is_chosen = self.found.table, self.found.choice, True
        split = Split(kind, name)
        usual = tables.with_usual_features(table, choice._replace(features=(), split=split))
        groups = [each.column for each in (choice.split, split) if each.kind == "group"]
        moved = {i for i, each in enumerate(table.columns) if each.name in groups}
        returning = (moved & {*usual.features}) - self._left_out
        features = tuple(sorted({*choice.features} - moved | returning))
        categorical = tuple(
            i for i in features if i in (usual if i in returning else choice).categorical
        )
        self._change(features=features, categorical=categorical, split=split)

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
        lacks_target = choice.label is None and choice.target is not Target.NONE
        candidates = target_candidates(table) if lacks_target else []
        self.suggestion.setVisible(bool(candidates))
        if candidates:
            name = one_line(table.columns[candidates[0]].name, 24).replace("&", "&&")
            self.suggestion.setText(tr("Predict “{name}”", name=name))
        if lacks_target:
            return self._show(None, self._question(candidates))
        if choice.split.kind != "random" and not choice.split.column:
            return self._show(None, tr("Choose the column to split by."))
        try:
            extraction = tables.extract(table, choice)
            if not self._scaling_is_chosen:
                self.scaling.show_value(automatic_scaling(extraction.dataset))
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
        self.split.show_value(choice.split.kind)
        self.split_column.show_value(choice.split.column)
        self._fields.setRowVisible(self.split_column, choice.split.kind != "random")
        self._fields.setRowVisible(self.class_column, has_target)
        self._fields.setRowVisible(self.positive, has_classes)
        self._fields.setRowVisible(self.negative, has_classes and choice.positive is not None)

    def _question(self, candidates: list[int]) -> str:
        names = listing([self.found.table.columns[i].name for i in candidates], 12)
        if not names:
            return tr("No column looks like a target. Choose one, or choose novelty detection.")
        return tr("Which column is the target? It could be: {names}.", names=names)

    def _show(self, extraction: tables.Extraction | None, fault: object = "") -> None:
        self.found = self.found._replace(extraction=extraction)
        show_text(self.fault, str(fault))
        notes = [*extraction.notes, describe_split(self.found.choice.split)] if extraction else []
        show_text(self._notes, "\n".join(notes))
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
