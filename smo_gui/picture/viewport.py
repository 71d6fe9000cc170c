"""Which part of the plane is shown, on how many pixels."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats

_GRID_PIXELS = 12
_FREE_AXES_RATIO = 5  # beyond this, equal scales would squash the points into a stripe
_PADDING = np.array([0.06, 0.09])  # more above and below, where a notice goes


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


def wants_equal_scales(X: Floats) -> bool:
    if len(X) < 5:
        return True
    low, high = sorted(np.ptp(X, axis=0))
    return bool(low == 0 or high <= _FREE_AXES_RATIO * low)


def bounds_around(X: Floats) -> Bounds:
    if not len(X):
        return Bounds(0, 10, 0, 10)
    low, high = X.min(axis=0), X.max(axis=0)
    spans = np.where(high > low, high - low, (high - low).max() or 10)
    reach = np.maximum(spans * (0.5 + _PADDING), 1e-11 * np.abs(high)).clip(min=1e-100)
    (left, bottom), (right, top) = (low + high) / 2 - reach, (low + high) / 2 + reach
    return Bounds(float(left), float(right), float(bottom), float(top))


class Viewport(NamedTuple):
    bounds: Bounds
    width: float
    height: float

    @property
    def pixel_size(self) -> tuple[float, float]:
        left, right, bottom, top = self.bounds
        return (right - left) / self.width, (top - bottom) / self.height

    def to_pixels(self, X: Floats) -> Floats:
        """From the top left corner, with y downwards."""
        pixels, (dx, dy) = np.empty((len(X), 2)), self.pixel_size
        pixels[:, 0] = (X[:, 0] - self.bounds.left) / dx
        pixels[:, 1] = (self.bounds.top - X[:, 1]) / dy
        return pixels

    def to_data(self, pixels: Floats) -> Floats:
        dx, dy = self.pixel_size
        return np.array([self.bounds.left, self.bounds.top]) + pixels * np.array([dx, -dy])

    def shows(self, pixels: Floats, margin: float) -> np.ndarray:
        x, y = pixels.T
        return (
            (x > -margin) & (x < self.width + margin) & (y > -margin) & (y < self.height + margin)
        )

    @property
    def grid_steps(self) -> Floats:
        """The finest power of ten that is easy to hit, along each axis."""
        return 10 ** np.ceil(np.log10(_GRID_PIXELS * np.array(self.pixel_size)))

    def snapped(self, X: Floats) -> Floats:
        digits = np.rint(-np.log10(self.grid_steps)).astype(int)
        return np.stack([np.round(X[..., axis], digits[axis]) + 0.0 for axis in (0, 1)], axis=-1)

    def with_equal_scales(self) -> Viewport:
        """Widened about its middle until a unit is as long across as it is up."""
        left, right, bottom, top = self.bounds
        half = max(self.pixel_size) / 2
        x, y, dx, dy = (left + right) / 2, (bottom + top) / 2, half * self.width, half * self.height
        return self._replace(bounds=Bounds(x - dx, x + dx, y - dy, y + dy))
