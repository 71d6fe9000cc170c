"""A recorded run with a playhead. It needs no Qt, and only the solver's thread touches it."""

from dataclasses import replace
from typing import NamedTuple

from smo_gui.data.progress import Progress
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.relay import Course
from smo_gui.svm.solution import Solution
from smo_gui.teach.history import History, Sample
from smo_gui.teach.pace import Pace


class Moment(NamedTuple):
    """The playhead's state, with what is known of the whole run."""

    solution: Solution
    optimum: Solution
    samples: tuple[Sample, ...]
    steps: int  # recorded so far
    is_complete: bool
    is_playing: bool


class Playback:
    def __init__(self, course: Course, progress: Progress) -> None:
        assert course.optimum is not None
        self.history = History(course, progress)
        self._optimum = replace(course.optimum, only=course.only)
        self.solution = self.history.front.solution()
        self.is_playing = False
        self._position = 0.0  # in outer iterations, with the fraction waited for the next one

    def moment(self) -> Moment:
        history = self.history
        steps, samples = history.front.counts.steps, tuple(history.samples)
        return Moment(
            self.solution, self._optimum, samples, steps, history.is_complete, self.is_playing
        )

    def play_for(self, seconds: float) -> range:
        """Move on by that much playing time. Returns the outer iterations passed."""
        history, shown = self.history, self.solution.counts.iterations
        recorded = history.front.counts.iterations
        self._position = min(Pace(recorded).advanced(self._position, seconds), recorded + 1)
        if int(self._position) > shown:
            if self._position < recorded:
                self.solution = history.at_iteration(int(self._position))
            else:  # the solver sets the pace, perhaps in the middle of a sweep
                self.solution = history.front.solution()
        self.is_playing = self.solution.status is Status.RUNNING
        return range(shown + 1, self.solution.counts.iterations + 1)

    def go_to(self, solution: Solution) -> None:
        self.solution, self.is_playing, self._position = (
            solution,
            False,
            float(solution.counts.iterations),
        )
