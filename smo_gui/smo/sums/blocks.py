"""Blocks of kernel values from a matrix product, which pays when there are many features."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask
from smo_gui.data.progress import Progress, in_chunks, still_at
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled, inlined
from smo_gui.smo.native.products import COLUMNS, ROWS, aligned, multiply
from smo_gui.smo.native.threads import from_both_ends, in_shares
from smo_gui.smo.native.vector_math import exp2

LEAST_FEATURES = 6
_LARGEST_TERM = 10_000.0  # beyond this, a product's terms cancel too many digits
_CACHED = 32_768  # this many numbers stay in the processor's second cache
_VISITS_AT_ONCE = 5_000_000_000  # feature values
_WORTH_MIRRORING = 150  # features, with which a value is copied sooner than computed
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


class _Tile(NamedTuple):
    """Turns a small block of products into kernel values."""

    kernel: Kernel
    is_of_product: bool  # or else the products are logarithms
    blocks: Floats  # the values, the products, and zeros
    flat: Floats  # each of those as one row
    one: Floats  # the point (1, 0), whose product with (t, 0) is t

    @classmethod
    def of(cls, kernel: Kernel) -> _Tile:
        blocks = aligned(3, ROWS, _PANEL)
        blocks[2] = 0
        return cls(kernel, kernel.type.is_of_product, blocks, blocks.reshape(3, -1), np.eye(2))


@inlined
def _find_values(tile: _Tile, left: Floats, right: Floats) -> None:
    multiply(left, right, tile.blocks[1])
    values, products = tile.flat[0], tile.flat[1]
    if tile.is_of_product:
        kernel_values(tile.kernel, tile.one, np.intp(0), tile.flat[1:], np.intp(0), values)
    else:
        for k in range(len(values)):
            values[k] = exp2(products[k])


@compiled
def _add_blocks(
    left: Floats,
    weights: Floats,
    right: Floats,
    share: tuple[int, int],
    out: Floats,
    keep: tuple[Floats, Indices],
    tile: _Tile,
) -> None:
    (rows, slots), block = keep, tile.blocks[0]
    run = max(_CACHED // right[0].size, 1)
    for first in range(share[0], share[1], run):
        for group in range(len(left)):
            for panel in range(first, min(first + run, share[1])):
                _find_values(tile, left[group], right[panel])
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


@compiled
def _mirror(K: Floats, tops: Indices) -> None:
    """The columns below the diagonal from the rows above it, in bands that begin at `tops`."""
    for top in tops:
        for i in range(top + 1, len(K)):
            out = K[i][top : min(top + _PANEL, i)]
            for k in range(len(out)):
                out[k] = K[top + k, i]


_KEEP_NONE = np.empty((0, 0)), np.empty(0, np.intp)


class Blocks:
    @staticmethod
    def suit(kernel: Kernel, X: Floats) -> bool:
        return len(X) >= LEAST_FEATURES and bool(
            kernel.type.log_factors or kernel.type.is_of_product
        )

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
        """A row for each point. On the right of a product, its last two entries change places."""
        if log_factors := self._kernel.type.log_factors:
            return log_factors(self._kernel.gamma, Z.T, self._origin)
        factors = np.zeros((Z.shape[1], len(Z) + 2))
        factors[:, :-2] = Z.T
        return factors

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
        self, points: Indices, K: Floats, progress: Progress, is_known: Mask | None = None
    ) -> None:
        """With the points' kernel matrix, whose rows are as long as `whole_panels`.

        Some rows may be known already, from the diagonal on.
        """
        count = len(points)
        rows = np.arange(count) if is_known is None else np.flatnonzero(~is_known)
        mirrors = len(rows) < count or self.factors.shape[1] >= _WORTH_MIRRORING
        right = self._right_panels(points) if len(rows) else None
        at_once = min(self.at_once * self._count // count + 1, _BAND if mirrors else count)
        for chunk in in_chunks(len(rows), at_once, still_at(progress, 0.0)):
            some = rows[chunk]
            first = int(some[0]) // _PANEL if mirrors else 0
            self.sums_of(self.factors, points[some], np.zeros(len(some)), (K, some), right, first)
        if mirrors:
            tops = from_both_ends(np.arange(0, count, _PANEL))
            in_shares(len(tops), count * count / 2, lambda share: _mirror(K, tops[share]))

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
            _add_blocks(left, weights, panels, ends, out, keep, _Tile.of(self._kernel))

        count = len(panels) - first_panel
        in_shares(count, len(points) * count * _PANEL * (factors.shape[1] + 16) / 50, add_share)
        return out
