"""Seeded, stratified splits: each part keeps the classes' proportions."""

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask
from smo_gui.data.errors import InputError
from smo_gui.language import tr


def _shuffled_classes(y: Floats, seed: int) -> list[Indices]:
    rng = np.random.default_rng(seed)
    return [rng.permutation(np.flatnonzero(y == code)) for code in np.unique(y)]


def hold_out(y: Floats, share: float, seed: int) -> Mask:
    """The test rows. Each class keeps at least one row to train on."""
    held = np.zeros(len(y), bool)
    for rows in _shuffled_classes(y, seed):
        held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return held


def fold_numbers(y: Floats, folds: int, seed: int) -> Indices:
    """For each row, the fold that tests it."""
    classes = _shuffled_classes(y, seed)
    if sum(len(rows) > 1 for rows in classes) < min(len(classes), 2):
        raise InputError(tr("Cross-validation needs two points of a class, and two of another."))
    if not 2 <= folds <= len(y):
        raise InputError(
            tr(
                "The number of folds must be from 2 to {most}, not {folds}.",
                most=len(y),
                folds=folds,
            )
        )
    numbers = np.empty(len(y), np.intp)
    numbers[np.concatenate(classes)] = np.arange(len(y)) % folds
    return numbers
