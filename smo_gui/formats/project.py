"""A project: the points with their names, the settings, a note and the view."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_MAGNITUDE, Dataset, Schema
from smo_gui.data.points import Points
from smo_gui.formats import stored
from smo_gui.formats.stored import PROJECT_FORMAT, as_table, require
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.settings import Settings

PROJECT_EXTENSION = ".smo"


@dataclass(frozen=True)
class Project:
    points: Points
    settings: Settings  # with σ as a number
    sigma_is_auto: bool = True  # new data may replace σ
    note: str = ""


class _StoredProject(stored.Stored):
    note: str
    settings: Settings
    sigma_is_auto: bool
    schema: Schema
    view: tuple[float, float, float, float] | None
    held_out_share: Annotated[float, msgspec.Meta(ge=0, le=0.9)]
    points: list[tuple[float, float]]
    classes: list[Literal[-1, 1]]
    roles: list[Literal[0, 1, 2]]


def is_project_path(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_EXTENSION


def write_project(path: Path, project: Project, view: Bounds | None) -> None:
    points = project.points
    contents = _StoredProject(
        PROJECT_FORMAT,
        stored.VERSION,
        project.note,
        project.settings,
        project.sigma_is_auto,
        points.all.schema,
        view,
        points.held_out_share,
        points.all.X.tolist(),
        points.all.y.astype(int).tolist(),
        points.roles.tolist(),
    )
    stored.write_stored(path, contents)


def read_project(path: Path) -> tuple[Project, Bounds | None]:
    file = stored.read_stored(path, _StoredProject, PROJECT_FORMAT)
    X = as_table(path, "points", file.points, 2)
    require(path, len(X) == len(file.classes) == len(file.roles), "a point lacks a class or role")
    require(path, len(file.schema.features) == 2, "it must name two features")
    require(path, file.settings.sigma, "it gives no sigma")
    view = file.view and Bounds(*file.view)
    if view:
        in_range = max(map(abs, view)) <= 100 * MAX_MAGNITUDE
        require(path, in_range and view.left < view.right and view.bottom < view.top, "bad view")
    data = Dataset(X, np.array(file.classes, float), file.schema)
    points = Points(data, np.array(file.roles, np.uint8), file.held_out_share)
    return Project(points, file.settings, file.sigma_is_auto, file.note), view
