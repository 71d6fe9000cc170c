"""How well decision values match true classes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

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

    @property
    def recalls(self) -> list[float | None]:
        """The share of +1, and of −1, that is called so. None for a class without points."""
        totals = self.confusion.sum(axis=1).tolist()
        return [int(self.confusion[k, k]) / n if n else None for k, n in enumerate(totals)]

    def accuracy_of_always(self, sign: float) -> float:
        return float(np.mean(self.y == sign))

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


class Performance(NamedTuple):
    """How useful a model is, which its convergence says nothing about."""

    training: Scores
    test: Scores | None

    @property
    def leading(self) -> Scores:
        """Test points say more, where there are any."""
        return self.test or self.training

    @property
    def commonest(self) -> float:
        """The class of most training points."""
        return 1.0 if self.training.y.sum() > 0 else -1.0

    @property
    def baseline(self) -> float:
        return self.leading.accuracy_of_always(self.commonest)

    @property
    def only_answer(self) -> float | None:
        """The class that every training point is called, if there is one."""
        called = self.training.confusion.sum(axis=0)
        return None if called.all() else 1.0 if called[0] else -1.0

    @property
    def is_useful(self) -> bool:
        return self.only_answer is None and self.leading.accuracy > self.baseline + 1e-12
