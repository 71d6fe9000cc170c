"""Cooperative progress and cancelling: long work reports often, and a report may raise."""

from collections.abc import Callable, Iterator

Progress = Callable[[float], None]  # takes the share of the work that is done

_CHUNK_COST = 60_000_000  # feature values visited in about ten milliseconds


class Cancelled(Exception):
    """Raised by a Progress to abandon the work."""


def no_progress(done: float) -> None:
    pass


def in_chunks(count: int, cost_of_one: int, progress: Progress) -> Iterator[slice]:
    size = max(_CHUNK_COST // max(cost_of_one, 1), 1)
    for start in range(0, count, size):
        progress(start / count)
        yield slice(start, start + size)
