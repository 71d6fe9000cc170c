"""The hinge loss with the points on it, and the objective as a bar in two parts."""

import math
from dataclasses import replace

import numpy as np

from smo_gui.data.words import number
from smo_gui.language import tr
from smo_gui.picture.layers import Key, Labels, Layer, Lines, Marks, Patches, Picture, Stroke
from smo_gui.picture.looks import mark_radius, point_symbols
from smo_gui.picture.page import Page
from smo_gui.picture.ticks import round_axis
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.fit import Fit
from smo_gui.teach.objective import objective_of

_MOST_POINTS = 5000


def loss_view(fit: Fit, page: Page) -> Picture:
    style, margins = page.style, fit.margins
    left = min(math.floor(margins.min()), -1) - 0.2
    right, top = max(3.2, -left), 1.45 * (1 - left)
    page = replace(page, bounds=Bounds(left, right, -0.05 * top, top))
    rows = np.flatnonzero(margins < right)
    rows = rows[:: len(rows) // _MOST_POINTS + 1]
    classes = np.array(fit.problem.pair)[(fit.problem.y[rows] > 0).astype(np.intp)]
    symbols = point_symbols(max(fit.problem.pair) + 1, False, mark_radius(len(rows)), style)
    hinge, errors = Stroke(style.ink, 2), Stroke(style.muted, 1.2, (4, 3))
    on_it = np.column_stack([margins[rows], (1 - margins[rows]).clip(min=0)])
    layers: dict[str, Layer] = {
        "errors": Lines([np.array([[left, 1], [0, 1], [0, 0], [right, 0]])], errors),
        "hinge": Lines([np.array([[left, 1 - left], [1, 0], [right, 0]])], hinge),
        "points": Marks(on_it, classes, symbols),
        **_bar(fit, page),
    }
    width, height = (side / (55 * style.zoom) for side in page.viewport[1:])
    across = round_axis("y·f", left, right, width)
    up = round_axis("ξ = max(0, 1 − y·f)", 0, 1 - left, 0.7 * height)
    legend = [Key(hinge, tr("hinge loss")), Key(errors, tr("counting errors"))]
    return Picture(page, layers, (across, up), legend)


def _bar(fit: Fit, page: Page) -> dict[str, Layer]:
    objective, viewport, style = objective_of(fit), page.viewport, page.style

    def place(share: float, down: float) -> list[float]:
        pixel = np.array([[viewport.width * (0.05 + 0.9 * share), down * style.zoom]])
        return viewport.to_data(pixel)[0].tolist()

    split = objective.half_norm / (objective.total or 1)
    slack = float((1 - fit.margins).clip(min=0).round(9).sum())
    parts = (
        ("½‖w‖²", number(objective.half_norm), (0, split), style.good),
        ("CΣξ", f"{number(objective.loss)},  Σξ = {number(slack)}", (split, 1), style.alert),
    )
    total = tr("objective = {value}", value=number(objective.total))
    layers: dict[str, Layer] = {"total": Labels(np.array([place(0.5, 14)]), (total,), style.ink)}
    for line, (name, value, (start, stop), colour) in enumerate(parts):
        corners = [place(start, 27), place(stop, 27), place(stop, 41), place(start, 41)]
        layers[name] = Patches([np.array(corners)], colour)
        at = np.array([place(0.5, 54 + 18 * line)])
        layers[f"{name}'s value"] = Labels(at, (f"{name} = {value}",), colour)
    return layers
