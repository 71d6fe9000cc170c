"""What each subcommand does. Each returns the exit status."""

import sys
from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

from smo_gui.cli import reports
from smo_gui.cli.inputs import Input, given_settings, load, read_like
from smo_gui.cli.progress import progress_bar
from smo_gui.cli.qt import start_painting
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.formats.alphas import parse_bias, read_alphas
from smo_gui.formats.files import by_extension, is_among
from smo_gui.formats.models import MODEL_FORMATS, check_writable, write_model
from smo_gui.formats.pictures import ANIMATION_FORMATS, STILL_FORMATS, check_size
from smo_gui.formats.predictions import PREDICTION_FORMATS, Prediction
from smo_gui.formats.stored.container import is_json
from smo_gui.formats.stored.model import read_model
from smo_gui.formats.traces import read_trace
from smo_gui.formats.worksheets.sheet import check_exercise
from smo_gui.formats.worksheets.writing import WORKSHEET_FORMATS, write_worksheet
from smo_gui.language import tr
from smo_gui.picture.relief import can_lift
from smo_gui.smo.kernels import KERNELS
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.assessment import tuning
from smo_gui.svm.assessment.validation import cross_validate
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.solution import Solution
from smo_gui.svm.solve import solve_all
from smo_gui.teach.check import check as check_alphas
from smo_gui.teach.traces.review import review
lazy from smo_gui.cli.plots import write_plot, write_tuning_map
lazy from smo_gui.ui.plot.render import render

DONE, FELL_SHORT = 0, 1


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
        if vars(options).get("size") and extension not in MODEL_FORMATS:
            check_size(options.size, extension in ANIMATION_FORMATS)


def _write_models(paths: list[Path], solution: Solution, points: Points) -> list[str]:
    if solution.has_failed:
        return [tr("{name} was not written: there is no model.", name=path.name) for path in paths]
    return [
        note
        for path in paths
        for note in write_model(path, solution.model_with_medians, points.all)
    ]


def _load_for_writing(options: Namespace, plots: Collection[str]) -> Input:
    given_settings(options)
    _check_outputs(options.model, MODEL_FORMATS, options)
    _check_outputs(options.plot, plots, options)
    found = load(options)
    for path in options.model:
        check_writable(path, found.points.all.schema, found.settings)
    if options.plot:
        start_painting()
    return found


def train(options: Namespace) -> int:
    points, settings, notes, account, note = _load_for_writing(
        options, STILL_FORMATS | ANIMATION_FORMATS
    )
    _check_outputs(options.worksheet, WORKSHEET_FORMATS, options)
    if options.worksheet:
        check_exercise(points.training, settings)
        start_painting()
    plan, validation = Plan.of(points.training, settings), None
    if options.view == "lift" and not (can_lift(points) and len(plan.problems) == 1):
        raise InputError(tr("The Lift view needs two numeric features, and one machine."))
    if options.folds is not None:
        with progress_bar(tr("Cross-validating")) as progress:
            validation = cross_validate(points.training, settings, options.folds, progress)
    with progress_bar(tr("Training")) as progress:
        solution = solve_all(plan, progress=progress)
    scores = solution.scores_on(points.test) if points.test and not solution.has_failed else None
    notes += _write_models(options.model, solution, points)
    for path in options.plot:
        with progress_bar(tr("Drawing {name}", name=path.name)) as progress:
            write_plot(path, points, solution, options, progress)
    for path in options.worksheet:
        with progress_bar(tr("Writing {name}", name=path.name)) as progress:
            write_worksheet(path, points.training, settings, note, render, progress)
    report = reports.training(solution, scores, validation, points.is_held_out)
    reports.show(report, account, notes, options.json)
    return DONE if solution.status is Status.CONVERGED else FELL_SHORT


def _lines(found: Prediction, options: Namespace, progress: Progress) -> list[str]:
    if not (options.probability or options.decision):
        return [" ".join(answer.splitlines()) for answer in found.answers(progress)]
    numbers = (
        found.probabilities(progress)
        if options.probability
        else found.model.decisions(found.X, progress)
    )
    return ["\t".join(map(repr, row)) for row in numbers.tolist()]


def predict(options: Namespace) -> int:
    _check_outputs(options.out, PREDICTION_FORMATS, options)
    model = read_model(options.model)
    if options.probability and model.sigmoids is None:
        raise InputError(tr("This model has no probabilities: train it with --probability."))
    table = read_like(options.file, model.schema, options.encoding, options.variables)
    found = Prediction.of(model, table, options.missing)
    with progress_bar(tr("Predicting")) as progress:
        for path in options.out:
            found.write(path, progress)
        lines = [] if options.out else found.aligned(_lines(found, options, progress))
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    notes = found.notes(options.out)
    if found.could_fill_more and options.missing == "auto":
        notes.append(tr("To score them with the training medians, give --missing fill."))
    sys.stderr.writelines(f"smo-gui: {note}\n" for note in notes)
    return DONE


def check(options: Namespace) -> int:
    given = given_settings(options)
    if not is_json(options.file):  # a default would only be a guess at the user's own settings
        if not {"kernel", "C"} <= given.keys():
            raise InputError(tr("Checking needs your --kernel and -C."))
        if "sigma" not in given and KERNELS[given["kernel"]].has_sigma:
            raise InputError(
                tr(
                    "Checking the {kernel} kernel needs your --sigma or --gamma.",
                    kernel=given["kernel"],
                )
            )
    bias = parse_bias(options.bias or "")
    points, settings, notes, account, _ = load(options, usual_scale="none")
    if settings.task == "classify" and len(points.all.schema.classes) > 2:
        raise InputError(
            tr("Alphas belong to two classes. Name them with --positive and --negative.")
        )
    if options.trace:
        trace = read_trace(options.alphas, len(points.training), int(options.from_one))
        with progress_bar(tr("Checking")) as progress:
            found = review(Problem.of(points.training, settings), trace, progress)
        reports.show(reports.reviewing(found), account, notes, options.json)
        return DONE if found.optimal else FELL_SHORT
    alphas = read_alphas(options.alphas, len(points.training))
    with progress_bar(tr("Checking")) as progress:
        verdict = check_alphas(Problem.of(points.training, settings), alphas, bias, progress)
    reports.show(reports.checking(verdict), account, notes, options.json)
    return DONE if verdict.optimal else FELL_SHORT


def tune(options: Namespace) -> int:
    points, settings, notes, account, _ = _load_for_writing(options, STILL_FORMATS)
    with progress_bar(tr("Cross-validating")) as progress:
        *_, finished = tuning.tune(
            points.training, settings, options.folds, progress, options.score, points.test
        )
    assert finished.champion is not None
    notes += _write_models(options.model, finished.champion, points)
    for path in options.plot:
        write_tuning_map(path, finished, options.size)
    reports.show(reports.tuning(finished), account, notes, options.json)
    return DONE
