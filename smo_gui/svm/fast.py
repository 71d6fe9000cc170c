"""One round of the `fast` solver: choose a working set, solve it, and update G once."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.svm.compiled import compiled
from smo_gui.svm.dual import Dual
from smo_gui.svm.kernel_sums import add_kernel_sums
from smo_gui.svm.kernels import LINEAR, Kernel
from smo_gui.svm.vector_math import NO_KEY, index_mask, sort_key
from smo_gui.svm.working_set import Scratch, solve_part

P = dict(whole=1500, q=4.0, ql=1.0, fall=0.1, patience=1.0, budget=2e7, fq=0.5)


class Round(NamedTuple):
    pair_steps: int
    evaluations: int
    work: float
    moved: float  # Σ|Δβ|


@compiled
def choose_working_set(dual: Dual, keys: Indices, chosen: Indices) -> int:
    """Fill `chosen` with every free point and many bound violators, and return how many.

    The points are dealt into hands, and each hand gives its worst violator in either direction.
    That takes one pass and no sorting, and the worst of all is always among them.
    """
    _, beta, grad, low, high, _ = dual
    rise, fall, mask = keys[0], keys[1], index_mask(len(beta))
    hands, count = len(rise), 0
    for k in range(hands):
        rise[k] = fall[k] = NO_KEY
    for start in range(0, len(beta), hands):
        values, slopes, floors, ceilings = beta[start:], grad[start:], low[start:], high[start:]
        for k in range(min(hands, len(values))):
            up, down = sort_key(slopes[k], start + k, mask), sort_key(-slopes[k], start + k, mask)
            up = up if values[k] == floors[k] else NO_KEY
            down = down if values[k] == ceilings[k] else NO_KEY
            rise[k], fall[k] = max(rise[k], up), max(fall[k], down)
    for k in range(len(beta)):
        if (low[k] < beta[k]) & (beta[k] < high[k]):
            chosen[count] = k
            count += 1
    for side in range(2):
        for k in range(hands):
            if keys[side, k] != NO_KEY:
                chosen[count] = keys[side, k] & mask
                count += 1
    return count


def improve(
    dual: Dual, kernel: Kernel, scratch: Scratch, violation: float, tol: float, watched: bool
) -> Round:
    count = len(dual.beta)
    patience = P["patience"] if kernel.is_definite else np.inf
    target = max(violation * P["fall"], tol / 2) if violation > tol else violation / 10
    if count <= P["whole"] and not watched:
        before = dual.beta.copy()
        tally = solve_part(dual, kernel, scratch, min(target, tol / 2), P["budget"], patience)
        return Round(*tally, np.abs(dual.beta - before).sum())

    hands = int(P["ql" if kernel.kind == LINEAR else "q"] * count**0.5) | 1
    chosen = np.empty(count, np.intp)
    chosen = chosen[: choose_working_set(dual, np.empty((2, hands), np.int64), chosen)]
    part = Dual(*[array.take(chosen, axis=-1) for array in dual])
    before = part.beta.copy()
    steps, evaluations, work = solve_part(part, kernel, scratch, target, P["budget"], patience)
    dual.beta[chosen] = part.beta
    fall = before - part.beta
    updates = add_kernel_sums(kernel, part.X, fall, dual.X, dual.grad)
    return Round(steps, evaluations + updates, work + updates + 4 * count, np.abs(fall).sum())
