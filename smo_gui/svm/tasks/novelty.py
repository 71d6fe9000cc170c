"""No target: a frontier around the points, with f > 0 inside (Schölkopf and others, 2001)."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from smo_gui.data.dataset import SIGNED, Dataset, Floats, Mask, Schema
from smo_gui.data.extremes import without_extreme_values
from smo_gui.data.targets import Target
from smo_gui.data.words import Figure, percent
from smo_gui.language import mark, tr
from smo_gui.smo.certificate import PerGroup
from smo_gui.smo.referee import usual_size
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.scores import Answers, Scores
from smo_gui.svm.tasks.task import Notation, Reading, Rows, State, Task, Terms, filled


class OutlierScores(Scores):
    wrong_title = mark("outlier")

    @cached_property
    def wrong(self) -> Mask:
        return self.answers.y < 0

    @property
    def headline(self) -> str:
        return tr("{share} outliers", share=percent(self.errors / len(self)))

    @property
    def summary(self) -> str:
        return tr("{outliers:,} of {count:,} outside", outliers=self.errors, count=len(self))

    def figures(self, training: Scores) -> dict[str, Figure]:
        figures = {
            "inliers": Figure(
                tr("Inliers"), f"{len(self) - self.errors:,}", tr("On or inside the frontier")
            ),
            "outliers": Figure(tr("Outliers"), f"{self.errors:,}", tr("Outside the frontier")),
        }
        if training is not self:
            figures["training"] = Figure(
                tr("Outliers among the training points"),
                percent(training.errors / len(training)),
                tr("This is at most ν"),
            )
        return figures

    def facts(self, training: Scores) -> dict[str, Any]:
        test = {} if training is self else {"test_outliers": self.errors}
        return {"n_outliers": training.errors, **test}


class Novelty(Task):
    """Minimise ½‖w‖², with 0 ≤ αᵢ ≤ 1 and Σ αᵢ = νn."""

    name, title, target = "novelty", mark("Novelty detection"), Target.NONE
    libsvm_type, dials = "one_class", ("nu",)
    is_centred = False  # the plane parts the points from the origin itself
    ignores_constants = False  # A change in a feature that never changed is a novelty.
    sigma_per_spread = 2.0  # A narrower kernel leaves holes in the middle of the points.
    without_margin = Status.NO_MARGIN
    advice_without_margin = mark(
        "With this kernel the points surround the origin, so nothing can part them from it and "
        "there is no frontier. Use the RBF kernel."
    )
    notation = Notation(
        "",
        "1",
        "f",
        "f",
        (mark("α = 0 needs f ≥ 0"), mark("0 < α < 1 needs f = 0"), mark("α = 1 needs f ≤ 0")),
    )
    meanings = mark("These lie on the frontier"), mark("These lie outside the frontier, or on it")

    def terms(self, rows: Rows, settings: Settings) -> Terms:
        assert settings.nu is not None
        zeros, bounds = np.zeros(len(rows.y)), rows.weights
        start = filled(bounds, settings.nu * bounds.sum())
        return Terms(
            zeros, zeros, bounds, start, zeros > 0, unit=usual_size(np.abs(rows.diag)) ** 2
        )

    def unit(self, terms: Terms, beta: Floats, grad: Floats, thresholds: PerGroup) -> float:
        """Return the range of f over the ordinary rows, which is tiny under a wide kernel."""
        b = abs(thresholds[0])
        if 2 * np.count_nonzero((beta > 0) & (beta < terms.high)) > len(beta):
            return min(terms.unit, max(float(np.ptp(grad)), 1e-6 * b)) or 1.0  # Most have f = 0.
        ordinary = without_extreme_values(grad)
        return min(terms.unit, max(float(np.ptp(ordinary)), 1e-10 * b)) or 1.0

    def reading(self, terms: Terms, state: State, settings: Settings) -> Reading:
        """Free vectors lie at f = 0, give or take the tolerance. Lifting b keeps them inside."""
        b, inside = state.thresholds[0], state.grad[state.beta < terms.high]
        if state.status not in (Status.RUNNING, Status.GIVEN) and len(inside):
            clearance = settings.tol / 4 * self.unit(terms, *state[:3])
            b = max(b, float(inside.max()) + clearance + 1e-13 * abs(b))
        return Reading(1.0, b, 0.0)

    def scores(self, data: Dataset, answers: Answers) -> Scores:
        return OutlierScores(data, answers)

    def lack(self, data: Dataset) -> tuple[str, str] | None:
        return None if len(data) else (tr("No points"), tr("Click or spray to draw a cloud."))

    def model_schema(self, schema: Schema) -> Schema:
        return replace(schema, classes=SIGNED, against_rest=False, others=None)
