"""Which features matter: to a trained model, and by themselves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.encoder import Encoder
from smo_gui.data.progress import Progress, no_progress, still_at
from smo_gui.data.splits import most_folds
from smo_gui.data.targets import Target
from smo_gui.data.words import feature_titles, one_line
from smo_gui.language import mark
from smo_gui.svm.assessment.validation import Validation, cross_validate, why_not_scorable
from smo_gui.svm.solution import Solution

_FOLDS = 5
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


def assess(
    solution: Solution, test: Dataset | None, progress: Progress = no_progress
) -> Iterator[Validation | Ranking]:
    """Yield the cross-validated scores, and then the features' ranks if there are more than two.

    Features are shuffled in rows that the model has not seen: the test rows, or else the folds'.
    """
    plan, width = solution.plan, solution.plan.data.X.shape[1]
    is_linear, has_folds = plan.space.kernel.type.is_linear, not why_not_scorable(plan.settings)
    shuffles = 2 < width <= MOST_PERMUTED and not is_linear
    folds, trials = max(min(_FOLDS, most_folds(plan.data)), 2), list[Floats]()

    def shuffle_in_fold(fitted: Solution, unseen: Dataset, report: Progress) -> None:
        trials.append(_shuffling_costs(fitted, unseen, folds, report))

    if has_folds:
        inspect = shuffle_in_fold if shuffles and not test else None
        yield cross_validate(plan.data, plan.settings, folds, progress, inspect)
    if shuffles and (test or not has_folds):
        trials.append(_shuffling_costs(solution, test or plan.data, 1, still_at(progress, 1.0)))
    if trials:
        (gains, moves), names = np.mean(trials, axis=0), feature_titles(plan.data.schema)
        order, target = np.lexsort([-moves, -gains]), plan.task.target
        are_shares = target is not Target.QUANTITY
        yield Ranking(_MEANINGS[target], [names[k] for k in order], gains[order], are_shares)
    elif width > 2 and is_linear:
        yield _by_weights(solution)
    elif width > MOST_PERMUTED:
        yield Ranking(
            mark("Too many to rank by shuffling: try the linear kernel."), [], np.zeros(0)
        )


def _by_weights(solution: Solution) -> Ranking:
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


def _shuffling_costs(solution: Solution, data: Dataset, trials: int, progress: Progress) -> Floats:
    """Return each feature's permutation importance (Breiman, 2001), and how far it moves f.

    The second settles ties. The work is shared between this many `trials`.
    """
    model, target, width = solution.model, solution.plan.task.target, data.X.shape[1]
    cost = width * sum(member.machine.scaled_vectors.size for member in model.members)
    data = _sample(data, int(np.clip(_VISITS / max(cost, 1), *_ROWS)) // trials)
    f, rng = model.decisions(data.X, progress), np.random.default_rng(0)
    truth = solution.y_of(f) if target is Target.NONE else data.y

    def loss(f: Floats) -> float:
        y = solution.y_of(f)
        return float(
            np.mean((y - truth) ** 2) ** 0.5 if target is Target.QUANTITY else np.mean(y != truth)
        )

    costs = np.zeros((2, width))
    for feature in range(width):
        X = data.X.copy()
        X[:, feature] = rng.permutation(X[:, feature])
        shuffled = model.decisions(X, progress)
        costs[:, feature] = loss(shuffled) - loss(f), np.abs(shuffled - f).mean()
    return costs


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
