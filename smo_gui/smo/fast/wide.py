"""Rounds for many features: kernel rows come in blocks, in single precision, and are kept.

G then drifts by a little. The referee computes it afresh in float64 before it believes anything.
"""

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_blocks import Factors
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.native.threads import CORES, in_shares, serial_blas

WORKING_SET = 512
_CACHED_VALUES = 100_000_000  # 400 MB, of which only what is used is ever touched
SIZES = range(4 * WORKING_SET, _CACHED_VALUES // WORKING_SET)  # the numbers of points that it suits
_COLUMNS = 2048  # at once


@compiled
def _add_rows(rows: np.ndarray, slots: Indices, weights: Floats, start: int, out: Floats) -> None:
    for i in range(len(slots)):
        row, weight = rows[slots[i]][start:], weights[i]
        for k in range(len(out)):
            out[k] += weight * row[k]


def worst_violators(dual: Dual, kept: Indices) -> Indices:
    """With those that are `kept` from the last round, which stops the rounds from zigzagging."""
    count, chosen = (WORKING_SET - len(kept)) // (2 * dual.n_groups), [kept]
    for has_room, keys in ((dual.beta < dual.high, -dual.grad), (dual.beta > dual.low, dual.grad)):
        has_room[np.concatenate(chosen)] = False
        for group in range(dual.n_groups):
            [among] = (
                has_room & (dual.group == group) if dual.n_groups > 1 else has_room
            ).nonzero()
            chosen.append(
                among[np.argpartition(keys[among], count)[:count]] if len(among) > count else among
            )
    return np.concatenate(chosen)


class RowCache:
    """The kernel rows of the points that have moved. Once it is full, it starts again."""

    def __init__(self, factors: Factors) -> None:
        self._left, self._right = (each.astype(np.float32, "C") for each in factors)
        count = len(self._left)
        size = min(count, _CACHED_VALUES // count)
        self._rows, self._slots, self._used = (
            np.empty((size, count), np.float32),
            np.full(count, -1),
            0,
        )

    def block(self, variables: Indices) -> np.ndarray:
        points = variables % len(self._slots)
        factors = Factors(self._left[points], self._right.take(points, axis=1))
        with serial_blas():
            return factors.fill(np.empty((len(points), len(points)), np.float32))

    def add_sums(self, variables: Indices, weights: Floats, out: Floats) -> int:
        """For every variable: out[k] += Σᵢ weights[i] K(xᵢ, xₖ). Returns the values computed."""
        count, slots = len(self._slots), self._slots
        points, weights = variables[weights != 0] % count, weights[weights != 0]
        if self._used + np.count_nonzero(slots[points] < 0) > len(self._rows) < count:
            slots[:], self._used = -1, 0
        new = np.unique(points[slots[points] < 0])
        fresh, left, sums = self._rows[self._used :][: len(new)], self._left[new], np.zeros(count)
        slots[new], self._used = self._used + np.arange(len(new)), self._used + len(new)
        used = slots[points]

        def add_share(share: slice) -> None:
            for start in range(share.start, share.stop, _COLUMNS):
                columns = slice(start, min(start + _COLUMNS, share.stop))
                Factors(left, self._right[:, columns]).fill(fresh[:, columns])
                _add_rows(self._rows, used, weights, start, sums[columns])

        with serial_blas(), np.errstate(under="ignore"):
            in_shares(count, CORES, add_share)
        out += np.tile(sums, len(out) // count)
        return fresh.size
