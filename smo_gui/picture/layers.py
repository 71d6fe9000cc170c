"""All that a picture can be made of. Places are in the data's units, and sizes in pixels."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smo_gui.data.dataset import Floats, Indices
from smo_gui.picture.page import Page
from smo_gui.picture.viewport import Bounds

Palette = bytes | str  # 256 RGB triples, or the name of a well-known colour map


class Shape(Enum):
    CIRCLE = auto()
    TRIANGLE = auto()
    CROSS = auto()
    SQUARE = auto()
    DIAMOND = auto()
    WEDGE = auto()
    PENTAGON = auto()
    STAR = auto()


class Symbol(NamedTuple):
    shape: Shape
    radius: float
    outline: str
    width: float
    fill: str | None = None
    is_dashed: bool = False


class Stroke(NamedTuple):
    colour: str
    width: float
    dashes: tuple[float, float] | None = None  # on and off

    @property
    def is_opaque(self) -> bool:
        return len(self.colour) == len("#rrggbb")


class Field(NamedTuple):
    shades: NDArray[np.uint8]  # row 0 is at the bottom
    bounds: Bounds
    palette: Palette
    opacity: float = 1.0


class Lines(NamedTuple):
    curves: list[Floats]
    stroke: Stroke
    opacity: float = 1.0


class Marks(NamedTuple):
    X: Floats
    kinds: Indices  # each mark's place in `symbols`. Later marks cover earlier ones
    symbols: tuple[Symbol, ...]
    opacity: float = 1.0


class Labels(NamedTuple):
    X: Floats
    texts: tuple[str, ...]
    colour: str
    opacity: float = 1.0
    backing: str | None = None  # a colour that keeps them clear of what lies beneath


class Patches(NamedTuple):
    curves: list[Floats]  # their outlines
    colour: str
    opacity: float = 1.0


Layer = Field | Lines | Marks | Labels | Patches


class Key(NamedTuple):
    """One entry of the legend. A Field's first row is shown as a bar."""

    sample: Symbol | Stroke | Field | None
    title: str


class Axis(NamedTuple):
    title: str
    ticks: list[tuple[float, str]]
    has_names: bool = False  # which may be shortened, unlike numbers


@dataclass(frozen=True, eq=False)
class Picture:
    page: Page
    layers: dict[str, Layer]  # from the bottom up. A name keeps its kind of layer
    axes: tuple[Axis, Axis]  # across, and up
    legend: list[Key]
    caption: str = ""


class Booklet(NamedTuple):
    html: str  # its images are named by their place among the pictures
    pictures: list[Picture]
