"""Sharing work between the cores."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.data.progress import Cancelled, Progress

CORES = min(os.process_cpu_count() or 1, 8)
_WORTH_A_THREAD = 100_000  # nanoseconds

_thread = threading.local()


def _works_alone() -> bool:
    """No pool takes work once the main thread has ended."""
    return hasattr(_thread, "is_alone") or not threading.main_thread().is_alive()


def busy_pool() -> ThreadPoolExecutor:
    """A thread for each core. Their work is shared no further, since no core would be free."""
    return ThreadPoolExecutor(CORES, initializer=setattr, initargs=(_thread, "is_alone", True))


def side_by_side[Result](
    work: Callable[[int, Progress], Result], count: int, progress: Progress, is_long: bool
) -> list[Result]:
    """The results of several jobs, each with its own progress. Long ones share the cores."""
    shares, is_abandoned = [0.0] * count, False

    def do(number: int) -> Result:
        def report(done: float) -> None:
            if is_abandoned:
                raise Cancelled
            shares[number] = done
            progress(sum(shares) / count)

        if number:
            report(0.0)
        result, shares[number] = work(number, report), 1.0
        return result

    if count == 1 or not is_long or _works_alone():
        return list(map(do, range(count)))
    with busy_pool() as pool:
        try:
            return list(pool.map(do, range(count)))
        finally:
            is_abandoned = True


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Kept, since starting a thread costs as much as a small sum. A forked child gets its own."""
    return ThreadPoolExecutor(CORES - 1, thread_name_prefix="kernel-sums")


def in_shares(count: int, nanoseconds: float, work: Callable[[slice], object]) -> None:
    """Do the `work` on range(count), cut into a share for each thread that its duration repays."""
    threads = min(int(nanoseconds / _WORTH_A_THREAD), CORES, count)
    if threads < 2 or _works_alone():
        work(slice(0, count))
        return
    shares = [slice(count * k // threads, count * (k + 1) // threads) for k in range(threads)]
    jobs = [(share, _helpers(os.getpid()).submit(work, share)) for share in shares[1:]]
    work(shares[0])
    for share, job in jobs:
        if job.cancel():  # the helpers are busy
            work(share)
        else:
            job.result()


def from_both_ends(rows: Indices) -> Indices:
    """So that equal shares of a triangle's rows are equal work."""
    return np.column_stack([rows, rows[::-1]]).ravel()[: len(rows)]
