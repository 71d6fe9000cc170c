"""Blocks of kernel values from a matrix product, which pays when there are many features."""

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.progress import Progress, in_chunks, still_at
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.native.products import COLUMNS, ROWS, aligned, multiply
from smo_gui.smo.native.threads import in_shares
from smo_gui.smo.native.vector_math import exp2

LEAST_FEATURES = 6
_LARGEST_TERM = 10_000.0  # beyond this, a product's terms cancel too many digits
_CACHED = 32_768  # this many numbers stay in the processor's second cache
_VISITS_AT_ONCE = 5_000_000_000  # feature values
_BAND = 256  # rows of a triangle at once
_PANEL = 2 * COLUMNS  # points


@compiled
def _pack(factors: Floats, points: Indices, panels: Floats) -> None:
    """Panels hold a few points each, feature by feature. The last point fills the last panel up."""
    for panel in range(len(panels)):
        for k in range(panels.shape[2]):
            factor = factors[points[min(panel * panels.shape[2] + k, len(points) - 1)]]
            for f in range(len(factor)):
                panels[panel, f, k] = factor[f]


def whole_panels(count: int) -> int:
    return -(-count // _PANEL) * _PANEL


def _panels(factors: Floats, points: Indices, width: int) -> Floats:
    panels = aligned(-(-len(points) // width), factors.shape[1], width)
    _pack(factors, points, panels)
    return panels


@compiled
def _add_blocks(
    left: Floats,
    weights: Floats,
    right: Floats,
    share: tuple[int, int],
    out: Floats,
    keep: tuple[Floats, Indices],
    block: Floats,
) -> None:
    rows, slots = keep
    run = max(_CACHED // right[0].size, 1)
    for first in range(share[0], share[1], run):
        for group in range(len(left)):
            for panel in range(first, min(first + run, share[1])):
                multiply(left[group], right[panel], block)
                for i in range(ROWS):
                    for k in range(block.shape[1]):
                        block[i, k] = exp2(block[i, k])
                sums, own = out[panel * _PANEL :], weights[group * ROWS :]
                for k in range(block.shape[1]):
                    total = 0.0
                    for i in range(ROWS):
                        total += own[i] * block[i, k]
                    sums[k] += total
                for i in range(min(ROWS, len(slots) - group * ROWS)):
                    row = rows[slots[group * ROWS + i]][panel * _PANEL :]
                    for k in range(block.shape[1]):
                        row[k] = block[i, k]


_KEEP_NONE = np.empty((0, 0)), np.empty(0, np.intp)


class Blocks:
    @staticmethod
    def suit(kernel: Kernel, X: Floats) -> bool:
        return len(X) >= LEAST_FEATURES and kernel.type.log_factors is not None

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self._kernel, self._origin, self._count = (
            kernel,
            X[:, :: X.shape[1] // 256 + 1].mean(axis=1),
            X.shape[1],
        )
        self.factors = self.factors_of(X)
        self._right = self._right_panels(np.arange(self._count))
        self.row_length = whole_panels(self._count)
        self.at_once = max(_VISITS_AT_ONCE // (self._count * (len(X) + 16)), ROWS)

    def factors_of(self, Z: Floats) -> Floats:
        assert self._kernel.type.log_factors
        return self._kernel.type.log_factors(self._kernel.gamma, Z.T, self._origin)

    def _right_panels(self, points: Indices) -> Floats:
        panels = _panels(self.factors, points, _PANEL)
        panels[:, [-1, -2]] = panels[:, [-2, -1]]
        return panels

    @staticmethod
    def is_precise(factors: Floats) -> bool:
        return bool(np.abs(factors[:, -2:]).max() <= _LARGEST_TERM)

    def sums(self, Z: Floats, weights: Floats) -> Floats | None:
        """None if that would lose digits."""
        factors = self.factors_of(Z)
        if not self.is_precise(factors):
            return None
        return self.sums_of(factors, np.arange(len(weights)), weights)[: self._count]

    def fill(
        self, points: Indices, rows: Indices, K: Floats, progress: Progress, is_upper: bool
    ) -> None:
        """Those rows of the points' kernel matrix, which are as long as `whole_panels`.

        If only the `upper` triangle is wanted, the rows are in order.
        """
        right = self._right_panels(points) if len(rows) else None
        at_once = self.at_once * self._count // len(points) + 1
        at_once = min(at_once, _BAND) if is_upper else at_once
        for chunk in in_chunks(len(rows), at_once, still_at(progress, 0.0)):
            some = rows[chunk]
            first = int(some[0]) // _PANEL if is_upper else 0
            self.sums_of(self.factors, points[some], np.zeros(len(some)), (K, some), right, first)

    def sums_of(
        self,
        factors: Floats,
        points: Indices,
        weights: Floats,
        keep: tuple[Floats, Indices] = _KEEP_NONE,
        right: Floats | None = None,
        first_panel: int = 0,
    ) -> Floats:
        """The first points' kernel rows are stored, in these slots of that array."""
        left, panels = _panels(factors, points, ROWS), self._right if right is None else right
        weights, out = np.append(weights, np.zeros(ROWS)), np.zeros(len(panels) * _PANEL)

        def add_share(share: slice) -> None:
            ends = first_panel + share.start, first_panel + share.stop
            _add_blocks(left, weights, panels, ends, out, keep, aligned(ROWS, _PANEL))

        count = len(panels) - first_panel
        in_shares(count, len(points) * count * _PANEL * (factors.shape[1] + 16) / 50, add_share)
        return out
