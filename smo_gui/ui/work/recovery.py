"""Copies of unsaved work on disk, which `restoring.py` offers back.

A window keeps a copy of its document, and one of each edited scene that a presentation has left.
Each has a lock file beside it. A copy whose lock has no living owner is a leftover, so several
windows neither overwrite nor claim each other's work.
"""

import re
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from smo_gui.app.origin import Origin
from smo_gui.formats.stored.project import (
    PROJECT_EXTENSION,
    Project,
    is_project_path,
    read_project,
    write_project,
)
from smo_gui.formats.stored.staging import Staging
from smo_gui.language import tr
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.session import Session
from smo_gui.ui.threads.jobs import Jobs

_DELAY_MS, _DELAY_MS_A_POINT = 250, 0.03
_LONGEST_TITLE = 40  # characters of it in a copy's file name


class UnsavedWork(NamedTuple):
    origin: Origin
    project: Project
    staging: Staging


@dataclass(eq=False)
class RecoveryCopy:
    work: UnsavedWork
    path: Path
    lock: QLockFile | None = None  # None if the folder cannot be written to
    is_written: bool = False  # whether the last write succeeded

    def write(self, work: UnsavedWork) -> None:
        self.is_written = False
        write_project(self.path, work.project, work.staging)
        self.is_written = True

    def release(self) -> None:
        """Leave the file for the next launch to offer."""
        if self.lock:
            self.lock.unlock()

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def _claim(path: Path) -> QLockFile | None:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process has gone
    return lock if lock.tryLock(0) else None


def leftovers(folder: Path) -> list[tuple[Path, QLockFile]]:
    """Oldest first. Each is claimed until its lock is released, so only one launch offers it."""
    try:
        paths = sorted(filter(is_project_path, folder.iterdir()), key=_time_written)
    except OSError:
        return []
    claims = ((path, _claim(path)) for path in paths)
    return [(path, lock) for path, lock in claims if lock]


def _time_written(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:  # its window has just removed it
        return 0


def read_leftover(path: Path, lock: QLockFile) -> RecoveryCopy:
    """Raises InputError if it is damaged."""
    project, staging = read_project(path)
    title = path.stem.partition(" ")[2] or tr("Recovered")
    return RecoveryCopy(UnsavedWork(Origin(title), project, staging), path, lock, is_written=True)


def _file_name(title: str) -> str:
    """A project file has no place for the title, so the name carries it."""
    safe = re.sub(r"[^\w .,'()+-]", "", title)[:_LONGEST_TITLE]
    return f"{uuid.uuid4().hex} {safe}{PROJECT_EXTENSION}"


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, folder: Path, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.folder, self._session, self._canvas = folder, session, canvas
        self._document = document = session.document
        self.copy: RecoveryCopy | None = None  # of the present document
        self.is_setting_aside = False
        self._set_aside: dict[Origin, RecoveryCopy] = {}
        self._origin = document.origin
        self._to_set_aside: UnsavedWork | None = None  # if the document were replaced now
        self._unsaved_at_start: Origin | None = None
        self._jobs = Jobs(1, self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._keep)
        document.changed.connect(self._follow_document)
        document.saved.connect(self._follow_document)
        document.saved.connect(self._keep)

    def adopt(self, copy: RecoveryCopy) -> None:
        """Carry on with it as the present document's copy, so that there is always one."""
        self.copy = copy

    def start_setting_aside(self) -> None:
        """From now on, an edited document that is replaced keeps its copy."""
        self.is_setting_aside, document = True, self._document
        self._unsaved_at_start = document.origin if document.is_modified else None
        self._follow_document()

    def stop_setting_aside(self) -> list[RecoveryCopy]:
        """Returns the copies that were set aside. The caller adopts, releases or removes each."""
        self._jobs.wait()
        copies, self._set_aside = list(self._set_aside.values()), {}
        self.is_setting_aside, self._to_set_aside = False, None
        return copies

    def has_unwritten_scenes(self) -> bool:
        """Whether any scene that was set aside is in memory only, as when the disk is full."""
        self._jobs.wait()
        return not all(copy.is_written for copy in self._set_aside.values())

    def close(self) -> None:
        """The user has been asked about the present document, but not about those set aside."""
        self._timer.stop()
        self._remove_copy()
        for copy in self.stop_setting_aside():
            copy.release()
        self._jobs.close()

    def _follow_document(self) -> None:
        document = self._document
        if document.origin is not self._origin:
            if self._to_set_aside:
                self._set_aside[self._origin] = self._write(self._to_set_aside)
                self.copy = None
            self._remove_copy()
            self._origin = document.origin
            self.copy = self._set_aside.pop(document.origin, None)  # Undo can lead back to one
        self._to_set_aside = self._work() if self._is_worth_setting_aside() else None
        if not self._timer.isActive():  # not restarted, so a long stroke is kept too
            self._timer.start(int(_DELAY_MS + _DELAY_MS_A_POINT * len(document.points)))

    def _is_worth_setting_aside(self) -> bool:
        """Moving a scene's sliders is how it is presented, and not an edit to ask about."""
        document, origin = self._document, self._document.origin
        if not (self.is_setting_aside and document.is_modified):
            return False
        return origin is self._unsaved_at_start or not origin.has_points_and_note_of(
            document.project
        )

    def _work(self) -> UnsavedWork:
        session, bounds = self._session, self._canvas.data_page.bounds
        staging = session.staging._replace(bounds=bounds, view=session.view)
        return UnsavedWork(self._document.origin, self._document.project, staging)

    def _keep(self) -> None:
        if not self._document.is_modified:
            self._remove_copy()
        elif not self.copy or self.copy.work.project is not self._document.project:
            self._write(self._work())

    def _write(self, work: UnsavedWork) -> RecoveryCopy:
        copy = self.copy = self.copy or RecoveryCopy(
            work, self.folder / _file_name(work.origin.title)
        )
        with suppress(OSError):  # the write will name the cause
            self.folder.mkdir(parents=True, exist_ok=True)
        copy.work, copy.lock = work, copy.lock or _claim(copy.path)
        self._jobs.start("", lambda _: copy.write(work), failed=self._report)
        return copy

    def _remove_copy(self) -> None:
        if copy := self.copy:
            self.copy = None
            self._jobs.start("", lambda _: copy.remove())

    def _report(self, error: Exception) -> None:
        self.failed.emit(tr("No recovery copy is being kept. {cause}", cause=error))
