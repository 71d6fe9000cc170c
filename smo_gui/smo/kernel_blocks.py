"""Blocks of kernel values from one matrix product, which pays when there are many features."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.native.threads import CORES, in_shares, serial_blas

LEAST_FEATURES = 20
_LARGEST_TERM = 1000.0  # beyond this, a product's terms cancel too many digits
_TILE = (128, 512)  # it stays in the processor's second cache


class Factors(NamedTuple):
    """K(zᵢ, xₖ) = 2^(left[i] · right[:, k])."""

    left: np.ndarray
    right: np.ndarray

    def fill(self, out: np.ndarray) -> np.ndarray:
        np.matmul(self.left, self.right, out=out)
        return np.exp2(out, out=out)


def factors_of(kernel: Kernel, Z: Floats, X: Floats) -> Factors | None:
    """For Z and X `by_feature`. None where rows are better computed one by one."""
    if not kernel.type.log_factors or len(X) < LEAST_FEATURES:
        return None
    left, right = kernel.type.log_factors(kernel.gamma, Z, X)
    return Factors(left, right) if np.abs(left).max() <= _LARGEST_TERM else None


def add_block_sums(factors: Factors, weights: Floats, out: Floats) -> None:
    """out[k] += Σᵢ weights[i] K(zᵢ, xₖ)."""

    def add_share(share: slice) -> None:
        tile = np.empty(_TILE)
        for start in range(share.start, share.stop, _TILE[1]):
            columns = slice(start, min(start + _TILE[1], share.stop))
            right = np.ascontiguousarray(factors.right[:, columns])
            for first in range(0, len(weights), _TILE[0]):
                rows = slice(first, first + _TILE[0])
                block = Factors(factors.left[rows], right)
                out[columns] += weights[rows] @ block.fill(
                    tile[: len(block.left), : right.shape[1]]
                )

    with serial_blas(), np.errstate(under="ignore"):
        in_shares(len(out), CORES, add_share)
