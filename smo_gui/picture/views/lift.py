"""What lies under the points in the Lift view: the mesh, and the planes that cut it."""

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.words import feature_titles, one_line
from smo_gui.picture.layers import Labels, Layer, Lines, Patches, Stroke
from smo_gui.picture.relief import Lift
from smo_gui.picture.style import NEGATIVE, POSITIVE, Style, blend, faded

_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
_LEVEL_TITLES = {0.0: "f = 0", -1.0: "−1", 1.0: "+1"}


def landscape(lift: Lift, style: Style, hidden: frozenset[str]) -> dict[str, Layer]:
    relief, layers = lift.relief, dict[str, Layer]()
    ends = np.reshape(relief.floor, (2, 2)).T

    def seen(shares: Floats, height: float) -> Floats:
        places = ends[0] + shares * (ends[1] - ends[0])
        return lift.seen(np.column_stack([places, np.full(len(places), height)]))

    def add_mesh(name: str, colour: str) -> None:
        if "field" not in hidden:
            stroke = Stroke(blend(style.paper, colour, 0.55), 0.8)
            layers[name] = Lines(list(map(lift.seen, relief.lines[name])), stroke)

    base = relief.levels[0] if relief.levels else relief.heights[0]
    plane = seen(_CORNERS, base)
    margins = {
        level: seen(_CORNERS, level) for level in relief.levels[1:] * ("margins" not in hidden)
    }
    add_mesh("below", NEGATIVE)
    if relief.levels and "boundary" not in hidden:
        layers["plane"] = Patches([plane], faded(blend(style.paper, style.muted, 0.3), 0.5))
    layers["plane's edge"] = Lines([plane], Stroke(style.muted, 1.1))
    layers["margins' edges"] = Lines(
        [*margins.values()], Stroke(faded(style.muted, 0.6), 1, (4, 4))
    )
    add_mesh("above", POSITIVE)

    # Each feature is named beside the nearer of its two edges, and each plane at its right.
    beside = seen(np.array([[0.5, -0.1], [0.5, 1.1], [-0.1, 0.5], [1.1, 0.5]]), base).reshape(
        2, 2, 2
    )
    names = tuple(one_line(name, 24) for name in feature_titles(relief.points.all.schema))
    places = [pair[pair[:, 1].argmin()] - (0, 0.03) for pair in beside]
    for level, corners in ({base: plane} | margins).items() if relief.levels else ():
        if level == base or abs(corners[0, 1] - plane[0, 1]) > 0.08:
            places.append(corners[corners[:, 0].argmax()] + (0.11, 0))
            names += (_LEVEL_TITLES[level],)
    layers["names"] = Labels(np.array(places), names, style.muted, backing=style.paper)
    return layers
