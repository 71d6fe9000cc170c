"""Builds frames off the GUI thread, one at a time: those between are skipped, the last never."""

from PySide6.QtCore import QObject, Signal

from smo_gui.picture.frame import Frame, Subject, build_frame
from smo_gui.picture.viewport import Viewport
from smo_gui.ui.threads.jobs import Jobs


class FrameBuilder(QObject):
    built = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.subject: Subject | None = None
        self.jobs = Jobs(1, self)
        self._viewport: Viewport | None = None
        self._is_outdated = False
        self.jobs.changed.connect(self._build_next)

    @property
    def is_idle(self) -> bool:
        return not self.jobs.running

    def show(self, subject: Subject) -> None:
        self.subject, self._is_outdated = subject, True
        self._build_next()

    def look_at(self, viewport: Viewport) -> None:
        self._viewport, self._is_outdated = viewport, True
        self._build_next()

    def clear(self) -> None:
        self.jobs.cancel_all()
        self.subject = self.frame = None
        self.built.emit()

    def close(self) -> None:
        self.subject = None
        self.jobs.close()

    def _build_next(self) -> None:
        subject, viewport, earlier = self.subject, self._viewport, self.frame
        if self._is_outdated and self.is_idle and subject and viewport:
            self._is_outdated = False
            self.jobs.start("", lambda _: build_frame(subject, viewport, earlier), self._take)

    def _take(self, frame: Frame) -> None:
        self.frame = frame
        self.built.emit()
