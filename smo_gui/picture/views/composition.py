"""The layers and the legend of a scene: its shading, its points with their marks, and its lines."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Dataset, Floats, Indices, Mask, class_numbers
from smo_gui.data.targets import Target
from smo_gui.data.words import class_titles, number, one_line
from smo_gui.language import mark, tr
from smo_gui.picture.frame import Frame
from smo_gui.picture.layers import Field, Key, Labels, Layer, Lines, Marks, Shape, Stroke, Symbol
from smo_gui.picture.looks import (
    FULL_RADIUS,
    RING_WEIGHTS,
    VALUE_STEPS,
    mark_radius,
    point_symbols,
    shading_of,
    strokes_of,
    symbols_of,
)
from smo_gui.picture.page import Page
from smo_gui.picture.relief import Lift
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import faded
from smo_gui.picture.surfaces import Curves, MarginGrid, Scheme, shades_of, surface_of, value_range
from smo_gui.picture.views import geometry
from smo_gui.picture.views.lift import landscape
from smo_gui.svm.fit import Fit

_GREYED = 0.3
_BUSY = 300  # beyond this many rings and crosses, the boundary gets a clear edge
_CROWD = 600  # beyond this many, they fade
_THRONG = 30_000  # beyond this many, marks that would be hidden are not drawn
_MOST_KEYS = 10  # classes in the legend
_LINES = {  # the part that hides each, and its title
    "boundary": ("boundary", "f = 0"),
    "even": ("boundary", "p = ½"),
    "weighted": ("boundary", mark("weighted boundary")),
    "curve": ("boundary", "f"),
    "frontier": ("boundary", mark("frontier")),
    "borders": ("boundary", ""),
    "rival": ("boundary", "y·f = 0"),
    "clear": ("margins", "y·f = 1"),
    "margins": ("margins", "f = ±1"),
    "tube": ("margins", "f ± ε"),
    "levels": ("margins", ""),
    "optimum": ("ghosts", mark("optimum")),
    "previous": ("ghosts", mark("before the step")),
    "theirs": ("ghosts", mark("yours")),
    "training": ("ghosts", mark("in training")),
}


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


class Composition:
    """Each part adds its layers, from the bottom up, and its entries in the legend."""

    def __init__(self, scene: Scene, page: Page, whole: bool = False) -> None:
        self.layers: dict[str, Layer] = {}
        self.legend: list[Key] = []
        self._places, frame = scene.places, scene.frame
        if scene.projection and scene.projection.points is not scene.points:  # it is a fit behind
            scene = replace(scene, points=scene.projection.points, selection=scene.selection[:0])
        self._scene, self._viewport, self._style, self._whole = (
            scene,
            page.viewport,
            page.style,
            whole,
        )
        self._radius = mark_radius(len(scene.points))
        self._symbols, self._samples = (symbols_of(r, page.style) for r in (self._radius, 3.0))
        self._opacity = _GREYED if scene.greyed else 1.0
        self._n_marked = 0
        surface, bounds, ghosts = None, self._viewport.bounds, {}
        lines: dict[str, Curves] = {}
        if isinstance(lift := scene.projection, Lift):
            self.layers |= landscape(lift, page.style, scene.hidden)
            names = ("boundary", "margins")[: len(lift.relief.levels)]
            lines = {name: list(map(lift.seen, lift.relief.lines[name])) for name in names}
        elif frame and frame.projection:
            surface = surface_of(
                frame.subject.solution, frame.subject.fit, MarginGrid(bounds, 400, 400)
            )
        elif frame and frame.subject.cut.axes == scene.cut.axes:
            surface, bounds, ghosts = frame.surface, frame.viewport.bounds, frame.ghosts
        if surface and self._shows("field"):
            palette = shading_of(page.style, surface.scheme, surface.classes)
            self.layers["field"] = Field(surface.shades, bounds, palette, self._opacity)
        if self._shows("grid") and not scene.projection:
            self._add_grid()
        linear = geometry.linear_fit(scene)
        if linear and self._shows("slack"):
            self.layers |= geometry.slack_lines(linear, page)
        self._add_points()
        if frame and not scene.greyed and frame.subject.solution.has_failed:
            self._add_conflict(frame)
        elif frame and not scene.greyed:
            self._add_support_vectors(frame)
            self._add_errors(frame)
            self._add_violators(frame)
        self._add_lines(surface.lines if surface else lines, ghosts)
        if linear:
            self._add_geometry(linear, page)
        if self._shows("rows"):
            self._add_row_numbers()
        if frame and not scene.greyed and frame.subject.previous:
            self._add_pair(frame)

    def _shows(self, part: str) -> bool:
        return part not in self._scene.hidden

    def _marks(self, X: Floats, kinds: Indices | int, symbols: tuple[Symbol, ...]) -> Marks:
        pixels, kinds = self._viewport.to_pixels(X), np.broadcast_to(kinds, len(X))
        is_shown = self._viewport.shows(pixels, margin := 12 * self._style.zoom)
        if np.count_nonzero(is_shown) > _THRONG:
            is_shown = _uppermost(pixels + margin, is_shown)
        if self._whole or is_shown.all():
            return Marks(X, kinds, symbols)
        return Marks(X.compress(is_shown, axis=0), kinds[is_shown], symbols)

    def _add_faded(self, name: str, X: Floats, kinds: Indices | int, *symbols: Symbol) -> None:
        """Thousands of rings or crosses would merge into a black blot."""
        marks = self._marks(X, kinds, symbols)
        self._n_marked += len(marks.X)
        self.layers[name] = marks._replace(opacity=min(_CROWD / (len(marks.X) or 1), 1) ** 0.7)

    def _add_geometry(self, fit: Fit, page: Page) -> None:
        if self._shows("slack"):
            self.legend.append(Key(Stroke(page.style.alert, 1.6), tr("slack")))
        if self._shows("normal"):
            self.layers |= geometry.normal_and_width(fit, page)
        if (ends := geometry.rival_ends(self._scene)) is not None:
            self.layers |= geometry.rival_line(fit, ends, page, self._shows("boundary"))

    def _add_grid(self) -> None:
        ends, lines = np.reshape(self._viewport.bounds, (2, 2)), []
        for axis, step in enumerate(self._viewport.grid_steps):
            for place in np.arange(np.ceil(ends[axis, 0] / step), ends[axis, 1] / step) * step:
                lines.append(np.where(np.arange(2) == axis, place, ends.T))
        self.layers["grid"] = Lines(lines, Stroke(faded(self._style.ink, 0.13), 1))

    def _add_row_numbers(self) -> None:
        """Of the training points, as the Step and Points tabs count them."""
        pixels = self._viewport.to_pixels(self._places[self._scene.points.training_rows])
        rows = np.flatnonzero(self._viewport.shows(pixels, 0))[:_CROWD]
        places = self._viewport.to_data(pixels[rows] + (self._radius + 9) * self._style.zoom)
        self.layers["rows"] = Labels(places, tuple(map(str, rows + 1)), self._style.muted)

    def _add_points(self) -> None:
        scene, points = self._scene, self._scene.points
        X, (kinds, count, by_value) = self._places, self._kinds()
        self._add_faded("selection", X[scene.selection], 0, self._symbols.selected)
        symbols = point_symbols(count, by_value, self._radius, self._style)
        shown = np.where(points.is_test, self._shows("test"), self._shows("points"))
        pair = scene.frame and scene.frame.subject.fit and scene.frame.subject.pair
        if pair and scene.target is Target.CLASSES:
            others = shown & ~np.isin(kinds, pair)
            self.layers["others"] = self._marks(X[others], kinds[others], symbols)._replace(
                opacity=0.2
            )
            shown &= ~others
        kinds = kinds + count * points.is_test
        self.layers["points"] = self._marks(
            *((X, kinds) if shown.all() else (X[shown], kinds[shown])), symbols
        )
        samples = point_symbols(count, by_value, FULL_RADIUS, self._style)
        if self._shows("points") or shown.any():
            self.legend += self._point_keys(samples, by_value)
        if len(points.test) and self._shows("test"):
            self.legend.append(Key(samples[-1 if by_value else count + 1], tr("test")))

    def _kinds(self) -> tuple[Indices, int, bool]:
        """Each point's symbol, how many there are, and whether they show a quantity."""
        points, data = self._scene.points, self._scene.points.all
        if self._scene.target is Target.CLASSES:
            return class_numbers(data.y), len(data.schema.classes), False
        has_target_up = self._scene.view == "margin" or self._scene.cut.axes[1] is None
        if self._scene.target is Target.NONE or has_target_up:
            return np.ones(len(data), np.intp), 2, False
        low, span = value_range(points.training.y)
        return (
            shades_of((data.y - low) / span).astype(np.intp) * VALUE_STEPS // 256,
            VALUE_STEPS,
            True,
        )

    def _point_keys(self, samples: tuple[Symbol, ...], by_value: bool) -> list[Key]:
        schema = self._scene.points.all.schema
        if by_value:
            y = self._scene.points.training.y
            low, span = value_range(y)
            below, above = "≤ " * bool(np.any(y < low)), "≥ " * bool(np.any(y - low > span))
            shades, palette = (
                np.arange(256, dtype=np.uint8)[None],
                shading_of(self._style, Scheme.VALUES),
            )
            bar = Field(shades, self._viewport.bounds, palette)
            return [
                Key(None, f"{one_line(schema.label, 24)}:  {below}{number(low, 3)}"),
                Key(bar, above + number(low + span, 3)),
            ]
        if self._scene.target is not Target.CLASSES:
            return [Key(samples[1], tr("point"))]
        titles, order = class_titles(schema), schema.shown_order
        keys = [Key(samples[number], titles[number]) for number in order[:_MOST_KEYS]]
        more = len(order) - len(keys)
        return keys + [Key(None, tr("and {count:,} more", count=more))] * bool(more)

    def _places_of(self, data: Dataset, rows: Indices | Mask) -> Floats:
        """During a drag, the fit is of points that have since moved on."""
        points = self._scene.points
        if data is points.test:
            return self._places[points.is_test][rows]
        if data is points.training or self._scene.projection:
            return self._places[points.training_rows[rows]]
        return self._scene.cut.places(data)[rows]

    def _add_support_vectors(self, frame: Frame) -> None:
        if not self._shows("support"):
            return
        solution, fit = frame.subject.solution, frame.subject.fit
        source = fit or solution
        rows = fit.problem.rows[fit.support] if fit else solution.support
        X = self._places_of(solution.plan.data, rows)
        alpha, at_C = source.alpha[source.support], source.at_bound[source.support]
        weights = np.rint((RING_WEIGHTS - 1) * alpha / alpha.max(initial=1e-300)).astype(np.intp)
        self._add_faded("at C", X[at_C], weights[at_C], *self._symbols.bound_rings)
        self._add_faded("free", X[~at_C], weights[~at_C], *self._symbols.free_rings)
        self.legend.append(Key(self._samples.free_rings[1], tr("support vector")))
        if (bound := solution.plan.task.notation.bound) != "∞":
            self.legend.append(Key(self._samples.bound_rings[2], tr("at {bound}", bound=bound)))

    def _add_errors(self, frame: Frame) -> None:
        solution, fit, test = frame.subject.solution, frame.subject.fit, frame.test_scores
        if not (self._shows("errors") and (title := solution.scores.wrong_title)):
            return
        rows = np.flatnonzero(solution.scores.wrong)
        if fit and len(solution.fits) > 1:  # one pair's own mistakes
            rows, test = fit.problem.rows[fit.misclassified], None
        places = [self._places_of(solution.plan.data, rows if self._shows("points") else rows[:0])]
        is_placed = test and (not self._scene.projection or test.data is self._scene.points.test)
        if test and is_placed and self._shows("test"):
            places.append(self._places_of(test.data, test.wrong))
        self._add_faded("errors", np.vstack(places), 0, self._symbols.cross)
        self.legend.append(Key(symbols_of(4.0, self._style).cross, tr(title)))

    def _add_squares(self, frame: Frame, rows: Indices | Mask, title: str) -> None:
        places = self._places_of(frame.subject.solution.plan.data, rows)
        self._add_faded("violators", places, 0, self._symbols.violator)
        self.legend.append(Key(self._samples.violator, title))

    def _add_conflict(self, frame: Frame) -> None:
        if (rows := frame.subject.solution.rows_where("conflict")).any():
            self._add_squares(frame, rows, tr("in conflict"))

    def _add_violators(self, frame: Frame) -> None:
        solution, fit, rows = frame.subject.solution, frame.subject.fit, self._scene.at_fault
        if rows is None and self._shows("violators"):
            rows = (
                fit.problem.rows[fit.violators]
                if fit
                else np.flatnonzero(solution.rows_where("violators"))
            )
        if rows is not None:
            self._add_squares(frame, rows, tr("breaks KKT"))

    def _add_lines(self, own: dict[str, Curves], ghosts: dict[str, Curves]) -> None:
        """Above all the marks, which would otherwise bury them."""
        strokes, lines = strokes_of(self._style), own | ghosts
        shown = [name for name in lines if self._shows(_LINES[name][0])]
        solid = [name for name in shown if _LINES[name][0] == "boundary"]
        is_busy = self._n_marked > _BUSY or len(self._scene.points) > 2 * _CROWD
        for name, stroke in strokes.items():
            if name in shown:
                self.layers[name] = Lines(lines[name], stroke, self._opacity)
            elif name == "halo" and is_busy and solid:
                self.layers[name] = Lines(lines[solid[0]], stroke, self._opacity)
        if not self._scene.greyed:
            titled = [
                name for name in shown if _LINES[name][1] and (lines[name] or name not in ghosts)
            ]
            self.legend += [Key(strokes[name], tr(_LINES[name][1])) for name in titled]

    def _add_pair(self, frame: Frame) -> None:
        """Numbered as in the formulas, on short stems so that they cover neither point."""
        fit, style = frame.subject.fit, self._style
        if fit is None or fit.record is None:
            return
        rows = fit.problem.rows_of([fit.record["first"], fit.record["second"]])
        pair = self._places_of(fit.problem.space.data, rows)
        pixels = self._viewport.to_pixels(pair).clip(-1e4, 1e4)
        offsets = (self._radius + 11) * style.zoom * np.array([[-1, -1], [1, -1]])
        feet, badges = self._viewport.to_data(pixels), self._viewport.to_data(pixels + offsets)
        disc = Symbol(Shape.CIRCLE, 9, style.other, 1.6, style.other)
        self.layers["stems"] = Lines(
            list(np.stack([feet, badges], axis=1)), Stroke(style.other, 1.6)
        )
        self.layers["badges"] = Marks(badges, np.zeros(2, np.intp), (disc,))
        self.layers["numbers"] = Labels(badges, ("1", "2"), style.paper)
