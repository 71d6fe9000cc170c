"""Two classes, y = ±1."""

from collections.abc import Mapping

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.errors import InputError
from smo_gui.language import tr
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.scores import Scores
from smo_gui.svm.tasks.task import Terms


def class_costs(data: Dataset, settings: Settings) -> tuple[float, float]:
    """C for −1, and for +1."""
    if settings.class_weight != "balanced":
        return float(settings.C), float(settings.C * float(settings.class_weight))
    negatives, positives = np.bincount(data.y > 0, data.weights).tolist()
    half = (negatives + positives) / 2  # each class gets half of the total weight
    return float(settings.C * half / negatives), float(settings.C * half / positives)


def terms_at(data: Dataset, costs: tuple[float, float]) -> Terms:
    """With β = αy, the linear term Σα is Σyβ, and the box lies on the side of y."""
    signed = data.y if data.weights is None else data.y * data.weights
    low, high = np.minimum(signed, 0) * costs[0], np.maximum(signed, 0) * costs[1]
    return Terms(data.y, low, high, np.zeros(len(data)))


class Classification:
    """Maximise Σ αᵢ − ½ Σ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ), with 0 ≤ αᵢ ≤ C and Σ αᵢyᵢ = 0."""

    levels: Mapping[str, tuple[float, ...]] = {"boundary": (0,), "margins": (-1, 1)}

    def terms(self, data: Dataset, settings: Settings) -> Terms:
        if not data.has_both_classes:
            raise InputError(tr("Training needs points of both classes."))
        return terms_at(data, class_costs(data, settings))

    def scores(self, data: Dataset, decisions: Floats) -> Scores:
        return Scores(data.y, decisions)
