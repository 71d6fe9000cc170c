"""Ties the document to the solver's thread and the frames. It lives on the GUI thread."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from smo_gui.data.dataset import Dataset, Indices
from smo_gui.data.errors import InputError
from smo_gui.formats.project import Project
from smo_gui.picture.frame import Subject
from smo_gui.svm.check import Verdict
from smo_gui.svm.compiled import compiling
from smo_gui.svm.explanation import explain
from smo_gui.svm.fit import Fit, Status
from smo_gui.svm.machine import Machine
from smo_gui.svm.run import Start
from smo_gui.svm.settings import Settings
from smo_gui.ui.document import Document
from smo_gui.ui.drawing.scene import Scene
from smo_gui.ui.frame_builder import FrameBuilder
from smo_gui.ui.jobs import Jobs
from smo_gui.ui.playback import Moment
from smo_gui.ui.solver_thread import Command, Refit, SolverThread, Train, Verb

NO_ROWS = np.empty(0, np.intp)


class Mode(Enum):
    LIVE = auto()  # no run: the plot shows the optimum, or an old one greyed
    PLAYING = auto()
    PAUSED = auto()  # also at the end of a run
    STOPPED = auto()


def same_optimum(a: Settings, b: Settings) -> bool:
    return replace(a, solver=b.solver, max_iter=b.max_iter, seed=b.seed) == b


class Session(QObject):
    changed = Signal()  # anything that is shown
    iteration_played = Signal(object)  # its number; these come faster than frames
    selection_changed = Signal()
    opened = Signal()  # another document: the view starts afresh
    failed = Signal(object)  # an exception

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.jobs, self.frames = Jobs(4, self), FrameBuilder(self)
        self.solver = SolverThread(self)
        self.is_live, self.marks_violators = True, False
        self.mode = Mode.LIVE
        self.moment: Moment | None = None
        self.selection: Indices = NO_ROWS  # rows of the document's points
        self.share_done: float | None = None  # of a request that is taking a while
        self.trouble = ""  # why the present settings cannot be solved
        self._shows_step = False
        self._verdict: Verdict | None = None
        self._project, self._origin = document.project, document.origin
        self._asked = self._answered = self._stale_up_to = 0

        self.solver.fitted.connect(self._take_fit)
        self.solver.played.connect(self._take_moment)
        self.solver.progress.connect(self._take_progress)
        self.solver.working.connect(self._take_share)
        self.solver.failed.connect(self._take_failure)
        self.frames.built.connect(self.changed)
        self.frames.jobs.failed.connect(self.failed)
        self.jobs.failed.connect(self.failed)
        document.changed.connect(self._follow_document)
        # Compiling calls no tick, so the wait for it is noticed from here.
        self._watch = QTimer(self, interval=250)
        self._watch.timeout.connect(self._notice_compiling)
        self._watch.start()
        self.solver.start()
        self._start_afresh(interrupt=True)

    def close(self) -> None:
        self._stale_up_to = self._asked
        self.jobs.close()
        self.frames.close()
        self.solver.close()

    @property
    def fit(self) -> Fit | None:
        """The fit that is drawn."""
        return self.frames.frame.subject.fit if self.frames.frame else None

    @property
    def current_fit(self) -> Fit | None:
        """The fit that is drawn, if it is of the present points and settings."""
        fit, project = self.fit, self.document.project
        if fit is None or fit is self._opened_model:
            return fit
        is_current = fit.problem.data is project.points.training
        return fit if is_current and same_optimum(fit.problem.settings, project.settings) else None

    @property
    def is_solving(self) -> bool:
        return self._answered < self._asked

    @property
    def is_under_way(self) -> bool:
        """Whether a run is playing, or paused short of its end."""
        return self.mode is Mode.PLAYING or (self.mode is Mode.PAUSED and not self._is_at_end)

    @property
    def is_settled(self) -> bool:
        """Whether the last state has been drawn, and nothing more is coming."""
        return not self.is_solving and self.mode is not Mode.PLAYING and self.frames.is_idle

    @property
    def is_out_of_date(self) -> bool:
        """Whether what is drawn is old, and its successor is not a moment away."""
        being_drawn = self.frames.subject is not None and self.frames.subject.fit is not self.fit
        on_its_way = (self.is_solving or being_drawn) and self.share_done is None
        return self.current_fit is None and not on_its_way

    @property
    def can_train(self) -> bool:
        return self.document.points.training.has_both_classes

    @property
    def scene(self) -> Scene:
        fit = self.fit
        violators = fit.problem.data.X[fit.violators] if fit and self.marks_violators else None
        if self._verdict and len(self._verdict.violators):
            violators = self._verdict.given.problem.data.X[self._verdict.violators]
        return Scene(
            self.document.points, self.frames.frame, self.is_out_of_date, self.selection, violators
        )

    def select(self, rows: Indices) -> None:
        self.selection = rows
        self.selection_changed.emit()

    def set_live(self, is_live: bool) -> None:
        self.is_live = is_live
        if is_live and self.mode is Mode.LIVE:
            self._start_afresh(interrupt=True)
        self.changed.emit()

    def set_marks_violators(self, marks: bool) -> None:
        self.marks_violators = marks
        self.changed.emit()

    def show_checked(self, verdict: Verdict | None) -> None:
        """Draw a checked boundary beside the true one, and mark the points at fault."""
        self._verdict = verdict
        if verdict:
            self._end_run()
            self.solver.ask(Refit(self._next_number(), *self._problem()))
        elif self.frames.subject:
            self.frames.show(self.frames.subject._replace(theirs=None))

    def letter_the_pair(self) -> None:
        """Show the paused run's last step on the plot, as stepping does."""
        if self.moment and not self._shows_step:
            self._shows_step = True
            self._show_moment(self.moment)

    def train(self, start: Start | None = None, verb: Verb = Verb.PLAY) -> None:
        """Begin a run, from α = 0 unless a `start` is given."""
        if self.can_train:
            self._stale_up_to, self.trouble = self._asked, ""
            self.moment = self._verdict = None
            self.solver.ask(Train(self._next_number(), *self._problem(), start), interrupt=True)
            self._command(verb, int(verb is Verb.STEP))

    def play_or_pause(self) -> None:
        if self.mode is Mode.PLAYING:
            self._command(Verb.PAUSE)
        elif self.is_under_way:
            self._command(Verb.PLAY)
        else:
            self.train()

    def step(self, by: int = 1) -> None:
        if self.mode is not Mode.LIVE:
            self._command(Verb.STEP, by)
        elif by > 0:
            self.train(verb=Verb.STEP)

    def iterate(self) -> None:
        if self.mode is Mode.LIVE or self._is_at_end:
            self.train(verb=Verb.ITERATE)
        else:
            self._command(Verb.ITERATE)

    def seek(self, step: int) -> None:
        if self.moment:
            self._command(Verb.SEEK, step)

    def stop(self) -> None:
        if self.moment and not self._is_at_end:
            self._command(Verb.STOP)
        elif self.is_solving:
            self._end_run()
        self.changed.emit()

    @property
    def _is_at_end(self) -> bool:
        return self.moment is not None and self.moment.fit.status is not Status.RUNNING

    @property
    def _opened_model(self) -> Fit | None:
        """It stands until its own points or its settings change. Test points may come and go."""
        model, project = self.document.origin.model, self.document.project
        if not model or not same_optimum(model.problem.settings, project.settings):
            return None
        return model if model.problem.data.has_points_of(project.points.training) else None

    def _problem(self) -> tuple[Dataset, Settings]:
        return self.document.points.training, self.document.project.settings

    def _next_number(self) -> int:
        self._asked += 1
        return self._asked

    def _command(self, verb: Verb, amount: int = 0) -> None:
        self.mode = {Verb.PLAY: Mode.PLAYING, Verb.STOP: Mode.STOPPED}.get(verb, Mode.PAUSED)
        if verb not in (Verb.PAUSE, Verb.STOP):
            self._shows_step = verb is not Verb.PLAY
        self.solver.ask(Command(self._next_number(), verb, amount), interrupt=verb is Verb.STOP)
        self.changed.emit()

    def _end_run(self) -> None:
        """Whatever the solver is doing is no longer wanted."""
        self._stale_up_to = self._answered = self._next_number()
        self.solver.ask(Command(self._asked, Verb.FORGET), interrupt=True)
        self.mode, self.moment, self.share_done = Mode.LIVE, None, None

    def _follow_document(self) -> None:
        before, project = self._project, self.document.project
        is_another = self.document.origin is not self._origin
        self._project, self._origin = project, self.document.origin
        if is_another or len(project.points) != len(before.points):
            self.select(NO_ROWS)
        if is_another:
            self.frames.clear()
            self.opened.emit()
        if is_another or self._differs(before, project):
            self._start_afresh(interrupt=is_another or self.mode is not Mode.LIVE)
        self.changed.emit()

    def _differs(self, before: Project, after: Project) -> bool:
        if before.points is not after.points or not same_optimum(before.settings, after.settings):
            return True
        return self.mode is not Mode.LIVE and before.settings != after.settings

    def _start_afresh(self, interrupt: bool) -> None:
        self._verdict, self.trouble = None, ""
        model = self._opened_model
        if interrupt or model or not (self.is_live and self.can_train):
            self._end_run()
        if model:
            self._show(model)
        elif not self.can_train:
            self.frames.clear()
        elif self.is_live:
            self.solver.ask(Refit(self._next_number(), *self._problem()))

    def _accepts(self, number: int) -> bool:
        if number > self._stale_up_to:
            self._answered, self.share_done = number, None
        return number > self._stale_up_to

    def _show(
        self, fit: Fit, optimum: Machine | None = None, previous: Machine | None = None
    ) -> None:
        given = self._verdict and self._verdict.given
        theirs = given.machine if given and not given.is_flat else None
        self.frames.show(Subject(fit, self.document.points.test, optimum, previous, theirs))

    def _take_fit(self, number: int, fit: Fit) -> None:
        if self._accepts(number):
            self._show(fit)

    def _take_moment(self, number: int, moment: Moment) -> None:
        self.solver.take_moment()
        if not self._accepts(number):
            return
        self.moment = moment
        if self.mode is Mode.PLAYING and number == self._asked and not moment.is_playing:
            self.mode = Mode.PAUSED
        self._show_moment(moment)

    def _show_moment(self, moment: Moment) -> None:
        fit = moment.fit
        step = explain(fit) if self._shows_step else None
        has_ghost = fit.status is not Status.CONVERGED and moment.optimum.has_boundary
        self._show(
            fit, moment.optimum.machine if has_ghost else None, step.before if step else None
        )

    def _take_progress(self, number: int, iteration: int) -> None:
        if number > self._stale_up_to:
            self.iteration_played.emit(iteration)

    def _notice_compiling(self) -> None:
        if compiling.is_set():
            self.changed.emit()

    def _take_share(self, number: int, done: float) -> None:
        if number > self._stale_up_to and self.is_solving:
            self.share_done = done
            self.changed.emit()

    def _take_failure(self, number: int, error: Exception) -> None:
        if not isinstance(error, InputError):
            self.failed.emit(error)
        if self._accepts(number) and (number == self._asked or self.mode is not Mode.LIVE):
            self._end_run()
            self.trouble = str(error) if isinstance(error, InputError) else "The solver failed."
            self.frames.clear()
