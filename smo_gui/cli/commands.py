"""What each subcommand does. Each returns the exit status."""

import sys
from argparse import Namespace
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from smo_gui.cli import reports
from smo_gui.cli.progress import progress_bar
from smo_gui.cli.qt import start_painting
from smo_gui.data.dataset import Floats, Schema, class_numbers
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.data.scaling import resolve_scale
from smo_gui.formats import tables
from smo_gui.formats.alphas import parse_bias, read_alphas
from smo_gui.formats.files import by_extension, is_among
from smo_gui.formats.models import MODEL_FORMATS, check_writable, write_model
from smo_gui.formats.pictures import ANIMATION_FORMATS, STILL_FORMATS, check_size
from smo_gui.formats.stored.model import read_model
from smo_gui.language import tr
from smo_gui.smo.kernels import KERNELS, PARAMETERS
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm import tuning
from smo_gui.svm.model import Model
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import Settings, check_number, only_given, sigma_from_gamma
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import TASK_FOR, TASKS, refuse_unused
from smo_gui.teach.check import check as check_alphas

DONE, FELL_SHORT = 0, 1


def _settings(options: Namespace, task: str = "classify", **resolved: Any) -> Settings:
    """What follows the data is left at some default, unless it is `resolved`."""
    sigma = options.sigma if options.gamma is None else sigma_from_gamma(options.gamma)
    names = ("kernel", "C", "epsilon", "nu", "probability", "class_weight", "solver", "tol")
    given = {name: getattr(options, name) for name in (*names, "max_iter", "seed", *PARAMETERS)}
    return Settings.of(**resolved | only_given(given), sigma=sigma, task=options.task or task)


def _reading(path: Path) -> AbstractContextManager[Progress]:
    return progress_bar(tr("Reading {name}", name=path.name))


def _load(options: Namespace) -> tuple[tables.Extraction, Points, Settings]:
    with _reading(options.file) as progress:
        table = tables.read_table(options.file, options.encoding, progress)
    columns = options.features, options.label, options.positive, options.negative, options.missing
    choice = tables.choose(table, *columns, TASKS[options.task].target if options.task else None)
    found, task = tables.extract(table, choice), TASK_FOR[choice.target]
    points, scale = Points.of(found.dataset), resolve_scale(options.scale, found.dataset.X)
    if (share := vars(options).get("hold_out")) is not None:
        check_number("--hold-out", share, 0, 0.9)
        points = points.holding_out(share, options.seed)
    settings = _settings(options, task, scale=scale, **TASKS[task].defaults(points.training))
    refuse_unused(settings, vars(options))
    return found, points, settings


def _read_like(path: Path, schema: Schema, encoding: str | None) -> tables.Table:
    with _reading(path) as progress:
        return tables.read_like(path, schema, encoding, progress)


def _check_outputs(paths: list[Path], formats: Collection[str], options: Namespace) -> None:
    """Refuse before the work, not after it."""
    for path in paths:
        extension = by_extension(path, formats)
        if is_among(path, (options.file, vars(options).get("test"))):
            raise InputError(tr("{path} is an input file, and would be overwritten.", path=path))
        if not path.parent.is_dir():
            raise InputError(
                tr(
                    "Cannot write {path}: there is no folder {folder}.",
                    path=path,
                    folder=path.parent,
                )
            )
        if options.size and extension not in MODEL_FORMATS:
            check_size(options.size, extension in ANIMATION_FORMATS)


