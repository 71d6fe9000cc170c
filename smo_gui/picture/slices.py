"""Two features of a table as a plane, with the others held still."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.encoder import median
from smo_gui.data.words import one_line
from smo_gui.language import tr

Axes = tuple[int, int | None]  # None is the target if that is a quantity, and else a mere scatter

_SCATTER = 0.32  # of a category's band, to each side


def scatter(count: int, stream: int = 0) -> Floats:
    """From −1 to 1, and always the same for a row."""
    return np.random.default_rng(stream).uniform(-1, 1, count)


def typical_row(data: Dataset) -> Floats:
    """Each feature's median, or its commonest category."""

    def typical(feature: int, x: Floats) -> float:
        if not data.schema.categories_of(feature):
            return median(x)
        return float(np.bincount(x[x >= 0].astype(np.intp), minlength=1).argmax())

    return np.array([typical(feature, x) for feature, x in enumerate(data.X.T)])


class Slice(NamedTuple):
    """The defaults are for two numeric features, which are the plane themselves."""

    axes: Axes = (0, 1)
    anchor: tuple[float, ...] = ()  # every feature's value; none if the axes are all there is
    typical: tuple[float, ...] = ()  # where a gap in a number is drawn
    bands: tuple[int, ...] = (0, 0)  # along each axis: one for each category, and one for any gaps
    gap_bands: tuple[int, ...] = (-1, -1)
    row_name: str | None = None  # of the anchor; None for the typical row

    @classmethod
    def through(
        cls, row: Floats, typical: Floats, data: Dataset, axes: Axes, name: str | None
    ) -> Slice:
        counts = [len(data.schema.categories_of(k) or ()) if k is not None else 0 for k in axes]
        gaps = [
            n if n and np.isnan(data.X[:, k]).any() else -1
            for k, n in zip(axes, counts, strict=True)
        ]
        bands = tuple(max(count, gap + 1) for count, gap in zip(counts, gaps, strict=True))
        return cls(axes, tuple(row.tolist()), tuple(typical.tolist()), bands, tuple(gaps), name)

    @property
    def is_smooth(self) -> bool:
        """Whether both axes are numeric features."""
        return self.axes[1] is not None and not any(self.bands)

    @property
    def note(self) -> str:
        if len(self.anchor) <= len({*self.axes} - {None}):
            return ""
        if self.row_name is None:
            return tr("Slice: other features at medians")
        return tr("Slice: other features as in {row}", row=one_line(self.row_name, 30))

    def places(self, data: Dataset) -> Floats:
        if self.axes[1] is not None and not self.anchor:
            return data.X
        return np.column_stack([self._coordinates(data, axis) for axis in (0, 1)])

    def rows_at(self, places: Floats) -> Floats:
        if not self.anchor:
            return places[:, : 1 if self.axes[1] is None else 2]
        X = np.tile(self.anchor, (len(places), 1))
        for x, feature, bands, gap in zip(
            places.T, self.axes, self.bands, self.gap_bands, strict=True
        ):
            if feature is not None:
                codes = np.rint(x).clip(0, bands - 1)
                X[:, feature] = np.where(codes == gap, np.nan, codes) if bands else x
        return X

    def _coordinates(self, data: Dataset, axis: int) -> Floats:
        feature, bands = self.axes[axis], self.bands[axis]
        if feature is None:
            return scatter(len(data)) if data.schema.classes else data.y
        x = data.X[:, feature]
        if bands:
            return np.nan_to_num(x, nan=bands - 1) + _SCATTER * scatter(len(x), axis)
        return np.nan_to_num(x, nan=self.typical[feature]) if self.typical else x
