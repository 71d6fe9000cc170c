"""How well a model's answers match the truth. Each task has its own kind of scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Mask
from smo_gui.data.words import Figure, percent


class Answers(NamedTuple):
    y: Floats  # coded as in a Dataset
    # For classes, a column for each: the f of the machine that sets it against the row's own.
    decisions: Floats
    rankings: Floats  # For classes, a column for each: the higher, the likelier that class is.

    @classmethod
    def joined(cls, parts: list[Answers]) -> Answers:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Measure(NamedTuple):
    """One number by which models are compared."""

    title: str
    is_share: bool = True  # from 0 to 1, and more is better. Otherwise less is
    show: Callable[[float], str] = percent


@dataclass(frozen=True, eq=False)
class Scores(ABC):
    data: Dataset
    answers: Answers

    wrong_title: ClassVar[str] = ""  # in the legend, for the crosses

    def __len__(self) -> int:
        return len(self.data)

    @property
    def wrong(self) -> Mask:
        """The rows that get a cross."""
        return np.zeros(len(self), bool)

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    @abstractmethod
    def headline(self) -> str: ...

    @property
    @abstractmethod
    def summary(self) -> str:
        """For the status line."""

    @abstractmethod
    def figures(self, training: Scores) -> dict[str, Figure]:
        """`training` is these scores themselves, unless they are of test points."""

    @abstractmethod
    def facts(self, training: Scores) -> dict[str, Any]:
        """The same, for programs."""

    def beats_baseline(self, training: Scores) -> bool | None:
        """Return whether these scores clearly beat the baseline, or None if there is none."""
        return None

    @property
    def training_headline(self) -> str:
        """The headline for scores on the rows that the model was trained on."""
        return self.headline

    @property
    def further_facts(self) -> dict[str, Any]:
        """What a report of cross-validation gives beside the measures that tuning can aim at."""
        return {}

    def measure(self, name: str) -> float:
        return getattr(self, name)
