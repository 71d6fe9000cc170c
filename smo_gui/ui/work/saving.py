"""Saving the document, and asking before any work is dropped or any file replaced."""

from collections.abc import Mapping
from pathlib import Path

from smo_gui.data.errors import InputError
from smo_gui.data.words import one_line
from smo_gui.formats.files import fingerprint, is_among
from smo_gui.formats.points import write_points
from smo_gui.formats.stored.project import PROJECT_EXTENSION, is_project_path, write_project
from smo_gui.language import mark, tr
from smo_gui.ui.dialogs.prompts import Answer, Prompts
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.session import Session

_PROJECT = {PROJECT_EXTENSION: mark("SMO Visualiser project")}
_FORMATS = {**_PROJECT, ".txt": mark("Data.txt, the points alone")}


class Saving:
    def __init__(self, session: Session, canvas: Canvas, prompts: Prompts) -> None:
        self._session, self._document = session, session.document
        self._canvas, self._prompts = canvas, prompts

    def may_discard(self) -> bool:
        if not self._document.is_modified:
            return True
        answer = self._prompts.ask(
            tr(
                "Your work on “{title}” is not saved. Save it first?",
                title=one_line(self._document.origin.title, 60),
            ),
            {Answer.ACCEPT: tr("Save"), Answer.DISCARD: tr("Discard"), Answer.CANCEL: tr("Cancel")},
        )
        return self.save() if answer is Answer.ACCEPT else answer is Answer.DISCARD

    def save(self) -> bool:
        origin = self._document.origin
        if not (path := origin.save_path):
            return self.save_as()
        if path.exists() and fingerprint(path) != origin.fingerprint:
            answer = self._prompts.ask(
                tr(
                    "{name} has been changed by another window or program since it was read here. "
                    "Saving over it would lose those changes.",
                    name=path.name,
                ),
                {
                    Answer.ACCEPT: tr("Save as…"),
                    Answer.DISCARD: tr("Overwrite"),
                    Answer.CANCEL: tr("Cancel"),
                },
            )
            if answer is not Answer.DISCARD:
                return answer is Answer.ACCEPT and self.save_as()
        return self._write(path)

    def save_as(self, formats: Mapping[str, str] = _FORMATS) -> bool:
        path = self.choose_target(tr("Save as"), formats)
        return path is not None and self._write(path)

    def choose_target(self, title: str, formats: Mapping[str, str], stem: str = "") -> Path | None:
        """Where to write anything. `formats` has a marked title for each extension."""
        stem = stem or Path(self._document.origin.title).stem
        path = self._prompts.file_to_save(title, stem, formats)
        return path if path and self.spares_imports(path) else None

    def spares_imports(self, path: Path) -> bool:
        """An imported table is never written over: a copy would hold less."""
        is_imported = is_among(path, self._document.origin.imported_paths)
        if is_imported:
            self._prompts.report(
                InputError(
                    tr(
                        "{name} is an imported table, and would be overwritten. Choose another "
                        "name.",
                        name=path.name,
                    )
                )
            )
        return not is_imported

    def _write(self, path: Path) -> bool:
        document = self._document
        lost = [] if is_project_path(path) else document.origin.lost_in_data_txt(document.project)
        if lost:
            question = tr("{name} can hold only the points. It would not keep:", name=path.name)
            answer = self._prompts.ask(
                "\n• ".join([question, *lost]),
                {
                    Answer.ACCEPT: tr("Save as a project…"),
                    Answer.DISCARD: tr("Save the points alone"),
                    Answer.CANCEL: tr("Cancel"),
                },
            )
            if answer is not Answer.DISCARD:
                return answer is Answer.ACCEPT and self.save_as(_PROJECT)
        try:
            if is_project_path(path):
                session, bounds = self._session, self._canvas.data_page.bounds
                staging = session.staging._replace(bounds=bounds, view=session.view)
                write_project(path, document.project, staging)
            else:
                write_points(path, document.points.own.kept)
        except InputError as error:
            self._prompts.report(error)
            return False
        self._prompts.preferences.add_recent_file(path)
        document.mark_saved(path)
        return True
