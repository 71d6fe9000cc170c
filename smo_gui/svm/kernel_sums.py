"""Sums of kernel values over many points, without ever holding a kernel matrix."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.svm.compiled import compiled
from smo_gui.svm.kernels import LINEAR, RBF, Kernel, kernel_values
from smo_gui.svm.vector_math import add_multiple, dot

CORES = min(os.cpu_count() or 1, 8)
_TILE = 512  # this many kernel values stay in the processor's first cache
_WORTH_A_THREAD = 1_000_000


@compiled
def _add_sums(
    kernel: Kernel, Z: Floats, weights: Floats, X: Floats, start: int, out: Floats, tile: Floats
) -> None:
    if kernel.kind == LINEAR:  # through w = Σᵢ weights[i] zᵢ
        for f in range(X.shape[0]):
            add_multiple(out, dot(weights, Z[f]), X[f][start:])
        return
    for offset in range(0, len(out), len(tile)):
        part = out[offset : offset + len(tile)]
        values = tile[: len(part)]
        for i in range(len(weights)):
            if weights[i] != 0:
                kernel_values(kernel, Z, i, X, start + offset, values)
                add_multiple(part, weights[i], values)


def add_kernel_sums(kernel: Kernel, Z: Floats, weights: Floats, X: Floats, out: Floats) -> int:
    """out[k] += Σᵢ weights[i] K(zᵢ, xₖ), for Z and X `by_feature`. Returns the kernel values used."""
    terms = int(np.count_nonzero(weights))
    values = terms + len(out) if kernel.kind == LINEAR else terms * len(out)
    threads = min(CORES, values * (len(X) + 8) // (10 * _WORTH_A_THREAD))
    if threads < 2 or kernel.kind == LINEAR:
        _add_sums(kernel, Z, weights, X, 0, out, np.empty(_TILE))
        return values
    share = -(-len(out) // threads)

    def add_share(start: int) -> None:
        _add_sums(kernel, Z, weights, X, start, out[start : start + share], np.empty(_TILE))

    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(add_share, range(share, len(out), share))
        add_share(0)
        list(others)
    return values


@compiled
def _fill_diagonal(kernel: Kernel, X: Floats, out: Floats) -> None:
    for i in range(len(out)):
        kernel_values(kernel, X, i, X, i, out[i : i + 1])


def diagonal(kernel: Kernel, X: Floats) -> Floats:
    """K(x, x) for every point."""
    if kernel.kind == RBF:
        return np.ones(X.shape[1])
    if kernel.kind == LINEAR:
        return np.einsum("ij,ij->j", X, X)
    out = np.empty(X.shape[1])
    _fill_diagonal(kernel, X, out)
    return out
