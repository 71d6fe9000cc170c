"""What the plot of the data shows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.language import mark
from smo_gui.picture.frame import Frame

# The parts that the user can hide.
PARTS = {
    "field": mark("&Shading"),
    "boundary": mark("&Boundary"),
    "margins": mark("&Margins"),
    "ghosts": mark("&Other boundaries"),
    "points": mark("Training &points"),
    "test": mark("&Test points"),
    "support": mark("Support &vectors"),
    "errors": mark("&Errors"),
    "violators": mark("&KKT violators"),
    "legend": mark("&Legend"),
}
HIDDEN_AT_FIRST = frozenset({"violators"})


@dataclass(frozen=True, eq=False)
class Scene:
    points: Points
    frame: Frame | None = None
    greyed: bool = False  # the frame is of earlier points or settings
    selection: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    at_fault: Indices | None = None  # training rows of the user's own solution, marked instead
    hidden: frozenset[str] = HIDDEN_AT_FIRST
    target: Target = Target.CLASSES

    @property
    def legend_needs(self) -> dict[str, Any]:
        """For its Page. Neither drawing nor training changes them, so the plot holds still."""
        schema = self.points.kept.schema
        is_long = len(schema.classes) > (4 if schema.is_signed else 0)
        return {"has_legend": "legend" not in self.hidden, "has_long_legend": is_long}

    def looks_like(self, other: "Scene") -> bool:
        same = ("points", "frame", "greyed", "selection", "at_fault", "hidden", "target")
        return all(getattr(self, name) is getattr(other, name) for name in same)
