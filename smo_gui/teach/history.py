"""A whole run in little memory. Runs repeat exactly, so keep checkpoints and replay from them."""

from bisect import bisect_left
from enum import IntEnum
from typing import NamedTuple

from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.rules import GIVEN, RULES
from smo_gui.smo.steppers.stepper import FOREVER, Counts
from smo_gui.svm.fit import Fit
from smo_gui.svm.relay import Course, Relay
from smo_gui.svm.solution import Solution

MAX_CHECKPOINT_BYTES = 20_000_000
_CHECKPOINT_WORK = 20_000_000  # about 10 ms of replay
_SAMPLE_GROWTH = 64  # a sample whenever the steps have grown by this fraction
_SAMPLED_ITERATIONS = 500  # and at the end of each of the first iterations


class Phase(IntEnum):
    FULL_SWEEP = 0
    NON_BOUND_SWEEP = 1
    PAIR = 2
    FAST = 3


class Sample(NamedTuple):
    step: int
    pair_steps: int
    evaluations: int
    dual: float
    primal: float
    phase: Phase  # of the step that ends here


def phase_of(fit: Fit) -> Phase:
    if fit.record is None:
        return Phase.FAST
    if fit.record["heuristic"] == GIVEN or not RULES[fit.problem.settings.solver].sweeps:
        return Phase.PAIR
    return Phase.FULL_SWEEP if fit.record["full_sweep"] else Phase.NON_BOUND_SWEEP


def sample_of(solution: Solution) -> Sample:
    steps, _, pair_steps, evaluations, _ = solution.counts
    phase = phase_of(solution.fits[solution.active or 0])
    return Sample(steps, pair_steps, evaluations, solution.dual, solution.primal, phase)


def advance_and_sample(run: Relay, samples: list[Sample]) -> None:
    """One slice of `run`. Samples thin out as it goes on, so a million steps leave about 1,500."""
    last, iterations = samples[-1].step, run.counts.iterations
    due = last + 1 + last // _SAMPLE_GROWTH
    run.advance(due, iterations + 1 if iterations < _SAMPLED_ITERATIONS else FOREVER)
    counts = run.counts
    ended_early_iteration = iterations < min(counts.iterations, _SAMPLED_ITERATIONS)
    if counts.steps >= due or (ended_early_iteration and counts.steps > last) or not run.is_running:
        samples.append(sample_of(run.solution()))


class History:
    """`record` runs ahead; the seeks replay any part of what it has covered."""

    def __init__(self, course: Course, progress: Progress = no_progress) -> None:
        self.front, self._replay = Relay(course, progress), Relay(course, progress)
        self._checkpoints = [self.front.checkpoint()]
        self._spacing = _CHECKPOINT_WORK
        self.samples = [sample_of(self.front.solution())]

    @property
    def is_complete(self) -> bool:
        return not self.front.is_running

    @property
    def checkpoint_bytes(self) -> int:
        return len(self._checkpoints) * 2 * self._checkpoints[0].run.start.beta.nbytes

    def record(self) -> None:
        advance_and_sample(self.front, self.samples)
        if self.front.counts.work >= self._checkpoints[-1].counts.work + self._spacing:
            self._checkpoints.append(self.front.checkpoint())
            if self.checkpoint_bytes > MAX_CHECKPOINT_BYTES:
                self._checkpoints, self._spacing = self._checkpoints[::2], 2 * self._spacing

    def at_step(self, step: int) -> Solution:
        """The state right after that step; for the last one, the run's final state."""
        return self._seek("steps", step)

    def at_iteration(self, iteration: int) -> Solution:
        return self._seek("iterations", iteration)

    def _seek(self, unit: str, target: int) -> Solution:
        def place(counts: Counts) -> int:
            return getattr(counts, unit)

        while not self.is_complete and place(self.front.counts) <= target:
            self.front.progress(0.0)
            self.record()
        if target >= place(self.front.counts):
            return self.front.solution()
        before = bisect_left(self._checkpoints, target, key=lambda saved: place(saved.counts))
        nearest, replay = self._checkpoints[max(before - 1, 0)], self._replay
        if place(replay.counts) >= target or replay.counts.work < nearest.counts.work:
            replay.restore(nearest)
        while place(replay.counts) < target and replay.is_running:
            replay.advance(*((target, FOREVER) if unit == "steps" else (FOREVER, target)))
        return replay.solution()
