"""How each thing on the plot looks. Hue and shape give the class, and ink is the model."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from smo_gui.picture.frame import FIELD_RANGE
from smo_gui.picture.layers import Shape, Stroke, Symbol
from smo_gui.picture.style import NEGATIVE, POSITIVE, Style, faded

FULL_RADIUS = 4.6
RING_WEIGHTS = 4


class Symbols(NamedTuple):
    points: tuple[Symbol, ...]  # +1 and −1; then the same for test points
    free_rings: tuple[Symbol, ...]  # from the lightest to the heaviest
    bound_rings: tuple[Symbol, ...]
    cross: Symbol
    violator: Symbol
    selected: Symbol


def mark_radius(count: int) -> float:
    """Smaller in a crowd."""
    sizes = ((300, FULL_RADIUS), (1000, 3.7), (4000, 2.8), (30_000, 1.9))
    return next((radius for most, radius in sizes if count <= most), 1.3)


@lru_cache(maxsize=32)
def symbols_of(radius: float, style: Style) -> Symbols:
    thin, weights = min(radius / FULL_RADIUS, 1) ** 0.7, range(RING_WEIGHTS)
    circle, triangle, ink = Shape.CIRCLE, Shape.TRIANGLE, style.ink
    return Symbols(
        points=(
            Symbol(circle, radius, style.point_outlines[0], 0.9 * thin**2, POSITIVE),
            Symbol(triangle, radius, style.point_outlines[1], 0.9 * thin**2, NEGATIVE),
            Symbol(circle, radius, style.accent, 1.5 * thin, style.paper),
            Symbol(triangle, radius, NEGATIVE, 1.5 * thin, style.paper),
        ),
        free_rings=tuple(
            Symbol(circle, 1.45 * radius + 2.4, ink, (1.4 + 0.4 * k) * thin**0.5) for k in weights
        ),
        bound_rings=tuple(
            Symbol(
                circle, 1.95 * radius, faded(ink, 0.8 * thin), (1 + 0.2 * k) * thin, is_dashed=True
            )
            for k in weights
        ),
        cross=Symbol(Shape.CROSS, 1.25 * radius, ink, 1.5 * thin**1.5),  # it reaches past the point
        violator=Symbol(Shape.SQUARE, 1.6 * radius + 2, style.alert, 1.4 * thin),
        selected=Symbol(circle, 1.6 * radius + 4.5, style.good, 1.6, faded(style.good, 0.2)),
    )


@lru_cache(maxsize=8)
def strokes_of(style: Style) -> dict[str, Stroke]:
    return {
        "optimum": Stroke(faded(style.good, 0.4), 3.0),
        "previous": Stroke(faded(style.other, 0.75), 1.6, (2, 3)),
        "theirs": Stroke(style.other, 2.4, (8, 3)),
        "margins": Stroke(faded(style.ink, 0.7), 1.2, (6, 4)),
        "halo": Stroke(style.paper, 5.0),
        "boundary": Stroke(style.ink, 2.0),
    }


@lru_cache(maxsize=8)
def shading_of(style: Style) -> bytes:
    """Nearly clear between the margins, and deeper beyond them."""
    f = (np.arange(256) - 127.5) * FIELD_RANGE / 128
    depth = np.interp(np.abs(f), [0, 0.9, 1.1, FIELD_RANGE], [0.13, 0.24, 0.56, 1.0])
    paper, negative, positive = (
        np.array(list(bytes.fromhex(name[1:]))) for name in (style.paper, NEGATIVE, POSITIVE)
    )
    hues = np.where(f[:, None] > 0, positive, negative)
    colours = paper + (hues - paper) * depth[:, None] * style.field_strength
    return np.rint(colours).astype(np.uint8).tobytes()
