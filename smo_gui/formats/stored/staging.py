"""How a project or a lesson is first shown. Changing it is no edit, and has no undo."""

from typing import NamedTuple

from smo_gui.language import mark
from smo_gui.picture.relief import Turn
from smo_gui.picture.scene import HIDDEN_AT_FIRST
from smo_gui.picture.viewport import Bounds

# What presentation mode can offer.
CONTROLS = {
    "kernel": mark("Kernel"),
    "C": "C",
    "sigma": "σ",
    "epsilon": "ε",
    "nu": "ν",
    "scale": mark("Scaling"),
    "pair": mark("Pair of classes"),
    "eraser": mark("&Eraser"),
    "views": mark("Views"),
    "train": mark("Timeline"),
    "tab": mark("The open tab"),
}


class Staging(NamedTuple):
    bounds: Bounds | None = None  # of the Data view
    view: str | None = None  # None: the usual one for its points
    hidden: frozenset[str] = HIDDEN_AT_FIRST
    tab: str | None = None
    controls: frozenset[str] = frozenset(CONTROLS) - {"scale", "eraser", "tab"}
    hides_answer: bool = False
    rival: tuple[float, ...] = ()  # two places on the line, one after the other
    turn: Turn = Turn()
