"""The document: one immutable project at a time, with undo. Every change comes through here."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from smo_gui.app.events import Event
from smo_gui.app.origin import Origin
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.formats.files import fingerprint
from smo_gui.formats.stored.project import Project, is_project_path
from smo_gui.language import tr
from smo_gui.svm.defaults import after_new_split, for_task, resolve_settings
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import SIGMA_RANGE, Settings
from smo_gui.svm.tasks import TASKS

_MOST_UNDO_STEPS = 500
_MOST_UNDO_POINTS = 4_000_000  # over all the steps that are kept: about 100 MB


class _Step(NamedTuple):
    title: str
    project: Project
    origin: Origin
    gesture: object = None
    has_added_points: bool = False  # since it was opened; the points alone cannot tell


def _without_ratio(settings: Settings) -> Settings:
    """A ratio of weights is for two classes."""
    return settings if settings.class_weight == "balanced" else replace(settings, class_weight=1.0)


class Document:
    def __init__(self, project: Project, origin: Origin) -> None:
        self.changed, self.saved = Event(), Event()
        self._steps, self._at = [_Step("", project, origin)], 0

    @property
    def project(self) -> Project:
        return self._steps[self._at].project

    @property
    def origin(self) -> Origin:
        return self._steps[self._at].origin

    @property
    def points(self) -> Points:
        return self.project.points

    @property
    def is_modified(self) -> bool:
        return self.origin.lacks_work_in(self.project, self._steps[self._at].has_added_points)

    @property
    def undo_title(self) -> str | None:
        return self._steps[self._at].title if self._at else None

    @property
    def redo_title(self) -> str | None:
        return self._steps[self._at + 1].title if self._at + 1 < len(self._steps) else None

    def edit(self, title: str, gesture: object = None, **changes: Any) -> None:
        """Edits in a row with the same `gesture`, such as one drag, are one undo step."""
        project = replace(self.project, **changes)
        if project != self.project:
            adds_points = len(project.points.own) > len(self.points.own)
            has_added_points = adds_points or self._steps[self._at].has_added_points
            self._push(_Step(title, project, self.origin, gesture, has_added_points))

    def change_settings(self, title: str, gesture: object = None, **changes: Any) -> None:
        """Raises InputError, and changes nothing, if a value is out of range."""
        project, data = self.project, self.points.training
        old, is_auto = project.settings, project.sigma_is_auto and "sigma" not in changes
        new = old.changed(**changes)
        if new.scale != old.scale and old.sigma and "sigma" not in changes:  # σ is in scaled units
            sigma = default_sigma(data, new) * (
                1 if is_auto else old.sigma / default_sigma(data, old)
            )
            new = replace(new, sigma=min(max(sigma, SIGMA_RANGE[0]), SIGMA_RANGE[1]))
        points = self.points
        if new.seed != old.seed and points.held_out_share:
            points = points.holding_out(points.held_out_share, new.seed)
            new = after_new_split(new, data, points.training)
        self.edit(title, gesture, settings=new, sigma_is_auto=is_auto, points=points)

    def change_test_points(self, title: str, points: Points) -> None:
        """Take the same points, divided otherwise. Defaults follow the new training rows."""
        settings = after_new_split(self.project.settings, self.points.training, points.training)
        self.edit(title, points=points, settings=settings)

    def use_auto_sigma(self) -> None:
        sigma = default_sigma(self.points.training, self.project.settings)
        self.edit(
            tr("Auto σ"), settings=replace(self.project.settings, sigma=sigma), sigma_is_auto=True
        )

    def change_task(self, task: str) -> None:
        """Raises InputError, and changes nothing, if the points cannot serve it."""
        if task == self.project.settings.task:
            return
        points = self.points.with_target(
            TASKS[task].target, TASKS[self.project.settings.task].target
        )
        is_table_of_classes = TASKS[task].target is Target.CLASSES and not points.is_planar
        if is_table_of_classes and len(points.all.present_classes) < 2:
            raise InputError(
                tr("This table has no classes. Choose them under Columns and classes.")
            )
        project = self.project
        settings = for_task(project.settings, task, points.training, project.sigma_is_auto)
        self.edit(tr("Change {name}", name=tr("Task")), points=points, settings=settings)

    def lock(self, is_locked: bool) -> None:
        self.edit(tr("Lock") if is_locked else tr("Unlock"), is_locked=is_locked)

    def add_class(self) -> None:
        points, settings = self.points.with_another_class(), self.project.settings
        self.edit(tr("Add class"), points=points, settings=_without_ratio(settings))

    def with_new_points(
        self, points: Points, is_related: bool, scale: str | None = None, task: str | None = None
    ) -> Project:
        """Bare points in a plane keep the kernel and C, and a σ that the user set.

        What was chosen to suit the old data (scaling, weights, a split) stays only if `is_related`.
        """
        old = settings = self.project.settings
        if is_related and self.points.held_out_share:
            points = points.holding_out(self.points.held_out_share, old.seed)
        training, task = points.training, task or old.task
        is_quantity = not points.all.schema.classes  # Its C and ε are in its own units.
        if task != old.task or (is_quantity and not is_related):
            settings = for_task(old, task, training, sigma_is_auto=False)
        elif is_related and scale:  # The same table was read again.
            settings = after_new_split(old, self.points.training, training)
        if len(points.all.schema.classes) > 2:
            settings = _without_ratio(settings)
        # A table starts as on the command line. Only bare points keep what is on the screen.
        is_table = not is_related and (points.all.schema.has_names or not points.is_planar)
        reset = ["sigma"] if is_related else ["sigma", "scale", "class_weight", "nu"]
        reset += ["kernel", "C", "probability"] if is_table else []
        choices = settings.as_choices() | dict.fromkeys(reset) | ({"scale": scale} if scale else {})
        settings = resolve_settings(training, **choices)
        is_auto = self.project.sigma_is_auto or settings.scale != old.scale or is_table
        return Project(points, settings if is_auto else replace(settings, sigma=old.sigma), is_auto)

    def load(
        self, project: Project, origin: Origin, is_stored: bool = True, gesture: object = None
    ) -> None:
        origin.saved = project if is_stored else None
        self._push(_Step(tr("Open {name}", name=origin.title), project, origin, gesture))

    def forget_history(self) -> None:
        self._steps = [self._steps[self._at]]
        self._go_to(0)

    def mark_saved(self, path: Path) -> None:
        origin = self.origin
        origin.saved = self.project if is_project_path(path) else replace(self.project, note="")
        origin.save_path, origin.title, origin.example = path, path.name, None
        origin.lesson = None
        origin.fingerprint = fingerprint(path)
        self.saved.emit()

    def undo(self) -> None:
        self._go_to(max(self._at - 1, 0))

    def redo(self) -> None:
        self._go_to(min(self._at + 1, len(self._steps) - 1))

    def _push(self, step: _Step) -> None:
        is_last = self._at == len(self._steps) - 1
        merges = is_last and step.gesture is not None and step.gesture is self._steps[-1].gesture
        self._steps[self._at + (not merges) :] = [step]
        sizes = {id(kept.project.points): len(kept.project.points) for kept in self._steps}
        too_many = len(self._steps) > _MOST_UNDO_STEPS or sum(sizes.values()) > _MOST_UNDO_POINTS
        if too_many and len(self._steps) > 2:
            del self._steps[0]
        self._go_to(len(self._steps) - 1)

    def _go_to(self, index: int) -> None:
        self._at = index
        self.changed.emit()
