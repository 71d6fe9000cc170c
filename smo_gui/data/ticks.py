"""Cooperative progress and cancelling: long work calls a tick often, and the tick may raise."""

from collections.abc import Callable, Iterator

Tick = Callable[[float], None]  # takes the share of the work that is done

_CHUNK_COST = 60_000_000  # feature values visited in about ten milliseconds


class Cancelled(Exception):
    """Raised by a tick to abandon the work."""


def no_tick(done: float) -> None:
    pass


def in_chunks(count: int, cost_of_one: int, tick: Tick) -> Iterator[slice]:
    size = max(_CHUNK_COST // max(cost_of_one, 1), 1)
    for start in range(0, count, size):
        tick(start / count)
        yield slice(start, start + size)
