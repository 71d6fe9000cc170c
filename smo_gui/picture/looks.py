"""How each thing on the plot looks. Hue and shape give the class, and ink is the model."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from smo_gui.picture.layers import Shape, Stroke, Symbol
from smo_gui.picture.style import CLASS_COLOURS, NEGATIVE, POSITIVE, Style, blend, faded
from smo_gui.picture.surfaces import FIELD_RANGE, Scheme

FULL_RADIUS = 4.6
RING_WEIGHTS = 4
VALUE_STEPS = 32  # colours, for points that show their target
_CLASS_SHAPES = (
    *(Shape.TRIANGLE, Shape.CIRCLE, Shape.SQUARE, Shape.DIAMOND),
    *(Shape.WEDGE, Shape.PENTAGON, Shape.STAR),
)
_SHAPE_SIZES = {Shape.SQUARE: 0.85, Shape.DIAMOND: 1.2}  # so that all look equally large


class Symbols(NamedTuple):
    free_rings: tuple[Symbol, ...]  # from the lightest to the heaviest
    bound_rings: tuple[Symbol, ...]
    cross: Symbol
    violator: Symbol
    selected: Symbol


def mark_radius(count: int) -> float:
    """Smaller in a crowd."""
    sizes = ((300, FULL_RADIUS), (1000, 3.7), (4000, 2.8), (30_000, 1.9))
    return next((radius for most, radius in sizes if count <= most), 1.3)


def _thinning(radius: float) -> float:
    return min(radius / FULL_RADIUS, 1) ** 0.7


def class_look(number: int) -> tuple[Shape, str]:
    """Seven shapes and eight colours tell 56 classes apart."""
    return _CLASS_SHAPES[number % len(_CLASS_SHAPES)], CLASS_COLOURS[number % len(CLASS_COLOURS)]


def _value_colour(share: float) -> str:
    """Orange for the low and blue for the high, as for f."""
    return blend("#f4f4f0", POSITIVE if share > 0.5 else NEGATIVE, abs(2 * share - 1))


@lru_cache(maxsize=32)
def point_symbols(count: int, by_value: bool, radius: float, style: Style) -> tuple[Symbol, ...]:
    """For that many classes, or steps of the target; then the same, hollow, for test points."""
    looks = [
        (Shape.CIRCLE, _value_colour(k / (count - 1))) if by_value else class_look(k)
        for k in range(count)
    ]
    thin, solid, hollow = _thinning(radius), [], []
    for shape, colour in looks:
        size, edge = radius * _SHAPE_SIZES.get(shape, 1), blend(colour, style.outline, 0.52)
        solid.append(Symbol(shape, size, edge, 0.9 * thin**2, colour))
        rim = style.accent if colour == POSITIVE else blend(colour, "#000000", 0.15 * by_value)
        hollow.append(Symbol(shape, size, rim, 1.5 * thin, style.paper))
    return (*solid, *hollow)


@lru_cache(maxsize=32)
def symbols_of(radius: float, style: Style) -> Symbols:
    thin, weights = _thinning(radius), range(RING_WEIGHTS)
    circle, ink = Shape.CIRCLE, style.ink
    return Symbols(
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
    dashed, solid = Stroke(faded(style.ink, 0.7), 1.2, (6, 4)), Stroke(style.ink, 2.0)
    return {
        "levels": Stroke(faded(style.ink, 0.3), 0.8),
        "optimum": Stroke(faded(style.good, 0.4), 3.0),
        "previous": Stroke(faded(style.other, 0.75), 1.6, (2, 3)),
        "theirs": Stroke(style.other, 2.4, (8, 3)),
        **dict.fromkeys(("margins", "tube", "clear"), dashed),
        "halo": Stroke(style.paper, 5.0),
        **dict.fromkeys(("boundary", "even", "weighted", "curve", "frontier", "rival"), solid),
        "borders": Stroke(style.ink, 1.7),
        "training": Stroke(style.other, 2.0, (8, 3)),
    }


@lru_cache(maxsize=32)
def shading_of(
    style: Style, scheme: Scheme = Scheme.MARGINS, classes: tuple[int, ...] = (0, 1)
) -> bytes:
    """The colour of each of the 256 shades."""
    shade, hues = np.arange(256), [class_look(number)[1] for number in classes or (0, 1)]
    side, away = (shade >= 128).astype(int), np.abs(shade - 127.5) / 128
    match scheme:
        case Scheme.MARGINS:  # nearly clear between the margins, and deeper beyond them
            depth = np.interp(away * FIELD_RANGE, [0, 0.9, 1.1, FIELD_RANGE], [0.13, 0.24, 0.56, 1])
        case Scheme.CHANCES:
            depth = 1.3 * away
        case Scheme.VALUES:
            depth = 2.2 * away
        case Scheme.TUBE:
            side, depth = np.ones(256, int), 0.6 * shade / 255
        case Scheme.FRONTIER:
            hues, depth = [style.muted, POSITIVE], np.where(side, 0.4 + 0.6 * away, 0.5 * away)
        case Scheme.RIVALS:
            hues, depth = [style.muted] * 2, 0.4 * side
        case Scheme.REGIONS:
            run = 256 // len(hues)
            side, depth = (shade // run).clip(max=len(hues) - 1), 1.3 * (shade % run) / (run - 1)
    paper, *tints = (np.array(list(bytes.fromhex(name[1:]))) for name in (style.paper, *hues))
    colours = paper + (np.array(tints)[side] - paper) * depth[:, None] * style.field_strength
    return np.rint(colours).astype(np.uint8).tobytes()
