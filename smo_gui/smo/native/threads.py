"""Sharing work between the cores, without our threads and BLAS's fighting for them."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

CORES = min(os.cpu_count() or 1, 8)


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Kept, since starting a thread costs as much as a small sum. A forked child gets its own."""
    return ThreadPoolExecutor(CORES - 1, thread_name_prefix="kernel-sums")


def in_shares(count: int, threads: int, work: Callable[[slice], object]) -> None:
    """Do the `work` on range(count), cut into a share for each thread."""
    size = -(-count // min(max(threads, 1), CORES)) or 1
    shares = [slice(start, min(start + size, count)) for start in range(0, count, size)]
    jobs = [(share, _helpers(os.getpid()).submit(work, share)) for share in shares[1:]]
    for share in shares[:1]:
        work(share)
    for share, job in jobs:
        if job.cancel():  # the helpers are busy
            work(share)
        else:
            job.result()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_lock, _limit, _users = threading.Lock(), ExitStack(), list[None]()


@contextmanager
def serial_blas() -> Iterator[None]:
    """The setting is the whole process's, so the last to leave puts it back."""
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1))
        _users.append(None)
    try:
        yield
    finally:
        with _lock:
            _users.pop()
            if not _users:
                _limit.close()
