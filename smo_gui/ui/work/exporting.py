"""Getting results out: pictures, the model and the points. Writing happens off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QSizeF, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats import pictures
from smo_gui.formats.models import MODEL_FORMATS, file_in_the_way, write_model
from smo_gui.formats.points import POINT_FORMATS, write_points
from smo_gui.svm.model import Model
from smo_gui.svm.problem import Problem
from smo_gui.ui.controls.widgets import configured, form, spin_box
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.drawing import export
from smo_gui.ui.drawing.figure import Page
from smo_gui.ui.drawing.scene import Scene
from smo_gui.ui.drawing.style import LIGHT
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.session import NO_ROWS, Session
from smo_gui.ui.work.saving import Saving

_CLIPBOARD_RATIO = 2


class Exporting(QObject):
    done = Signal(str)  # what was written, in words

    def __init__(self, session: Session, canvas: Canvas, prompts: Prompts, saving: Saving) -> None:
        super().__init__(canvas)
        self.on_white = True  # whatever the theme, as a paper needs
        self._session, self._canvas, self._prompts, self._saving = session, canvas, prompts, saving

    def plot(self) -> None:
        path = self._saving.choose_target("Export plot", pictures.STILL_FORMATS)
        if not path:
            return
        is_raster = path.suffix.lower() == ".png"
        layout = self._ask_size(2, pictures.MOST_SIDE) if is_raster else (self._page(), 2.0)
        if layout:
            (page, ratio), scene = layout, self._scene()
            self._write(
                path,
                lambda progress: export.write_picture(
                    path, export.figure_painter(scene, page, ratio), page.size, ratio, progress
                ),
            )

    def copy_plot(self) -> None:
        page, scene = self._page(), self._scene()

        def render(_: Progress) -> QImage:
            paint = export.figure_painter(scene, page, _CLIPBOARD_RATIO)
            return export.render_image(paint, page.size, _CLIPBOARD_RATIO)

        def copy(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.done.emit("Copied the plot")

        self._session.jobs.start("Copying the plot", render, copy)

    def animation(self) -> None:
        path = self._saving.choose_target("Export the training run", pictures.ANIMATION_FORMATS)
        layout = self._ask_size(1, pictures.MOST_ANIMATED_SIDE) if path else None
        if path and layout:
            (page, ratio), project = layout, self._session.document.project
            points, settings = project.points, project.settings
            self._write(
                path,
                lambda progress: export.write_animation(
                    path, points, Problem.of(points.training, settings), page, ratio, progress
                ),
                must_finish=False,  # it can take minutes, and closing the window must not
            )

    def model(self) -> None:
        fit = self._session.current_fit
        if not fit:
            return self._prompts.report(
                InputError("There is no model of the present points yet: press Train.")
            )
        titles = {extension: each.title for extension, each in MODEL_FORMATS.items()}
        if not (path := self._saving.choose_target("Export model", titles)):
            return
        model = Model.of(fit)
        try:
            other = file_in_the_way(path, model.schema, model.settings)
        except InputError as error:
            return self._prompts.report(error)
        if not other or (self._saving.spares_imports(other) and self._prompts.may_replace(other)):
            self._write(path, lambda _: write_model(path, model, may_replace=bool(other)))

    def points(self) -> None:
        titles = {extension: title for extension, (title, _) in POINT_FORMATS.items()}
        data = self._session.document.points.own
        if path := self._saving.choose_target("Export points", titles, "Data"):
            self._write(path, lambda _: write_points(path, data))

    def _write(
        self, path: Path, write: Callable[[Progress], list[str] | None], must_finish: bool = True
    ) -> None:
        def report(notes: list[str] | None) -> None:
            self.done.emit(f"Wrote {path.name}")
            if notes:
                self._prompts.tell("\n\n".join([f"Wrote {path.name}.", *notes]))

        self._session.jobs.start(f"Writing {path.name}", write, report, must_finish=must_finish)

    def _scene(self) -> Scene:
        """An old boundary is left out: in a figure it would pass for a result."""
        scene = replace(self._session.scene, selection=NO_ROWS)
        return scene if self._session.current_fit else replace(scene, frame=None)

    def _page(self) -> Page:
        """The screen's plot, with room for a caption above it."""
        page = replace(self._canvas.page, bounds=self._canvas.viewport.bounds, captioned=True)
        if self.on_white:
            page = replace(page, style=replace(LIGHT, zoom=page.style.zoom))
        extra = self._canvas.page.area.height() - page.area.height()
        return replace(page, size=page.size + QSizeF(0, extra))

    def _ask_size(self, ratio: float, most: int) -> tuple[Page, float] | None:
        page = self._page()
        size = (page.size * min(ratio, most / page.size.width())).toSize()
        width = spin_box("Width", pictures.LEAST_SIDE, most, size.width())
        height = spin_box("Height", pictures.LEAST_SIDE, most, size.height())
        in_proportion = configured(QCheckBox("&Keep the plot's proportions"), checked=True)

        def follow_width() -> None:
            height.setEnabled(not in_proportion.isChecked())
            if in_proportion.isChecked():
                height.setValue(round(width.value() * page.size.height() / page.size.width()))

        width.setKeyboardTracking(True)
        width.valueChanged.connect(follow_width)
        in_proportion.toggled.connect(follow_width)
        follow_width()
        fields = form({"&Width, pixels": width, "&Height, pixels": height})
        fields.addRow(in_proportion)
        if not self._prompts.fill_in("Size", fields):
            return None
        layout, ratio = export.layout_for((width.value(), height.value()), page.size)
        return replace(page, size=layout), ratio
