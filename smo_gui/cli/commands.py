"""What each subcommand does. Each returns the exit status."""

import sys
from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

import numpy as np

from smo_gui.cli import reports
from smo_gui.cli.progress import progress
from smo_gui.cli.qt import start_painting
from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.scaling import spreads_are_uneven
from smo_gui.formats import tables
from smo_gui.formats.alphas import parse_bias, read_alphas
from smo_gui.formats.files import by_extension
from smo_gui.formats.model_json import read_model
from smo_gui.formats.models import MODEL_FORMATS, write_model
from smo_gui.formats.pictures import ANIMATION_FORMATS, STILL_FORMATS, check_size
from smo_gui.formats.wording import best_of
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
    return Settings(
        options.kernel,
        options.C,
        options.sigma if options.gamma is None else sigma_from_gamma(options.gamma),
        options.degree,
        options.coef0,
        options.scale,
        options.class_weight,
        options.solver or "fast",
        options.tol,
        options.max_iter,
        options.seed,
    )


def _read(path: Path, options: Namespace) -> tables.Table:
    with progress(f"Reading {path.name}") as tick:
        return tables.read_table(path, options.encoding, tick)


def _training_data(options: Namespace) -> tuple[Dataset, list[str]]:
    table = _read(options.file, options)
    choice = tables.choose(
        table, options.features, options.label, options.positive, options.negative
    )
    found = tables.extract(table, choice)
    notes = list(found.notes)
    if options.scale == "none" and spreads_are_uneven(found.dataset.X):
        notes.append("The features' spreads differ more than tenfold: try --scale standard.")
    return found.dataset, notes


def _check_outputs(paths: list[Path], formats: Collection[str], options: Namespace) -> None:
    """Refuse before the work, not after it."""
    inputs = [path.resolve() for path in (options.file, vars(options).get("test")) if path]
    for path in paths:
        extension = by_extension(path, formats)
        if path.resolve() in inputs:
            raise InputError(f"{path} is an input file, and would be overwritten.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if options.size and extension not in MODEL_FORMATS:
            check_size(options.size, extension in ANIMATION_FORMATS)


def train(options: Namespace) -> int:
    settings = _settings(options)
    _check_outputs(options.model, MODEL_FORMATS, options)
    _check_outputs(options.plot, STILL_FORMATS | ANIMATION_FORMATS, options)
    data, notes = _training_data(options)
    points = Points.of(data)
    if options.test:
        test = tables.extract_like(_read(options.test, options), data.schema)
        points = points.tested_on(test.dataset)
        notes += [f"{options.test.name}: {note}" for note in test.notes if note not in notes]
    elif options.hold_out is not None:
        check_number("--hold-out", options.hold_out, 0, 0.9)
        points = points.holding_out(options.hold_out, settings.seed)
    if options.plot:
        if data.X.shape[1] != 2:
            raise InputError(
                f"--plot needs two features, not {data.X.shape[1]}. Choose them with --features."
            )
        start_painting()

    with progress("Training") as tick:
        fit = solve(Problem.of(points.training, settings), tick=tick)
    scores = Scores(points.test.y, fit.machine.decision(points.test.X)) if points.test else None
    for path in options.model:
        notes += write_model(path, NamedModel.of(fit))
    for path in options.plot:
        from smo_gui.cli.plots import write_plot

        with progress(f"Drawing {path.name}") as tick:
            write_plot(path, points, fit, options.solver or "platt", options.size, tick)
    reports.show(reports.training(fit, scores), notes, options.json)
    return DONE if fit.status is Status.CONVERGED else FELL_SHORT


def predict(options: Namespace) -> int:
    model = read_model(options.model)
    X = tables.features_like(_read(options.file, options), model.schema)
    complete = ~np.isnan(X).any(axis=1)
    with progress("Predicting") as tick:
        decisions = model.machine.decision(X[complete], tick)
    lines = np.full(len(X), "NA", object)  # one line for each row, so that they stay aligned
    if options.decision:
        lines[complete] = list(map(repr, decisions.tolist()))
    else:
        classes = [
            " ".join(c.text.splitlines()) for c in (model.schema.negative, model.schema.positive)
        ]
        lines[complete] = np.array(classes, object)[(decisions > 0).astype(int)]
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    if missing := np.count_nonzero(~complete):
        print(f"smo-gui: rows with a missing value, printed as NA: {missing:,}.", file=sys.stderr)
    return DONE


def check(options: Namespace) -> int:
    settings = _settings(options)
    if settings.sigma is None and KERNELS[settings.kernel].has_sigma:
        raise InputError(f"Checking the {settings.kernel} kernel needs your --sigma or --gamma.")
    bias = parse_bias(options.bias or "")
    data, notes = _training_data(options)
    alphas = read_alphas(options.alphas, len(data))
    with progress("Checking") as tick:
        verdict = check_alphas(Problem.of(data, settings), alphas, bias, tick)
    reports.show(reports.checking(verdict), notes, options.json)
    return DONE if verdict.optimal else FELL_SHORT


def tune(options: Namespace) -> int:
    settings = _settings(options)
    _check_outputs(options.plot, STILL_FORMATS, options)
    data, notes = _training_data(options)
    if options.plot:
        start_painting()
    with progress("Cross-validating") as tick:
        *_, finished = tuning.tune(data, settings, options.folds, tick)
    for path in options.plot:
        from smo_gui.cli.plots import write_tuning_map

        write_tuning_map(path, finished, best_of(finished), options.size)
    reports.show(reports.tuning(finished), notes, options.json)
    return DONE
