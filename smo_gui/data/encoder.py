"""From a row of a table to the numbers that the kernel sees: fill, code and scale.

An encoder is fitted on training rows, and is then part of the model.
"""

from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import MAX_CELLS, Dataset, Floats, Indices, Mask, Schema
from smo_gui.data.errors import InputError
from smo_gui.data.extremes import extreme_values, sample_of_rows, without_extreme_rows
from smo_gui.language import tr

SCALINGS = ("none", "standard", "trimmed", "range")
_UNEVEN_SPREAD_RATIO = 10
_SPARSE_SHARE = 0.9  # of zeros
_DOMINANT_RATIO = 30  # of one feature's deviation to a sparse table's typical value
_CONSTANT_TOLERANCE = 0.01  # of its value, or absolute for 0
# Training learns nothing from a constant feature. Divided by this, it is 0 for new points too.
IGNORING = 1e300
GAP = -2  # as a category


@dataclass(frozen=True, eq=False)
class Coding:
    """For each coded column. A number has one, and a text feature one for each category."""

    sources: Indices  # its feature
    is_indicator: np.ndarray
    values: Floats  # the category that it indicates; or the median, which fills its gaps

    @classmethod
    def fit(cls, data: Dataset) -> Coding:
        columns: list[tuple[int, bool, float]] = []
        for feature, x in enumerate(data.X.T):
            if data.schema.categories_of(feature) is None:
                columns.append((feature, False, median(x)))
            else:
                columns += [(feature, True, code) for code in np.unique(np.nan_to_num(x, nan=GAP))]
        if len(columns) * len(data) > MAX_CELLS:
            message = tr(
                "With a column for each category, the table would pass the limit of {limit:,} "
                "values. Leave out some of the text features.",
                limit=MAX_CELLS,
            )
            raise InputError(message)
        return cls(*map(np.array, zip(*columns, strict=True)))

    def apply(self, X: Floats) -> Floats:
        """A category that training never saw is 0 in all its feature's columns."""
        coded = X[:, self.sources]
        np.copyto(coded, np.where(self.is_indicator, GAP, self.values), where=np.isnan(coded))
        np.copyto(coded, coded == self.values, where=self.is_indicator)
        return coded

    def names(self, schema: Schema) -> list[str]:
        def name(feature: int, is_indicator: bool, value: float) -> str:
            if not is_indicator:
                return schema.features[feature]
            categories = schema.categories[feature] or ()
            return f"{schema.features[feature]} = {'?' if value == GAP else categories[int(value)]}"

        return list(map(name, self.sources, self.is_indicator, self.values, strict=True))


@dataclass(frozen=True, eq=False)
class Encoder:
    """x ↦ (coded x − shift) / divisor."""

    method: str
    shift: Floats
    divisor: Floats
    coding: Coding | None = None  # None for numbers without gaps

    @classmethod
    def fit(cls, method: str, data: Dataset, ignores_constants: bool = True) -> Encoder:
        """Fit to the training rows. Novelty detection must not ignore a constant feature."""
        coding = Coding.fit(data) if data.schema.needs_coding and len(data) else None
        X = coding.apply(data.X) if coding else data.X
        if method == "none" or not len(X):
            return cls(method, np.zeros(X.shape[1]), np.ones(X.shape[1]), coding)
        low, high = X.min(axis=0), X.max(axis=0)
        if method == "range":
            shift, divisor = (low + high) / 2, (high - low) / 2
        elif method == "trimmed" and (extreme := extreme_values(X)) is not None:
            shift, divisor = X.mean(axis=0, where=~extreme), X.std(axis=0, where=~extreme)
        else:
            shift, divisor = X.mean(axis=0), X.std(axis=0)
        varies = (low < high) & (divisor > 0)
        tolerance = _CONSTANT_TOLERANCE * np.where(np.abs(low) > 1e-100, np.abs(low), 1)
        shift = np.where(varies, shift, low)
        divisor = np.where(varies, divisor, IGNORING if ignores_constants else tolerance)
        if coding:
            shift[coding.is_indicator], divisor[coding.is_indicator] = 0, 1
        return cls(method, shift, divisor, coding)

    def coded(self, X: Floats) -> Floats:
        return self.coding.apply(X) if self.coding else X

    def apply(self, X: Floats) -> Floats:
        X = self.coded(X)
        return X if self.method == "none" else (X - self.shift) / self.divisor

    def names(self, schema: Schema) -> list[str]:
        """Of the coded columns."""
        return self.coding.names(schema) if self.coding else list(schema.features)

    def column_of(self, feature: int) -> int:
        return int(np.searchsorted(self.coding.sources, feature)) if self.coding else feature

    def seen(self, schema: Schema) -> Schema:
        """With a blank for each category that training did not see, so that none moves."""
        if not (self.coding and schema.categories):
            return schema
        known = set(zip(self.coding.sources.tolist(), self.coding.values.tolist(), strict=True))
        categories = tuple(
            names and tuple(name * ((feature, code) in known) for code, name in enumerate(names))
            for feature, names in enumerate(schema.categories)
        )
        return replace(schema, categories=categories)


