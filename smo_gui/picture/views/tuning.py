"""The tuning map: cross-validated scores over C × σ, or a curve over C alone.

Its plane is counted in cells: the one in row r and column c has its middle at (c, r).
"""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.words import number
from smo_gui.language import tr
from smo_gui.picture.layers import (
    Axis,
    Field,
    Key,
    Layer,
    Lines,
    Marks,
    Picture,
    Shape,
    Stroke,
    Symbol,
)
from smo_gui.picture.page import Page
from smo_gui.picture.ticks import round_axis
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.assessment.tuning import TuningMap
from smo_gui.svm.settings import Settings
from smo_gui.teach.wording import SYMBOLS

_CONTRAST = 3  # spends most of the colours on the best scores
_CELL_SAMPLES = 40  # so that no viewer blurs the cells into each other
_OUT_OF_DATE = 0.35


def tuning_view(
    tuning: TuningMap, page: Page, present: Settings | None = None, is_current: bool = True
) -> Picture:
    is_share, title = tuning.measure.is_share, tr(tuning.measure.title)
    scores, sigmas, layers = (
        tuning.filled * (100 if is_share else 1),
        tuning.sigmas,
        dict[str, Layer](),
    )
    rows, columns = scores.shape
    room = 0.5 if is_share else 0.05 * scores.max() or 1
    low, high = (scores.min() - room, scores.max() + room) if sigmas is None else (-0.5, rows - 0.5)
    page = replace(page, bounds=Bounds(-0.5, columns - 0.5, low, high), equal_scales=False)
    zoom, area, legend = page.style.zoom, page.area, []
    if sigmas is None:
        curve = np.column_stack([np.arange(columns, dtype=float), scores[0]])
        layers["curve"] = Lines([curve], Stroke(page.style.accent, 2))
        up = round_axis(f"{title}, %" if is_share else title, low, high, 6)
    else:
        worst, best = (tuning.filled.min(), tuning.filled.max())[:: 1 if is_share else -1]
        shares = (tuning.filled - worst) / (best - worst or 1)
        cells = _shades(shares).repeat(_CELL_SAMPLES, 0).repeat(_CELL_SAMPLES, 1)
        layers["cells"] = field = Field(cells, page.bounds, "viridis")
        up = _log_axis("σ", sigmas, area.height / (26 * zoom))
        bar = field._replace(shades=_shades(np.linspace(0, 1, 64)[None]))
        legend += [Key(None, tuning.measure.show(worst)), Key(bar, tuning.measure.show(best))]

    markers = [("best", tr("best"), Shape.DIAMOND, 5.0, tuning.setting(*tuning.best))]
    if present:
        markers.insert(0, ("present", tr("present setting"), Shape.CIRCLE, 8.0, vars(present)))
    for name, title, shape, radius, setting in markers:
        x = _place_on(tuning.values, setting[tuning.dial] or 1)
        y = (
            np.interp(x, range(columns), scores[0])
            if sigmas is None
            else _place_on(sigmas, setting["sigma"] or 1)
        )
        # White under black can be read on any colour.
        symbols = (Symbol(shape, radius, "#ffffff", 4.5), Symbol(shape, radius, "#000000", 1.8))
        layers[name] = Marks(np.array([[x, y]] * 2), np.arange(2), symbols)
        legend.append(Key(Symbol(shape, min(radius, 6), page.style.ink, 1.6), title))
    if not is_current:
        layers = {name: layer._replace(opacity=_OUT_OF_DATE) for name, layer in layers.items()}
    return Picture(
        page,
        layers,
        (_log_axis(SYMBOLS[tuning.dial], tuning.values, area.width / (50 * zoom)), up),
        legend,
    )


def cell_at(tuning: TuningMap, place: Floats) -> tuple[int, int]:
    """The nearest cell's row and column."""
    row, column = np.rint(place[::-1]).clip(0, np.array(tuning.scores.shape) - 1)
    return int(row), int(column)


def _shades(shares: Floats) -> np.ndarray:
    return np.rint(255 * shares**_CONTRAST).astype(np.uint8)


def _place_on(axis: Floats, value: float) -> float:
    place = np.log(value / axis[0]) / (np.log(axis[-1] / axis[0]) or 1) * (len(axis) - 1)
    return float(np.clip(place, -0.5, len(axis) - 0.5))


def _log_axis(title: str, values: Floats, most: float) -> Axis:
    every = next(step for step in (2, 5, 7) if len(values) / step < most or step == 7)
    return Axis(title, [(k, number(values[k], 2)) for k in range(0, len(values), every)])
