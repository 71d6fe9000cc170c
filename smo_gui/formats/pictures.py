"""The picture formats and their limits."""

from collections.abc import Callable

from smo_gui.data.errors import InputError
from smo_gui.language import mark, tr
from smo_gui.picture.layers import Booklet, Picture

STILL_FORMATS = {
    ".png": mark("PNG image"),
    ".svg": mark("SVG drawing"),
    ".pdf": mark("PDF document"),
}
ANIMATION_FORMATS = {".gif": mark("Animated GIF")}
LEAST_SIDE, MOST_SIDE, MOST_ANIMATED_SIDE = 100, 16_000, 2_000  # pixels

# Gives a picture as the bytes of a file, for an extension and a number of pixels to each of the
# page's units. Drawing takes Qt, so it is handed in from above. ".ppm" is quickest.
Render = Callable[[Picture | Booklet, str, float], bytes]


def check_size(pixels: tuple[int, int], animated: bool) -> None:
    most = MOST_ANIMATED_SIDE if animated else MOST_SIDE
    if not all(LEAST_SIDE <= side <= most for side in pixels):
        raise InputError(
            tr(
                "Each side of that picture must be from {least} to {most:,} pixels.",
                least=LEAST_SIDE,
                most=most,
            )
        )


def layout_for(pixels: tuple[int, int], like: tuple[float, float]) -> tuple[float, float, float]:
    """A page's width and height, and its pixels per unit, so that it looks as one sized `like`."""
    ratio = min(pixels[0] / like[0], pixels[1] / like[1])
    return pixels[0] / ratio, pixels[1] / ratio, ratio
