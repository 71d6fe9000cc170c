"""Sharing work between the cores."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

CORES = min(os.cpu_count() or 1, 8)
_WORTH_A_THREAD = 100_000  # nanoseconds

_thread = threading.local()


def busy_pool() -> ThreadPoolExecutor:
    """A thread for each core. Their work is shared no further, since no core would be free."""
    return ThreadPoolExecutor(CORES, initializer=setattr, initargs=(_thread, "is_alone", True))


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Kept, since starting a thread costs as much as a small sum. A forked child gets its own."""
    return ThreadPoolExecutor(CORES - 1, thread_name_prefix="kernel-sums")


def in_shares(count: int, nanoseconds: float, work: Callable[[slice], object]) -> None:
    """Do the `work` on range(count), cut into a share for each thread that its duration repays."""
    threads = min(int(nanoseconds / _WORTH_A_THREAD), CORES, count)
    if threads < 2 or hasattr(_thread, "is_alone"):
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