def median(x: Floats) -> float:
    """Of what is there."""
    present = x[~np.isnan(x)]
    return float(np.median(present)) if len(present) else 0.0


def _variances(X: Floats) -> Floats:
    offsets = np.subtract(X.T, X[0][:, None], order="C")  # exactly 0 for a constant feature
    offsets -= offsets.sum(axis=1, keepdims=True) / len(X)
    return np.einsum("ij,ij->i", offsets, offsets) / len(X)


def _ordinary_variances(X: Floats, extreme: Mask | None) -> Floats:
    return _variances(X) if extreme is None else X.var(axis=0, where=~extreme)


def spread(X: Floats, extreme: Mask | None = None) -> float:
    """Return the root of the summed variances of the ordinary rows, or 1 if they do not spread.

    `extreme` marks the values that trimmed scaling left out, which are then left out here instead.
    """
    if not len(X):
        return 1.0
    variances = _ordinary_variances(without_extreme_rows(X) if extreme is None else X, extreme)
    return float(np.sqrt(variances.sum())) or 1.0


def automatic_scaling(data: Dataset) -> str:
    """Return the scaling that `auto` stands for. It scales if one feature would dominate."""
    if not len(data):
        return "none"
    X = data.X
    if data.schema.needs_coding:
        coding = Coding.fit(data)
        X = coding.apply(X)[:, ~coding.is_indicator]
    if not data.schema.categories and _is_sparse(X):
        return "none"
    extreme = extreme_values(X)
    varying = [variance for variance in _ordinary_variances(X, extreme).tolist() if variance]
    is_uneven = varying and max(varying) > _UNEVEN_SPREAD_RATIO**2 * min(varying)
    # Many rows with a code such as −9999 would widen the default σ, unless the scaling is trimmed.
    has_many_extremes = extreme is not None and 20 * extreme.any(axis=1).sum() > len(X)
    if not (is_uneven or data.schema.categories or has_many_extremes):
        return "none"
    return "standard" if extreme is None else "trimmed"


def _is_sparse(X: Floats) -> bool:
    """Return whether X is like word counts, where standardising would magnify the rare columns.

    An income beside a hundred 0/1 columns is not like that, since it would dominate the distances.
    """
    if np.count_nonzero(X) >= (1 - _SPARSE_SHARE) * X.size:
        return False
    sample = sample_of_rows(X)
    is_dense = np.count_nonzero(sample, axis=0) > len(sample) / 2
    rare = np.abs(sample[:, ~is_dense])
    if not (is_dense.any() and rare.any()):
        return True
    return spread(X[:, is_dense]) <= _DOMINANT_RATIO * float(np.median(rare[rare > 0]))
