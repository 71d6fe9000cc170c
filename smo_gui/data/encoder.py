"""From a row of a table to the numbers that the kernel sees: fill, code and scale.

An encoder is fitted on training rows, and is then part of the model.
"""

from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.dataset import MAX_CELLS, Dataset, Floats, Indices, Schema
from smo_gui.data.errors import InputError
from smo_gui.language import tr

SCALINGS = ("none", "standard", "range")
_UNEVEN_SPREAD_RATIO = 10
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
    def fit(cls, method: str, data: Dataset) -> Encoder:
        coding = Coding.fit(data) if data.schema.needs_coding and len(data) else None
        X = coding.apply(data.X) if coding else data.X
        if method == "none" or not len(X):
            return cls(method, np.zeros(X.shape[1]), np.ones(X.shape[1]), coding)
        low, high = X.min(axis=0), X.max(axis=0)
        if method == "standard":
            shift, divisor = X.mean(axis=0), X.std(axis=0)
        else:
            shift, divisor = (low + high) / 2, (high - low) / 2
        varies = (low < high) & (divisor > 0)
        shift, divisor = np.where(varies, shift, low), np.where(varies, divisor, IGNORING)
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


def spread(X: Floats) -> float:
    """The default σ: the root of the summed variances, or 1 for points that do not spread."""
    return (float(np.sqrt(_variances(X).sum())) if len(X) else 0.0) or 1.0


def resolve_scale(scale: str, data: Dataset) -> str:
    """`auto` scales when one feature would drown another in every distance."""
    if scale != "auto":
        return scale
    if data.schema.categories:
        return "standard"
    X = Encoder.fit("none", data).apply(data.X) if data.schema.fills_gaps else data.X
    varying = [variance for variance in _variances(X).tolist() if variance] if len(X) else []
    is_uneven = varying and max(varying) > _UNEVEN_SPREAD_RATIO**2 * min(varying)
    return "standard" if is_uneven else "none"
