"""Sums of kernel values over many points, without ever holding a kernel matrix."""

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_blocks import LEAST_FEATURES, add_block_sums, factors_of
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.native.threads import in_shares
from smo_gui.smo.native.vector_math import add_multiple, dot

_TILE = 1024  # this many kernel values stay in the processor's first cache
_VISITS_AT_ONCE = 200_000_000  # feature values, between two reports of progress
_BLOCK_VISITS_AT_ONCE, _WORTH_A_BLOCK = 5_000_000_000, 32  # the latter in points, on each side
_WORTH_A_THREAD = 1_500_000  # values × (features + 8): about 60 µs


@compiled
def _add_sums(
    kernel: Kernel, Z: Floats, weights: Floats, X: Floats, start: int, out: Floats, tile: Floats
) -> None:
    for offset in range(0, len(out), len(tile)):
        part = out[offset : offset + len(tile)]
        values = tile[: len(part)]
        for i in range(len(weights)):
            if weights[i] != 0:
                kernel_values(kernel, Z, i, X, start + offset, values)
                add_multiple(part, weights[i], values)


@compiled
def _add_products_with_w(Z: Floats, weights: Floats, X: Floats, out: Floats) -> None:
    for f in range(X.shape[0]):
        add_multiple(out, dot(weights, Z[f]), X[f])


def add_kernel_sums(
    kernel: Kernel,
    Z: Floats,
    weights: Floats,
    X: Floats,
    out: Floats,
    progress: Progress = no_progress,
) -> int:
    """out[k] += Σᵢ weights[i] K(zᵢ, xₖ), for Z and X `by_feature`. Returns the values used.

    If the `progress` of a long sum raises, `out` is unchanged.
    """
    if kernel.type.is_linear:
        _add_products_with_w(Z, weights, X, out)
        return int(np.count_nonzero(weights)) + len(out)
    if len(X) >= LEAST_FEATURES and (
        values := _add_by_blocks(kernel, Z, weights, X, out, progress)
    ):
        return values
    if len(weights) * X.size <= _VISITS_AT_ONCE:
        return _add_at_once(kernel, Z, weights, X, out)
    used, total, values = np.flatnonzero(weights), np.zeros(len(out)), 0
    size = max(_VISITS_AT_ONCE // X.size, 1)
    for start in range(0, len(used), size):
        progress(0.0)
        some = used[start : start + size]
        values += _add_at_once(kernel, Z.take(some, axis=1), weights[some], X, total)
    out += total
    return values


def add_to_gradient(
    dual: Dual, kernel: Kernel, Z: Floats, weights: Floats, out: Floats, progress: Progress
) -> int:
    """The same for the dual's variables. Those of one point share their sum."""
    if dual.copies == 1:
        return add_kernel_sums(kernel, Z, weights, dual.X, out, progress)
    sums = np.zeros(len(out) // dual.copies)
    X = np.ascontiguousarray(dual.X[:, : len(sums)])
    if Z is dual.X:
        Z, weights = X, weights.reshape(dual.copies, -1).sum(axis=0)
    values = add_kernel_sums(kernel, Z, weights, X, sums, progress)
    out += np.tile(sums, dual.copies)
    return values


def _add_by_blocks(
    kernel: Kernel, Z: Floats, weights: Floats, X: Floats, out: Floats, progress: Progress
) -> int:
    """0 if that would not pay, or would lose digits."""
    used = np.flatnonzero(weights)
    is_large = min(len(used), len(out)) >= _WORTH_A_BLOCK and len(used) * X.size > _WORTH_A_THREAD
    if not (is_large and (factors := factors_of(kernel, Z.take(used, axis=1), X))):
        return 0
    total, size = (
        np.zeros(len(out)),
        max(_BLOCK_VISITS_AT_ONCE // (X.size + 30 * len(out)), _WORTH_A_BLOCK),
    )
    for start in range(0, len(used), size):
        if start:
            progress(0.0)
        some = slice(start, start + size)
        add_block_sums(factors._replace(left=factors.left[some]), weights[used[some]], total)
    out += total
    return len(used) * len(out)


def _add_at_once(kernel: Kernel, Z: Floats, weights: Floats, X: Floats, out: Floats) -> int:
    values = int(np.count_nonzero(weights)) * len(out)

    def add_share(share: slice) -> None:
        tile = np.empty(_TILE if len(X) <= 4 else _TILE // 4)
        _add_sums(kernel, Z, weights, X, share.start, out[share], tile)

    in_shares(len(out), values * (len(X) + 8) // _WORTH_A_THREAD, add_share)
    return values


@compiled
def _fill_diagonal(kernel: Kernel, X: Floats, out: Floats) -> None:
    for i in range(len(out)):
        kernel_values(kernel, X, i, X, i, out[i : i + 1])


def diagonal(kernel: Kernel, X: Floats) -> Floats:
    """K(x, x) for every point."""
    if kernel.type.is_stationary:
        return np.ones(X.shape[1])
    if kernel.type.is_linear:
        return np.einsum("ij,ij->j", X, X)
    out = np.empty(X.shape[1])
    _fill_diagonal(kernel, X, out)
    return out


def kernel_row(kernel: Kernel, X: Floats, i: int) -> Floats:
    row = np.zeros(X.shape[1])
    _add_sums(kernel, X[:, i : i + 1].copy(), np.ones(1), X, 0, row, np.empty(_TILE))
    return row


def kernel_matrix(kernel: Kernel, X: Floats) -> Floats:
    """For a few hundred points."""
    return np.array([kernel_row(kernel, X, i) for i in range(X.shape[1])])
