"""Cooperative progress and cancelling: long work reports often, and a report may raise."""

from collections.abc import Callable, Iterator

Progress = Callable[[float], None]  # takes the share of the work that is done


class Cancelled(Exception):
    """Raised by a Progress to abandon the work."""


def no_progress(done: float) -> None:
    pass


def still_at(progress: Progress, done: float) -> Progress:
    """For a part of the work, which can be cancelled but does not move the bar."""
    return lambda _: progress(done)


def in_chunks(count: int, size: int, progress: Progress) -> Iterator[slice]:
    for start in range(0, count, size):
        progress(start / count)
        yield slice(start, start + size)
