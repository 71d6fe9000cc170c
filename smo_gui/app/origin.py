"""Where a document came from, and how it now differs from what is on disk."""

from dataclasses import dataclass, field
from pathlib import Path

from smo_gui.data.generators import Example
from smo_gui.data.points import Points
from smo_gui.formats.stored.project import Project, is_project_path
from smo_gui.formats.stored.staging import Staging
from smo_gui.formats.tables import Choice, Table
from smo_gui.language import tr
from smo_gui.svm.solution import Solution


@dataclass(eq=False)
class Origin:
    """All of a document's undo steps share one, which saving updates."""

    title: str
    saved: Project | None = None  # as last loaded or saved; None if it is stored nowhere
    save_path: Path | None = None  # where Save writes without asking
    fingerprint: bytes | None = None  # of that file, when it was last read or written
    source_path: Path | None = None  # an imported file, which nothing may overwrite
    test_files: dict[Points, Path] = field(default_factory=dict)  # and others, as they were read
    table: Table | None = None  # with `choice`, so that the columns can be chosen again
    choice: Choice | None = None
    summary: tuple[str, ...] = ()  # how the table was read
    remarks: tuple[str, ...] = ()  # what the user should see of that
    example: Example | None = None
    staging: Staging = Staging()  # noqa: RUF009
    lesson: str | None = None
    model: Solution | None = None  # an opened one, shown until the first edit

    @property
    def imported_paths(self) -> list[Path | None]:
        return [self.source_path, *self.test_files.values()]

    def lacks_work_in(self, project: Project, has_added_points: bool) -> bool:
        """Settings count only in a project file: nobody expects a question for trying another C.

        Lessons tell the user to move and erase their points, so that is no work either.
        """
        saved, points = self.saved, project.points
        if saved and self.lesson:
            is_users_own = has_added_points or not len(points) or project.note != saved.note
            return is_users_own or self._has_edited_test_points(project)
        if saved and self.save_path and is_project_path(self.save_path):
            return project != saved
        if saved is None or project.note != saved.note:
            return bool(len(points) or project.note)
        is_edited = len(points) > 0 and not points.own.are_those_of(saved.points.own)
        return is_edited or self._has_edited_test_points(project)

    def has_points_and_note_of(self, project: Project) -> bool:
        """Whether at most its settings differ from what is stored."""
        saved = self.saved
        return bool(
            saved and saved.note == project.note and saved.points.are_those_of(project.points)
        )

    def lost_in_data_txt(self, project: Project) -> list[str]:
        """The parts of the user's work that a file of bare points cannot keep."""
        data = project.points.kept
        parts = {
            tr("the note"): project.note,
            tr("the task"): project.settings.task != "classify",
            tr("the names of the features"): data.schema.has_names,
            tr("the names of the classes"): data.schema.classes and not data.schema.is_signed,
            tr("the weights of the points"): data.weights is not None,
            tr("the test file's points, as they are now"): self._has_edited_test_points(project),
        }
        return [part for part, is_there in parts.items() if is_there]

    def _has_edited_test_points(self, project: Project) -> bool:
        points = project.points
        return points.has_test_file and not any(
            map(points.from_test_file.are_those_of, self.test_files)
        )
