"""Saving the document, and asking before unsaved work is dropped."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QSettings

from smo_gui.data.errors import InputError
from smo_gui.formats.points import write_points
from smo_gui.formats.project import PROJECT_EXTENSION, is_project_path, write_project
from smo_gui.ui.canvas import Canvas
from smo_gui.ui.document import Document
from smo_gui.ui.prompts import Prompts, Role
from smo_gui.ui.recent import RecentFiles

_FORMATS = {PROJECT_EXTENSION: "SMO Visualiser project", ".txt": "Data.txt, the points alone"}


class Saving:
    def __init__(
        self, document: Document, canvas: Canvas, prompts: Prompts, preferences: QSettings
    ) -> None:
        self._document, self._canvas, self._prompts = document, canvas, prompts
        self.recent = RecentFiles(preferences)

    def may_discard(self) -> bool:
        if not self._document.is_modified:
            return True
        answers = {
            "Save": Role.AcceptRole,
            "Discard": Role.DestructiveRole,
            "Cancel": Role.RejectRole,
        }
        answer = self._prompts.ask(
            f"Your work on “{self._document.origin.title}” is not saved. Save it first?", answers
        )
        return self.save() if answer == "Save" else answer == "Discard"

    def save(self) -> bool:
        path, project = self._document.origin.save_path, self._document.project
        fits_in_file = path and (is_project_path(path) or not project.note)
        return self._write(path) if path and fits_in_file else self.save_as()

    def save_as(self) -> bool:
        path = self.choose_target("Save as", _FORMATS)
        return path is not None and self._write(path)

    def choose_target(self, title: str, formats: Mapping[str, str], stem: str = "") -> Path | None:
        """Where to write anything. The imported table is refused: a copy would hold less."""
        origin = self._document.origin
        path = self._prompts.file_to_save(title, stem or Path(origin.title).stem, formats)
        imported = [file.resolve() for file in (origin.source_path, origin.test_path) if file]
        if path and path.resolve() in imported:
            cause = f"{path.name} is an imported table, and this would hold only part of it."
            self._prompts.report(InputError(f"{cause} Choose another name."))
            return None
        return path

    def _write(self, path: Path) -> bool:
        document = self._document
        try:
            if is_project_path(path):
                write_project(path, document.project, self._canvas.page.bounds)
            else:
                write_points(path, document.points.own)
        except InputError as error:
            self._prompts.report(error)
            return False
        self.recent.add(path)
        document.mark_saved(path)
        return True
