"""Getting results out: pictures, the model and the points. None of it stalls the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, still_at
from smo_gui.formats import pictures, tables
from smo_gui.formats.files import is_among, write_atomically
from smo_gui.formats.models import MODEL_FORMATS, file_in_the_way, write_model
from smo_gui.formats.pictures import Render
from smo_gui.formats.points import POINT_FORMATS, write_points
from smo_gui.formats.predictions import PREDICTION_FORMATS, Prediction
from smo_gui.formats.worksheets.sheet import check_exercise
from smo_gui.formats.worksheets.writing import WORKSHEET_FORMATS, write_worksheet
from smo_gui.language import tr
from smo_gui.picture.layers import Picture
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import LIGHT
from smo_gui.picture.viewport import Bounds
from smo_gui.picture.views.plot import plot_figure, title_of
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course
from smo_gui.svm.solve import solve_all
from smo_gui.ui.dialogs.picture_options import Options, ask_options
from smo_gui.ui.dialogs.prompts import Answer, Prompts
from smo_gui.ui.plot import tools
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.plot.chart import Chart
from smo_gui.ui.plot.picture_box import PictureBox
from smo_gui.ui.plot.renderer import child_renderer
from smo_gui.ui.session import NO_ROWS, Session
from smo_gui.ui.threads.jobs import Job
from smo_gui.ui.work.file_reader import FileReader
from smo_gui.ui.work.saving import Saving

_USUAL_RATIO = 2.0  # pixels of a still picture for each of the screen's
_CHART_SIZE = (640, 440)


class _Subject(NamedTuple):
    """Of a still picture, as it is now."""

    title: str
    page: Page
    view: Callable[[Page, float], Picture]


def charts_in(window: QWidget) -> list[Chart | PictureBox]:
    """Those that can be seen."""
    charts: list[Chart | PictureBox] = [
        *window.findChildren(PictureBox),
        *window.findChildren(Chart),
    ]
    return [chart for chart in charts if chart.isVisible() and chart.view]


class Exporting(QObject):
    done = Signal(str)  # what was written, in words

    def __init__(self, session: Session, canvas: Canvas, prompts: Prompts, saving: Saving) -> None:
        super().__init__(canvas)
        self.on_white = True  # whatever the theme, as a paper needs
        self._session, self._canvas, self._prompts, self._saving = session, canvas, prompts, saving
        self._writing: list[Job] = []
        self._reader = FileReader(session, prompts)

    @property
    def is_writing(self) -> bool:
        return self._reader.is_busy or any(not job.is_over for job in self._writing)

    def plot(self) -> None:
        self._save_still(tr("Export plot"), self._plot())

    def copy_plot(self) -> None:
        self._copy(self._plot())

    def offer_chart(self, menu: QMenu, chart: Chart | PictureBox) -> None:
        menu.addAction(tr("&Copy chart"), lambda: self._copy(self._chart(chart)))
        menu.addAction(
            tr("&Save as PNG, SVG or PDF…"),
            lambda: self._save_still(tr("Export chart"), self._chart(chart)),
        )

    def animation(self) -> None:
        state = self._session.state
        settings, pair = state.project.settings, state.pair

        def write(
            path: Path, scene: Scene, options: Options, render: Render, progress: Progress
        ) -> None:
            from smo_gui.formats.animation import write_animation

            quick = Plan.of(scene.points.training, settings.quick)
            course = Course.to(solve_all(quick, progress=still_at(progress, 0.0)), settings, pair)
            write_animation(path, scene, course, options.page, options.ratio, render, progress)

        self._save_animation(tr("Export the training run"), write)

    def glide(self) -> None:
        bounds, equal = self._canvas.data_page.bounds, self._canvas.data_page.equal_scales

        def write(
            path: Path, scene: Scene, options: Options, render: Render, progress: Progress
        ) -> None:
            from smo_gui.formats.animation import write_glide

            page = replace(options.page, bounds=bounds, equal_scales=equal)
            write_glide(path, scene, page, options.ratio, render, progress)

        self._save_animation(tr("Export the change of view"), write)

    def worksheet(self) -> None:
        project, family = self._session.document.project, tools.font(12).family()
        try:
            check_exercise(project.points.training, project.settings)
        except InputError as error:
            return self._prompts.report(error)
        if not (path := self._saving.choose_target(tr("Export worksheet"), WORKSHEET_FORMATS)):
            return

        def write(progress: Progress) -> None:
            with child_renderer(family, progress) as render:
                write_worksheet(
                    path, project.points.training, project.settings, project.note, render, progress
                )

        self._write(path, write, must_finish=False)

    def model(self) -> None:
        if not (solution := self._session.current):
            return self._prompts.report(
                InputError(tr("There is no model of the present points yet: press Train."))
            )
        if self._shows_unfinished_run:
            optimum = self._session.state.optimum
            answer = self._prompts.ask(
                tr(
                    "The plot shows a run that has not reached the optimum. Which model do you "
                    "want to export?"
                ),
                {
                    Answer.ACCEPT: tr("Export the optimum"),
                    Answer.DISCARD: tr("Export this state"),
                    Answer.CANCEL: tr("Cancel"),
                },
            )
            if answer is Answer.CANCEL:
                return
            solution = optimum if optimum and answer is Answer.ACCEPT else solution
        titles = {extension: each.title for extension, each in MODEL_FORMATS.items()}
        if not (path := self._saving.choose_target(tr("Export model"), titles)):
            return
        model, rows = solution.model_with_medians, self._session.document.points.all
        try:
            other = file_in_the_way(path, model.schema, model.settings)
        except InputError as error:
            return self._prompts.report(error)
        if not other or (self._saving.spares_imports(other) and self._prompts.may_replace(other)):
            self._write(path, lambda _: write_model(path, model, rows, may_replace=bool(other)))

    def predictions(self) -> None:
        solution, is_unfinished = self._session.state.optimum, self._shows_unfinished_run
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
        if is_among(path, [source]):
            message = tr("{path} is an input file, and would be overwritten.", path=path)
            return self._prompts.report(InputError(message))
        model = solution.model_with_medians
        remark = tr("The predictions come from the optimum, not from the run on the plot.")

        def read(progress: Progress, variables: str | None) -> Prediction:
            table = tables.read_like(source, model.schema, None, progress, variables)
            return Prediction.of(model, table)

        take = partial(self._write_predictions, path, [remark] if is_unfinished else [])
        self._reader.start(source.name, read, take)

    def _write_predictions(self, path: Path, remarks: list[str], found: Prediction) -> None:
        answer = Answer.DISCARD
        if found.could_fill_more:
            answer = self._prompts.ask(
                tr("Some rows have gaps. Fill them with the training medians, or skip those rows?"),
                {
                    Answer.DISCARD: tr("Skip those rows"),
                    Answer.ACCEPT: tr("Fill them"),
                    Answer.CANCEL: tr("Cancel"),
                },
            )

        def write(progress: Progress) -> list[str]:
            fills = answer is Answer.ACCEPT
            final = Prediction.of(found.model, found.table, "fill") if fills else found
            final.write(path, progress)
            return [*final.notes([path]), *remarks]

        if answer is not Answer.CANCEL:
            self._write(path, write)

    def points(self) -> None:
        titles = {extension: title for extension, (title, _) in POINT_FORMATS.items()}
        data = self._session.document.points.own.all
        if path := self._saving.choose_target(tr("Export points"), titles, "Data"):
            self._write(path, lambda _: write_points(path, data))

    @property
    def _shows_unfinished_run(self) -> bool:
        shown, optimum = self._session.current, self._session.state.optimum
        if not (shown and optimum) or shown is optimum or optimum.has_failed:
            return False
        return shown.status is not Status.CONVERGED

    def _write(
        self, path: Path, write: Callable[[Progress], list[str] | None], must_finish: bool = True
    ) -> None:
        def report(notes: list[str] | None) -> None:
            self.done.emit(message := tr("Wrote {name}", name=path.name))
            if notes:
                self._prompts.tell("\n\n".join([message, *notes]))

        job = self._session.jobs.start(
            tr("Writing {name}", name=path.name), write, report, must_finish=must_finish
        )
        self._writing = [*(each for each in self._writing if not each.is_over), job]

    def _plot(self) -> _Subject:
        scene = self._scene()

        def view(page: Page, ratio: float) -> Picture:
            return plot_figure(scene, page, detail=ratio / 2)

        return _Subject(title_of(scene), self._page(), view)

    def _chart(self, chart: Chart | PictureBox) -> _Subject:
        style, view = (
            LIGHT if self.on_white else replace(self._canvas.page.style, zoom=1),
            chart.view,
        )
        assert view is not None
        page = Page(*_CHART_SIZE, Bounds(0, 1, 0, 1), False, style, has_caption=True)
        return _Subject(chart.title, page, lambda page, _: view(page))

    def _save_still(self, heading: str, subject: _Subject) -> None:
        if not (path := self._saving.choose_target(heading, pictures.STILL_FORMATS)):
            return
        most = pictures.MOST_SIDE if (extension := path.suffix.lower()) == ".png" else None
        if options := ask_options(self._prompts, subject.title, subject.page, _USUAL_RATIO, most):
            draw = _drawing(subject, extension, options)
            self._write(path, lambda progress: write_atomically(path, draw(progress)))

    def _copy(self, subject: _Subject) -> None:
        def copy(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.done.emit(tr("Copied the plot"))

        draw = _drawing(subject, ".ppm", Options(None, subject.page, _USUAL_RATIO))
        self._session.jobs.start(
            tr("Copying the plot"), lambda progress: QImage.fromData(draw(progress)), copy
        )

    def _save_animation(
        self, heading: str, write: Callable[[Path, Scene, Options, Render, Progress], None]
    ) -> None:
        path, scene = self._saving.choose_target(heading, pictures.ANIMATION_FORMATS), self._scene()
        most, family = pictures.MOST_ANIMATED_SIDE, tools.font(12).family()
        if not (
            path and (options := ask_options(self._prompts, title_of(scene), self._page(), 1, most))
        ):
            return
        scene = replace(scene, title=options.title, hidden=self._session.staging.hidden)

        def work(progress: Progress) -> None:
            with child_renderer(family, progress) as render:
                write(path, scene, options, render, progress)

        self._write(path, work, must_finish=False)  # it can take minutes, and closing must not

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


def _drawing(subject: _Subject, extension: str, options: Options) -> Callable[[Progress], bytes]:
    family, (title, page, ratio) = tools.font(12).family(), options

    def draw(progress: Progress) -> bytes:
        with child_renderer(family, progress) as render:
            picture = replace(
                subject.view(page, ratio), caption=subject.title if title is None else title
            )
            return render(picture, extension, ratio)

    return draw