def train(options: Namespace) -> int:
    _settings(options)
    _check_outputs(options.model, MODEL_FORMATS, options)
    _check_outputs(options.plot, STILL_FORMATS | ANIMATION_FORMATS, options)
    found, points, settings = _load(options)
    data, notes = found.dataset, list(found.notes)
    for path in options.model:
        check_writable(path, data.schema, settings)
    if options.test:
        table = _read_like(options.test, data.schema, None)
        test = tables.extract_like(table, data.schema, TASKS[settings.task].target)
        points = points.tested_on(Points.of(test.dataset))
        notes += [f"{options.test.name}: {note}" for note in test.remarks]
    if options.plot:
        if points.kept.X.shape[1] != 2:
            raise InputError(
                tr(
                    "--plot needs two features, not {count}. Choose them with --features.",
                    count=data.X.shape[1],
                )
            )
        start_painting()

    with progress_bar(tr("Training")) as progress:
        solution = solve_all(Plan.of(points.training, settings), progress=progress)
    scores = solution.scores_on(points.test) if points.test and not solution.has_failed else None
    for path in options.model:
        if solution.has_failed:
            notes.append(tr("{name} was not written: there is no model.", name=path.name))
        else:
            notes += write_model(path, solution.model)
    for path in options.plot:
        from smo_gui.cli.plots import write_plot

        with progress_bar(tr("Drawing {name}", name=path.name)) as progress:
            write_plot(path, points, solution, options.solver or "platt", options.size, progress)
    reports.show(reports.training(solution, scores), found.account, notes, options.json)
    return DONE if solution.status is Status.CONVERGED else FELL_SHORT


def _answers(model: Model, X: Floats, options: Namespace, progress: Progress) -> list[str]:
    if options.probability:
        numbers = model.probabilities(X, progress)[:, model.schema.sorted_order]
    elif options.decision or not model.schema.classes:
        numbers = model.decisions(X, progress)
    else:
        classes = [" ".join(each.text.splitlines()) for each in model.schema.classes]
        return [classes[number] for number in class_numbers(model.predicted(X, progress))]
    return ["\t".join(map(repr, row)) for row in numbers.tolist()]


def predict(options: Namespace) -> int:
    model = read_model(options.model)
    if options.probability and model.sigmoids is None:
        raise InputError(tr("This model has no probabilities: train it with --probability."))
    table = _read_like(options.file, model.schema, options.encoding)
    X, notes = tables.features_like(table, model.schema)
    complete, classes = ~np.isnan(X).any(axis=1), [each.text for each in model.schema.classes]
    gap = next(word for word in ("NA", "?", "NaN") if options.decision or word not in classes)
    lines = np.full(len(X), gap, object)  # one line for each row, so that they stay aligned
    with progress_bar(tr("Predicting")) as progress:
        lines[complete] = _answers(model, X[complete], options, progress)
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    if not complete.all():
        notes.append(tr("Each skipped row has the answer {word}.", word=gap))
    sys.stderr.writelines(f"smo-gui: {note}\n" for note in notes)
    return DONE


def check(options: Namespace) -> int:
    settings = _settings(options)
    if settings.sigma is None and KERNELS[settings.kernel].has_sigma:
        raise InputError(
            tr(
                "Checking the {kernel} kernel needs your --sigma or --gamma.",
                kernel=settings.kernel,
            )
        )
    bias = parse_bias(options.bias or "")
    found, _, settings = _load(options)
    if len(found.dataset.schema.classes) > 2:
        raise InputError(
            tr("Alphas belong to two classes. Name them with --positive and --negative.")
        )
    alphas = read_alphas(options.alphas, len(found.dataset))
    with progress_bar(tr("Checking")) as progress:
        verdict = check_alphas(Problem.of(found.dataset, settings), alphas, bias, progress)
    reports.show(reports.checking(verdict), found.account, list(found.notes), options.json)
    return DONE if verdict.optimal else FELL_SHORT


def tune(options: Namespace) -> int:
    _settings(options)
    _check_outputs(options.plot, STILL_FORMATS, options)
    found, _, settings = _load(options)
    if options.plot:
        start_painting()
    with progress_bar(tr("Cross-validating")) as progress:
        *_, finished = tuning.tune(found.dataset, settings, options.folds, progress)
    for path in options.plot:
        from smo_gui.cli.plots import write_tuning_map

        write_tuning_map(path, finished, options.size)
    reports.show(reports.tuning(finished), found.account, list(found.notes), options.json)
    return DONE
