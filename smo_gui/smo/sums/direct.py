"""Every kernel value in turn, which suits any kernel."""

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.smo.kernels import Kernel, kernel_values
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.native.threads import in_shares
from smo_gui.smo.native.vector_math import add_multiple

TILE = 1024  # this many kernel values stay in the processor's first cache
_VISITS_AT_ONCE = 200_000_000  # feature values


@compiled
def add_directly(
    kernel: Kernel, Z: Floats, weights: Floats, X: Floats, start: int, out: Floats, tile: Floats
) -> None:
    for offset in range(0, len(out), len(tile)):
        part = out[offset : offset + len(tile)]
        values = tile[: len(part)]
        for i in range(len(weights)):
            kernel_values(kernel, Z, i, X, start + offset, values)
            add_multiple(part, weights[i], values)


class Direct:
    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self._kernel, self._X = kernel, X
        self.at_once = max(_VISITS_AT_ONCE // X.size, 1)

    def sums(self, Z: Floats, weights: Floats) -> Floats:
        X, out = self._X, np.zeros(self._X.shape[1])

        def add_share(share: slice) -> None:
            tile = np.empty(TILE if len(X) <= 4 else TILE // 4)
            add_directly(self._kernel, Z, weights, X, share.start, out[share], tile)

        in_shares(len(out), len(weights) * len(out) * (len(X) + 8) / 20, add_share)
        return out
