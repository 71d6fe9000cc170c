"""How well decision values match true classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Scores:
    y: Floats
    decisions: Floats

    @cached_property
    def wrong(self) -> Mask:
        return (self.decisions > 0) != (self.y > 0)

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    def accuracy(self) -> float:
        return 1 - self.errors / len(self.y)

    @cached_property
    def confusion(self) -> Indices:
        """Counts by true class (rows) and predicted class (columns), with +1 first."""
        return np.bincount(2 * (self.y < 0) + ~(self.decisions > 0), minlength=4).reshape(2, 2)

    @cached_property
    def roc(self) -> Floats | None:
        """False and true positive rates as the threshold falls; None without both classes."""
        if self.y.min() == self.y.max():
            return None
        order = np.argsort(-self.decisions)
        ends_of_ties = np.append(np.diff(self.decisions[order]) != 0, True)
        counts = np.cumsum([self.y[order] < 0, self.y[order] > 0], axis=1)[:, ends_of_ties]
        return np.column_stack([[0, 0], counts / counts[:, -1:]])

    @property
    def auc(self) -> float | None:
        return None if self.roc is None else float(np.trapezoid(self.roc[1], self.roc[0]))
