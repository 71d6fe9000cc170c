"""Extreme values, such as a mistyped 999999, which must not set a scale for the other rows.

A value is extreme if it is over five times as far from the median as every ordinary value. Up to
one value in twenty may be so, or one in five if they are a code such as −9999. A long but unbroken
tail therefore has no extreme values.
"""

import re

import numpy as np

from smo_gui.data.dataset import Floats, Mask

_TIMES_AS_FAR = 5
_ONE_IN = 20
_FEWEST_VALUES = 8  # Fewer values than this do not show what is ordinary.
_SAMPLE_SIZE = 256
_NINES = re.compile(r"-?99+(\.9+)?")


def sample_of_rows(X: Floats) -> Floats:
    """Return evenly spaced rows, few enough to be sorted at once."""
    return X[:: len(X) // _SAMPLE_SIZE + 1]


def sample_median(values: Floats) -> Floats:
    """Return the median of a sample of each row, or 0 if it is empty. No outlier moves it."""
    sample = np.sort(sample_of_rows(values.T).T)
    return sample[..., sample.shape[-1] // 2] if sample.size else np.zeros(sample.shape[:-1])


def _ordinary_limit(distances: Floats) -> float:
    """Return the largest of these distances from the median that is not extreme."""
    # Values at the median itself are not counted, or every value of a sparse column would be rare.
    distances = distances[distances > 0]
    if len(distances) < _FEWEST_VALUES:
        return np.inf
    count = max(len(distances) // _ONE_IN, 1) + 1
    largest = np.sort(np.partition(distances, -count)[-count:])
    [breaks] = np.nonzero(largest[1:] > _TIMES_AS_FAR * largest[:-1])
    return float(largest[breaks[0]]) if len(breaks) else np.inf


def extreme_values(X: Floats) -> Mask | None:
    """Return a mask of the extreme values in each column of X, or None if there are none."""
    if len(X) < _FEWEST_VALUES:
        return None
    # A sample rules out most columns quickly: four fifths of any column are ordinary.
    sample = np.sort(sample_of_rows(X), axis=0)
    centre = sample[len(sample) // 2]
    usual = np.sort(np.abs(sample - centre), axis=0)[len(sample) * 4 // 5 - 1]
    X = np.asfortranarray(X) if X.shape[1] < 8 else X  # NumPy reduces over short rows slowly.
    farthest = np.maximum(X.max(axis=0) - centre, centre - X.min(axis=0))
    found = None
    for column in np.flatnonzero(farthest > _TIMES_AS_FAR * usual):
        x = X[:, column]
        distances = np.abs(x - np.median(x))
        # All the copies of a code count as one value.
        place = distances.argmax()
        is_code = _NINES.fullmatch(f"{x[place]:.15g}") and 5 * np.sum(x == x[place]) <= len(x)
        counted = np.append(distances[x != x[place]], distances[place]) if is_code else distances
        if (limit := _ordinary_limit(counted)) < np.inf:
            found = np.zeros(X.shape, bool) if found is None else found
            found[:, column] = distances > limit
    return found


def without_extreme_values(values: Floats) -> Floats:
    """Return a vector's ordinary values, in their order."""
    extreme = extreme_values(values[:, None])
    return values if extreme is None else values[~extreme[:, 0]]


def without_extreme_rows(X: Floats) -> Floats:
    """Return X without the rows that are extremely far from its median point."""
    if len(X) < _FEWEST_VALUES:
        return X
    offsets = X - sample_median(X.T)
    distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    limit = _ordinary_limit(distances)
    return X if limit == np.inf else X[distances <= limit]
