"""Choosing the columns and classes of a table, with a preview of the table and of the points."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from smo_gui.app.loading import Import
from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.data.scaling import resolve_scale
from smo_gui.data.targets import Target
from smo_gui.data.words import one_line
from smo_gui.formats import tables
from smo_gui.formats.tables import Choice
from smo_gui.formats.tables.table import listing
from smo_gui.formats.tables.target import class_candidates
from smo_gui.formats.text import is_unicode
from smo_gui.language import tr
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import Style
from smo_gui.svm.tasks import TASKS
from smo_gui.teach.wording import SCALING_TITLES
from smo_gui.ui.controls.widgets import (
    Choices,
    column,
    configured,
    form,
    holder,
    label,
    named,
    row,
    scrolling,
    show_text,
    translated,
)
from smo_gui.ui.dialogs.prompts import ok_and_cancel
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.threads.jobs import Job, Jobs

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_POINTS = 50, 60, 5000
_MOST_CLASSES, _LONGEST_CELL = 200, 40
_ENCODINGS = (
    *("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "latin-1", "mac-roman"),
)
_NOTHING = Scene(Points.of(Dataset(np.empty((0, 2)), np.empty(0))))


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, found: Import, jobs: Jobs, style: Style) -> None:
        super().__init__(parent)
        table = found.table
        configured(self, windowTitle=tr("Import {name}", name=table.name))
        self.found, self._jobs = found, jobs
        self._reading: Job | None = None
        self.across, self.up = Choices(tr("Feature across"), {}), Choices(tr("Feature up"), {})
        self.task = Choices(tr("Task"), {task.target: tr(task.title) for task in TASKS.values()})
        self.class_column = Choices(tr("Target"), {}, tr("The column that is to be predicted"))
        self.positive, self.negative = Choices(tr("Class +1"), {}), Choices(tr("Class −1"), {})
        self.class_column.setPlaceholderText(tr("Choose…"))
        self.scaling = Choices(tr("Scaling"), translated(SCALING_TITLES))
        self._scaling_is_chosen = False
        names = dict.fromkeys([(table.encoding or "").lower(), *_ENCODINGS])
        self.encoding = Choices(tr("Encoding"), {name: name for name in names})
        self._cells = named(QTableWidget(), tr("The first rows"))
        self._cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self._cells.setTabKeyNavigation(False)
        self._cells.verticalHeader().setDefaultSectionSize(22)
        self._cells.setMinimumHeight(70)
        self._cells.setMaximumHeight(170)
        self._preview = Canvas(_NOTHING, style)
        self._notes, self.fault = label(role="muted"), label(role="alert")
        self._doubt = label(role="card")
        is_guessed = not is_unicode(table.encoding or "utf-8")
        doubt = tr("The encoding is a guess. If the text above looks wrong, choose another.")
        self._buttons = ok_and_cancel(self)

        self._fields = fields = form(
            {
                tr("Tas&k"): self.task,
                tr("&Target"): self.class_column,
                tr("&+1 is"): self.positive,
                tr("−1 is"): self.negative,
                tr("&Across"): self.across,
                tr("&Up"): self.up,
                tr("&Scaling"): self.scaling,
                tr("&Encoding"): self.encoding,
            }
        )
        fields.setRowVisible(self.encoding, bool(found.path and table.encoding))
        side = holder(column(fields, self._doubt, self.fault, self._notes, None))
        show_text(self._doubt, doubt * is_guessed)
        middle = row(scrolling(side), self._preview)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        middle.setSpacing(14)
        layout = column(self._cells, middle, self._buttons)
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSpacing(10)
        layout.setStretch(0, 2)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.resize(QSize(880, 620).boundedTo(self.screen().availableSize() * 0.9))

        for box in (self.across, self.up, self.positive, self.negative):
            box.chosen.connect(self._extract)
        self.class_column.chosen.connect(self._choose_class_column)
        self.task.chosen.connect(self._choose_task)
        self.scaling.chosen.connect(self.keep_scaling)
        self.encoding.chosen.connect(self._read_again)
        self.finished.connect(self._cancel_reading)
        self._show_table(found)

    @property
    def can_accept(self) -> bool:
        return self._buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()

    def keep_scaling(self, scale: str) -> None:
        self._scaling_is_chosen = True
        self.scaling.show_value(scale)

    def _show_table(self, found: Import) -> None:
        self.found, table = found, found.table
        rows = table.preview(_PREVIEW_ROWS)
        names = [one_line(each.name, _LONGEST_CELL) for each in table.columns]
        self._cells.setRowCount(len(rows))
        self._cells.setColumnCount(min(len(names), _PREVIEW_COLUMNS))
        self._cells.setHorizontalHeaderLabels(names[:_PREVIEW_COLUMNS])
        for at, cells in enumerate(rows):
            for place, text in enumerate(cells[:_PREVIEW_COLUMNS]):
                self._cells.setItem(at, place, QTableWidgetItem(one_line(text, _LONGEST_CELL)))
        self._cells.resizeColumnsToContents()
        self._numeric = {at: name for at, name in enumerate(names) if table.columns[at].is_numeric}
        self.across.offer(self._numeric)
        self.class_column.offer(dict(enumerate(names)))
        self._show_choice(found.choice)

    def _show_choice(self, choice: Choice) -> None:
        has_classes = choice.target is Target.CLASSES
        curve = {None: tr("the target")} if choice.target is Target.QUANTITY else {}
        self.up.offer({**curve, **self._numeric})
        for box, at in zip((self.across, self.up), (*choice.features, None), strict=False):
            box.show_value(at)
        self.task.show_value(choice.target)
        self.class_column.show_value(choice.label)
        classes = [] if choice.label is None else self.found.table.columns[choice.label].classes()
        offered = (*classes[:_MOST_CLASSES], choice.positive, choice.negative)
        titles = {name: name for name in offered if name is not None and has_classes}
        every = {None: tr("none: train every class")} if len(titles) != 2 else {}
        self.positive.offer(every | titles)
        self.negative.offer({None: tr("all the others"), **titles})
        self.positive.show_value(choice.positive)
        self.negative.show_value(choice.negative)
        self._fields.setRowVisible(self.class_column, choice.target is not Target.NONE)
        self._fields.setRowVisible(self.positive, has_classes and bool(titles))
        self._extract()

    def _guess(self, label: int | None, target: Target | None) -> None:
        """The features stay, unless the target was one of them."""
        try:
            guess = tables.best_guess(self.found.table, label, target)
        except InputError as error:
            return self._refuse(error)
        features = self.found.choice.features
        stays = guess.label not in features and len(features) == 2
        self._show_choice(guess._replace(features=features) if stays else guess)

    def _choose_class_column(self, at: int) -> None:
        self._guess(at, None)

    def _choose_task(self, target: Target) -> None:
        at = self.class_column.value
        is_fit = at is not None and (target is not Target.QUANTITY or at in self._numeric)
        self._guess(at if is_fit else None, target)

    def _extract(self, _: object = None) -> None:
        if self.positive.value == self.negative.value and self.positive.count() == 2:
            self.negative.setCurrentIndex(2 - self.positive.currentIndex())  # swap the two
        self._fields.setRowVisible(self.negative, self.positive.value is not None)
        features = tuple(box.value for box in (self.across, self.up) if box.value is not None)
        boxes = (self.class_column, self.positive, self.negative, self.task)
        choice = Choice(features, *(box.value for box in boxes))
        self.found = self.found._replace(choice=choice)
        if choice.label is None and choice.target is not Target.NONE:
            return self._refuse(self._question())
        try:
            extraction = tables.extract(self.found.table, choice)
        except InputError as error:
            return self._refuse(error)
        data = extraction.dataset
        if not self._scaling_is_chosen:
            self.scaling.show_value(resolve_scale("auto", data.X))
        sample = Points.of(
            data.take(np.random.default_rng(0).permutation(len(data))[:_PREVIEW_POINTS])
        )
        self._preview.fit_to(sample.kept.X)
        self._show(extraction, Scene(sample, target=choice.target), "")

    def _question(self) -> str:
        table = self.found.table
        if names := [table.columns[i].name for i in class_candidates(table)]:
            return tr("Which column is the target? It could be: {names}.", names=listing(names))
        return tr("No column looks as if it held classes. Choose the target.")

    def _refuse(self, fault: object) -> None:
        self._show(None, _NOTHING, str(fault))

    def _show(self, extraction: tables.Extraction | None, scene: Scene, fault: str) -> None:
        self.found = self.found._replace(extraction=extraction)
        self._preview.show_scene(scene)
        show_text(self.fault, fault)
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
        self._show(None, _NOTHING, "")
        title = tr("Reading {name}", name=path.name)
        self._reading = self._jobs.start(title, read, self._show_table, self._refuse)

    def _cancel_reading(self) -> None:
        if self._reading:
            self._reading.cancel()
