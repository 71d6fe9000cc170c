"""The Data view: the points in their plane, with the field, the lines and the marks of a fit."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask
from smo_gui.data.words import class_titles, feature_titles
from smo_gui.language import mark, tr
from smo_gui.picture.frame import GHOSTS, Frame, build_frame
from smo_gui.picture.layers import (
    Field,
    Key,
    Labels,
    Layer,
    Lines,
    Marks,
    Picture,
    Shape,
    Stroke,
    Symbol,
)
from smo_gui.picture.looks import (
    FULL_RADIUS,
    RING_WEIGHTS,
    mark_radius,
    shading_of,
    strokes_of,
    symbols_of,
)
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.ticks import round_axis
from smo_gui.teach.wording import caption_of

_GREYED = 0.3
_BUSY = 100  # beyond this many rings and crosses, the boundary gets a clear edge
_CROWD = 600  # beyond this many, they fade
_THRONG = 30_000  # beyond this many, marks that would be hidden are not drawn
_TICK_SPACING = 60  # pixels
_LINE_TITLES = {
    "boundary": "f = 0",
    "margins": "f = ±1",
    "optimum": mark("optimum"),
    "previous": mark("before the step"),
    "theirs": mark("yours"),
}


def data_view(scene: Scene, page: Page) -> Picture:
    """A frame that was built for an earlier page is moved into place."""
    view = _DataView(scene, page)
    viewport, spacing = page.viewport, _TICK_SPACING * page.style.zoom
    (left, right, bottom, top), names = viewport.bounds, feature_titles(scene.points.all.schema)
    axes = (
        round_axis(names[0], left, right, viewport.width / spacing),
        round_axis(names[1], bottom, top, viewport.height / spacing),
    )
    return Picture(page, view.layers, axes, view.legend)


def data_figure(scene: Scene, page: Page, detail: float) -> Picture:
    """For an export: with a caption, and its frame built for this page."""
    if not scene.frame:
        return data_view(scene, page)
    frame = build_frame(scene.frame.subject, page.viewport, scene.frame, detail)
    return captioned(replace(scene, frame=frame), page)


def captioned(scene: Scene, page: Page) -> Picture:
    caption = caption_of(scene.frame.subject.fit, scene.frame.test_scores) if scene.frame else ""
    return replace(data_view(scene, page), caption=caption)


def _uppermost(pixels: Floats, among: Mask) -> Mask:
    """The last mark in each cell of two pixels, which would hide the others there."""
    rows = np.flatnonzero(among)
    x, y = (pixels.take(rows, axis=0) / 2).astype(np.intp).T
    cells = x + (x.max() + 1) * y
    owners = np.empty(cells.max() + 1, np.intp)
    owners[cells] = rows
    kept = np.zeros(len(among), bool)
    kept[owners[cells]] = True
    return kept


class _DataView:
    """Each part adds its layers, from the bottom up, and its entries in the legend."""

    def __init__(self, scene: Scene, page: Page) -> None:
        self.layers: dict[str, Layer] = {}
        self.legend: list[Key] = []
        self._scene, self._viewport, self._style = scene, page.viewport, page.style
        self._radius = mark_radius(len(scene.points))
        self._symbols, self._samples = (symbols_of(r, page.style) for r in (self._radius, 3.0))
        self._opacity = _GREYED if scene.greyed else 1.0
        self._n_marked = 0
        frame = scene.frame
        if frame and self._shows("field"):
            palette = shading_of(page.style)
            self.layers["field"] = Field(
                frame.shades, frame.viewport.bounds, palette, self._opacity
            )
        self._add_points()
        if frame and not scene.greyed:
            self._add_support_vectors(frame)
            self._add_errors(frame)
            self._add_violators(frame)
        if frame:
            self._add_lines(frame)
        if frame and not scene.greyed and frame.subject.previous:
            self._add_pair(frame)

    def _shows(self, part: str) -> bool:
        return part not in self._scene.hidden

    def _marks(self, X: Floats, kinds: Indices | int, symbols: tuple[Symbol, ...]) -> Marks:
        pixels, kinds = self._viewport.to_pixels(X), np.broadcast_to(kinds, len(X))
        is_shown = self._viewport.shows(pixels, margin := 12 * self._style.zoom)
        if np.count_nonzero(is_shown) > _THRONG:
            is_shown = _uppermost(pixels + margin, is_shown)
        if is_shown.all():
            return Marks(X, kinds, symbols)
        return Marks(X.compress(is_shown, axis=0), kinds[is_shown], symbols)

    def _add_faded(self, name: str, X: Floats, kinds: Indices | int, *symbols: Symbol) -> None:
        """Thousands of rings or crosses would merge into a black blot."""
        marks = self._marks(X, kinds, symbols)
        self._n_marked += len(marks.X)
        self.layers[name] = marks._replace(opacity=min(_CROWD / (len(marks.X) or 1), 1) ** 0.7)

    def _add_points(self) -> None:
        points, samples = self._scene.points, symbols_of(FULL_RADIUS, self._style).points
        X, kinds = points.all.X, (points.all.y < 0) + 2 * points.is_test
        self._add_faded("selection", X[self._scene.selection], 0, self._symbols.selected)
        if not (self._shows("points") and self._shows("test")):
            shown = np.where(points.is_test, self._shows("test"), self._shows("points"))
            X, kinds = X[shown], kinds[shown]
        self.layers["points"] = self._marks(X, kinds, self._symbols.points)
        if self._shows("points") or len(X):
            self.legend += map(Key, samples, class_titles(points.all.schema))
        if len(points.test) and self._shows("test"):
            self.legend.append(Key(samples[2], tr("test")))

    def _add_support_vectors(self, frame: Frame) -> None:
        if not self._shows("support"):
            return
        fit = frame.subject.fit
        X, alpha, at_C = (
            fit.problem.data.X[fit.support],
            fit.alpha[fit.support],
            fit.at_bound[fit.support],
        )
        weights = np.rint((RING_WEIGHTS - 1) * alpha / alpha.max(initial=1e-300)).astype(np.intp)
        self._add_faded("at C", X[at_C], weights[at_C], *self._symbols.bound_rings)
        self._add_faded("free", X[~at_C], weights[~at_C], *self._symbols.free_rings)
        self.legend.append(Key(self._samples.free_rings[1], tr("support vector")))
        self.legend.append(Key(self._samples.bound_rings[2], tr("at C")))

    def _add_errors(self, frame: Frame) -> None:
        if not self._shows("errors"):
            return
        fit, test = frame.subject.fit, frame.subject.test
        places = fit.problem.data.X[fit.misclassified & self._shows("points")]
        if test and frame.test_scores and self._shows("test"):
            places = np.vstack([places, test.X[frame.test_scores.wrong]])
        self._add_faded("errors", places, 0, self._symbols.cross)
        self.legend.append(Key(symbols_of(4.0, self._style).cross, tr("wrong")))

    def _add_violators(self, frame: Frame) -> None:
        fit, places = frame.subject.fit, self._scene.at_fault
        if places is None and self._shows("violators"):
            places = fit.problem.data.X[fit.violators]
        if places is not None:
            self._add_faded("violators", places, 0, self._symbols.violator)
            self.legend.append(Key(self._samples.violator, tr("breaks KKT")))

    def _add_lines(self, frame: Frame) -> None:
        """Above all the marks, which would otherwise bury them."""
        strokes = strokes_of(self._style)
        shown = [n for n in frame.lines if self._shows("ghosts" if n in GHOSTS else n)]
        is_busy = self._n_marked > _BUSY or len(self._scene.points) > 2 * _CROWD
        for name, stroke in strokes.items():
            if name in shown:
                self.layers[name] = Lines(frame.lines[name], stroke, self._opacity)
            elif name == "halo" and is_busy and "boundary" in shown:
                self.layers[name] = Lines(frame.lines["boundary"], stroke, self._opacity)
        if not self._scene.greyed:
            self.legend += [Key(strokes[name], tr(_LINE_TITLES[name])) for name in shown]

    def _add_pair(self, frame: Frame) -> None:
        """Numbered as in the formulas, on short stems so that they cover neither point."""
        fit, style = frame.subject.fit, self._style
        if fit.record is None:
            return
        pair = fit.problem.data.X[[fit.record["first"], fit.record["second"]]]
        pixels = self._viewport.to_pixels(pair).clip(-1e4, 1e4)
        offsets = (self._radius + 11) * style.zoom * np.array([[-1, -1], [1, -1]])
        feet, badges = self._viewport.to_data(pixels), self._viewport.to_data(pixels + offsets)
        disc = Symbol(Shape.CIRCLE, 9, style.other, 1.6, style.other)
        self.layers["stems"] = Lines(
            list(np.stack([feet, badges], axis=1)), Stroke(style.other, 1.6)
        )
        self.layers["badges"] = Marks(badges, np.zeros(2, np.intp), (disc,))
        self.layers["numbers"] = Labels(badges, ("1", "2"), style.paper)
