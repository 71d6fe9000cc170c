"""Ties the session's state to the document, the solver's thread and the frames."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from smo_gui.app.document import Document
from smo_gui.app.playback import Moment
from smo_gui.app.requests import Request
from smo_gui.app.state import Mode, SessionState
from smo_gui.app.status import StatusLine, status_of
from smo_gui.app.subject import drawn_from, subject_of
from smo_gui.app.viewing import Slicer, usual_view
from smo_gui.data.dataset import Indices
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.formats.stored.staging import Staging
from smo_gui.language import tr
from smo_gui.picture.relief import can_lift
from smo_gui.picture.scene import ANSWER, Scene
from smo_gui.picture.slices import Axes
from smo_gui.smo.native.compiled import compiling
from smo_gui.smo.steppers.script import Script
from smo_gui.svm.fit import Fit
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks import task_of
from smo_gui.ui.threads.frame_builder import FrameBuilder
from smo_gui.ui.threads.jobs import Jobs
from smo_gui.ui.threads.solver_thread import SolverThread

NO_ROWS = np.empty(0, np.intp)
_OVERDUE_MS = 300  # without an answer, after which an old boundary is greyed


class Session(QObject):
    state_changed = Signal()
    playhead_changed = Signal()  # these two are parts of the state
    live_changed = Signal()
    compiling = Signal()  # again and again, while the solver is being compiled
    drawn = Signal()  # a frame is ready, or has gone
    view_changed = Signal()  # which view, or which slice
    parts_changed = Signal()  # or anything else in the staging
    iteration_played = Signal(object)  # its number; these come faster than frames
    tab_wanted = Signal(str)
    selection_changed = Signal()
    # The document's events, for widgets: unlike an Event, a signal lets go of a deleted receiver.
    document_changed = Signal()
    document_saved = Signal()
    opened = Signal()  # another document: the view starts afresh
    failed = Signal(object)  # an exception

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document, self._origin = document, document.origin
        self.state = SessionState(document.project)
        self.jobs, self.frames = Jobs(4, self), FrameBuilder(self)
        self.solver = SolverThread(self)
        self.staging = Staging()
        self._chooses_pairs = False
        self._slicer = Slicer(document.points)
        self.view, self.cut = usual_view(document.points), self._slicer.cut(self._slicer.usual_axes)
        self.selection: Indices = NO_ROWS  # rows of the document's points

        self.solver.fitted.connect(self._take_solution)
        self.solver.played.connect(self._take_moment)
        self.solver.progress.connect(self._take_progress)
        self.solver.working.connect(self._take_share)
        self.solver.failed.connect(self._take_failure)
        self.frames.built.connect(self.drawn)
        self.frames.jobs.failed.connect(self.failed)
        self.jobs.failed.connect(self.failed)
        document.changed.connect(self._follow_document)
        document.changed.connect(self.document_changed.emit)
        document.saved.connect(self.document_saved.emit)
        # Compiling reports no progress, so the wait for it is noticed from here.
        self._watch = QTimer(self, interval=250)
        self._watch.timeout.connect(self._notice_compiling)
        self._watch.start()
        self._overdue = QTimer(self, singleShot=True, interval=_OVERDUE_MS)
        self._overdue.timeout.connect(self._mark_overdue)
        self.solver.start()
        self.do(SessionState.open, document.project)

    def do(self, transition: Callable[..., SessionState], *arguments: object) -> None:
        """Take one of the state's transitions, and carry out what follows from it."""
        before, after = self.state, transition(self.state, *arguments)
        if after is before:
            return
        self.state = after.sent()
        self._chooses_pairs &= after.playhead is not None
        for request in after.outbox:
            self.solver.ask(request)
        if not after.is_solving:
            self._overdue.stop()
        elif after.solution is not before.solution or not self._overdue.isActive():
            self._overdue.start()
        if drawn_from(after) != drawn_from(before):
            self._draw(after)
        if after.playhead is not before.playhead:
            self.playhead_changed.emit()
        if after.playhead and not before.playhead:
            self.restage(hides_answer=False)
        if after.pair != before.pair:
            self._leave_an_empty_lift()
        if after.is_live != before.is_live:
            self.live_changed.emit()
        self.state_changed.emit()

    def close(self) -> list[Exception]:
        """Returns the failures of the files that were still being written."""
        self.solver.close()
        self.state = SessionState(self.document.project)  # which accepts no late answer
        self.frames.close()
        return self.jobs.close()

    @property
    def solution(self) -> Solution | None:
        """The one that is drawn."""
        return self.frames.frame.subject.solution if self.frames.frame else None

    @property
    def fit(self) -> Fit | None:
        """The machine that is drawn alone, if one is."""
        return self.frames.frame.subject.fit if self.frames.frame else None

    @property
    def current(self) -> Solution | None:
        """The solution that is drawn, if it is of the present points and settings."""
        return self.solution if self.solution and self.state.is_current(self.solution) else None

    @property
    def is_settled(self) -> bool:
        """Whether the last state has been drawn, and nothing more is coming."""
        return (
            not self.state.is_solving
            and self.state.mode is not Mode.PLAYING
            and self.frames.is_idle
        )

    @property
    def is_out_of_date(self) -> bool:
        return self.state.has_left_behind(self.solution)

    @property
    def can_draw(self) -> bool:
        """Whether a place on the plot can become a point."""
        project = self.document.project
        return (
            project.points.is_planar
            and not (project.is_locked or self.chooses_pairs)
            and self.view == "data"
        )

    @property
    def hidden(self) -> frozenset[str]:
        return self.staging.hidden | ANSWER if self.staging.hides_answer else self.staging.hidden

    @property
    def status(self) -> StatusLine:
        if self.staging.hides_answer:
            return StatusLine(tr("The answer is hidden. H shows it."))
        return status_of(self.state, self.frames.frame)

    @property
    def scene(self) -> Scene:
        points, frame, verdict = self.document.points, self.frames.frame, self.state.verdict
        at_fault = verdict.rows_at_fault if verdict else None
        target = task_of(self.document.project.settings).target
        return Scene(
            points,
            frame,
            self.is_out_of_date,
            self.selection,
            at_fault,
            self.hidden,
            target,
            self.cut,
            rival=self.staging.rival,
            turn=self.staging.turn,
        )

    def select(self, rows: Indices) -> None:
        self.selection = rows
        self.look(self.view, self.cut.axes)
        self.selection_changed.emit()

    @property
    def chooses_pairs(self) -> bool:
        """Whether clicks pick the points of the next step. It ends with the run."""
        return self._chooses_pairs and self.state.playhead is not None

    def choose_pairs(self, is_on: bool) -> None:
        self._chooses_pairs, run = is_on, self.state.playhead
        self.select(NO_ROWS)
        if is_on and (not run or run.review or run.is_at_end):
            self.do(SessionState.play_script, Script(np.empty((0, 2), np.intp)), 0)
        elif is_on and self.state.mode is Mode.PLAYING:
            self.do(SessionState.play_or_pause)
        self.view_changed.emit()

    def click(self, row: int) -> None:
        if not self.chooses_pairs or len(self.selection) != 1 or row in self.selection:
            return self.select(np.array([row]))
        points, pair = self.document.points, [int(self.selection[0]), row]
        self.select(NO_ROWS)
        rows = np.where(points.is_test[pair], -1, np.searchsorted(points.training_rows, pair))
        try:
            self.do(SessionState.take_pair, rows.tolist())
        except InputError as error:
            self.failed.emit(error)

    def look(self, view: str, axes: Axes) -> None:
        cut = self._slicer.cut(axes, self.selection)
        if view != "data":
            self.restage(hides_answer=False)
        if view == "lift" and self.state.pairs and not self.state.pair:  # it shows one machine
            self.do(SessionState.choose_pair, self.state.pairs[0])
        if (view, cut) != (self.view, self.cut):
            is_drawn = view != self.view or view == "data"
            self.view, self.cut = view, cut
            if is_drawn:
                self._draw(self.state)
            self.view_changed.emit()

    def show_part(self, part: str, is_shown: bool) -> None:
        hidden = self.staging.hidden
        self.restage(hidden=hidden - {part} if is_shown else hidden | {part})

    def restage(self, **changes: Any) -> None:
        before, self.staging = self.staging, self.staging._replace(**changes)
        if self.staging.hides_answer and not before.hides_answer:
            if self.state.playhead:
                self.do(SessionState.stop)
            self.look("data", self.cut.axes)
        if self.staging != before:
            self.parts_changed.emit()

    def _follow_document(self) -> None:
        project, origin = self.document.project, self.document.origin
        is_another, earlier, self._origin = origin is not self._origin, self._origin, origin
        if is_another:
            self._take_staging(origin.staging, earlier.staging)
        is_another_task = project.settings.task != self.state.project.settings.task
        is_renumbered = is_another or len(project.points) != len(self.state.project.points)
        if is_renumbered:
            self.selection = NO_ROWS
        if is_another or project.points is not self._slicer.points:
            self._slice_afresh(project.points, is_another)
        if is_another or is_another_task:
            self.frames.clear()
        if is_another:
            self.opened.emit()
            self.parts_changed.emit()
            self.do(SessionState.open, project, origin.model)
        else:
            self.do(SessionState.edit, project)
        if is_renumbered:
            self.selection_changed.emit()
        self._leave_an_empty_lift()

    def _take_staging(self, staging: Staging, earlier: Staging) -> None:
        """The parts that the user chose stay, unless a scene comes or goes with its own."""
        keeps_parts = staging.view is None and earlier.view is None
        self.staging = staging._replace(
            hidden=self.staging.hidden if keeps_parts else staging.hidden,
            tab=staging.tab or self.staging.tab,
        )

    def _leave_an_empty_lift(self) -> None:
        state = self.state
        has_one_machine = state.pair or not state.pairs
        if self.view == "lift" and not (can_lift(state.project.points) and has_one_machine):
            self.look("data", self.cut.axes)

    def _slice_afresh(self, points: Points, is_another: bool) -> None:
        is_alike = points.all.schema.features == self._slicer.points.all.schema.features
        self._slicer = Slicer(points)
        axes = self.cut.axes if is_alike and not is_another else self._slicer.usual_axes
        if is_another:
            self.view = self.staging.view or usual_view(points)
        self.cut = self._slicer.cut(axes, self.selection)

    def _draw(self, state: SessionState) -> None:
        if subject := subject_of(state, self.view, self.cut):
            self.frames.show(subject)
        else:
            self.frames.clear()

    def _take_solution(self, request: Request, solution: Solution) -> None:
        self.do(SessionState.take_solution, request, solution)

    def _take_moment(self, request: Request, moment: Moment) -> None:
        self.solver.take_moment()
        self.do(SessionState.take_moment, request, moment)

    def _take_share(self, request: Request, done: float) -> None:
        self.do(SessionState.take_share, request, done)

    def _mark_overdue(self) -> None:
        self.do(SessionState.mark_overdue)

    def _take_progress(self, request: Request, iteration: int) -> None:
        if self.state.accepts(request):
            self.iteration_played.emit(iteration)

    def _take_failure(self, request: Request, error: Exception) -> None:
        is_expected = isinstance(error, InputError)
        if not is_expected:
            self.failed.emit(error)
        self.do(
            SessionState.take_failure,
            request,
            str(error) if is_expected else tr("The solver failed."),
        )

    def _notice_compiling(self) -> None:
        if compiling.is_set():
            self.compiling.emit()
