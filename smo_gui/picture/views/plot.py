"""The main plot, in whichever view its scene has: Data, Margin or Lift."""

from dataclasses import replace

from smo_gui.data.dataset import Schema
from smo_gui.data.targets import Target
from smo_gui.data.words import feature_titles, one_line, short_class_name
from smo_gui.language import tr
from smo_gui.picture.frame import build_frame
from smo_gui.picture.layers import Axis, Lines, Picture
from smo_gui.picture.page import Page
from smo_gui.picture.projection import Projection
from smo_gui.picture.relief import Lift
from smo_gui.picture.scene import ANSWER, Scene
from smo_gui.picture.ticks import round_axis
from smo_gui.picture.views.composition import Composition
from smo_gui.teach.wording import caption_of, parameters_of

_TICK_SPACING = 60  # pixels
_LETTER, _LINE = 6.5, 16


def plot_view(scene: Scene, page: Page, whole: bool = False) -> Picture:
    """A frame that was built for an earlier page is moved into place.

    Marks that are out of sight are left out, unless it is to be `whole`.
    """
    view = Composition(scene, page, whole)
    return Picture(page, view.layers, _AXES[scene.view](scene, page), view.legend)


def plot_figure(scene: Scene, page: Page, detail: float) -> Picture:
    """For an export: with a caption, and its frame built for this page."""
    if not scene.frame:
        return captioned(scene, page)
    frame = build_frame(scene.frame.subject, page.viewport, scene.frame, detail)
    return captioned(replace(scene, frame=frame), page)


def title_of(scene: Scene) -> str:
    if scene.title is not None or not scene.frame:
        return scene.title or ""
    solution = scene.frame.subject.solution
    if scene.hidden >= ANSWER:
        return parameters_of(solution.plan)
    return caption_of(solution, scene.frame.test_scores)


def captioned(scene: Scene, page: Page) -> Picture:
    picture = replace(plot_view(scene, page), caption=title_of(scene))
    if scene.projection or not scene.cut.note:
        return picture
    across, up = picture.axes
    return replace(picture, axes=(across._replace(title=f"{across.title} · {scene.cut.note}"), up))


def ends_of_glide(start: tuple[Scene, Page], end: tuple[Scene, Page]) -> tuple[Picture, Picture]:
    """Where the data is a plane, the straight lines are its own curves, carried across."""
    pictures = [plot_view(*each, whole=True) for each in (start, end)]
    for at, (scene, _) in enumerate((start, end)):
        is_from_plane = (end, start)[at][0].view == "data" and scene.points.is_planar
        if scene.projection and scene.projection.fit and is_from_plane:
            pictures[at] = _with_lines_of(pictures[1 - at], pictures[at], scene.projection)
    return pictures[0], pictures[1]


def _with_lines_of(plane: Picture, margin: Picture, projection: Projection | Lift) -> Picture:
    carried = {
        name: layer._replace(curves=list(map(projection.carry, layer.curves)))
        for name, layer in plane.layers.items()
        if isinstance(layer, Lines) and name in margin.layers
    }
    return replace(margin, layers=margin.layers | carried)


def _numbered(title: str, page: Page, axis: int) -> Axis:
    viewport = page.viewport
    low, high = viewport.bounds[2 * axis : 2 * axis + 2]
    return round_axis(title, low, high, viewport[1:][axis] / (_TICK_SPACING * page.style.zoom))


def _banded(title: str, names: dict[int, str], page: Page, axis: int) -> Axis:
    room = 1 / page.viewport.pixel_size[axis] / page.style.zoom
    every = int((_LINE if axis else 4 * _LETTER) / room) + 1
    letters = (6 if title else 9) if axis else max(int(every * room / _LETTER), 3)
    low, high = page.viewport.bounds[2 * axis : 2 * axis + 2]
    ticks = [
        (float(at), one_line(name, letters)) for at, name in names.items() if low <= at <= high
    ]
    return Axis(title, ticks[::every], has_names=True)


def _data_axes(scene: Scene, page: Page) -> tuple[Axis, Axis]:
    schema, cut = scene.points.all.schema, scene.cut

    def axis_of(axis: int) -> Axis:
        if (feature := cut.axes[axis]) is None:
            return (
                Axis("", []) if schema.classes else _numbered(one_line(schema.label, 60), page, 1)
            )
        title, names = feature_titles(schema)[feature], schema.categories_of(feature)
        if names is None:
            return _numbered(title, page, axis)
        return _banded(title, dict(enumerate([*names, "?"][: cut.bands[axis]])), page, axis)

    return axis_of(0), axis_of(1)


def _margin_axes(scene: Scene, page: Page) -> tuple[Axis, Axis]:
    schema: Schema = scene.points.all.schema
    if scene.target is Target.QUANTITY:
        name = one_line(schema.label, 60)
        return _numbered(tr("actual {name}", name=name), page, 0), _numbered(
            tr("predicted"), page, 1
        )
    if scene.projection and scene.projection.fit:
        return _numbered("f(x)", page, 0), Axis(tr("the leading direction along the boundary"), [])
    names = {-at: short_class_name(schema, k) for at, k in enumerate(schema.shown_order)}
    return _numbered(tr("y·f against the closest rival class"), page, 0), _banded(
        "", names, page, 1
    )


def _lift_axes(scene: Scene, page: Page) -> tuple[Axis, Axis]:
    """The features are named in the landscape itself."""
    return Axis("", []), Axis("f(x)", [])


_AXES = {"data": _data_axes, "margin": _margin_axes, "lift": _lift_axes}
