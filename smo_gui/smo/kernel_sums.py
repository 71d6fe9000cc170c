"""Sums of kernel values over many points, without ever holding a kernel matrix."""

from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.native.vector_math import add_multiple, dot
from smo_gui.smo.sums.blocks import Blocks
from smo_gui.smo.sums.direct import TILE, Direct, add_directly
from smo_gui.smo.sums.patches import Patches

_FEW_POINTS = 1500  # for patches
_FEW_VECTORS, _FEW_VECTORS_IF_KEPT = 100, 16  # they do not repay the points' preparation
_FEW_VISITS = 1_000_000  # to feature values


@compiled
def _add_products_with_w(Z: Floats, weights: Floats, X: Floats, out: Floats) -> None:
    for f in range(X.shape[0]):
        add_multiple(out, dot(weights, Z[f]), X[f])


class KernelSums:
    """At the points X, which are prepared once for any number of sums. Points are `by_feature`."""

    def __init__(self, kernel: Kernel, X: Floats, is_kept: bool = False) -> None:
        self._kernel, self.X = kernel, X
        self._few_vectors = _FEW_VECTORS_IF_KEPT if is_kept else _FEW_VECTORS

    @cached_property
    def shortcut(self) -> Blocks | Patches | None:
        kernel, X = self._kernel, self.X
        if Patches.suit(kernel, X):
            return Patches(kernel, X) if X.shape[1] > _FEW_POINTS else None
        return Blocks(kernel, X) if Blocks.suit(kernel, X) else None

    def add(self, Z: Floats, weights: Floats, out: Floats, progress: Progress = no_progress) -> int:
        """out[k] += Σᵢ weights[i] K(zᵢ, xₖ), and again for each further copy of X that `out` has.

        Returns the values that this stands for. If `progress` raises, `out` is unchanged.
        """
        X, count = self.X, self.X.shape[1]
        if not count:
            return 0
        copies = out.reshape(-1, count)
        if self._kernel.type.is_linear:
            for copy in copies:
                _add_products_with_w(Z, weights, X, copy)
            return int(np.count_nonzero(weights)) + count
        [used], direct, total = weights.nonzero(), Direct(self._kernel, X), np.zeros(count)
        is_large = len(used) > self._few_vectors and len(used) * X.size > _FEW_VISITS
        shortcut = self.shortcut if is_large and count > _FEW_VECTORS_IF_KEPT else None
        done = 0
        while done < len(used):
            if done:
                progress(0.0)
            method = shortcut or direct
            some = used[done : done + method.at_once]
            sums = method.sums(Z.take(some, axis=1), weights[some])
            if sums is None:
                shortcut = None
            else:
                total, done = total + sums, done + len(some)
        copies += total
        return len(used) * count


def add_kernel_sums(
    kernel: Kernel,
    Z: Floats,
    weights: Floats,
    X: Floats,
    out: Floats,
    progress: Progress = no_progress,
) -> int:
    return KernelSums(kernel, X).add(Z, weights, out, progress)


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
    add_directly(kernel, X[:, i : i + 1].copy(), np.ones(1), X, 0, row, np.empty(TILE))
    return row


def kernel_matrix(kernel: Kernel, X: Floats) -> Floats:
    """For a few hundred points."""
    return np.array([kernel_row(kernel, X, i) for i in range(X.shape[1])])
