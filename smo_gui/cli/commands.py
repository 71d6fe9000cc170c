"""What each subcommand does. Each returns the exit status."""

import sys
from argparse import Namespace
from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

import numpy as np

from smo_gui.cli import reports
from smo_gui.cli.progress import progress
from smo_gui.cli.qt import start_painting
from smo_gui.data.dataset import Schema
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.scaling import resolve_scale
from smo_gui.data.ticks import Tick
from smo_gui.formats import tables
from smo_gui.formats.alphas import parse_bias, read_alphas
from smo_gui.formats.files import by_extension, is_among
from smo_gui.formats.models import MODEL_FORMATS, check_writable, write_model
from smo_gui.formats.pictures import ANIMATION_FORMATS, STILL_FORMATS, check_size
from smo_gui.formats.stored.model import read_model
from smo_gui.formats.wording import best_of
from smo_gui.language import tr
from smo_gui.svm import tuning
from smo_gui.svm.check import check as check_alphas
from smo_gui.svm.fit import Status
from smo_gui.svm.kernels import KERNELS
from smo_gui.svm.model import NamedModel
from smo_gui.svm.problem import Problem
from smo_gui.svm.scores import Scores
from smo_gui.svm.settings import Settings, check_number, sigma_from_gamma
from smo_gui.svm.solve import solve

DONE, FELL_SHORT = 0, 1


def _settings(options: Namespace) -> Settings:
    """Checked before the data is read. `auto` waits for the data."""
    return Settings(
        options.kernel,
        options.C,
        options.sigma if options.gamma is None else sigma_from_gamma(options.gamma),
        options.degree,
        options.coef0,
        "none" if options.scale == "auto" else options.scale,
        options.class_weight,
        options.solver or "fast",
        options.tol,
        options.max_iter,
        options.seed,
    )


def _reading(path: Path) -> AbstractContextManager[Tick]:
    return progress(tr("Reading {name}", name=path.name))


def _load(options: Namespace, settings: Settings) -> tuple[tables.Extraction, Settings]:
    with _reading(options.file) as tick:
        table = tables.read_table(options.file, options.encoding, tick)
    choice = tables.choose(
        table, options.features, options.label, options.positive, options.negative, options.missing
    )
    found = tables.extract(table, choice)
    return found, replace(settings, scale=resolve_scale(options.scale, found.dataset.X))


def _read_like(path: Path, schema: Schema, encoding: str | None) -> tables.Table:
    with _reading(path) as tick:
        return tables.read_like(path, schema, encoding, tick)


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
    settings = _settings(options)
    _check_outputs(options.model, MODEL_FORMATS, options)
    _check_outputs(options.plot, STILL_FORMATS | ANIMATION_FORMATS, options)
    found, settings = _load(options, settings)
    data, notes = found.dataset, list(found.notes)
    for path in options.model:
        check_writable(path, data.schema, settings)
    points = Points.of(data)
    if options.test:
        table = _read_like(options.test, data.schema, options.encoding)
        test = tables.extract_like(table, data.schema)
        points = points.tested_on(test.dataset)
        notes += [f"{options.test.name}: {note}" for note in test.remarks]
    elif options.hold_out is not None:
        check_number("--hold-out", options.hold_out, 0, 0.9)
        points = points.holding_out(options.hold_out, settings.seed)
    if options.plot:
        if data.X.shape[1] != 2:
            raise InputError(
                tr(
                    "--plot needs two features, not {count}. Choose them with --features.",
                    count=data.X.shape[1],
                )
            )
        start_painting()

    with progress(tr("Training")) as tick:
        fit = solve(Problem.of(points.training, settings), tick=tick)
    scores = Scores(points.test.y, fit.machine.decision(points.test.X)) if points.test else None
    for path in options.model:
        notes += write_model(path, NamedModel.of(fit))
    for path in options.plot:
        from smo_gui.cli.plots import write_plot

        with progress(tr("Drawing {name}", name=path.name)) as tick:
            write_plot(path, points, fit, options.solver or "platt", options.size, tick)
    reports.show(reports.training(fit, scores), found.account, notes, options.json)
    return DONE if fit.status is Status.CONVERGED else FELL_SHORT


def predict(options: Namespace) -> int:
    model = read_model(options.model)
    table = _read_like(options.file, model.schema, options.encoding)
    X, notes = tables.features_like(table, model.schema)
    complete = ~np.isnan(X).any(axis=1)
    with progress(tr("Predicting")) as tick:
        decisions = model.machine.decision(X[complete], tick)
    lines = np.full(len(X), "NA", object)  # one line for each row, so that they stay aligned
    if options.decision:
        lines[complete] = list(map(repr, decisions.tolist()))
    else:
        classes = [" ".join(text.splitlines()) for text in model.schema.class_texts[:2]]
        lines[complete] = np.array(classes, object)[(decisions > 0).astype(int)]
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    if not complete.all():
        notes.append(tr("Each skipped row has the answer NA."))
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
    found, settings = _load(options, settings)
    alphas = read_alphas(options.alphas, len(found.dataset))
    with progress(tr("Checking")) as tick:
        verdict = check_alphas(Problem.of(found.dataset, settings), alphas, bias, tick)
    reports.show(reports.checking(verdict), found.account, list(found.notes), options.json)
    return DONE if verdict.optimal else FELL_SHORT


def tune(options: Namespace) -> int:
    settings = _settings(options)
    _check_outputs(options.plot, STILL_FORMATS, options)
    found, settings = _load(options, settings)
    if options.plot:
        start_painting()
    with progress(tr("Cross-validating")) as tick:
        *_, finished = tuning.tune(found.dataset, settings, options.folds, tick)
    for path in options.plot:
        from smo_gui.cli.plots import write_tuning_map

        write_tuning_map(path, finished, best_of(finished), options.size)
    reports.show(reports.tuning(finished), found.account, list(found.notes), options.json)
    return DONE
