"""The Data view: the points in their plane, with the field, the lines and the marks of a fit."""

from dataclasses import replace

from smo_gui.data.words import feature_titles, one_line
from smo_gui.picture.frame import build_frame
from smo_gui.picture.layers import Picture
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.ticks import round_axis
from smo_gui.picture.views.composition import Composition
from smo_gui.teach.wording import caption_of

_TICK_SPACING = 60  # pixels


def data_view(scene: Scene, page: Page) -> Picture:
    """A frame that was built for an earlier page is moved into place."""
    view = Composition(scene, page)
    viewport, spacing = page.viewport, _TICK_SPACING * page.style.zoom
    (left, right, bottom, top), names = viewport.bounds, feature_titles(scene.points.all.schema)
    if scene.points.is_curve:
        names = (*names, one_line(scene.points.all.schema.label, 60))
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
    caption = (
        caption_of(scene.frame.subject.solution, scene.frame.test_scores) if scene.frame else ""
    )
    return replace(data_view(scene, page), caption=caption)
