"""A quantity. Misses of up to ε cost nothing, so f has a tube around it.

Each row has two variables: α, which pulls f up to it, and α*, which pulls f down.
"""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.extremes import without_extreme_values
from smo_gui.data.targets import Target
from smo_gui.data.words import Figure, number
from smo_gui.language import mark, tr
from smo_gui.svm.settings import C_RANGE, Settings
from smo_gui.svm.tasks.scores import Answers, Measure, Scores
from smo_gui.svm.tasks.task import Notation, Reading, Rows, State, Task, Terms, filled

_FEWEST_CLIPPED = 10  # rows
_CAP_IN_DEVIATIONS = 3


def _root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


class QuantityScores(Scores):
    @cached_property
    def misses(self) -> Floats:
        return self.answers.y - self.data.y

    @property
    def rmse(self) -> float:
        return _root_mean_square(self.misses)

    @property
    def mae(self) -> float:
        return float(np.abs(self.misses).mean())

    @property
    def r2(self) -> float | None:
        """None for a constant target."""
        y = self.data.y
        return 1 - (self.rmse / float(y.std())) ** 2 if y.std() and np.ptp(y) else None

    def baseline(self, training: Scores) -> float:
        return _root_mean_square(self.data.y - training.data.y.mean())

    @property
    def headline(self) -> str:
        return tr("RMSE {value}", value=number(self.rmse))

    @property
    def summary(self) -> str:
        return self.headline

    @property
    def training_headline(self) -> str:
        return tr("Training RMSE {value}", value=number(self.rmse))

    def beats_baseline(self, training: Scores) -> bool:
        return self.rmse < 0.99 * self.baseline(training)

    def figures(self, training: Any) -> dict[str, Figure]:
        figures = {
            "baseline": Figure(
                tr("Predicting the mean"),
                number(self.baseline(training)),
                tr("The baseline's root mean square error. A useful model has less"),
            ),
            "mae": Figure(tr("MAE"), number(self.mae), tr("The mean absolute error")),
        }
        if self.r2 is not None:
            figures["r2"] = Figure(
                "R²", number(self.r2, 3), tr("The share of the target's variance that is explained")
            )
        if training is not self:
            figures["training"] = Figure(
                tr("RMSE on the training points"),
                number(training.rmse),
                tr("This flatters: the model has seen them"),
            )
        return figures

    @property
    def further_facts(self) -> dict[str, Any]:
        return {"mae": self.mae, "r2": self.r2}

    def facts(self, training: Any) -> dict[str, Any]:
        parts = {"train": training} | ({} if training is self else {"test": self})
        return {"baseline": self.baseline(training)} | {
            f"{part}_{name}": getattr(scores, name)
            for part, scores in parts.items()
            for name in ("rmse", "mae", "r2")
        }


def _target_scales(y: Floats) -> tuple[float, float]:
    """Return the target's clipped deviation, and the lesser of that and IQR/1.349.

    Both estimate a normal target's deviation. The second also suits the bulk of a skewed one.
    """
    if not len(y):
        return 1.0, 1.0
    y = np.sort(y)
    ordinary = without_extreme_values(y)
    ends = max(len(y) // 100, 1) if len(y) >= _FEWEST_CLIPPED else 0
    low, high = max(y[ends], ordinary[0]), min(y[-1 - ends], ordinary[-1])
    # If all but the clipped values are equal, those few may make the scale small but not large.
    deviation = float(y.clip(low, high).std()) if low < high else min(float(y.std()), 1.0)
    first, third = np.interp(np.array([0.25, 0.75]) * (len(y) - 1), np.arange(len(y)), y)
    deviation = deviation if y[0] < y[-1] and deviation else 1.0
    return deviation, min(deviation, float(third - first) / 1.349) or deviation


def _doubled(rows: Rows, C: float, epsilon: float) -> Terms:
    """β is all the α, and then all the −α*."""
    origin = float(np.median(rows.y))
    y, bounds, zeros = rows.y - origin, C * rows.weights, np.zeros(len(rows.y))
    p, low, high = (
        np.append(y - epsilon, y + epsilon),
        np.append(zeros, -bounds),
        np.append(bounds, zeros),
    )
    deviation, unit = _target_scales(y)
    start, group = np.zeros(len(p)), np.zeros(len(p), bool)
    return Terms(p, low, high, start, group, C, origin, unit, _CAP_IN_DEVIATIONS * deviation)


class Regression(Task):
    """Maximise Σ yᵢ(αᵢ − αᵢ*) − ε Σ (αᵢ + αᵢ*) − ½‖w‖², with 0 ≤ α, α* ≤ C and Σ (αᵢ − αᵢ*) = 0."""

    name, title, target = "regress", mark("Regression"), Target.QUANTITY
    libsvm_type, dials, copies = "epsilon_svr", ("C", "epsilon"), 2
    measures: ClassVar = {"rmse": Measure(mark("RMSE"), is_share=False, show=number)}
    notation = Notation(
        "s",
        "C",
        "E",
        "f − y + sε",
        (mark("α = 0 needs s·E ≥ 0"), mark("0 < α < C needs E = 0"), mark("α = C needs s·E ≤ 0")),
        mark(
            "A row has two α: one with s = +1 pulls f up to it, and one with s = −1 pulls f down."
        ),
    )
    meanings = mark("These lie on the tube's edge"), mark("These lie outside the tube")

    def terms(self, rows: Rows, settings: Settings) -> Terms:
        return _doubled(rows, settings.C, settings.epsilon)

    def reading(self, terms: Terms, state: State, settings: Settings) -> Reading:
        return Reading(1.0, terms.origin + state.thresholds[0], settings.epsilon)

    def scores(self, data: Dataset, answers: Answers) -> Scores:
        return QuantityScores(data, answers)

    def lack(self, data: Dataset) -> tuple[str, str] | None:
        return None if len(data) else (tr("No points"), tr("Click to place points for the curve."))

    def defaults(self, data: Dataset) -> dict[str, Any]:
        """C = 1 would predict a constant for a target in thousands."""
        deviation, bulk = _target_scales(data.y)
        return {"C": float(np.clip(deviation, *C_RANGE)), "epsilon": bulk / 10}


class NuRegression(Regression):
    """Without the ε term, but with Σα = Σα* = Cνn/2. Each half has its own b: they are b ± ε."""

    libsvm_type, dials, n_groups = "nu_svr", ("C", "nu"), 2
    notation = Regression.notation._replace(
        error="f − y",
        remark=mark(
            "A row has two α: one with s = +1 pulls f up to it, and one with s = −1 pulls f down. "
            "Each kind has a fixed sum and its own b, so a pair is of one kind."
        ),
    )

    def terms(self, rows: Rows, settings: Settings) -> Terms:
        assert settings.nu is not None
        terms, bounds = _doubled(rows, settings.C, 0.0), settings.C * rows.weights
        alpha = filled(bounds, settings.nu * bounds.sum() / 2)
        return terms._replace(start=np.append(alpha, -alpha), group=terms.low < 0)

    def reading(self, terms: Terms, state: State, settings: Settings) -> Reading:
        upper, lower = state.thresholds
        return Reading(1.0, terms.origin + (upper + lower) / 2, max((upper - lower) / 2, 0.0))
