"""A project: the points with their names, the settings, a note, and how it is shown."""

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
from smo_gui.formats.stored.staging import CONTROLS, Staging
from smo_gui.picture.frame import VIEWS
from smo_gui.picture.relief import Turn
from smo_gui.picture.scene import HIDDEN_AT_FIRST, IDEAS, PARTS
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks import task_of

PROJECT_EXTENSION = ".smo"
_Place = Annotated[float, msgspec.Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]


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

    def upgraded(self) -> Project2:
        return carried_into(
            Project2, self, settings=self.settings.upgraded(), schema=self.schema.upgraded()
        )


class Staging2(msgspec.Struct):
    view: str | None
    parts: dict[str, bool]
    tab: Literal["result", "step", "points", "tune", "race", "check"] | None
    controls: list[str]
    hides_answer: bool
    rival: tuple[_Place, _Place, _Place, _Place] | None
    turn: tuple[
        Annotated[float, msgspec.Meta(ge=0, le=360)], Annotated[float, msgspec.Meta(ge=0, le=90)]
    ]


class Project2(Project1):
    settings: parts.Settings2
    schema: parts.Schema2
    points: list[list[float | None]]  # type: ignore[assignment]
    classes: list[float]  # type: ignore[assignment]
    weights: list[parts.Weight] | None = None
    is_curve: bool = False
    ids: list[str] | None = None
    is_locked: bool = False
    staging: Staging2 | None = None

    def upgraded(self) -> Project3:
        return carried_into(Project3, self, schema=self.schema.upgraded())


class Project3(Project2):
    schema: parts.Schema3
    split_keys: list[float | None] | None = None


PROJECT = Format("smo-gui project", (Project1, Project2, Project3))


def is_project_path(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_EXTENSION


def write_project(path: Path, project: Project, staging: Staging) -> None:
    points, data = project.points, project.points.kept
    PROJECT.write(
        path,
        note=project.note,
        settings=parts.stored_settings(project.settings),
        sigma_is_auto=project.sigma_is_auto,
        schema=parts.stored_schema(data.schema),
        view=staging.bounds,
        held_out_share=points.held_out_share,
        points=data.X,
        classes=data.y.astype(int) if data.schema.classes else data.y,
        roles=points.roles,
        weights=data.weights,
        is_curve=points.is_curve,
        ids=data.ids,
        split_keys=data.split_keys,
        is_locked=project.is_locked,
        staging={
            **{name: getattr(staging, name) for name in ("view", "tab", "hides_answer", "turn")},
            "parts": {part: part not in staging.hidden for part in PARTS | IDEAS},
            "controls": sorted(staging.controls),
            "rival": staging.rival or None,
        },
    )


def read_project(path: Path) -> tuple[Project, Staging]:
    file: Project3 = PROJECT.read(path)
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
    keys = None if file.split_keys is None else np.array(file.split_keys, float)
    require(path, (keys is None) == (schema.split.kind == "random"), "split")
    require(path, keys is None or len(keys) == len(X), "split_keys")
    data = Dataset(X, y, schema, weights, ids, keys)
    points = Points(data, np.array(file.roles, np.uint8), file.held_out_share, file.is_curve)
    project = Project(points, settings, file.sigma_is_auto, file.note, file.is_locked)
    return project, _restored_staging(path, file)


def _restored_staging(path: Path, file: Project3) -> Staging:
    view, stored = file.view and Bounds(*file.view), file.staging
    if view:
        in_range = max(map(abs, view)) <= 100 * MAX_MAGNITUDE
        require(path, in_range and view.left < view.right and view.bottom < view.top, "view")
    if not stored:
        return Staging(view)
    require(path, not stored.rival or stored.rival[:2] != stored.rival[2:], "rival")
    shown = {part: part not in HIDDEN_AT_FIRST for part in PARTS | IDEAS} | stored.parts
    return Staging(
        view,
        stored.view if stored.view in VIEWS else None,
        frozenset(part for part in PARTS | IDEAS if not shown[part]),
        stored.tab,
        frozenset(stored.controls).intersection(CONTROLS),
        stored.hides_answer,
        stored.rival or (),
        Turn(*stored.turn),
    )
