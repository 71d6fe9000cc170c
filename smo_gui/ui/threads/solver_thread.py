"""The thread that solves. It serves the requests in order, and each signal names its request."""

import threading
import time
from collections import deque
from functools import partial

from PySide6.QtCore import QObject, QThread, Signal

from smo_gui.app.playback import Playback
from smo_gui.app.requests import Command, Refit, Request, Verb, interrupts, is_tiny
from smo_gui.data.progress import Cancelled
from smo_gui.smo.native.compiled import without_waiting
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course
from smo_gui.svm.solution import Solution
from smo_gui.svm.solve import solve_all

_FRAME = 1 / 60
_PATIENCE = 0.7  # seconds that a fit may go on while a newer one waits
_REPORT_EVERY = 0.1
_MOST_SIGNALS_A_FRAME = 200


class SolverThread(QThread):
    fitted = Signal(object, object)  # request, Solution
    played = Signal(object, object)  # request, Moment
    progress = Signal(object, object)  # request, outer iteration
    working = Signal(object, float)  # request, share done
    failed = Signal(object, object)  # request, exception

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.speed = 1.0
        self._mail = threading.Condition()
        self._waiting: deque[Request] = deque()
        self._interrupted = self._closing = False
        self._moment_taken = True
        # The rest belongs to the thread.
        self._request: Request | None = None
        self._optimum: Solution | None = None
        self._playback: Playback | None = None
        self._is_recording, self._patience = False, _PATIENCE
        self._started = self._reported = self._last_frame = 0.0

    def ask(self, request: Request) -> None:
        """From the GUI thread."""
        interrupt = interrupts(request)
        with self._mail:
            last = self._waiting[-1] if self._waiting else None
            if interrupt or not isinstance(request, Command):
                self._waiting.clear()
            elif isinstance(last, Command) and last.verb is request.verb is Verb.SEEK:
                self._waiting.pop()
            self._waiting.append(request)
            self._interrupted |= interrupt
            self._mail.notify()

    def take_moment(self) -> None:
        """From the GUI thread. Playing waits for this, so that signals never pile up."""
        self._moment_taken = True

    def close(self) -> None:
        with self._mail:
            self._closing = self._interrupted = True
            self._mail.notify()
        self.wait()

    def run(self) -> None:
        while True:
            with self._mail:
                if not self._waiting and not self._closing:
                    self._mail.wait(self._time_to_spare())
                if self._closing:
                    return
                request = self._waiting.popleft() if self._waiting else None
                self._interrupted = False
            self._started = self._reported = time.monotonic()
            try:
                if request:
                    self._request = request
                    self._serve(request)
                elif self._playback:
                    self._carry_on(self._playback)
            except Cancelled:  # the next request says what comes now
                if not self._interrupted:  # so that even slow fits are drawn during a long drag
                    self._patience *= 2
            except Exception as error:
                self._playback = self._optimum = None
                self.failed.emit(self._request, error)

    def _time_to_spare(self) -> float | None:
        if self._playback and self._is_recording:
            return 0
        return _FRAME / 4 if self._playback and self._playback.is_playing else None

    def _progress(self, done: float) -> None:
        now = time.monotonic()
        newer_waits = any(isinstance(request, Refit) for request in tuple(self._waiting))
        superseded = newer_waits and now - self._started > self._patience
        if self._interrupted or superseded:
            raise Cancelled
        if now - self._reported > _REPORT_EVERY:
            self._reported = now
            self.working.emit(self._request, done)

    def _serve(self, request: Request) -> None:
        if isinstance(request, Command):
            if request.verb is Verb.FORGET:
                self._playback = None
            elif self._playback:
                self._obey(request, self._playback)
            return
        self._playback = None
        quick = Plan.of(request.data, request.settings.quick)
        fit = partial(solve_all, quick, self._optimum, self._progress)
        self._optimum = without_waiting(fit) if is_tiny(request.data) else fit()
        self._patience = max(_PATIENCE, 2 * (time.monotonic() - self._started))
        if isinstance(request, Refit):
            self.fitted.emit(self._request, self._optimum)
        else:
            course = Course.to(
                self._optimum, request.settings, request.pair, request.start, request.script
            )
            self._playback = Playback(course, self._progress)
            self._playback.history.record()  # the first call compiles, which is no playing time

    def _obey(self, command: Command, playback: Playback) -> None:
        history, counts = playback.history, playback.solution.counts
        self._is_recording = command.verb is not Verb.STOP and not history.is_complete
        playback.is_playing = command.verb is Verb.PLAY
        if command.verb is Verb.SEEK:
            playback.go_to(history.at_step(command.amount))
        elif command.verb is Verb.STEP:
            playback.go_to(history.at_step(max(counts.steps + command.amount, 0)))
        elif command.verb is Verb.ITERATE:
            playback.go_to(history.at_iteration(counts.iterations + 1))
            self.progress.emit(self._request, playback.solution.counts.iterations)
        self._send_moment(playback)

    def _carry_on(self, playback: Playback) -> None:
        """Record ahead until the next frame is due, then play."""
        was_recording = self._is_recording
        while self._is_recording and not self._waiting:
            playback.history.record()
            self._is_recording = not playback.history.is_complete
            if time.monotonic() - self._started > _FRAME:
                break
        waited, changed = time.monotonic() - self._last_frame, False
        if playback.is_playing and self._moment_taken and waited >= _FRAME:
            self._last_frame, before = time.monotonic(), playback.solution
            passed = playback.play_for(min(waited, 0.25) * self.speed)
            for iteration in passed[-_MOST_SIGNALS_A_FRAME:]:  # the earlier ones were leapt over
                self.progress.emit(self._request, iteration)
            changed = playback.solution is not before or not playback.is_playing
        timeline_grew = was_recording and (
            not self._is_recording or (self._moment_taken and waited > 0.2)
        )
        if changed or timeline_grew:
            self._send_moment(playback)

    def _send_moment(self, playback: Playback) -> None:
        self._moment_taken, self._last_frame = False, time.monotonic()
        self.played.emit(self._request, playback.moment())
