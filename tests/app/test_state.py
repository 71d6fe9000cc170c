"""The session's state, with no window and no thread: here the test plays the solver's part."""

import subprocess
import sys
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from smo_gui.app.lessons import scene
from smo_gui.app.playback import Playback
from smo_gui.app.requests import Refit, Train, Verb
from smo_gui.app.state import Mode, SessionState
from smo_gui.data.generators import generate
from smo_gui.data.progress import no_progress
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course
from smo_gui.svm.solve import solve_all

PROJECT = scene(generate("moons", 20))


class Bench:
    """Answers come only when `answer` is called, and even those of an era that has ended."""

    def __init__(self):
        self.state, self.waiting, self.playback = SessionState(PROJECT), [], None
        self.do(SessionState.open, PROJECT)

    def do(self, transition, *arguments):
        state = transition(self.state, *arguments)
        self.waiting += state.outbox
        self.state = state.sent()

    def change_C(self):
        project = self.state.project
        settings = replace(project.settings, C=project.settings.C % 3 + 1)
        self.do(SessionState.edit, replace(project, settings=settings))

    def dawdle(self):
        if self.waiting:
            self.do(SessionState.take_share, self.waiting[0], 0.5)

    def answer(self):
        request = self.waiting.pop(0) if self.waiting else None
        if isinstance(request, Refit | Train):
            optimum = solve_all(Plan.of(request.data, request.settings.changed(solver="fast")))
            self.playback = Playback(Course.to(optimum, request.settings), no_progress)
            if isinstance(request, Refit):
                self.do(SessionState.take_solution, request, optimum)
        elif request and request.verb is not Verb.FORGET:
            steps = (
                10**6
                if request.verb is Verb.PLAY
                else self.playback.solution.counts.steps + request.amount
            )
            self.playback.go_to(self.playback.history.at_step(max(steps, 0)))
            self.do(SessionState.take_moment, request, self.playback.moment())

    def settle(self):
        while self.waiting:
            self.answer()
        return self.state


EVENTS = {
    "change C": Bench.change_C,
    "answer": Bench.answer,
    "settle": Bench.settle,
    "dawdle": Bench.dawdle,
    "space": lambda bench: bench.do(SessionState.play_or_pause),
    "step": lambda bench: bench.do(SessionState.step),
    "stop": lambda bench: bench.do(SessionState.stop),
    "live on": lambda bench: bench.do(SessionState.set_live, True),
    "live off": lambda bench: bench.do(SessionState.set_live, False),
    "open": lambda bench: bench.do(SessionState.open, PROJECT),
}


def after(*events):
    bench = Bench()
    for event in events:
        EVENTS[event](bench)
    return bench.settle()


def shows_the_optimum(state):
    return (
        state.solution is not None
        and state.is_current(state.solution)
        and state.solution.status == "converged"
    )


@settings(max_examples=500)
@given(st.lists(st.sampled_from(list(EVENTS)), max_size=12))
def test_in_any_order_of_events_live_fit_ends_at_the_optimum_or_in_a_run(events):
    state = after(*events)
    assert not state.is_solving
    if state.mode is Mode.LIVE:
        assert shows_the_optimum(state) or not state.is_live
    else:
        assert state.solution is state.moment.solution
        assert state.is_current(state.solution)


def test_stopping_a_run_that_has_not_begun_returns_to_live_fit():
    state = after("settle", "change C", "space", "stop")
    assert (state.mode, state.is_live, shows_the_optimum(state)) == (Mode.LIVE, True, True)


def test_stopping_a_slow_refit_turns_live_fit_off():
    state = after("settle", "change C", "dawdle", "stop")
    assert (state.is_live, shows_the_optimum(state)) == (False, False)
    assert shows_the_optimum(after("settle", "change C", "stop"))


def test_a_stopped_run_stays_until_live_fit_is_turned_on():
    stopped = ("step", "settle", "stop", "settle")
    assert (after(*stopped).mode, after(*stopped).solution.counts.steps) == (Mode.STOPPED, 1)
    assert shows_the_optimum(after(*stopped, "live off", "live on"))


def test_it_needs_no_qt():
    program = "import sys, smo_gui.app.state, smo_gui.app.document; print(sorted(sys.modules))"
    assert "PySide6" not in subprocess.check_output([sys.executable, "-c", program], text=True)
