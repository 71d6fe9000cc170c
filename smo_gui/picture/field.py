"""f(x) on a regular grid, without visiting every support vector at every grid point.

Two facts make it quick. If the kernel factorises by axis, a grid costs one matrix product.
And f is smooth, so its values at a few Chebyshev nodes give all the rest by interpolation.
"""

from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from smo_gui.data.dataset import Floats
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.machine import Machine

_VECTORS_AT_ONCE = 2048
_INVISIBLE = 1e-5  # an error in f, as a share of the margin


def decision_field(machine: Machine, bounds: Bounds, columns: int, rows: int) -> Floats:
    """f at evenly spaced points that include the edges. Row 0 is at the bottom."""
    is_sure = machine.kernel.type.terms_per_sigma is not None
    for nodes in _node_counts(machine, bounds):
        if nodes[0] >= columns or nodes[1] >= rows:
            break
        (ts, to_x_terms, across), (us, to_y_terms, up) = map(_interpolation, nodes, (columns, rows))
        terms = to_y_terms @ _on_grid(machine, bounds, ts, us) @ to_x_terms.T
        last_terms = max(np.abs(terms[-2:]).max(), np.abs(terms[:, -2:]).max())
        if is_sure or last_terms <= _INVISIBLE * min(1, np.abs(terms).max()):
            return up @ terms @ across.T
    return _on_grid(machine, bounds, np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))


def _node_counts(machine: Machine, bounds: Bounds) -> list[tuple[int, int]]:
    kind = machine.kernel.type
    if kind.terms_per_sigma is None:
        # Double them until the series has died away, unless the whole grid is cheap anyway.
        return [] if kind.axis_factor else [(count, count) for count in (4, 16, 32, 64, 128)]
    spans = np.array([bounds.right - bounds.left, bounds.top - bounds.bottom])
    terms = kind.terms_per_sigma * spans / machine.scaling.divisor * machine.kernel.gamma**0.5
    across, up = 16 + 8 * np.ceil(terms.clip(max=1e7) / 8).astype(int)
    return [(int(across), int(up))]


@lru_cache(maxsize=32)
def _interpolation(nodes: int, points: int) -> tuple[np.ndarray, ...]:
    """Chebyshev nodes; the matrix from values there to terms; and from terms to an even grid."""
    ts = chebyshev.chebpts1(nodes)
    to_terms = chebyshev.chebvander(ts, nodes - 1).T * (2 / nodes)
    to_terms[0] /= 2
    return ts, to_terms, chebyshev.chebvander(np.linspace(-1, 1, points), nodes - 1)


def _on_grid(machine: Machine, bounds: Bounds, ts: Floats, us: Floats) -> Floats:
    """f at every pair of `ts` and `us`, which run from −1 to 1 across the bounds."""
    corner = np.array([bounds.left, bounds.bottom])
    spans = np.array([bounds.right, bounds.top]) - corner
    xs, ys = spans[0] * (ts + 1) / 2, spans[1] * (us + 1) / 2  # measured from the corner
    kernel, factor = machine.kernel, machine.kernel.type.axis_factor
    if factor is None:
        grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return machine.decision(corner + grid).reshape(len(ys), len(xs))

    per_sigma, reach = kernel.gamma**0.5 / machine.scaling.divisor, kernel.type.reach
    centres = (machine.vectors - corner) * per_sigma
    near = ((centres > -reach) & (centres < spans * per_sigma + reach)).all(axis=1)
    centres, weights = centres[near], machine.coefficients[near]
    f = np.full((len(ys), len(xs)), machine.bias)
    for start in range(0, len(weights), _VECTORS_AT_ONCE):
        some = slice(start, start + _VECTORS_AT_ONCE)
        across, up = (
            factor(np.subtract.outer(centres[some, axis], places * per_sigma[axis]), kernel.values)
            for axis, places in enumerate((xs, ys))
        )
        f += (up.T * weights[some]) @ across
    return f
