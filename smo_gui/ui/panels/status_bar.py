"""The status bar: the fit's state, the place under the mouse, and any slow job."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from smo_gui.language import tr
from smo_gui.ui.controls.widgets import configured, holder, label, named, row
from smo_gui.ui.session import Session
from smo_gui.ui.threads.jobs import Job

_POLL_MS = 100
_SLOW = 0.25  # seconds before a job shows its progress
_MESSAGE_MS = 5000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._job: Job | None = None
        self.state, self.place = label(wrap=False), label(role="muted", wrap=False)
        self.state.setContentsMargins(6, 0, 0, 0)
        self.place.setContentsMargins(0, 0, 8, 0)
        self.state.setMinimumWidth(1)
        self.scene = configured(label(role="muted", wrap=False), maximumWidth=560)
        self.scene.setContentsMargins(30, 0, 8, 2)
        self._message, self._job_title = label(role="heading", wrap=False), label(wrap=False)
        self._message.setMaximumWidth(600)
        self._job_title.setMaximumWidth(300)
        self._bar = named(
            configured(QProgressBar(), maximumWidth=140, maximumHeight=12, textVisible=False),
            tr("Progress"),
        )
        self.cancel = named(configured(QToolButton(), text=tr("Cancel")), tr("Cancel"))
        self.cancel.setStyleSheet("padding: 0 4px")
        self.progress = holder(row(self._job_title, self._bar, self.cancel))
        self.progress.hide()
        self.setMinimumHeight(self.progress.sizeHint().height() + 6)
        self.addWidget(self.state, 1)
        for widget in (self._message, self.progress, self.place, self.scene):
            self.addPermanentWidget(widget)

        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_job)
        self._forget = QTimer(self, interval=_MESSAGE_MS, singleShot=True)
        self._forget.timeout.connect(self._message.clear)
        self.cancel.clicked.connect(self._cancel)
        for signal in (
            session.state_changed,
            session.drawn,
            session.compiling,
            session.parts_changed,
        ):
            signal.connect(self._show_state)
        session.document_changed.connect(self.place.clear)  # its f is out of date
        session.jobs.changed.connect(self._show_job)
        self._show_state()

    def say(self, message: str) -> None:
        self._message.setText(message)
        self._forget.start()

    def _show_state(self) -> None:
        state = self._session.status
        self.state.setText(" · ".join(filter(None, (state.title, state.facts, state.warning))))

    def _show_job(self) -> None:
        jobs = [job for job in self._session.jobs.running if not job.is_cancelled]
        self._job = next(
            (job for job in reversed(jobs) if time.monotonic() - job.started > _SLOW), None
        )
        self.progress.setVisible(self._job is not None)
        if self._job:
            self._job_title.setText(self._job.title)
            self._bar.setMaximum(100 if self._job.share_done else 0)
            self._bar.setValue(round(100 * self._job.share_done))
        if not jobs:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._show_job()
