"""A part of the plane, laid out on a surface of some size."""

from dataclasses import dataclass
from typing import NamedTuple

from smo_gui.picture.style import Style
from smo_gui.picture.viewport import Bounds, Viewport

LEGEND_ROW, CAPTION_ROW = 21, 24
LEFT_MARGIN, RIGHT_MARGIN, _TOP, _BOTTOM = 68, 12, 8, 40
_NARROW, _WIDE = 620, 1000  # below these widths a usual legend, and a long one, has two rows


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    bounds: Bounds  # at least this much is shown
    equal_scales: bool
    style: Style
    has_legend: bool = True
    has_long_legend: bool = False
    has_caption: bool = False

    @property
    def legend_rows(self) -> int:
        one_row = (_WIDE if self.has_long_legend else _NARROW) * self.style.zoom
        return self.has_legend * (2 if self.width < one_row else 1)

    @property
    def area(self) -> Area:
        """Inside the axes. The margins never depend on the data, so that the plot holds still."""
        above = _TOP + LEGEND_ROW * self.legend_rows + CAPTION_ROW * self.has_caption
        left, top, right, bottom = (
            round(m * self.style.zoom) for m in (LEFT_MARGIN, above, RIGHT_MARGIN, _BOTTOM)
        )
        return Area(
            left, top, max(self.width - left - right, 20), max(self.height - top - bottom, 20)
        )

    @property
    def viewport(self) -> Viewport:
        viewport = Viewport(self.bounds, *self.area[2:])
        return viewport.with_equal_scales() if self.equal_scales else viewport
