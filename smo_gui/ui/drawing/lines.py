"""The boundary, the margins and the ghosts."""

from typing import NamedTuple

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from smo_gui.data.dataset import Floats
from smo_gui.ui.drawing.marks import is_raster
from smo_gui.ui.drawing.style import Style, faded

_OVERLAP = 0.4  # pixels; it hides the seams between the pieces of a solid line
_SEGMENT = 5.0  # pixels; short enough for a curve to look smooth


class Stroke(NamedTuple):
    title: str
    colour: str  # a field of Style
    opacity: float
    width: float
    dashes: tuple[float, float] | None = None  # on and off, in pixels


STROKES = {
    "boundary": Stroke("f = 0", "ink", 1.0, 2.0),
    "margins": Stroke("f = ±1", "ink", 0.7, 1.2, (6, 4)),
    "optimum": Stroke("optimum", "good", 0.4, 3.0),
    "previous": Stroke("before the step", "other", 0.75, 1.6, (2, 3)),
    "theirs": Stroke("yours", "other", 1.0, 2.4, (8, 3)),
}


def _segments(line: Floats, on: float, off: float) -> Floats:
    """The line cut into straight pieces: x₁, y₁, x₂, y₂ in each row."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    if not along[-1] < 1e6:  # an old frame under a far deeper zoom
        return np.empty((0, 4))
    scale = 1 if off else min(along[-1] / (12 * on), 1) or 1  # a tiny loop stays round
    starts = np.arange(0, along[-1], scale * (on + off))
    ends = (starts, starts + scale * on + (0 if off else _OVERLAP))
    return np.column_stack([np.interp(at, along, axis) for at in ends for axis in line.T])


def draw_lines(painter: QPainter, lines: list[Floats], stroke: Stroke, style: Style) -> None:
    """`lines` are in pixels."""
    if not lines:
        return
    pen = style.pen(faded(getattr(style, stroke.colour), stroke.opacity), stroke.width)
    if not is_raster(painter):
        if stroke.dashes:
            pen.setDashPattern([length / stroke.width for length in stroke.dashes])
        painter.setPen(pen)
        for line in lines:
            painter.drawPolyline([QPointF(x, y) for x, y in line.tolist()])
        return
    # Qt fills separate short segments many times faster than one long antialiased path.
    on, off = (length * style.zoom for length in stroke.dashes or (_SEGMENT, 0))
    segments = np.concatenate([_segments(line, on, off) for line in lines])
    if len(segments):
        painter.setPen(pen)
        painter.drawLines(shiboken6.wrapInstance(segments.ctypes.data, QLineF), len(segments))  # type: ignore[call-overload]
