"""Classes. Each machine sets one against another, as y = −1 and y = +1."""

import math
from typing import ClassVar

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, class_numbers
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.data.words import class_name
from smo_gui.language import mark, tr
from smo_gui.smo.certificate import PerGroup
from smo_gui.smo.kernels import KERNELS
from smo_gui.smo.referee import NARROWEST_MARGIN, usual_size
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.svm.tasks.scores import Answers, Measure, Scores
from smo_gui.svm.tasks.task import Notation, Reading, Rows, State, Task, Terms, filled


def class_weights(data: Dataset, settings: Settings) -> Floats:
    """The factor on C for each class of the schema."""
    count, weight = len(data.schema.classes), settings.class_weight
    if weight != "balanced":
        return np.array([1.0, float(weight)]) if count == 2 else np.ones(count)
    totals = np.bincount(class_numbers(data.y), data.weights, count)
    share = totals.sum() / np.count_nonzero(totals)  # each class gets as much of the total weight
    return share / np.where(totals > 0, totals, share)


def _boxed(rows: Rows, C: float) -> Terms:
    """With β = αy, the linear term Σα is Σyβ, and the box lies on the side of y."""
    signed, count = C * rows.y * rows.weights, len(rows.y)
    low, high = np.minimum(signed, 0), np.maximum(signed, 0)
    return Terms(rows.y, low, high, np.zeros(count), np.zeros(count, bool), C)


class Classification(Task):
    """Maximise Σ αᵢ − ½ Σ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ), with 0 ≤ αᵢ ≤ C and Σ αᵢyᵢ = 0."""

    name, title, target = "classify", mark("Classification"), Target.CLASSES
    libsvm_type, dials, may_be_flat, is_textbook = "c_svc", ("C",), True, True
    measures: ClassVar = {
        "accuracy": Measure(mark("accuracy")),
        "balanced": Measure(mark("balanced accuracy")),
        "auc": Measure(mark("AUC"), show="{:.3f}".format),
    }
    notation = Notation(
        "y",
        "C",
        "y·f",
        "f − y",
        (mark("α = 0 needs y·f ≥ 1"), mark("0 < α < C needs y·f = 1"), mark("α = C needs y·f ≤ 1")),
    )
    meanings = mark("These lie on the margin"), mark("These are inside the margin or misclassified")

    def terms(self, rows: Rows, settings: Settings) -> Terms:
        return _boxed(rows, settings.C)

    def reading(self, terms: Terms, state: State, settings: Settings) -> Reading:
        return Reading(1.0, state.thresholds[0], 1.0)

    def scores(self, data: Dataset, answers: Answers) -> Scores:
        return ClassScores(data, answers)

    def largest_nu(self, data: Dataset, settings: Settings) -> float:
        """Rounded down to three digits, so that it can be typed."""
        nu = _least_even_pair(data, settings)[0] * (1 + 1e-12) if len(data) else 1.0
        digits = 2 - math.floor(math.log10(nu))
        return math.floor(nu * 10**digits) / 10**digits

    def lack(self, data: Dataset) -> tuple[str, str] | None:
        if not len(data):
            advice = tr("Click to place +1 points, and right-click to place −1 points.")
            return tr("No points"), advice
        if len(data.present_classes) > 1:
            return None
        if data.y[0] == 1:
            advice = tr("A boundary needs both classes: add a −1 point (right-click).")
        else:
            advice = tr("A boundary needs both classes: add a +1 point.")
        return tr("One class only"), advice

    def check(self, data: Dataset, settings: Settings) -> None:
        if len(data.present_classes) < 2:
            raise InputError(tr("Training needs points of two classes or more."))
        if len(data.schema.classes) > 2 and settings.class_weight not in (1, "balanced"):
            raise InputError(
                tr("A ratio of class weights needs two classes. With more, use balanced weights.")
            )


