"""Kernel rows that are kept from round to round, where there are many features."""

import numpy as np
import psutil

from smo_gui.data.dataset import Floats, Indices, Mask
from smo_gui.data.progress import Progress
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.native.products import aligned
from smo_gui.smo.native.threads import CORES, from_both_ends, in_shares
from smo_gui.smo.native.vector_math import add_multiple
from smo_gui.smo.sums.blocks import Blocks

_MOST_BYTES = 2**30  # of which only what is used is ever touched
_COLUMNS = 2048  # at once
# With this many features, computing a value costs more than reading it; than storing it; and
# than picking it out of a row.
_WORTH_READING, _WORTH_STORING, _WORTH_PICKING = 20, 50, 150


@compiled
def _add_rows(rows: Floats, slots: Indices, weights: Floats, start: int, out: Floats) -> None:
    for offset in range(0, len(out), _COLUMNS):
        for i in range(len(slots)):
            row = rows[slots[i]][start + offset :]
            add_multiple(out[offset : offset + _COLUMNS], weights[i], row)


@compiled
def _pick(rows: Floats, slots: Indices, points: Indices, at: Indices, K: Floats) -> None:
    """Those rows of K, from the diagonal on."""
    for i in at:
        row, out, columns = rows[slots[i]], K[i][i:], points[i:]
        for k in range(len(columns)):
            out[k] = row[np.uintp(columns[k])]


class RowCache:
    """The rows of free points, which will move again. When it is full, the longest unused go."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks, (count, self._features) = blocks, blocks.factors.shape
        self._is_wanted = np.full(count, self._features >= _WORTH_STORING)
        memory = min(_MOST_BYTES, psutil.virtual_memory().available // (2 * CORES))
        size = min(count, memory // (8 * blocks.row_length))
        self._rows = aligned(size, blocks.row_length)
        self._slots, self._owners = np.full(count, -1), np.full(size, -1)
        self._last_used, self._round = np.zeros(size, np.intp), 0

    def fill(self, points: Indices, K: Floats, progress: Progress) -> None:
        """With those points' kernel matrix. Points that are in order are the quickest."""
        slots, rows = self._slots[points], self._rows
        is_picked = (slots >= 0) & (self._features >= _WORTH_PICKING)
        at = from_both_ends(np.flatnonzero(is_picked))
        in_shares(len(at), len(at) * len(points), lambda k: _pick(rows, slots, points, at[k], K))
        self._blocks.fill(points, K, progress, is_picked)

    def add_sums(
        self, variables: Indices, weights: Floats, is_free: Mask, out: Floats, progress: Progress
    ) -> int:
        """For every variable: out[k] += Σᵢ weights[i] K(xᵢ, xₖ). Returns the values computed."""
        blocks, count = self._blocks, len(self._slots)
        points = variables % count
        slots = self._slots[points]
        known, new = (np.flatnonzero((weights != 0) & each) for each in (slots >= 0, slots < 0))
        self._round += 1
        self._last_used[slots[known]] = self._round
        sums, rows = np.zeros(count), (self._rows, slots[known], weights[known])
        in_shares(count, len(known) * count / 3, lambda k: _add_rows(*rows, k.start, sums[k]))
        for start in range(0, len(new), blocks.at_once):
            progress(0.0)
            some = new[start : start + blocks.at_once]
            is_kept = is_free[some] & self._is_wanted[points[some]]
            self._is_wanted[points[some]] = self._features >= _WORTH_READING  # the next time
            keep = self._rows, self._make_room(points[some[is_kept]])
            some = np.append(some[is_kept], some[~is_kept])
            sums += blocks.sums_of(blocks.factors, points[some], weights[some], keep)[:count]
        out.reshape(-1, count)[:] += sums
        return len(new) * count

    def _make_room(self, points: Indices) -> Indices:
        """Slots for as many of the first points as fit."""
        places = np.argsort(self._last_used, kind="stable")[: len(points)]
        places = places[self._last_used[places] < self._round]
        owners = self._owners[places]
        self._slots[owners[owners >= 0]] = -1
        self._slots[points[: len(places)]], self._owners[places] = places, points[: len(places)]
        self._last_used[places] = self._round
        return places
