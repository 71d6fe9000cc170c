"""One stepper until it gives up, and then another. All that the second does counts as one step."""

from typing import Any

from smo_gui.smo.steppers.stepper import FOREVER, Counts, Snapshot, Status, Stepper


class HandOver:
    def __init__(self, first: Stepper, second: Stepper) -> None:
        self._first, self._second = first, second
        self._left_at: Snapshot | None = None
        self._is_finished = False

    @property
    def counts(self) -> Counts:
        own, more = self._first.counts, self._second.counts
        return Counts(
            own.steps + self._is_finished,
            own.iterations + self._is_finished,
            own.pair_steps + more.pair_steps,
            own.evaluations + more.evaluations,
            own.work + more.work,
        )

    @property
    def spent_share(self) -> float:
        return self._first.spent_share

    def advance(self, until_step: int, until_iteration: int) -> Status:
        if self._left_at:
            status = self._second.advance(FOREVER, FOREVER)
            self._is_finished = status is not Status.RUNNING
            return status
        status = self._first.advance(until_step, until_iteration)
        if status in (Status.RUNNING, Status.CONVERGED):
            return status
        self._left_at = self._first.snapshot(is_over=False)
        return Status.RUNNING

    def snapshot(self, is_over: bool) -> Snapshot:
        if self._is_finished:
            return self._second.snapshot(is_over)._replace(handed_over=True)
        return self._left_at if self._left_at and not is_over else self._first.snapshot(is_over)

    def save(self) -> Any:
        return self._first.save(), self._second.save(), self._left_at, self._is_finished

    def restore(self, saved: Any) -> None:
        first, second, self._left_at, self._is_finished = saved
        self._first.restore(first)
        self._second.restore(second)
