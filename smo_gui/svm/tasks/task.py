"""What every task offers."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Mask, Schema
from smo_gui.data.targets import Target
from smo_gui.language import tr
from smo_gui.smo.certificate import PerGroup
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.scores import Answers, Measure, Scores


class Rows(NamedTuple):
    """What a task needs to know of one machine's training points."""

    y: Floats  # ±1 for a pair of classes
    weights: Floats  # each multiplies its row's bound
    diag: Floats  # K(x, x)


class Terms(NamedTuple):
    """A task's part of the dual in smo/dual.py. The kernel gives the rest."""

    p: Floats
    low: Floats
    high: Floats
    start: Floats  # a feasible β, which sets the sums that stay fixed
    group: Mask
    size: float = 1.0  # the box grows with it: C
    origin: float = 0.0  # taken from p, and added to b, so that a far target loses no digits
    unit: float = 1.0  # about the size of f on ordinary rows
    residual_cap: float = math.inf  # see `Goal`


class Reading(NamedTuple):
    """How β becomes f = gain · Σ βK + bias."""

    gain: float
    bias: float
    margin: float  # how far the dashed lines lie from the solid one, in f


class Notation(NamedTuple):
    """For the Step tab, where β = sign · α. Texts are marked for translation."""

    sign: str  # its letter; none if every β is positive
    bound: str  # on α
    tested: str  # what the conditions are about: y·f, f or E
    error: str  # E
    conditions: tuple[str, str, str]  # KKT, for α = 0, a free α, and α at its bound
    remark: str = ""

    def condition(self, alpha: float, bound: float) -> str:
        return tr(self.conditions[0 if alpha <= 0 else 2 if alpha >= bound else 1])


class Task(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    target: ClassVar[Target]
    notation: Notation
    libsvm_type: ClassVar[str]
    dials: ClassVar[tuple[str, ...]]  # the settings that it reads. Tuning searches the first
    meanings: ClassVar[tuple[str, str]]  # what is true of a free vector, and of one at its bound
    measures: ClassVar[dict[str, Measure]] = {}  # what tuning can aim at: names in its scores
    copies = 1  # variables for each row
    n_groups = 1
    is_centred = True  # Σβ = 0, so a linear machine may move the origin
    ignores_constants = True  # A feature that is constant in training tells nothing of a target.
    sigma_per_spread = 1.0  # The default σ is this times the spread of the points.
    is_textbook = False  # two classes with C, which the teaching features are about
    may_be_flat = False  # whether a constant f leaves nothing to draw
    without_margin: Status | None = None  # how a run ends that finds w = 0, if that is a failure
    advice_without_margin = ""

    @abstractmethod
    def terms(self, rows: Rows, settings: Settings) -> Terms: ...

    @abstractmethod
    def scores(self, data: Dataset, answers: Answers) -> Scores: ...

    def lack(self, data: Dataset) -> tuple[str, str] | None:
        """Why there is nothing to learn yet: a title, and what to do."""
        return None

    def check(self, data: Dataset, settings: Settings) -> None:
        """Raises InputError for settings that this data rules out."""
        return

    def defaults(self, data: Dataset) -> dict[str, Any]:
        """The settings that follow the data."""
        return {"C": 1.0}

    def largest_nu(self, data: Dataset, settings: Settings) -> float:
        return 1.0

    def tuning_values(self, data: Dataset, settings: Settings, count: int) -> Floats:
        """Of the first dial."""
        return self.defaults(data)["C"] * np.logspace(-2.0, 3.6, count)

    def unit(self, terms: Terms, beta: Floats, grad: Floats, thresholds: PerGroup) -> float:
        """The size of f that the tolerance is a share of."""
        return terms.unit

    @abstractmethod
    def reading(self, terms: Terms, state: State, settings: Settings) -> Reading: ...

    def model_schema(self, schema: Schema) -> Schema:
        return schema


class State(NamedTuple):
    """Of a solver."""

    beta: Floats
    grad: Floats
    thresholds: PerGroup
    status: Status


def filled(bounds: Floats, total: float) -> Floats:
    """A start for a fixed sum: α at its bound in evenly spread rows, and free in one."""
    order = np.argsort(np.arange(len(bounds)) * (5**0.5 - 1) / 2 % 1)
    in_order = bounds[order]
    before = np.cumsum(in_order) - in_order
    alpha = np.empty(len(bounds))
    alpha[order] = (total - before).clip(0, in_order)
    return alpha
