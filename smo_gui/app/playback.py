"""A recorded run with a playhead. It needs no Qt, and only the solver's thread touches it."""

from typing import NamedTuple

from smo_gui.data.progress import Progress
from smo_gui.smo.referee import Start
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem
from smo_gui.teach.history import History, Sample
from smo_gui.teach.pace import Pace


class Moment(NamedTuple):
    """The playhead's state, with what is known of the whole run."""

    fit: Fit
    optimum: Fit
    samples: tuple[Sample, ...]
    steps: int  # recorded so far
    is_complete: bool
    is_playing: bool


class Playback:
    def __init__(
        self, problem: Problem, start: Start | None, optimum: Fit, progress: Progress
    ) -> None:
        self.history, self._optimum = History(problem, start, progress), optimum
        self.fit = self.history.front.fit()
        self.is_playing = False
        self._position = 0.0  # in outer iterations, with the fraction waited for the next one

    def moment(self) -> Moment:
        history = self.history
        steps, samples = history.front.counts.steps, tuple(history.samples)
        return Moment(self.fit, self._optimum, samples, steps, history.is_complete, self.is_playing)

    def play_for(self, seconds: float) -> range:
        """Move on by that much playing time. Returns the outer iterations passed."""
        history, shown = self.history, self.fit.counts.iterations
        recorded = history.front.counts.iterations
        self._position = min(Pace(recorded).advanced(self._position, seconds), recorded + 1)
        if int(self._position) > shown:
            if self._position < recorded:
                self.fit = history.at_iteration(int(self._position))
            else:  # the solver sets the pace, perhaps in the middle of a sweep
                self.fit = history.front.fit()
        self.is_playing = self.fit.status is Status.RUNNING
        return range(shown + 1, self.fit.counts.iterations + 1)

    def go_to(self, fit: Fit) -> None:
        self.fit, self.is_playing, self._position = fit, False, float(fit.counts.iterations)
