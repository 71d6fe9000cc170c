"""Getting data in: files, pasted cells, examples and lessons. Reading is a background job."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QApplication

from smo_gui.data.dataset import Dataset, Schema
from smo_gui.data.errors import InputError
from smo_gui.data.generators import SHAPES, Example, generate
from smo_gui.data.points import Points
from smo_gui.data.ticks import Tick
from smo_gui.formats import stored, tables
from smo_gui.formats.files import read_bytes
from smo_gui.formats.model_json import read_model
from smo_gui.formats.project import Project, is_project_path, read_project
from smo_gui.formats.tables import Choice, Extraction, Table
from smo_gui.ui.document import Origin
from smo_gui.ui.import_dialog import ImportDialog
from smo_gui.ui.jobs import Job
from smo_gui.ui.prompts import Prompts
from smo_gui.ui.saving import Saving
from smo_gui.ui.session import Session
from smo_gui.ui.theme import Theme


class _Import(NamedTuple):
    table: Table
    choice: Choice
    extraction: Extraction | None  # None when the user must choose
    path: Path | None
    is_data_txt: bool = False  # so saving the points back loses nothing


def _prepare(table: Table, path: Path | None) -> _Import:
    choice = tables.best_guess(table)
    spare = [column for column in table.columns if not (column.is_id or column.missing.all())][3:]
    if spare or not tables.is_plain(table):
        return _Import(table, choice, None, path)
    found = tables.extract(table, choice)
    is_data_txt = path is not None and _holds_only_points(path, table, found.dataset)
    return _Import(table, choice, found, path, is_data_txt)


def _holds_only_points(path: Path, table: Table, data: Dataset) -> bool:
    """Whether it is a bare Data.txt: no names, comments, other columns or skipped rows."""
    schema = data.schema
    return (
        path.suffix.lower() == ".txt"
        and not (table.named or table.sparse)
        and (len(table.columns), len(table)) == (3, len(data))
        and (schema.negative.value, schema.positive.value) == (-1, 1)
        and schema.features == Schema().features
        and len(read_bytes(path).split()) == 3 * len(table)
    )


def _read(path: Path, tick: Tick) -> _Import | tuple[Project, Origin]:
    if not stored.is_json(path):
        return _prepare(tables.read_table(path, tick=tick), path)
    if stored.format_of(path) != stored.MODEL_FORMAT:
        project, view = read_project(path)
        return project, Origin(
            path.name, save_path=path if is_project_path(path) else None, view=view
        )
    model = read_model(path)
    if len(model.schema.features) != 2:
        count = len(model.schema.features)
        raise InputError(
            f"{path.name} has {count} features, and a plot needs two. Use 'smo-gui predict'."
        )
    fit = model.as_fit()
    notes = ("The points are the model's support vectors. An edit trains on them alone.",)
    project = Project(Points.of(fit.problem.data), fit.problem.settings, sigma_is_auto=False)
    project = replace(project, settings=replace(project.settings, solver="platt"))
    return project, Origin(path.name, notes=notes, model=fit)


class Opening:
    def __init__(self, session: Session, prompts: Prompts, saving: Saving, theme: Theme) -> None:
        self._session, self._document = session, session.document
        self._prompts, self._saving, self._theme = prompts, saving, theme
        self._reading: Job | None = None

    def choose_file(self) -> None:
        if path := self._prompts.file_to_open("Open data, a project or a model"):
            self.open(path)

    def open(self, path: Path) -> None:
        def take(found: _Import | tuple[Project, Origin]) -> None:
            self._saving.recent.add(path)
            if isinstance(found, _Import):
                self._import(found)
            else:
                self.replace(*found)

        self._start_reading(f"Reading {path.name}", lambda tick: _read(path, tick), take)

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        self._start_reading(
            "Pasting",
            lambda _: _prepare(tables.parse_table(text, "Pasted cells"), None),
            self._import,
        )

    def choose_columns(self) -> None:
        origin = self._document.origin
        if origin.table and origin.choice:
            self._import(_Import(origin.table, origin.choice, None, origin.source_path), again=True)

    def choose_test_file(self) -> None:
        path, origin = self._prompts.file_to_open("Open a test file"), self._document.origin
        schema = self._document.points.all.schema

        def take(found: Extraction) -> None:
            if self._document.origin is origin:
                origin.test_path = path
                fresh = [f"Test file: {note}" for note in found.notes if note not in origin.notes]
                origin.notes = tuple(dict.fromkeys([*origin.notes, *fresh]))
                self._document.edit(
                    "Open test file", points=self._document.points.tested_on(found.dataset)
                )

        if path:
            self._start_reading(
                f"Reading {path.name}",
                lambda tick: tables.extract_like(tables.read_table(path, tick=tick), schema),
                take,
            )

    def new(self) -> None:
        project = self._document.with_new_points(
            Points.of(Dataset(np.empty((0, 2)), np.empty(0))), is_related=False
        )
        if project.sigma_is_auto:  # suits the 10 × 10 square that an empty plot shows
            project = replace(project, settings=replace(project.settings, sigma=2.0))
        self.replace(project, Origin("Untitled"))

    def example(self, example: Example, gesture: object = None) -> None:
        points = Points.of(generate(*example))
        project = self._document.with_new_points(points, self._document.origin.example is not None)
        self.replace(project, Origin(SHAPES[example.shape].title, example=example), gesture=gesture)

    def replace(
        self, project: Project, origin: Origin, is_stored: bool = True, gesture: object = None
    ) -> bool:
        """Unless the user keeps their unsaved points instead."""
        agreed = self._saving.may_discard()
        if agreed:
            self._document.load(project, origin, is_stored, gesture)
        return agreed

    def _start_reading(self, title: str, read: Callable[[Tick], object], take: Callable) -> None:
        if self._reading:
            self._reading.cancel()
        self._reading = self._session.jobs.start(title, read, take)

    def _import(self, found: _Import, again: bool = False) -> None:
        table, choice, extraction, path, is_data_txt = found
        scale = None
        if extraction is None:
            dialog = ImportDialog(
                self._prompts.window, table, choice, path, self._session.jobs, self._theme.style
            )
            if again and self._document.project.settings.scale != "none":
                dialog.keep_scaling(self._document.project.settings.scale)
            if not self._prompts.confirm(dialog) or dialog.extraction is None:
                return
            table, choice, extraction, scale = (
                dialog.table,
                dialog.choice,
                dialog.extraction,
                dialog.scaling.value,
            )
        origin = Origin(table.name, table=table, choice=choice, notes=extraction.notes)
        origin.save_path, origin.source_path = (path, None) if is_data_txt else (None, path)
        project = self._document.with_new_points(Points.of(extraction.dataset), again, scale)
        self.replace(project, origin, is_stored=path is not None)
