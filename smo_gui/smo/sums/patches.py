"""Sums in the plane, patch by patch, for a kernel that is smooth, fades and factorises by axis.

Only the vectors within the kernel's reach count for a patch. And where a patch has many points, the
sum is taken at 32 × 32 Chebyshev nodes, whose series then gives it at each point, to rounding.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled, inlined
from smo_gui.smo.native.products import aligned, multiply
from smo_gui.smo.native.threads import in_shares
from smo_gui.smo.native.vector_math import add_multiple
from smo_gui.smo.sums.direct import TILE, add_directly

_TERMS = 32
_SIDE_IN_TERMS = 21  # a patch is as wide as the kernel's `terms_per_sigma` allows for this many
_LEAST_POINTS = 128  # smaller cells are joined into patches of about this many
_COST_OF_A_VECTOR, _COST_OF_A_POINT = 110, 50  # in a series, counted in kernel values


def to_terms(count: int) -> Floats:
    """The matrix from a function's values at Chebyshev nodes to the terms of its series."""
    multiples = np.outer(np.arange(count), 2 * np.arange(count, 0, -1) - 1) % (4 * count)
    matrix = np.cos(multiples * np.pi / (2 * count)) * (2 / count)  # Tₙ(cos θ) = cos nθ
    matrix[0] /= 2
    return matrix


class _Layout(NamedTuple):
    X: Floats  # patch after patch
    starts: Indices  # of each patch, and then the end
    low: Floats  # the corners of the box around each
    high: Floats
    side: float  # of the square that a series covers
    reach: float
    nodes: Floats  # as offsets from its lower corner
    to_terms: Floats  # transposed


class _Scratch(NamedTuple):
    near: Floats  # the vectors within a patch's reach, and their weights
    squares: Floats
    factors: Floats  # squares[1] and squares[2], each as one row
    gaps: Floats  # points on the first axis, and last the origin
    tile: Floats

    @classmethod
    def for_vectors(cls, count: int) -> _Scratch:
        squares, gaps = aligned(4, _TERMS, _TERMS), np.zeros((2, _TERMS**2 + 1))
        squares[:] = 0
        factors = squares[1:3].reshape(2, -1)
        return cls(np.empty((3, count + 1)), squares, factors, gaps, np.empty(TILE))


@inlined
def _gather_near(
    layout: _Layout, patch: int, Z: Floats, weights: Floats, near: Floats, near_weights: Floats
) -> int:
    low, high, count = layout.low, layout.high, 0
    for i in range(len(weights)):
        across = max(low[0, patch] - Z[0, i], Z[0, i] - high[0, patch], 0.0)
        up = max(low[1, patch] - Z[1, i], Z[1, i] - high[1, patch], 0.0)
        near[0, count], near[1, count], near_weights[count] = Z[0, i], Z[1, i], weights[i]
        count += across * across + up * up < layout.reach * layout.reach
    return count


@inlined
def _find_terms(
    kernel: Kernel, layout: _Layout, corner: Floats, Z: Floats, weights: Floats, scratch: _Scratch
) -> None:
    """Leaves the series' terms in squares[0]."""
    squares, factors, gaps = scratch.squares, scratch.factors, scratch.gaps
    values, across, up, product = squares[0], squares[1], squares[2], squares[3]
    for a in range(_TERMS):
        for b in range(_TERMS):
            values[a, b] = 0.0
    for first in range(0, len(weights), _TERMS):
        count = min(_TERMS, len(weights) - first)
        for axis in range(2):  # K(z, node) = K(z₁ − node₁, 0) · K(z₂ − node₂, 0)
            for k in range(count):
                own, z = gaps[0][k * _TERMS :], Z[axis, first + k] - corner[axis]
                for a in range(_TERMS):
                    own[a] = layout.nodes[a] - z
            out = factors[axis][: count * _TERMS]
            kernel_values(kernel, gaps, np.intp(_TERMS**2), gaps, np.intp(0), out)
        for k in range(count):
            row, weight = up[k], weights[first + k]
            for b in range(_TERMS):
                row[b] *= weight
        multiply(across[:count], up[:count], product)
        for a in range(_TERMS):
            add_multiple(values[a], 1.0, product[a])
    multiply(values, layout.to_terms, product)
    multiply(layout.to_terms, product, values)


