"""What every task offers."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.scores import Scores


class Terms(NamedTuple):
    """A task's part of the dual in smo/dual.py. The kernel gives the rest."""

    p: Floats
    low: Floats
    high: Floats
    start: Floats  # a feasible β, which sets the sum that stays fixed


class Task(Protocol):
    levels: Mapping[str, tuple[float, ...]]  # the values of f to draw lines at, by layer

    def terms(self, data: Dataset, settings: Settings) -> Terms:
        """Raises InputError for data that the task cannot learn from."""

    def scores(self, data: Dataset, decisions: Floats) -> Scores: ...
