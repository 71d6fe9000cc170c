"""What every stepper offers."""

from enum import StrEnum
from operator import add
from typing import Any, NamedTuple, Protocol

from smo_gui.smo.certificate import Certificate, PerGroup
from smo_gui.smo.cursor import Record
from smo_gui.smo.referee import Referee, Start

FOREVER = 2**62


class Status(StrEnum):
    RUNNING = "running"
    CONVERGED = "converged"
    STALLED = "stalled"
    LIMIT = "limit"
    NOT_SEPARABLE = "not separable"  # by a hard margin
    NO_MARGIN = "no margin"  # for this ν
    ENDED = "ended"  # someone else's steps have run out
    GIVEN = "given"  # read from a file, and not the end of a run


class Counts(NamedTuple):
    steps: int = 0  # on the timeline: a pair, one working set of `fast`, or a whole hand-over
    iterations: int = 0  # outer iterations
    pair_steps: int = 0
    evaluations: int = 0  # of the kernel
    work: int = 0  # in visits to a point, about 0.5 ns each, so that runs repeat exactly

    def plus(self, other: Counts) -> Counts:
        return Counts(*map(add, self, other, strict=True))


class Snapshot(NamedTuple):
    """A stepper's state, which its later steps leave alone."""

    start: Start  # from which one could go on
    certificate: Certificate
    thresholds: PerGroup  # the solver's own, on the way
    record: Record | None = None  # the pair step that led here
    handed_over: bool = False

    @classmethod
    def of(cls, referee: Referee) -> Snapshot:
        return cls(referee.save(), referee.certificate, referee.certificate.thresholds)


class Stepper(Protocol):
    @property
    def counts(self) -> Counts: ...

    @property
    def spent_share(self) -> float:
        """Of the work that it may do."""

    def advance(self, until_step: int, until_iteration: int) -> Status:
        """Do one slice of work, stopping early at the given totals."""

    def snapshot(self, is_over: bool) -> Snapshot: ...

    def save(self) -> Any:
        """All that it remembers, beside the referee's dual."""

    def restore(self, saved: Any) -> None: ...
