"""A copy of unsaved work on disk, offered back after a crash.

Each window keeps its own copy beside a lock file. A copy whose lock has no living owner is a
leftover, so several windows neither overwrite nor claim each other's work.
"""

import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from smo_gui.app.document import Document
from smo_gui.formats.stored.project import (
    PROJECT_EXTENSION,
    Project,
    is_project_path,
    write_project,
)
from smo_gui.formats.stored.staging import Staging
from smo_gui.language import tr
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.threads.jobs import Jobs

_DELAY_MS, _DELAY_MS_A_POINT = 250, 0.03


def claim(path: Path) -> QLockFile | None:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process has gone
    return lock if lock.tryLock(0) else None


def leftovers(folder: Path) -> list[tuple[Path, QLockFile]]:
    """Each is claimed until its lock is released, so that only one launch offers it."""
    try:
        paths = sorted(path for path in folder.iterdir() if is_project_path(path))
    except OSError:
        return []
    claims = ((path, claim(path)) for path in paths)
    return [(path, lock) for path, lock in claims if lock]


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, folder: Path, document: Document, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.folder, self._document, self._canvas = folder, document, canvas
        self.path = folder / f"{uuid.uuid4().hex}{PROJECT_EXTENSION}"
        self._lock: QLockFile | None = None
        self._kept: Project | None = None
        self._jobs = Jobs(1, self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._keep)
        document.changed.connect(self._keep_soon)
        document.saved.connect(self._keep)

    def adopt(self, path: Path, lock: QLockFile) -> None:
        """Carry on with a leftover as this window's copy, so that it is never absent."""
        self.path, self._lock, self._kept = path, lock, self._document.project

    def close(self) -> None:
        self._timer.stop()
        self._jobs.close()
        self._remove(self.path)
        if self._lock:
            self._lock.unlock()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():  # not restarted, so a long stroke is kept too
            self._timer.start(int(_DELAY_MS + _DELAY_MS_A_POINT * len(self._document.points)))

    def _keep(self) -> None:
        project = self._document.project if self._document.is_modified else None
        if project is self._kept:
            return
        self._kept, path, view = project, self.path, Staging(self._canvas.data_page.bounds)
        if project is None:
            self._jobs.start("", lambda _: self._remove(path))
            return
        with suppress(OSError):  # the write will name the cause
            self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = self._lock or claim(path)
        self._jobs.start("", lambda _: write_project(path, project, view), failed=self._report)

    def _report(self, error: Exception) -> None:
        self.failed.emit(tr("No recovery copy is being kept. {cause}", cause=error))

    @staticmethod
    def _remove(path: Path) -> None:
        with suppress(OSError):
            path.unlink()
