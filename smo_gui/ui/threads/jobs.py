"""Background jobs. Each reports progress, can be cancelled, and answers on the GUI thread."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from smo_gui.data.progress import Cancelled, Progress


class Job:
    def __init__(
        self,
        title: str,
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        must_finish: bool,
    ) -> None:
        self.done, self.failed = done, failed  # either may be replaced while the job runs
        self.title, self.must_finish, self.started = title, must_finish, time.monotonic()
        self.share_done = 0.0
        self.is_cancelled = self.is_over = False
        self.failure: Exception | None = None
        self.future: Future[None] | None = None

    def cancel(self) -> None:
        self.is_cancelled = True

    def progress(self, done: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.share_done = max(self.share_done, done)


class Jobs(QObject):
    changed = Signal()
    failed = Signal(object)  # the exception
    _deliver = Signal(object)

    def __init__(self, threads: int, parent: QObject | None = None) -> None:
        """With one thread, jobs run in order."""
        super().__init__(parent)
        self.running: list[Job] = []
        self._pool = ThreadPoolExecutor(threads)
        self._deliver.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object] = lambda result: None,
        failed: Callable[[Exception], object] | None = None,
        must_finish: bool = False,
    ) -> Job:
        """`done` gets the result of `work`, or each result in turn if `work` yields."""
        job = Job(title, done, failed or self.failed.emit, must_finish)

        def run() -> None:
            try:
                job.progress(0.0)
                outcome = work(job.progress)
                for result in outcome if isinstance(outcome, Iterator) else [outcome]:
                    self._deliver.emit((job, lambda value: job.done(value), result))
            except Cancelled:
                pass
            except Exception as error:
                job.failure = error
                self._deliver.emit((job, lambda value: job.failed(value), error))
            finally:
                self._deliver.emit((None, self._forget, job))

        self.running.append(job)
        job.future = self._pool.submit(run)
        self.changed.emit()
        return job

    def wait(self) -> None:
        """Block until all the jobs that have been started have run."""
        wait([job.future for job in self.running if job.future])

    def cancel_all(self) -> None:
        for job in self.running:
            job.cancel()

    def close(self) -> list[Exception]:
        """Waits for the jobs that must finish, such as writing a file, and gives their failures."""
        for job in self.running:
            job.is_cancelled |= not job.must_finish
        self._pool.shutdown()
        self.cancel_all()  # nobody is left to take their results
        return [job.failure for job in self.running if job.must_finish and job.failure]

    def _call(self, message: tuple[Job | None, Callable[[Any], object], Any]) -> None:
        job, receiver, value = message
        if not (job and job.is_cancelled):
            receiver(value)

    def _forget(self, job: Job) -> None:
        job.is_over = True
        self.running.remove(job)
        self.changed.emit()
