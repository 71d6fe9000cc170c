"""f(x) on a regular grid, without visiting every support vector at every grid point.

Two facts make it quick. If the kernel factorises by axis, a grid costs one matrix product.
And f is smooth, so its values at a few Chebyshev nodes give all the rest by interpolation.
"""

from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from smo_gui.data.dataset import Floats
from smo_gui.picture.slices import Slice
from smo_gui.picture.viewport import Bounds
from smo_gui.smo.sums.patches import to_terms
from smo_gui.svm.machine import Machine

_WHOLE = Slice()
_BAND_NODES = 128
_VECTORS_AT_ONCE, _VALUES_AT_ONCE = 2048, 4_000_000
_INVISIBLE = 1e-5  # an error in f, as a share of the margin


def decision_field(
    machine: Machine, bounds: Bounds, columns: int, rows: int, cut: Slice = _WHOLE
) -> Floats:
    """f at evenly spaced points that include the edges. Row 0 is at the bottom."""
    if not cut.is_smooth:
        return _in_bands(machine, bounds, columns, rows, cut)
    is_sure = machine.kernel.type.terms_per_sigma is not None
    for nodes in _node_counts(machine, bounds, cut):
        if nodes[0] >= columns or nodes[1] >= rows:
            break
        (ts, to_x_terms, across), (us, to_y_terms, up) = map(
            _interpolation, nodes, (columns, rows), strict=True
        )
        terms = to_y_terms @ _on_grid(machine, bounds, ts, us, cut) @ to_x_terms.T
        last_terms = max(np.abs(terms[-2:]).max(), np.abs(terms[:, -2:]).max())
        if is_sure or last_terms <= _INVISIBLE * min(1, np.abs(terms).max()):
            return up @ terms @ across.T
    return _on_grid(machine, bounds, np.linspace(-1, 1, columns), np.linspace(-1, 1, rows), cut)


def _in_bands(machine: Machine, bounds: Bounds, columns: int, rows: int, cut: Slice) -> Floats:
    """f is constant across a category's band."""

    def samples(axis: int, count: int) -> tuple[Floats, Floats]:
        low, high = bounds[2 * axis : 2 * axis + 2]
        if bands := 1 if cut.axes[axis] is None else cut.bands[axis]:
            nearest = np.rint(np.linspace(low, high, count)).clip(0, bands - 1)
            return np.arange(float(bands)), 1.0 * (nearest[:, None] == np.arange(bands))
        ts, terms, spread = _interpolation(_BAND_NODES, count)
        return low + (high - low) * (ts + 1) / 2, spread @ terms

    (xs, across), (ys, up) = samples(0, columns), samples(1, rows)
    return up @ _at_each(machine, xs, ys, cut) @ across.T


def _at_each(machine: Machine, xs: Floats, ys: Floats, cut: Slice) -> Floats:
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    parts = np.array_split(grid, len(grid) * len(cut.anchor) // _VALUES_AT_ONCE + 1)
    return np.concatenate([machine.decision(cut.rows_at(part)) for part in parts]).reshape(
        len(ys), -1
    )


def _columns(machine: Machine, cut: Slice) -> list[int]:
    return [machine.encoder.column_of(feature or 0) for feature in cut.axes]


def _node_counts(machine: Machine, bounds: Bounds, cut: Slice) -> list[tuple[int, int]]:
    kind = machine.kernel.type
    if kind.terms_per_sigma is None:
        # Double them until the series has died away, unless the whole grid is cheap anyway.
        return [] if kind.axis_factor else [(count, count) for count in (4, 16, 32, 64, 128)]
    spans = np.array([bounds.right - bounds.left, bounds.top - bounds.bottom])
    terms = (
        kind.terms_per_sigma
        * spans
        / machine.encoder.divisor[_columns(machine, cut)]
        * machine.kernel.gamma**0.5
    )
    across, up = 16 + 8 * np.ceil(terms.clip(max=1e7) / 8).astype(int)
    return [(int(across), int(up))]


@lru_cache(maxsize=32)
def _interpolation(nodes: int, points: int) -> tuple[np.ndarray, ...]:
    """Chebyshev nodes; the matrix from values there to terms; and from terms to an even grid."""
    ts = chebyshev.chebpts1(nodes)
    return ts, to_terms(nodes), chebyshev.chebvander(np.linspace(-1, 1, points), nodes - 1)


def _on_grid(machine: Machine, bounds: Bounds, ts: Floats, us: Floats, cut: Slice) -> Floats:
    """f at every pair of `ts` and `us`, which run from −1 to 1 across the bounds."""
    corner = np.array([bounds.left, bounds.bottom])
    spans = np.array([bounds.right, bounds.top]) - corner
    xs, ys = spans[0] * (ts + 1) / 2, spans[1] * (us + 1) / 2  # measured from the corner
    kernel, factor = machine.kernel, machine.kernel.type.axis_factor
    if factor is None:
        return _at_each(machine, corner[0] + xs, corner[1] + ys, cut)

    encoder, axes, weights = machine.encoder, _columns(machine, cut), machine.coefficients
    if cut.anchor:  # the features that stand still give each vector a constant factor
        offsets = machine.scaled_vectors - encoder.apply(np.array([cut.anchor]))
        offsets[:, axes] = 0
        weights = weights * factor(offsets * kernel.gamma**0.5, kernel.values).prod(axis=1)
    per_sigma, reach = kernel.gamma**0.5 / encoder.divisor[axes], kernel.type.reach
    centres = (encoder.coded(machine.vectors)[:, axes] - corner) * per_sigma
    near = ((centres > -reach) & (centres < spans * per_sigma + reach)).all(axis=1)
    centres, weights = centres[near], weights[near]
    f = np.full((len(ys), len(xs)), machine.bias)
    for start in range(0, len(weights), _VECTORS_AT_ONCE):
        some = slice(start, start + _VECTORS_AT_ONCE)
        across, up = (
            factor(np.subtract.outer(centres[some, axis], places * per_sigma[axis]), kernel.values)
            for axis, places in enumerate((xs, ys))
        )
        f += (up.T * weights[some]) @ across
    return f
