"""Getting results out: pictures, the model and the points. None of it stalls the window."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats import pictures, tables
from smo_gui.formats.files import is_among, write_atomically
from smo_gui.formats.models import MODEL_FORMATS, file_in_the_way, write_model
from smo_gui.formats.points import POINT_FORMATS, write_points
from smo_gui.formats.predictions import PREDICTION_FORMATS, Prediction
from smo_gui.language import tr
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import LIGHT
from smo_gui.picture.views.plot import plot_figure
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course
from smo_gui.svm.solve import solve_all
from smo_gui.ui.dialogs.picture_size import ask_size
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.plot import tools
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.plot.renderer import child_renderer
from smo_gui.ui.session import NO_ROWS, Session
from smo_gui.ui.work.saving import Saving

_USUAL_RATIO = 2.0  # pixels of a still picture for each of the screen's


class Exporting(QObject):
    done = Signal(str)  # what was written, in words

    def __init__(self, session: Session, canvas: Canvas, prompts: Prompts, saving: Saving) -> None:
        super().__init__(canvas)
        self.on_white = True  # whatever the theme, as a paper needs
        self._session, self._canvas, self._prompts, self._saving = session, canvas, prompts, saving

    def plot(self) -> None:
        if not (path := self._saving.choose_target(tr("Export plot"), pictures.STILL_FORMATS)):
            return
        extension, layout = path.suffix.lower(), (self._page(), _USUAL_RATIO)
        if (
            sized := self._ask_size(_USUAL_RATIO, pictures.MOST_SIDE)
            if extension == ".png"
            else layout
        ):
            draw = self._still(extension, *sized)
            self._write(path, lambda progress: write_atomically(path, draw(progress)))

    def copy_plot(self) -> None:
        def copy(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.done.emit(tr("Copied the plot"))

        draw = self._still(".ppm", self._page(), _USUAL_RATIO)
        self._session.jobs.start(
            tr("Copying the plot"), lambda progress: QImage.fromData(draw(progress)), copy
        )

    def animation(self) -> None:
        path = self._saving.choose_target(tr("Export the training run"), pictures.ANIMATION_FORMATS)
        if not (path and (sized := self._ask_size(1, pictures.MOST_ANIMATED_SIDE))):
            return
        scene, state, family = self._scene(), self._session.state, tools.font(12).family()
        settings, pair = state.project.settings, state.pair

        def write(progress: Progress) -> None:
            from smo_gui.formats.animation import write_animation

            quick = Plan.of(scene.points.training, settings.changed(solver="fast", max_iter=None))
            course = Course.to(solve_all(quick, progress=lambda _: progress(0.0)), settings, pair)
            with child_renderer(family, progress) as render:
                write_animation(path, scene, course, *sized, render, progress)

        self._write(path, write, must_finish=False)  # it can take minutes, and closing must not

    def model(self) -> None:
        if not (solution := self._session.current):
            return self._prompts.report(
                InputError(tr("There is no model of the present points yet: press Train."))
            )
        titles = {extension: each.title for extension, each in MODEL_FORMATS.items()}
        if not (path := self._saving.choose_target(tr("Export model"), titles)):
            return
        model, rows = solution.model, self._session.document.points.all
        try:
            other = file_in_the_way(path, model.schema, model.settings)
        except InputError as error:
            return self._prompts.report(error)
        if not other or (self._saving.spares_imports(other) and self._prompts.may_replace(other)):
            self._write(path, lambda _: write_model(path, model, rows, may_replace=bool(other)))

    def predictions(self) -> None:
        solution = self._session.current
        if not solution or solution.has_failed:
            return self._prompts.report(
                InputError(tr("There is no model of the present points yet: press Train."))
            )
        if not (source := self._prompts.file_to_open(tr("Open the rows to predict"))):
            return
        stem = f"{source.stem}-predicted"
        if not (
            path := self._saving.choose_target(tr("Save the predictions"), PREDICTION_FORMATS, stem)
        ):
            return

        def write(progress: Progress) -> list[str]:
            if is_among(path, [source]):
                raise InputError(
                    tr("{path} is an input file, and would be overwritten.", path=path)
                )
            model = solution.model
            found = Prediction.of(model, tables.read_like(source, model.schema, progress=progress))
            found.write(path, progress)
            return found.notes([path])

        self._write(path, write)

    def points(self) -> None:
        titles = {extension: title for extension, (title, _) in POINT_FORMATS.items()}
        data = self._session.document.points.own.all
        if path := self._saving.choose_target(tr("Export points"), titles, "Data"):
            self._write(path, lambda _: write_points(path, data))

    def _write(
        self, path: Path, write: Callable[[Progress], list[str] | None], must_finish: bool = True
    ) -> None:
        def report(notes: list[str] | None) -> None:
            self.done.emit(message := tr("Wrote {name}", name=path.name))
            if notes:
                self._prompts.tell("\n\n".join([message, *notes]))

        self._session.jobs.start(
            tr("Writing {name}", name=path.name), write, report, must_finish=must_finish
        )

    def _still(self, extension: str, page: Page, ratio: float) -> Callable[[Progress], bytes]:
        """The work of drawing the plot as it is now."""
        scene, family = self._scene(), tools.font(12).family()

        def draw(progress: Progress) -> bytes:
            with child_renderer(family, progress) as render:
                return render(plot_figure(scene, page, detail=ratio / 2), extension, ratio)

        return draw

    def _scene(self) -> Scene:
        """An old boundary is left out: in a figure it would pass for a result."""
        scene = replace(self._session.scene, selection=NO_ROWS)
        return scene if self._session.current else replace(scene, frame=None)

    def _page(self) -> Page:
        """The screen's plot, with room for a caption above it."""
        shown = self._canvas.page
        style = replace(LIGHT, zoom=shown.style.zoom) if self.on_white else shown.style
        page = replace(shown, bounds=shown.viewport.bounds, style=style, has_caption=True)
        return replace(page, height=page.height + shown.area.height - page.area.height)

    def _ask_size(self, ratio: float, most: int) -> tuple[Page, float] | None:
        page = self._page()
        if not (pixels := ask_size(self._prompts, page, ratio, most)):
            return None
        width, height, ratio = pictures.layout_for(pixels, (page.width, page.height))
        return replace(page, width=width, height=height), ratio
