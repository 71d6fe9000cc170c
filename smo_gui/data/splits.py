"""Dividing rows between training and testing, so that a score holds for new data.

A random split keeps the classes' proportions. A split by group keeps all the rows of one group,
such as a patient, on one side. A split by time always tests on later rows than it trains on.
"""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices, Mask, Split
from smo_gui.data.errors import InputError
from smo_gui.data.words import one_line
from smo_gui.language import mark, tr

_DESCRIPTIONS = {
    ("random", False): mark("Rows are split at random."),
    ("group", False): mark("Rows with the same “{column}” stay together."),
    ("group", True): mark(
        "Rows with the same “{column}” stay together, because it is an ID that repeats."
    ),
    ("time", False): mark("Tests are on later rows, by “{column}”."),
    ("time", True): mark(
        "Tests are on later rows, because “{column}” makes them a series in time."
    ),
}


class Fold(NamedTuple):
    """The rows that one model of a cross-validation is trained on, and those it is tested on."""

    training: Mask
    test: Mask


def describe_split(split: Split) -> str:
    """Return a sentence that says how the rows are split, and why."""
    return tr(_DESCRIPTIONS[split.kind, split.is_guessed], column=one_line(split.column, 40))


def hold_out(data: Dataset, share: float, seed: int) -> Mask:
    """Return a mask of about that share of the rows, to test on. Some are left to train on."""
    if not (share and len(data)):
        return np.zeros(len(data), bool)
    if data.schema.split.kind == "time":
        steps = _time_steps(data)
        if not steps.any():
            raise InputError(_too_few(data.schema.split, 1, 2))
        is_late = steps >= max(np.sort(steps)[-max(round(share * len(data)), 1)], 1)
        if np.ptp(data.strata) and not np.ptp(data.strata[~is_late]):
            raise InputError(
                tr("The earlier rows are all of one class. Hold out less, or choose another split.")
            )
        return is_late
    group_of, strata = _shuffled_groups(data, seed)
    sizes = np.bincount(group_of)
    is_held = np.zeros(len(sizes), bool)
    for groups in strata:
        rows_so_far = np.append(0, np.cumsum(sizes[groups]))
        count = int(np.abs(rows_so_far - round(share * int(rows_so_far[-1]))).argmin())
        is_held[groups[: min(count, len(groups) - 1)]] = True
    if data.split_keys is not None and not is_held.any():  # Each class has only a few groups.
        if len(sizes) < 2:
            raise InputError(_too_few(data.schema.split, len(sizes), 2))
        is_held[max(strata, key=len)[0]] = True
    return is_held[group_of]


def most_folds(data: Dataset) -> int:
    """Return the largest number of folds that the rows can be divided into."""
    if data.split_keys is None:
        return len(data)
    if data.schema.split.kind == "time":
        return int(_time_steps(data).max(initial=0))
    return len(np.unique(data.split_keys, equal_nan=False))


def make_folds(data: Dataset, count: int, seed: int) -> list[Fold]:
    """Return the folds of a cross-validation. By time, the earliest rows are never tested."""
    class_sizes = np.unique(data.strata, return_counts=True)[1]
    if np.count_nonzero(class_sizes > 1) < min(len(class_sizes), 2):
        raise InputError(tr("Cross-validation needs two points of a class, and two of another."))
    if not 2 <= count <= len(data):
        message = mark("The number of folds must be from 2 to {most}, not {folds}.")
        raise InputError(tr(message, most=len(data), folds=count))
    is_by_time = data.schema.split.kind == "time"
    if count > (most := most_folds(data)):
        raise InputError(_too_few(data.schema.split, most + is_by_time, count + is_by_time))
    if is_by_time:
        return _forward_folds(_time_steps(data), count)
    group_of, strata = _shuffled_groups(data, seed)
    sizes = np.bincount(group_of)
    # Dealing out each class's groups from the largest down gives folds of about one size.
    order = np.concatenate([each[np.argsort(-sizes[each], kind="stable")] for each in strata])
    fold_of_group = np.empty(len(order), np.intp)
    fold_of_group[order] = np.arange(len(order)) % count
    fold_of = fold_of_group[group_of]
    return [Fold(fold_of != fold, fold_of == fold) for fold in range(count)]


def _shuffled_groups(data: Dataset, seed: int) -> tuple[Indices, list[Indices]]:
    """Return each row's group, and for each class the groups that belong to it, shuffled.

    In a random split each row is a group. A group of several classes belongs to its rarest, so
    that a rare class is spread over the parts.
    """
    group_of, class_of = np.arange(len(data)), data.strata
    if data.split_keys is not None:
        keys, group_of = np.unique(data.split_keys, return_inverse=True, equal_nan=False)
        _, classes, sizes = np.unique(data.strata, return_inverse=True, return_counts=True)
        rarity: Floats = np.argsort(np.argsort(sizes, kind="stable"))[classes].astype(float)
        class_of = np.full(len(keys), np.inf)
        np.minimum.at(class_of, group_of, rarity)
    rng = np.random.default_rng(seed)
    strata = [rng.permutation(np.flatnonzero(class_of == each)) for each in np.unique(class_of)]
    return group_of, strata


def _time_steps(data: Dataset) -> Indices:
    """Return each row's rank among the distinct times. An unknown time counts as the earliest."""
    assert data.split_keys is not None
    earliest = np.nanmin(data.split_keys, initial=np.finfo(float).max)
    return np.unique(np.nan_to_num(data.split_keys, nan=earliest), return_inverse=True)[1]


def _forward_folds(steps: Indices, count: int) -> list[Fold]:
    """Cut as scikit-learn's TimeSeriesSplit does, but never between rows of the same time."""
    size, places = len(steps) // (count + 1), np.arange(count)
    starts = np.sort(steps)[len(steps) - size * (count - places)]
    # Every fold needs a time of its own to test, and an earlier one to train on.
    starts = np.maximum.accumulate((starts - places).clip(1, steps.max() + 1 - count)) + places
    ends = np.append(starts[1:], steps.max() + 1)
    return [
        Fold(steps < start, (start <= steps) & (steps < end))
        for start, end in zip(starts, ends, strict=True)
    ]


def _too_few(split: Split, found: int, needed: int) -> str:
    return tr(
        "This split needs {needed} different values of “{column}”, and there are {found}. "
        "Choose another split, or for cross-validation fewer folds.",
        needed=needed,
        column=one_line(split.column, 40),
        found=found,
    )
