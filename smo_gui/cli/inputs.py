"""From the options to the points and the settings: of a table, or of a project."""

from argparse import Namespace
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from smo_gui.cli.progress import progress_bar
from smo_gui.data.dataset import Schema
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.formats import tables
from smo_gui.formats.stored.container import is_json
from smo_gui.formats.stored.project import read_project
from smo_gui.formats.tables.account import Account
from smo_gui.language import tr
from smo_gui.smo.kernels import PARAMETERS
from smo_gui.svm.defaults import after_new_split, for_task, resolve_settings
from smo_gui.svm.settings import Settings, check_number, only_given, sigma_from_gamma
from smo_gui.svm.tasks import TASK_FOR, TASKS, refuse_unused

_SETTINGS = (
    *("task", "kernel", "C", "sigma", "epsilon", "nu", "probability", "class_weight"),
    *("solver", "tol", "max_iter", "seed", *PARAMETERS),
)
_TABLE_OPTIONS = (
    "features",
    "label",
    "positive",
    "negative",
    "exclude",
    "categorical",
    "missing",
    "group",
    "time",
)


class Input(NamedTuple):
    points: Points
    settings: Settings
    notes: list[str]
    account: Account | None = None  # of a table's lines
    note: str = ""  # a project's own


def given_settings(options: Namespace) -> dict[str, Any]:
    """They are checked here, before any data is read."""
    given = only_given({name: getattr(options, name) for name in _SETTINGS})
    if options.gamma is not None:
        given["sigma"] = sigma_from_gamma(options.gamma)
    Settings.of(**given)
    return given


def _reading(path: Path) -> AbstractContextManager[Progress]:
    return progress_bar(tr("Reading {name}", name=path.name))


def read_like(
    path: Path, schema: Schema, encoding: str | None, variables: str | None
) -> tables.Table:
    with _reading(path) as progress:
        return tables.read_like(path, schema, encoding, progress, variables)


def load(options: Namespace, usual_scale: str = "auto") -> Input:
    """Return the points, divided for training and testing, and the settings to train them with."""
    given = given_settings(options) | only_given({"scale": options.scale})
    is_project = is_json(options.file)
    points, settings, notes, account, note = _project(options) if is_project else _table(options)
    all_training = points.training
    if (share := vars(options).get("hold_out")) is not None:
        check_number("--hold-out", share, 0, 0.9)
        points = points.holding_out(share, given.get("seed", settings.seed))
    elif path := vars(options).get("test"):
        schema, target = points.all.schema, TASKS[settings.task].target
        table = read_like(path, schema, None, options.test_variables)
        test = tables.extract_like(table, schema, target, points.own.all)
        points = points.tested_on(Points.of(test.dataset))
        notes += [f"{path.name}: {note}" for note in test.remarks]
    if is_project:
        settings = _with_changes(
            after_new_split(settings, all_training, points.training), given, points
        )
    else:
        choices = {"task": settings.task, "scale": usual_scale} | given
        settings = resolve_settings(points.training, **choices)
    refuse_unused(settings, given)
    return Input(points, settings, notes, account, note)


def _with_changes(stored: Settings, given: dict[str, Any], points: Points) -> Settings:
    """Return a project's settings with the options applied. Its σ holds only in its own scaling."""
    changed = resolve_settings(points.training, **stored.as_choices() | given)
    if changed.scale == stored.scale or "sigma" in given:
        return changed
    return resolve_settings(points.training, **changed.as_choices() | {"sigma": None})


def _table(options: Namespace) -> Input:
    with _reading(options.file) as progress:
        table = tables.read_table(options.file, options.encoding, progress, None, options.variables)
    typed = only_given({name: vars(options).get(name) for name in _TABLE_OPTIONS})
    choice = tables.choose(
        table, **typed, target=TASKS[options.task].target if options.task else None
    )
    found = tables.extract(table, choice)
    settings = Settings(task=options.task or TASK_FOR[choice.target])
    return Input(Points.of(found.dataset), settings, list(found.notes), found.account)


def _project(options: Namespace) -> Input:
    for name in (*_TABLE_OPTIONS, "variables"):
        if vars(options).get(name) is not None:
            raise InputError(
                tr("--{option} applies to a table, and not to a project.", option=name)
            )
    project, _ = read_project(options.file)
    points, settings = project.points, project.settings
    if options.task not in (None, settings.task):
        points = points.with_target(TASKS[options.task].target, TASKS[settings.task].target)
        settings = for_task(settings, options.task, points.training, project.sigma_is_auto)
    if not len(points.training):
        raise InputError(tr("{name} has no points to train on.", name=options.file.name))
    return Input(
        points, settings, [tr("The project's settings are the defaults.")], note=project.note
    )
