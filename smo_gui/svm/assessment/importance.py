"""Which features matter: to a trained model, and by themselves."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.encoder import Encoder
from smo_gui.data.progress import Progress, no_progress, still_at
from smo_gui.data.targets import Target
from smo_gui.data.words import feature_titles, one_line
from smo_gui.language import mark
from smo_gui.svm.solution import Solution

MOST_PERMUTED = 1000  # features
_VISITS = 5e9  # to feature values, which set how many rows are tried
_ROWS = (100, 2000)
_MEANINGS = {
    Target.CLASSES: mark("The accuracy lost when a feature is shuffled"),
    Target.QUANTITY: mark("The RMSE gained when a feature is shuffled"),
    Target.NONE: mark("The share of answers that change when a feature is shuffled"),
}


class Ranking(NamedTuple):
    meaning: str  # marked for translation
    names: list[str]  # the most important first
    values: Floats
    are_shares: bool = False


def _sample(data: Dataset, count: int) -> Dataset:
    """Small data is gone through several times."""
    return data.take(np.resize(np.random.default_rng(0).permutation(len(data)), count))


def ranking_of(
    solution: Solution, test: Dataset | None, progress: Progress = no_progress
) -> Ranking:
    if not solution.plan.space.kernel.type.is_linear:
        return _by_shuffling(solution, test or solution.plan.data, progress)
    w = np.array([fit.machine.scaled_w for fit in solution.fits])
    values = w[0] if len(w) == 1 else np.sqrt(np.mean(w**2, axis=0))
    names = solution.plan.space.encoder.names(solution.plan.data.schema)
    order = np.argsort(-np.abs(values), kind="stable")
    one, several = (
        mark("Weights, in scaled units"),
        mark("Root mean square weights, in scaled units"),
    )
    return Ranking(
        one if len(w) == 1 else several, [one_line(names[k], 60) for k in order], values[order]
    )


def _by_shuffling(solution: Solution, data: Dataset, progress: Progress) -> Ranking:
    """Permutation importance (Breiman, 2001). Ties go to the feature that moves f most."""
    model, target, width = solution.model, solution.plan.task.target, data.X.shape[1]
    if width > MOST_PERMUTED:
        return Ranking(
            mark("Too many to rank by shuffling: try the linear kernel."), [], np.zeros(0)
        )
    cost = width * sum(member.machine.scaled_vectors.size for member in model.members)
    data = _sample(data, int(np.clip(_VISITS / max(cost, 1), *_ROWS)))
    f, rng = model.decisions(data.X, still_at(progress, 0.0)), np.random.default_rng(0)
    truth = solution.y_of(f) if target is Target.NONE else data.y

    def loss(f: Floats) -> float:
        y = solution.y_of(f)
        return float(
            np.mean((y - truth) ** 2) ** 0.5 if target is Target.QUANTITY else np.mean(y != truth)
        )

    gains, moves = np.zeros(width), np.zeros(width)
    for feature in range(width):
        X = data.X.copy()
        X[:, feature] = rng.permutation(X[:, feature])
        shuffled = model.decisions(X, still_at(progress, feature / width))
        gains[feature], moves[feature] = loss(shuffled) - loss(f), np.abs(shuffled - f).mean()
    order, names = np.lexsort([-moves, -gains]), feature_titles(data.schema)
    return Ranking(
        _MEANINGS[target], [names[k] for k in order], gains[order], target is not Target.QUANTITY
    )


def most_telling(data: Dataset) -> list[int]:
    """The features in order of how much of their variance lies between the target's levels."""
    data = _sample(data, min(len(data), _ROWS[1]))
    encoder = Encoder.fit("standard", data)
    X = encoder.apply(data.X)
    levels = (
        data.y
        if data.schema.classes
        else np.searchsorted(np.quantile(data.y, np.arange(1, 8) / 8), data.y)
    )
    groups = [X[levels == level] for level in np.unique(levels)]
    between = sum(len(each) * (each.mean(axis=0) - X.mean(axis=0)) ** 2 for each in groups)
    merits = np.zeros(data.X.shape[1])
    sources = encoder.coding.sources if encoder.coding else np.arange(len(merits))
    np.maximum.at(merits, sources, np.round(between / len(X) / X.var(axis=0).clip(min=1e-12), 9))
    return np.argsort(-merits, kind="stable").tolist()