class HardMargin(Classification):
    """The same with no bound on α. Unless the classes can be separated, the dual has no maximum."""

    without_margin = Status.NOT_SEPARABLE
    notation = Notation(
        "y", "∞", "y·f", "f − y", (mark("α = 0 needs y·f ≥ 1"), mark("α > 0 needs y·f = 1"), "")
    )

    def terms(self, rows: Rows, settings: Settings) -> Terms:
        """The bound is finite, but the referee ends the run long before any α is near it."""
        out_of_reach = 1e3 / NARROWEST_MARGIN**2 / max(usual_size(rows.diag) ** 2, 1e-200)
        return _boxed(rows._replace(weights=np.ones(len(rows.y))), out_of_reach)

    def check(self, data: Dataset, settings: Settings) -> None:
        super().check(data, settings)
        if not KERNELS[settings.kernel].is_definite(settings.parameters):
            raise InputError(
                tr(
                    "A hard margin needs a positive semi-definite kernel. Choose another, or "
                    "lower C."
                )
            )


def _least_even_pair(data: Dataset, settings: Settings) -> tuple[float, int, int]:
    """The largest ν that every pair of classes can meet, and the pair that sets it."""
    weights = class_weights(data, settings)
    totals = np.bincount(class_numbers(data.y), data.weights, len(weights)) * weights
    by_size = sorted(data.present_classes, key=lambda number: totals[number])
    least, most = by_size[0], by_size[-1]
    return float(2 * totals[least] / (totals[least] + totals[most])), least, most


class NuClassification(Classification):
    """Minimise ½‖w‖², with 0 ≤ αᵢ ≤ 1 and Σ αᵢ = νn/2 in each class.

    Each class has its own b, which makes its margin f = 0. Half their difference is ρ, and f is
    divided by that to put the margins at ±1.
    """

    libsvm_type, dials, n_groups, is_textbook = "nu_svc", ("nu",), 2, False
    without_margin = Status.NO_MARGIN
    advice_without_margin = mark(
        "ν is too small for classes that overlap this much: the margin is 0. Raise ν."
    )
    notation = Notation(
        "y",
        "1",
        "E",
        "f",
        (mark("α = 0 needs y·E ≥ 0"), mark("0 < α < 1 needs E = 0"), mark("α = 1 needs y·E ≤ 0")),
        mark("Σα is fixed in each class. So a pair comes from one class, which has its own b."),
    )

    def terms(self, rows: Rows, settings: Settings) -> Terms:
        assert settings.nu is not None
        terms, is_negative = _boxed(rows, 1.0), rows.y < 0
        sides = (~is_negative, is_negative)
        # A fold may be a little less even than the whole.
        half = min(settings.nu * rows.weights.sum() / 2, *(rows.weights[s].sum() for s in sides))
        for side in sides:
            terms.start[side] = rows.y[side] * filled(rows.weights[side], half)
        return terms._replace(
            p=0 * rows.y, group=is_negative, unit=usual_size(np.abs(rows.diag)) ** 2
        )

    def unit(self, terms: Terms, beta: Floats, grad: Floats, thresholds: PerGroup) -> float:
        return abs(_rho(thresholds)) or terms.unit

    def reading(self, terms: Terms, state: State, settings: Settings) -> Reading:
        rho = _rho(state.thresholds)
        if state.status is Status.NO_MARGIN:
            rho = 1.0
        elif rho <= 0:  # on the way, the margins may have changed places
            rho = float(np.ptp(state.grad)) / 8 or 1.0
        return Reading(1 / rho, sum(state.thresholds) / 2 / rho, 1.0)

    def check(self, data: Dataset, settings: Settings) -> None:
        super().check(data, settings)
        most, rare, common = _least_even_pair(data, settings)
        if settings.nu and settings.nu > most * (1 + 1e-12):
            raise InputError(
                tr(
                    "ν = {nu:g} is too large: {rare} has too few points beside {common}. "
                    "The largest ν that works is {most:g}.",
                    nu=settings.nu,
                    rare=class_name(data.schema, rare),
                    common=class_name(data.schema, common),
                    most=self.largest_nu(data, settings),
                )
            )

    def tuning_values(self, data: Dataset, settings: Settings, count: int) -> Floats:
        """Falling, so that here too the smoothest model comes first."""
        return self.largest_nu(data, settings) * np.geomspace(0.95, 0.02, count)


def _rho(thresholds: PerGroup) -> float:
    return (thresholds[1] - thresholds[0]) / 2
