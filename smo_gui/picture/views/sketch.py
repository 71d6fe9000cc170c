"""A small chart's contents, laid out afresh as a figure of any size."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from smo_gui.picture.layers import Axis, Key, Labels, Layer, Lines, Marks, Patches, Picture
from smo_gui.picture.page import Page
from smo_gui.picture.style import Style
from smo_gui.picture.ticks import round_axis
from smo_gui.picture.viewport import Bounds

_LETTER, _LINE = 8, 16  # pixels


@dataclass
class Sketch:
    style: Style  # that its colours are from
    layers: dict[str, Layer] = field(default_factory=dict)
    anchors: dict[str, tuple[float, float]] = field(
        default_factory=dict
    )  # of labels, as pyqtgraph's
    legend: list[Key] = field(default_factory=list)


def sketch_view(
    sketch: Sketch, bounds: Bounds, axes: list[tuple[str, list | None]], page: Page
) -> Picture:
    """Each axis has its title, and its ticks unless round ones will do."""
    page = replace(page, bounds=bounds, has_legend=bool(sketch.legend))
    swaps = dict(zip(vars(sketch.style).values(), vars(page.style).values(), strict=True))

    def colour(old: str) -> str:
        return old[:-6] + swaps.get("#" + old[-6:], old)[-6:]

    def restyled(look: Any) -> Any:
        names = [name for name in ("colour", "outline", "fill") if getattr(look, name, None)]
        return look._replace(**{name: colour(getattr(look, name)) for name in names})

    layers: dict[str, Layer] = {}
    for name, layer in sketch.layers.items():
        if isinstance(layer, Lines):
            layer = layer._replace(stroke=restyled(layer.stroke))
        elif isinstance(layer, Marks):
            layer = layer._replace(symbols=tuple(map(restyled, layer.symbols)))
        elif isinstance(layer, Labels):
            size = np.array([_LETTER * len(layer.texts[0]) + 8, -_LINE]) * page.viewport.pixel_size
            layer = layer._replace(X=layer.X + (0.5 - np.array(sketch.anchors[name])) * size)
        layers[name] = restyled(layer) if isinstance(layer, Labels | Patches) else layer
    across, up = (
        round_axis(title, low, high, 7)
        if ticks is None
        else Axis(title, [tick for tick in ticks if low <= tick[0] <= high])
        for (title, ticks), (low, high) in zip(axes, (bounds[:2], bounds[2:]), strict=True)
    )
    legend = [Key(restyled(key.sample), key.title) for key in sketch.legend]
    return Picture(page, layers, (across, up), legend)
