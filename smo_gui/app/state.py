"""The session's state: a value, with a method for each thing that can happen to it.

Each gives a new state, whose `outbox` holds what to ask of the solver. Any that leaves no run to
watch ends in `_kept_live`, so no order of events can leave live fit on and an old boundary.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations
from typing import Self

import numpy as np

from smo_gui.app.playback import Moment
from smo_gui.app.requests import Command, Refit, Request, Train, Verb
from smo_gui.data.dataset import Dataset
from smo_gui.data.targets import Target
from smo_gui.formats.stored.project import Project
from smo_gui.smo.referee import Start
from smo_gui.smo.steppers.script import Script
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.problem import Pair
from smo_gui.svm.settings import Settings
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks import task_of
from smo_gui.svm.tasks.task import Task
from smo_gui.teach.by_hand import variables_for
from smo_gui.teach.check import Verdict
from smo_gui.teach.traces.review import Review


class Mode(Enum):
    LIVE = auto()  # no run: the plot shows the optimum, or an old one greyed
    PLAYING = auto()
    PAUSED = auto()  # also at the end of a run
    STOPPED = auto()


def same_optimum(a: Settings, b: Settings) -> bool:
    the_way_there = dict.fromkeys(("solver", "max_iter"))
    return vars(a) | the_way_there == vars(b) | the_way_there


def _outdates_solutions(before: Project, after: Project) -> bool:
    """Whether a solution from `before` cannot even be drawn greyed, or scored on the new rows."""
    old, new = (len(project.points.kept.schema.classes) for project in (before, after))
    return before.settings.task != after.settings.task or new < old


@dataclass(frozen=True, eq=False)
class Playhead:
    """A run that the user is watching."""

    mode: Mode
    moment: Moment | None = None  # None until the solver has begun it
    shows_step: bool = False  # whether the plot numbers the last pair
    start: Start | None = None
    script: Script | None = None  # of a run whose pairs the user chose
    review: Review | None = None  # of the trace that it plays

    @property
    def is_at_end(self) -> bool:
        return self.moment is not None and self.moment.solution.status is not Status.RUNNING


@dataclass(frozen=True, eq=False)
class Exchange:
    """What has passed between the session and the solver in the present era."""

    era: int = 0
    awaited: Request | None = None  # the last request, until it is answered
    refit: Refit | None = None  # the last of that kind, answered or not
    share_done: float | None = None  # of a request that is taking a while
    is_overdue: bool = False  # the solver has not even reported progress, as when it is compiled


@dataclass(frozen=True, eq=False)
class SessionState:
    project: Project
    model: Solution | None = None  # an opened one, which stands until its points or settings change
    is_live: bool = True
    solution: Solution | None = None  # the newest, to be drawn
    last_optimum: Solution | None = None  # which `solution` is, or is on the way to
    pair: Pair | None = None  # the one of `pairs` that the user is looking at
    playhead: Playhead | None = None
    verdict: Verdict | None = None  # on the user's own alphas
    trouble: str = ""  # why the present settings cannot be solved
    exchange: Exchange = Exchange()
    outbox: tuple[Request, ...] = ()

    @property
    def mode(self) -> Mode:
        return self.playhead.mode if self.playhead else Mode.LIVE

    @property
    def moment(self) -> Moment | None:
        return self.playhead.moment if self.playhead else None

    @property
    def can_train(self) -> bool:
        return self.task.lack(self.project.points.training) is None

    @property
    def task(self) -> Task:
        return task_of(self.project.settings)

    @property
    def pairs(self) -> list[Pair]:
        """Of classes, to choose from. There are none unless there are several."""
        training = self.project.points.training
        classes = training.present_classes if self.task.target is Target.CLASSES else []
        return list(combinations(classes, 2)) if len(classes) > 2 else []

    @property
    def is_solving(self) -> bool:
        return self.exchange.awaited is not None

    @property
    def is_under_way(self) -> bool:
        """Whether a run is playing, or paused short of its end."""
        run = self.playhead
        return run is not None and (
            run.mode is Mode.PLAYING or (run.mode is Mode.PAUSED and not run.is_at_end)
        )

    @property
    def can_stop(self) -> bool:
        return self.is_under_way or self.exchange.share_done is not None

    @property
    def optimum(self) -> Solution | None:
        """The finished model of the present points and settings, wherever a run may stand."""
        if self._standing_model and not self.moment:
            return self._standing_model
        optimum = self.last_optimum
        return optimum if optimum and self.is_current(optimum) else None

    def is_current(self, solution: Solution) -> bool:
        """Whether it is of the present points and settings."""
        plan = solution.plan
        return solution is self._standing_model or self.is_about(plan.data, plan.settings)

    def has_left_behind(self, drawn: Solution | None) -> bool:
        """Whether what is drawn is old, and its successor is not a moment away."""
        is_slow = self.exchange.share_done is not None or self.exchange.is_overdue
        is_coming = (self.is_solving or self.solution is not drawn) and not is_slow
        return not (is_coming or (drawn is not None and self.is_current(drawn)))

    def is_about(self, data: Dataset, settings: Settings) -> bool:
        return data is self.project.points.training and same_optimum(
            settings, self.project.settings
        )

    # What the user does.

    def open(self, project: Project, model: Solution | None = None) -> Self:
        return replace(
            self._in_new_era(), project=project, model=model, solution=None, pair=None
        )._afresh()

    def edit(self, project: Project) -> Self:
        before, state = self.project, replace(self, project=project)
        if self.pair and self.pair not in state.pairs:
            state = replace(state, pair=None)
        if _outdates_solutions(before, project):
            return replace(state._in_new_era(), solution=None)._afresh()
        is_same = before.points is project.points and (
            before.settings == project.settings
            if self.playhead
            else same_optimum(before.settings, project.settings)
        )
        if is_same:
            return state._kept_live()
        # During a drag, the fit under way is worth finishing: it is the next frame.
        goes_on = self.is_live and not self.playhead and state.can_train
        return (state if goes_on and not state._standing_model else state._in_new_era())._afresh()

    def choose_pair(self, pair: Pair | None) -> Self:
        state = replace(self._in_new_era() if self.playhead else self, pair=pair, verdict=None)
        return self if pair == self.pair else state._kept_live()

    def set_live(self, is_live: bool) -> Self:
        """Turning it on leaves a run alone only while that is under way."""
        state = replace(self, is_live=is_live)
        if is_live and not self.is_live and not self.is_under_way:
            return state._in_new_era()._afresh()
        return state._kept_live()

    def train(self, start: Start | None = None, verb: Verb = Verb.PLAY) -> Self:
        """Begin a run, from α = 0 unless a `start` is given."""
        if not self.can_train:
            return self
        state = replace(self._in_new_era(), trouble="", verdict=None)
        state = state._asking(Train(state.exchange.era, *state._problem, self.pair, start))
        return state._commanding(verb, int(verb is Verb.STEP))

    def play_script(
        self, script: Script, step: int, start: Start | None = None, review: Review | None = None
    ) -> Self:
        """Begin a run of the user's own pairs, paused at that step."""
        state = replace(self._in_new_era(), trouble="", verdict=None)
        state = state._asking(Train(state.exchange.era, *state._problem, self.pair, start, script))
        playhead = Playhead(Mode.PAUSED, start=start, script=script, review=review)
        return replace(state, playhead=playhead)._commanding(Verb.SEEK, step)

    def take_pair(self, rows: list[int]) -> Self:
        """One step, from the playhead. Raises InputError if those training rows make no pair."""
        run, solution = self.playhead, self.moment and self.moment.solution
        if not (run and solution and (fit := solution.alone(self.pair))):
            return self
        pairs, start = [variables_for(fit, rows)], run.start
        if run.script and not run.review:  # so that the earlier steps stay on the timeline
            pairs = [*run.script.pairs[: fit.counts.steps].tolist(), *pairs]
        elif not run.review:
            start = Start(fit.beta, fit.grad, fit.drift)
        return self.play_script(Script(np.array(pairs)), len(pairs), start)

    def play_or_pause(self) -> Self:
        if not self.is_under_way:
            return self.train()
        return self._commanding(Verb.PAUSE if self.mode is Mode.PLAYING else Verb.PLAY)

    def step(self, by: int = 1) -> Self:
        if self.playhead:
            return self._commanding(Verb.STEP, by)
        return self.train(verb=Verb.STEP) if by > 0 else self

    def iterate(self) -> Self:
        if self.playhead and not self.playhead.is_at_end:
            return self._commanding(Verb.ITERATE)
        return self.train(verb=Verb.ITERATE)

    def seek(self, step: int) -> Self:
        return self._commanding(Verb.SEEK, step) if self.moment else self

    def stop(self) -> Self:
        """Stopping a slow live fit turns live fit off, or it would only begin again."""
        if not self.can_stop:
            return self
        if self.moment:
            return self._commanding(Verb.STOP)
        is_live = self.is_live and self.playhead is not None
        return replace(self._in_new_era(), is_live=is_live)._afresh()

    def number_the_pair(self) -> Self:
        if not self.playhead or self.playhead.shows_step:
            return self
        return replace(self, playhead=replace(self.playhead, shows_step=True))

    def show_checked(self, verdict: Verdict | None) -> Self:
        """A checked boundary is drawn beside the optimum, even with live fit off."""
        state = replace(self, verdict=verdict)
        return state._in_new_era()._refitting() if verdict else state

    # What the solver answers.

    def take_solution(self, request: Request, solution: Solution) -> Self:
        if not self.accepts(request):
            return self
        return replace(self._answered(request), solution=solution, last_optimum=solution)

    def take_moment(self, request: Request, moment: Moment) -> Self:
        if not (self.accepts(request) and self.playhead):
            return self
        state, mode = self._answered(request), self.playhead.mode
        if mode is Mode.PLAYING and not state.is_solving and not moment.is_playing:
            mode = Mode.PAUSED
        playhead = replace(self.playhead, mode=mode, moment=moment)
        optimum = replace(moment.optimum, only=None)  # so that its status is that of every pair
        return replace(state, playhead=playhead, solution=moment.solution, last_optimum=optimum)

    def take_share(self, request: Request, done: float) -> Self:
        if not (self.accepts(request) and self.is_solving):
            return self
        return replace(self, exchange=replace(self.exchange, share_done=done))

    def mark_overdue(self) -> Self:
        """Record that the solver has given no answer for a while."""
        if not self.is_solving or self.exchange.is_overdue:
            return self
        return replace(self, exchange=replace(self.exchange, is_overdue=True))

    def take_failure(self, request: Request, trouble: str) -> Self:
        is_last_word = self.playhead or request is self.exchange.awaited
        if not (self.accepts(request) and is_last_word):
            return self
        return replace(self._in_new_era(), trouble=trouble, solution=None)

    def accepts(self, request: Request) -> bool:
        return request.era == self.exchange.era

    def sent(self) -> Self:
        return replace(self, outbox=())

    @property
    def _problem(self) -> tuple[Dataset, Settings]:
        return self.project.points.training, self.project.settings

    @property
    def _standing_model(self) -> Solution | None:
        """Test points may come and go."""
        model, project = self.model, self.project
        if not model or not same_optimum(model.plan.settings, project.settings):
            return None
        return model if model.plan.data.has_points_of(project.points.training) else None

    def _in_new_era(self) -> Self:
        """Whatever the solver is doing is no longer wanted."""
        era = self.exchange.era + 1
        outbox = (Command(era, Verb.FORGET),)
        return replace(self, playhead=None, exchange=Exchange(era), outbox=outbox)

    def _afresh(self) -> Self:
        solution = self._standing_model or (self.solution if self.can_train else None)
        return replace(self, verdict=None, trouble="", solution=solution)._kept_live()

    def _kept_live(self) -> Self:
        refit = self.exchange.refit
        is_due = self.is_live and self.can_train and not (self.playhead or self.trouble)
        is_asked = refit is not None and self.is_about(refit.data, refit.settings)
        return self._refitting() if is_due and not (is_asked or self._standing_model) else self

    def _refitting(self) -> Self:
        refit = Refit(self.exchange.era, *self._problem)
        return replace(self, exchange=replace(self.exchange, refit=refit))._asking(refit)

    def _commanding(self, verb: Verb, amount: int = 0) -> Self:
        playhead = self.playhead or Playhead(Mode.PAUSED)
        mode = {Verb.PLAY: Mode.PLAYING, Verb.STOP: Mode.STOPPED}.get(verb, Mode.PAUSED)
        shows_step = (
            playhead.shows_step if verb in (Verb.PAUSE, Verb.STOP) else verb is not Verb.PLAY
        )
        state = replace(self, playhead=replace(playhead, mode=mode, shows_step=shows_step))
        return state._asking(Command(self.exchange.era, verb, amount))

    def _asking(self, request: Request) -> Self:
        exchange = replace(self.exchange, awaited=request)
        return replace(self, exchange=exchange, outbox=(*self.outbox, request))

    def _answered(self, request: Request) -> Self:
        awaited = None if request is self.exchange.awaited else self.exchange.awaited
        exchange = replace(self.exchange, awaited=awaited, share_done=None, is_overdue=False)
        return replace(self, exchange=exchange)
