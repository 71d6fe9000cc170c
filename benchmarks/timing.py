"""The one way of timing, for this process and for oneDAL's."""

import time


def timed(work, budget=0.3):
    """The least seconds of as many runs as fit in the budget, and the last result.

    A run under three seconds is always repeated, since the first pays for fresh memory.
    """
    times = []
    while (sum(times) < budget and len(times) < 51) or (len(times) == 1 and times[0] < 3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result
