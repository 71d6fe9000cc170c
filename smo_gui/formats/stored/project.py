"""A project: the points with their names, the settings, a note and the view."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_MAGNITUDE, Dataset
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.formats.stored import parts
from smo_gui.formats.stored.container import Format, Stored, as_table, carried_into, require
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks import task_of

PROJECT_EXTENSION = ".smo"


@dataclass(frozen=True)
class Project:
    points: Points
    settings: Settings  # with σ as a number
    sigma_is_auto: bool = True  # new data may replace σ
    note: str = ""
    is_locked: bool = False  # against edits of the points


class Project1(Stored):
    note: str
    settings: parts.Settings1
    sigma_is_auto: bool
    schema: parts.Schema1
    view: tuple[float, float, float, float] | None
    held_out_share: Annotated[float, msgspec.Meta(ge=0, le=0.9)]
    points: list[tuple[float, float]]
    classes: list[Literal[-1, 1]]
    roles: list[Literal[0, 1, 2]]

    def upgraded(self) -> "Project2":
        return carried_into(
            Project2, self, settings=self.settings.upgraded(), schema=self.schema.upgraded()
        )


class Project2(Project1):
    settings: parts.Settings2
    schema: parts.Schema2
    points: list[list[float | None]]  # type: ignore[assignment]
    classes: list[float]  # type: ignore[assignment]
    weights: list[parts.Weight] | None = None
    is_curve: bool = False
    ids: list[str] | None = None
    is_locked: bool = False


PROJECT = Format("smo-gui project", (Project1, Project2))


def is_project_path(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_EXTENSION


def write_project(path: Path, project: Project, view: Bounds | None) -> None:
    points, data = project.points, project.points.kept
    PROJECT.write(
        path,
        note=project.note,
        settings=parts.stored_settings(project.settings),
        sigma_is_auto=project.sigma_is_auto,
        schema=parts.stored_schema(data.schema),
        view=view,
        held_out_share=points.held_out_share,
        points=data.X,
        classes=data.y.astype(int) if data.schema.classes else data.y,
        roles=points.roles,
        weights=data.weights,
        is_curve=points.is_curve,
        ids=data.ids,
        is_locked=project.is_locked,
    )


def read_project(path: Path) -> tuple[Project, Bounds | None]:
    file: Project2 = PROJECT.read(path)
    settings = parts.restored_settings(path, file.settings)
    schema = parts.restored_schema(path, file.schema)
    X = parts.restored_rows(path, "points", file.points, schema)
    weights = None if file.weights is None else as_table(path, "weights", [file.weights], len(X))[0]
    y = parts.restored_targets(path, "classes", file.classes, len(X), schema)
    target = task_of(settings).target
    is_quantity = file.is_curve or not schema.classes
    require(path, target is Target.NONE or is_quantity == (target is Target.QUANTITY), "task")
    require(path, not file.is_curve or (schema.classes and target is Target.QUANTITY), "is_curve")
    require(path, len(X) == len(file.roles), "roles")
    require(
        path,
        not file.is_curve or (len(schema.features) == 2 and not schema.needs_coding),
        "features",
    )
    require(path, file.ids is None or len(file.ids) == len(X), "ids")
    ids = None if file.ids is None else np.array(file.ids, np.dtypes.StringDType())
    require(path, settings.sigma, "sigma")
    view = file.view and Bounds(*file.view)
    if view:
        in_range = max(map(abs, view)) <= 100 * MAX_MAGNITUDE
        require(path, in_range and view.left < view.right and view.bottom < view.top, "view")
    data = Dataset(X, y, schema, weights, ids)
    points = Points(data, np.array(file.roles, np.uint8), file.held_out_share, file.is_curve)
    return Project(points, settings, file.sigma_is_auto, file.note, file.is_locked), view
