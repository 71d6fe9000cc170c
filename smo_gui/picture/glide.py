"""The pictures between two views: each point moves to its new place, and lines bend with them."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.picture.layers import Axis, Field, Layer, Lines, Marks, Patches, Picture
from smo_gui.picture.viewport import Bounds


def glide(start: Picture, end: Picture, share: float) -> Picture:
    """What has no counterpart fades. It is all laid out on the last page."""
    eased = share * share * (3 - 2 * share)

    def moved(X: Floats) -> Floats:
        return end.page.viewport.to_data(start.page.viewport.to_pixels(X).clip(-1e5, 1e5))

    def between(old: Floats, new: Floats) -> Floats:
        return (1 - eased) * moved(old) + eased * new

    def fading(layer: Layer) -> Layer:
        if isinstance(layer, Field):
            corners = moved(np.reshape(layer.bounds, (2, 2)).T)
            layer = layer._replace(bounds=Bounds(*corners.T.ravel().tolist()))
        elif isinstance(layer, Lines | Patches):
            layer = layer._replace(curves=list(map(moved, layer.curves)))
        else:
            layer = layer._replace(X=moved(layer.X))
        return layer._replace(opacity=layer.opacity * max(1 - 2.5 * share, 0))

    layers = {
        f"old {name}": fading(old) for name, old in start.layers.items() if name not in end.layers
    }
    for name, new in end.layers.items():
        old = start.layers.get(name)
        if isinstance(new, Marks) and isinstance(old, Marks) and len(old.X) == len(new.X):
            layers[name] = new._replace(X=between(old.X, new.X))
        elif isinstance(new, Lines) and isinstance(old, Lines) and _are_alike(old, new):
            layers[name] = new._replace(
                curves=list(map(between, old.curves, new.curves, strict=True))
            )
        else:
            layers |= {f"old {name}": fading(old)} if old else {}
            layers[name] = new._replace(opacity=new.opacity * max(2.5 * share - 1.5, 0))
    across, up = (Axis(axis.title, []) for axis in (start if share < 0.5 else end).axes)
    return replace(end, layers=layers, axes=(across, up))


def _are_alike(old: Lines, new: Lines) -> bool:
    return list(map(len, old.curves)) == list(map(len, new.curves))
