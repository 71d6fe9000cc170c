"""The picture formats and their limits. The painting itself needs Qt, and is in `ui.drawing`."""

from smo_gui.data.errors import InputError

STILL_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
ANIMATION_FORMATS = {".gif": "Animated GIF"}
LEAST_SIDE, MOST_SIDE, MOST_ANIMATED_SIDE = 100, 16_000, 2_000  # pixels


def check_size(pixels: tuple[int, int], animated: bool) -> None:
    most = MOST_ANIMATED_SIDE if animated else MOST_SIDE
    if not all(LEAST_SIDE <= side <= most for side in pixels):
        raise InputError(f"Each side of that picture must be from {LEAST_SIDE} to {most:,} pixels.")
