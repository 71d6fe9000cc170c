"""What the plot of the data shows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.language import mark
from smo_gui.picture.frame import Frame
from smo_gui.picture.projection import Projection
from smo_gui.picture.relief import Lift, Turn
from smo_gui.picture.slices import Slice
from smo_gui.picture.viewport import bounds_around, wants_equal_scales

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
    "rows": mark("&Row numbers"),
    "grid": mark("Gri&d, to snap to"),
    "legend": mark("&Legend"),
}
# Further ones, for lectures.
IDEAS = {
    "normal": mark("&w and the margin's width"),
    "slack": mark("Each point's s&lack"),
    "rival": mark("A r&ival line to drag"),
    "loss": mark("The &hinge loss and the objective"),
}
HIDDEN_AT_FIRST = frozenset({"violators", "rows", "grid", *IDEAS})
ANSWER = frozenset({*PARTS, *IDEAS}) - {"points", "test", "rows", "grid", "legend", "rival"}


@dataclass(frozen=True, eq=False)
class Scene:
    points: Points
    frame: Frame | None = None
    greyed: bool = False  # the frame is of earlier points or settings
    selection: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    at_fault: Indices | None = None  # training rows of the user's own solution, marked instead
    hidden: frozenset[str] = HIDDEN_AT_FIRST
    target: Target = Target.CLASSES
    cut: Slice = Slice()  # noqa: RUF009
    title: str | None = None  # of an export, in place of the usual one
    rival: tuple[float, ...] = ()
    turn: Turn = Turn()  # noqa: RUF009

    @property
    def view(self) -> str:
        """The one that the frame could give."""
        return self.frame.subject.view if self.frame and self.projection else "data"

    @cached_property
    def projection(self) -> Projection | Lift | None:
        """Without one, the view is of the data."""
        if self.frame and self.frame.relief:
            return Lift(self.frame.relief, self.turn)
        return self.frame.projection if self.frame else None

    @cached_property
    def places(self) -> Floats:
        """Of the points, or in another view of its own."""
        if self.projection:
            return self.projection.places
        return self.points.kept.X if self.points.is_planar else self.cut.places(self.points.all)

    @property
    def usual_window(self) -> dict[str, Any]:
        """For its Page."""
        if self.projection:
            return {"bounds": self.projection.bounds, "equal_scales": False}
        is_map = self.points.is_planar and not self.points.is_curve
        return {
            "bounds": bounds_around(self.places),
            "equal_scales": is_map and wants_equal_scales(self.places),
        }

    @property
    def legend_needs(self) -> dict[str, Any]:
        """For its Page. Neither drawing nor training changes them, so the plot holds still."""
        schema = self.points.kept.schema
        is_long = len(schema.classes) > (4 if schema.is_signed else 0)
        return {"has_legend": "legend" not in self.hidden, "has_long_legend": is_long}

    def looks_like(self, other: Scene) -> bool:
        same = ("points", "frame", "greyed", "selection", "at_fault", "target")
        equal = ("cut", "hidden", "rival", "turn")
        return all(getattr(self, name) == getattr(other, name) for name in equal) and all(
            getattr(self, name) is getattr(other, name) for name in same
        )
