"""A linear machine's geometry: w and the margin's width, each slack, and a rival line."""

import math

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.words import number
from smo_gui.language import tr
from smo_gui.picture.layers import Labels, Layer, Lines, Marks, Patches, Shape, Stroke, Symbol
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import faded
from smo_gui.picture.viewport import Viewport
from smo_gui.svm.fit import Fit
from smo_gui.teach.objective import Objective, has_objective, objective_of, rival_through

_ARROW, _HEAD, _TICK, _SCORE_WIDTH = 70, 11, 6, 310  # pixels
_MOST_SLACKS = 2000


def linear_fit(scene: Scene) -> Fit | None:
    """The one whose geometry can be drawn."""
    fit = scene.frame.subject.fit if scene.frame and not scene.greyed else None
    is_plane = scene.points.is_planar and not scene.projection
    is_linear = fit and fit.problem.settings.task == "classify" and fit.machine.is_linear
    return fit if fit and is_plane and is_linear and fit.has_boundary else None


def rival_ends(scene: Scene) -> Floats | None:
    """Where its two handles are, if it is shown."""
    fit = linear_fit(scene)
    if "rival" in scene.hidden or not (fit and has_objective(fit)):
        return None
    if scene.rival:
        return np.reshape(scene.rival, (2, 2))
    low, high = scene.places.min(axis=0), scene.places.max(axis=0)
    return low + (high - low) * np.array([[0.42, 0.15], [0.52, 0.85]])


def slack_lines(fit: Fit, page: Page) -> dict[str, Layer]:
    """From each point to its own margin, which is ξ/‖w‖ away."""
    w, rows = fit.machine.w, np.flatnonzero(fit.slack > 1e-3)[:_MOST_SLACKS]
    starts = fit.problem.points[rows]
    stops = starts + (fit.problem.y * fit.slack)[rows, None] * w / (w @ w)
    return {"slack": Lines(list(np.stack([starts, stops], axis=1)), Stroke(page.style.alert, 1.6))}


def normal_and_width(fit: Fit, page: Page) -> dict[str, Layer]:
    viewport, style, w = page.viewport, page.style, fit.machine.w
    if (chord := _chord(fit, viewport)) is None:
        return {}
    foot, middle = (chord[0] + share * (chord[1] - chord[0]) for share in (0.28, 0.68))
    bracket = viewport.to_pixels(middle + np.outer([-1, 1], w / (w @ w))).clip(-1e4, 1e4)
    out, along = (_unit(np.diff(ends, axis=0)[0]) for ends in (bracket, viewport.to_pixels(chord)))
    out, along, start = out * style.zoom, along * style.zoom, viewport.to_pixels(foot[None])[0]
    tip, side = start + _ARROW * out, np.array([-out[1], out[0]])
    head = tip + _HEAD * np.array([0 * out, 0.4 * side - out, -0.4 * side - out])
    ticks = [end + _TICK * np.array([-along, along]) for end in bracket]
    lines = [np.array([start, tip - 0.8 * _HEAD * out]), bracket, *ticks]
    beyond = bracket + np.outer([-1, 1], out * (14 + 46 * abs(out[0]) / style.zoom))
    points = viewport.to_pixels(fit.problem.points)
    room = [np.hypot(*(points - place).T).min() for place in beyond] * viewport.shows(beyond, -20)
    places = np.array([tip + 12 * out, beyond[np.argmax(room)]])
    texts = ("w", f"2/‖w‖ = {number(2 / np.hypot(*w), 3)}")
    return {
        "normal": Lines(list(map(viewport.to_data, lines)), Stroke(style.good, 2)),
        "arrowhead": Patches([viewport.to_data(head)], style.good),
        "normal's names": Labels(viewport.to_data(places), texts, style.good, backing=style.paper),
    }


def rival_line(fit: Fit, ends: Floats, page: Page, tells_optimum: bool) -> dict[str, Layer]:
    viewport, style, rival = page.viewport, page.style, rival_through(fit, ends)
    left, right, bottom, top = viewport.bounds
    middle, along = np.array([left + right, bottom + top]) / 2, _unit(ends[1] - ends[0])
    reach = math.hypot(right - left, top - bottom)
    line = ends[0] + np.outer((middle - ends[0]) @ along + np.array([-reach, reach]), along)
    half = rival.normal * min(rival.width / 2, reach)
    handle = Symbol(Shape.CIRCLE, 7, style.other, 2.2, style.paper)
    layers: dict[str, Layer] = {
        "rival's band": Patches(
            [np.vstack([line + half, line[::-1] - half])], faded(style.other, 0.1)
        ),
        "rival line": Lines([line], Stroke(style.other, 2.4)),
        "handles": Marks(ends, np.zeros(2, np.intp), (handle,)),
    }
    scores = [(tr("Your line"), rival.width, rival.objective, style.other)]
    if tells_optimum:
        scores.append((tr("The SVM"), 2 / np.hypot(*fit.machine.w), objective_of(fit), style.ink))
    across = _emptier_side(fit, page)
    for at, (name, width, objective, colour) in enumerate(scores):
        place = viewport.to_data(np.array([[across, (16 + 22 * at) * style.zoom]]))
        text = _score(name, width, objective)
        layers[f"score {at}"] = Labels(place, (text,), colour, backing=style.paper)
    return layers


def _emptier_side(fit: Fit, page: Page) -> float:
    """The middle of a label in whichever upper corner has fewer points, in pixels."""
    (x, y), width = page.viewport.to_pixels(fit.problem.points).T, page.viewport.width
    half = min(_SCORE_WIDTH * page.style.zoom, width) / 2
    is_high = y < 55 * page.style.zoom
    return min((half, width - half), key=lambda at: np.sum(is_high & (np.abs(x - at) < half)))


def _score(name: str, width: float, objective: Objective) -> str:
    if math.isinf(objective.total):
        return tr("{name} does not separate the classes", name=name)
    return tr(
        "{name}: margin {width}, objective {value}",
        name=name,
        width=number(width, 3),
        value=number(objective.total),
    )


def _unit(vector: Floats) -> Floats:
    return vector / (np.hypot(*vector) or 1)


def _chord(fit: Fit, viewport: Viewport) -> Floats | None:
    """The ends of the boundary within the view, the upper one first."""
    left, right, bottom, top = viewport.bounds
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]])
    f = fit.machine.decision(corners)
    sides = np.flatnonzero((f[:-1] > 0) != (f[1:] > 0))
    if len(sides) != 2:
        return None
    shares = f[sides] / (f[sides] - f[sides + 1])
    ends = corners[sides] + shares[:, None] * (corners[sides + 1] - corners[sides])
    return ends[np.argsort(-ends[:, 1])]