@inlined
def _add_series(layout: _Layout, corner: Floats, start: int, out: Floats, squares: Floats) -> None:
    terms, across, up, product = squares[0], squares[1], squares[2], squares[3]
    for first in range(0, len(out), _TERMS):
        count = min(_TERMS, len(out) - first)
        for axis in range(2):  # T₀ = 1, T₁ = t, Tₙ = 2t·Tₙ₋₁ − Tₙ₋₂
            T, x, low = up if axis else across, layout.X[axis][start + first :], corner[axis]
            for k in range(count):
                T[0, k], T[1, k] = 1.0, (x[k] - low) * (2 / layout.side) - 1
            for n in range(2, _TERMS):
                t, older, old, new = T[1], T[n - 2], T[n - 1], T[n]
                for k in range(count):
                    new[k] = 2 * t[k] * old[k] - older[k]
        multiply(terms, up, product)
        part = out[first:]
        for n in range(_TERMS):
            for k in range(count):
                part[k] += across[n, k] * product[n, k]


@compiled
def _add_by_patches(
    kernel: Kernel,
    layout: _Layout,
    Z: Floats,
    weights: Floats,
    share: tuple[int, int],
    out: Floats,
    scratch: _Scratch,
) -> None:
    near, squares, tile = scratch.near, scratch.squares, scratch.tile
    starts, low, high = layout.starts, layout.low, layout.high
    for patch in range(len(starts) - 1):
        start, stop = max(starts[patch], share[0]), min(starts[patch + 1], share[1])
        if start >= stop:
            continue
        count = _gather_near(layout, patch, Z, weights, near, near[2])
        size = starts[patch + 1] - starts[patch]
        fits = max(high[0, patch] - low[0, patch], high[1, patch] - low[1, patch]) <= layout.side
        if fits and count * size > count * _COST_OF_A_VECTOR + size * _COST_OF_A_POINT:
            _find_terms(kernel, layout, low[:, patch], near, near[2][:count], scratch)
            _add_series(layout, low[:, patch], start, out[start:stop], squares)
        else:
            add_directly(kernel, near[:2], near[2][:count], layout.X, start, out[start:stop], tile)


_NODES, _TO_TERMS = (chebyshev.chebpts1(_TERMS) + 1) / 2, to_terms(_TERMS).T.copy()


class Patches:
    at_once = 16_384

    @staticmethod
    def suit(kernel: Kernel, X: Floats) -> bool:
        return len(X) == 2 and bool(kernel.type.axis_factor and kernel.type.terms_per_sigma)

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        assert kernel.type.terms_per_sigma
        sigma = kernel.gamma**-0.5
        side = sigma * _SIDE_IN_TERMS / kernel.type.terms_per_sigma
        cells = np.floor((X - X.min(axis=1, keepdims=True)) / side).clip(max=2**26)
        keys = cells[0] * (cells[1].max() + 1) + cells[1]
        if keys.max() < 2**16:
            keys = keys.astype(np.uint16)  # which are sorted in linear time
        self._kernel, self._order = kernel, np.argsort(keys, kind="stable")
        X, keys = X.take(self._order, axis=1), keys[self._order]
        starts = np.append(0, np.flatnonzero(keys[1:] != keys[:-1]) + 1)
        ends = np.append(starts[1:], len(keys))
        is_first = (ends - starts >= _LEAST_POINTS) | (starts == 0)
        is_first[1:] |= starts[1:] // _LEAST_POINTS > starts[:-1] // _LEAST_POINTS
        starts = starts[is_first]
        low, high = (pick.reduceat(X, starts, axis=1) for pick in (np.minimum, np.maximum))
        box = np.append(starts, len(keys)), low, high
        self._layout = _Layout(X, *box, side, kernel.type.reach * sigma, side * _NODES, _TO_TERMS)

    def sums(self, Z: Floats, weights: Floats) -> Floats:
        in_order, out = np.zeros(len(self._order)), np.empty(len(self._order))

        def add_share(share: slice) -> None:
            ends, scratch = (share.start, share.stop), _Scratch.for_vectors(len(weights))
            _add_by_patches(self._kernel, self._layout, Z, weights, ends, in_order, scratch)

        in_shares(len(out), 20 * len(out) + 200 * len(weights), add_share)
        out[self._order] = in_order
        return out
