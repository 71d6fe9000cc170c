"""Getting data in: files, pasted cells, examples and lessons. Reading is a background job."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from smo_gui.app.lessons import LESSONS, scene
from smo_gui.app.loading import Import, prepare_import, read_any
from smo_gui.app.origin import Origin
from smo_gui.app.state import SessionState
from smo_gui.data.dataset import Dataset
from smo_gui.data.encoder import automatic_scaling
from smo_gui.data.generators import SHAPES, Example, generate
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.formats import tables
from smo_gui.formats.stored.project import Project
from smo_gui.formats.stored.staging import Staging
from smo_gui.language import tr
from smo_gui.picture.scene import HIDDEN_AT_FIRST
from smo_gui.picture.viewport import bounds_around
from smo_gui.svm.tasks import TASK_FOR
from smo_gui.ui.dialogs.exercise import ExerciseDialog
from smo_gui.ui.dialogs.import_dialog import ImportDialog
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.session import Session
from smo_gui.ui.work.file_reader import FileReader
from smo_gui.ui.work.recovery import Recovery
from smo_gui.ui.work.saving import Saving


class Opening:
    def __init__(
        self, session: Session, prompts: Prompts, saving: Saving, recovery: Recovery
    ) -> None:
        self._session, self._document = session, session.document
        self._prompts, self._saving, self._recovery = prompts, saving, recovery
        self._reader = FileReader(session, prompts)

    @property
    def is_reading(self) -> bool:
        return self._reader.is_busy

    def choose_file(self) -> None:
        if path := self._prompts.file_to_open(tr("Open data, a project or a model")):
            self.open(path)

    def open(self, path: Path) -> None:
        def take(found: Import | tuple[Project, Origin]) -> None:
            self._prompts.preferences.add_recent_file(path)
            if isinstance(found, Import):
                self._import(found)
            else:
                self.replace(*found)

        self._reader.start(path.name, partial(read_any, path), take)

    def paste(self) -> None:
        text, name = QApplication.clipboard().text(), tr("Pasted cells")
        self._reader.start(
            name, lambda *_: prepare_import(tables.parse_table(text, name)), self._import
        )

    def choose_columns(self) -> None:
        origin = self._document.origin
        if origin.table and origin.choice:
            self._import(Import(origin.table, origin.choice, None, origin.source_path), again=True)

    def choose_test_file(self) -> None:
        path, origin = self._prompts.file_to_open(tr("Open a test file")), self._document.origin
        schema, target = self._document.points.all.schema, self._session.state.task.target
        training = self._document.points.own.all
        if not path:
            return

        def read(progress: Progress, variables: str | None) -> tables.Extraction:
            table = tables.read_like(path, schema, None, progress, variables)
            return tables.extract_like(table, schema, target, training)

        def take(found: tables.Extraction) -> None:
            if self._document.origin is origin and self._document.points.all.schema == schema:
                origin.test_files[test := Points.of(found.dataset)] = path
                fresh = [f"{path.name}: {remark}" for remark in found.remarks]
                origin.remarks = tuple(dict.fromkeys([*origin.remarks, *fresh]))
                points = self._document.points.tested_on(test)
                self._document.change_test_points(tr("Open test file"), points)

        self._reader.start(path.name, read, take)

    def new(self) -> None:
        nothing = Points.of(Dataset(np.empty((0, 2)), np.empty(0)))
        target = self._session.state.task.target
        project = self._document.with_new_points(nothing.with_target(target), is_related=False)
        if project.sigma_is_auto:  # suits the 10 × 10 square that an empty plot shows
            project = replace(project, settings=replace(project.settings, sigma=2.0))
        self.replace(project, Origin(tr("Untitled")))

    def exercise(self) -> None:
        dialog = ExerciseDialog(self._prompts.window)
        if not (self._prompts.confirm(dialog) and dialog.data):
            return
        project = scene(dialog.data, kernel="linear", C=math.inf)
        view = bounds_around(np.vstack([dialog.data.X - 1, dialog.data.X + 1]))
        staging = Staging(view, "data", HIDDEN_AT_FIRST - {"rows", "grid"})
        self.replace(project, Origin(tr("Exercise"), staging=staging), is_stored=False)

    def example(self, example: Example, gesture: object = None) -> None:
        points = Points.of(generate(*example))
        earlier, target = self._document.origin.example, SHAPES[example.shape].target
        is_related = earlier is not None and SHAPES[earlier.shape].target is target
        project = self._document.with_new_points(points, is_related, task=TASK_FOR[target])
        origin = Origin(tr(SHAPES[example.shape].title), example=example)
        self.replace(project, origin, gesture=gesture)

    def lesson(self, name: str) -> None:
        lesson = LESSONS[name]
        origin = Origin(tr(lesson.title), staging=lesson.staging, lesson=name)
        if self.replace(lesson.project, origin):
            self._session.do(SessionState.set_live, True)

    def replace(
        self, project: Project, origin: Origin, is_stored: bool = True, gesture: object = None
    ) -> bool:
        """Unless the user keeps their unsaved points instead. A presentation asks afterwards."""
        agreed = self._recovery.is_setting_aside or self._saving.may_discard()
        if agreed:
            self._document.load(project, origin, is_stored, gesture)
        return agreed

    def _import(self, found: Import, again: bool = False) -> None:
        scale = None
        if found.extraction is None:
            dialog = ImportDialog(self._prompts.window, found, self._session.jobs)
            present = self._document.project.settings.scale
            if again and present != automatic_scaling(self._document.points.training):
                dialog.keep_scaling(present)
            if not self._prompts.confirm(dialog):
                return
            found, scale = dialog.found, dialog.chosen_scaling
        if found.extraction:
            points, task = Points.of(found.extraction.dataset), TASK_FOR[found.choice.target]
            is_same_target = points.all.schema.label == self._document.points.all.schema.label
            project = self._document.with_new_points(points, again and is_same_target, scale, task)
            project = replace(project, is_locked=found.starts_locked or not points.is_planar)
            self.replace(project, found.origin(), is_stored=found.path is not None)
