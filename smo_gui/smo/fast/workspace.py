"""What the `fast` solver prepares for some points and a kernel. It serves any p and any box."""

from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.progress import Progress
from smo_gui.smo.fast.row_cache import RowCache
from smo_gui.smo.fast.subproblem import MANY_FEATURES, Scratch
from smo_gui.smo.kernel_sums import KernelSums
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.sums.blocks import Blocks, whole_panels

_WORTH_BLOCKS = 10_000  # feature values in all


class Workspace:
    """For one thread at a time."""

    def __init__(self, kernel: Kernel, X: Floats, copies: int) -> None:
        """There are that many variables for each of the points X."""
        self.sums = KernelSums(kernel, X, is_kept=True)
        self.scratch = Scratch.for_points(copies * X.shape[1], len(X))
        self.has_whole = False  # whether the scratch's kernel rows are those of all the variables

    @cached_property
    def blocks(self) -> Blocks | None:
        """If they give the kernel's values, as they do with many features."""
        X = self.sums.X
        found = self.sums.shortcut if len(X) >= MANY_FEATURES and X.size > _WORTH_BLOCKS else None
        return found if isinstance(found, Blocks) and found.is_precise(found.factors) else None

    @cached_property
    def row_cache(self) -> RowCache:
        assert self.blocks
        return RowCache(self.blocks)

    def can_fill(self, count: int) -> bool:
        """Whether that many variables' kernel matrix can be had at once."""
        return count * whole_panels(count) <= len(self.scratch.rows) and self.blocks is not None

    def fill(self, variables: Indices, progress: Progress) -> int:
        """Put their kernel matrix in the scratch. Returns its size."""
        self.has_whole = False
        K = self.scratch.whole_matrix(len(variables), whole_panels(len(variables)))
        self.row_cache.fill(np.mod(variables, self.sums.X.shape[1]), K, progress)
        return K.size
