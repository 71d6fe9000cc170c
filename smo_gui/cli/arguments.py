"""The options of each subcommand."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from smo_gui.cli import commands
from smo_gui.cli.qt import open_window
from smo_gui.data.encoder import SCALINGS
from smo_gui.data.errors import InputError
from smo_gui.formats.tables import MISSING_RULES
from smo_gui.language import LANGUAGES, tr
from smo_gui.picture.frame import VIEWS
from smo_gui.smo.kernels import KERNELS, PARAMETERS
from smo_gui.svm.settings import SOLVERS, Settings
from smo_gui.svm.tasks import TASKS

_USUAL = Settings()


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(tr("{fault}. See '{command} --help'.", fault=message, command=self.prog))


def weight(text: str) -> float | str:
    return text if text == "balanced" else float(text)


def pixels(text: str) -> tuple[int, int]:
    width, height = text.lower().replace("×", "x").split("x")
    return int(width), int(height)


def _with_default(meaning: str, value: object) -> str:
    """The parser itself has none, since a project brings its own."""
    return tr("{meaning} (default: {value})", meaning=meaning, value=value)


def _add_model_options(parser: argparse.ArgumentParser, exact: bool, tuned: bool) -> None:
    """`exact` allows no default for the kernel and C. When `tuned`, C and σ are searched for."""
    group = parser.add_argument_group(tr("model"))
    add, searched, kernel = group.add_argument, tr("Not used: the search sets it"), tr("The kernel")
    add("--task", choices=TASKS, help=tr("What to learn (default: found from the target)"))
    add("--kernel", choices=KERNELS, help=kernel if exact else _with_default(kernel, _USUAL.kernel))
    cost = tr(
        "The cost of slack; inf for a hard margin (default: 1; for regression, from the target)"
    )
    add("-C", "--C", type=float, help=searched if tuned else cost)
    tube = tr("The half-width of regression's tube (default: from the target)")
    add("--epsilon", type=float, help=tube)
    add(
        "--nu",
        type=float,
        help=tr("In place of C for classes, or of ε for regression (novelty: 0.1)"),
    )
    add(
        "--probability",
        action="store_true",
        default=None,
        help=tr("Give the classes' probabilities too"),
    )
    width = group.add_mutually_exclusive_group().add_argument
    width(
        "--sigma",
        type=float,
        help=searched if tuned else tr("The kernel's width: RBF is exp(−‖x−z‖²/σ²)"),
    )
    width("--gamma", type=float, help="1/σ²")
    for key, each in PARAMETERS.items():
        add(
            f"--{key}",
            type=type(each.default),
            help=_with_default(tr(each.description), each.default),
        )
    auto = tr("auto is standard if the features' spreads differ over tenfold, or some are text")
    add(
        "--scale",
        choices=("auto", *SCALINGS),
        help=_with_default(auto, "none" if exact else "auto"),
    )
    add(
        "--class-weight", type=weight, metavar="W", help=tr("'balanced', or C for +1 over C for −1")
    )


def _add_problem_options(
    parser: argparse.ArgumentParser, exact: bool = False, tuned: bool = False
) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("A table, or a .smo project"))
    parser.add_argument(
        "--json", action="store_true", help=tr("Print the report as one JSON object")
    )
    _add_model_options(parser, exact, tuned)
    add = parser.add_argument_group(tr("solver")).add_argument
    add("--solver", choices=SOLVERS, help=_with_default(tr("The selection rule"), _USUAL.solver))
    add("--tol", type=float, help=_with_default(tr("The KKT tolerance"), _USUAL.tol))
    add("--max-iter", type=int, metavar="N", help=tr("The most outer iterations"))
    add("--seed", type=int, help=_with_default(tr("For every random choice"), _USUAL.seed))
    add = parser.add_argument_group(tr("data")).add_argument
    add("--features", metavar="A,B", help=tr("Column names, or numbers from 1"))
    add("--exclude", metavar="A,B", help=tr("Columns to leave out"))
    add("--categorical", metavar="A,B", help=tr("Columns whose numbers stand for categories"))
    add("--label", metavar="COLUMN", help=tr("The target"))
    add("--positive", metavar="CLASS", help=tr("The class that is +1 (default: train every class)"))
    add("--negative", metavar="CLASS", help=tr("The class that is −1 (default: the rest)"))
    gaps = tr("auto skips rows with gaps if they are few, and else fills them")
    add("--missing", choices=MISSING_RULES, help=_with_default(gaps, "auto"))
    _add_file_options(add)


def _add_file_options(add: Callable[..., object]) -> None:
    add("--encoding", help=tr("The text's encoding (default: detected)"))
    add("--variables", metavar="X,Y", help=tr("The matrix and the target in a MATLAB file"))


def _add_testing_options(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either("--test", type=Path, metavar="FILE", help=tr("Score the model on this file too"))
    either("--hold-out", type=float, metavar="SHARE", help=tr("Score it on this share of the rows"))
    add = parser.add_argument
    add("--test-variables", metavar="X,Y", help=tr("The same as --variables, for the test file"))
    together = tr("Keep rows with the same value together (default: an ID that repeats; or none)")
    add("--group", metavar="COLUMN", help=together)
    later = tr("Test on later rows (default: a date that orders the file; or none)")
    add("--time", metavar="COLUMN", help=later)
    _add_output(parser, "--model", tr("Write the model: .json, .model (LIBSVM) or .py"))


def _add_output(parser: argparse._ActionsContainer, option: str, meaning: str) -> None:
    parser.add_argument(option, type=Path, action="append", default=[], metavar="OUT", help=meaning)


def _add_plot_options(parser: argparse.ArgumentParser, formats: str) -> None:
    _add_output(parser, "--plot", tr("Write a picture: {formats}", formats=formats))
    parser.add_argument(
        "--size", type=pixels, metavar="WxH", help=tr("The picture's size, in pixels")
    )


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="smo-gui",
        usage="smo-gui [FILE]\n       smo-gui COMMAND ...",
        description=tr(
            "Watch SMO train a support vector machine. Without a command, open the window."
        ),
    )
    parser.add_argument(
        "--language", choices=LANGUAGES, help=tr("With any command (default: the system's)")
    )
    subcommands = parser.add_subparsers(title=tr("commands"), prog="smo-gui", metavar="COMMAND")

    train = subcommands.add_parser("train", help=tr("Train on a file, and report"))
    _add_problem_options(train)
    _add_testing_options(train)
    train.add_argument(
        "--folds", type=int, metavar="K", help=tr("Report cross-validated scores too")
    )
    train.add_argument(
        "--view", choices=VIEWS, help=tr("Of --plot (default: margin beyond two features)")
    )
    _add_plot_options(train, ".png, .svg, .pdf, .gif")
    train.add_argument("--title", help=tr("Of --plot, in place of the model's description"))
    _add_output(train, "--worksheet", tr("Write the problem and its worked solution: .pdf or .tex"))
    train.set_defaults(run=commands.train)

    predict = subcommands.add_parser("predict", help=tr("Print a model's answer for each row"))
    predict.add_argument("model", type=Path, metavar="MODEL", help=tr("A .json model"))
    predict.add_argument("file", type=Path, metavar="FILE")
    answers = predict.add_mutually_exclusive_group()
    instead = answers.add_argument
    instead("--decision", action="store_true", help=tr("Print f(x) instead"))
    instead("--probability", action="store_true", help=tr("Print each class's probability instead"))
    gaps = tr("fill scores rows with gaps by the training medians (default: as in training)")
    predict.add_argument("--missing", choices=MISSING_RULES, default="auto", help=gaps)
    _add_file_options(predict.add_argument)
    _add_output(
        answers, "--out", tr("Write the rows with their answers (.csv), or coded (.libsvm)")
    )
    predict.set_defaults(run=commands.predict)

    check = subcommands.add_parser("check", help=tr("Judge your own SMO's alphas, or its steps"))
    _add_problem_options(check, exact=True)
    check.add_argument(
        "alphas",
        type=Path,
        metavar="ALPHAS",
        help=tr("One α for each point, or with --trace your steps"),
    )
    either = check.add_mutually_exclusive_group().add_argument
    either(
        "--trace",
        action="store_true",
        help=tr("ALPHAS has a line after each step: i, j, αᵢ, αⱼ and perhaps b"),
    )
    check.add_argument(
        "--from-one", action="store_true", help=tr("Its rows count from 1, and not from 0")
    )
    either("--bias", metavar="B", help=tr("Your b, in f = Σ αyK + b"))
    check.set_defaults(run=commands.check)

    tune = subcommands.add_parser("tune", help=tr("Cross-validate a grid of C × σ"))
    _add_problem_options(tune, tuned=True)
    tune.add_argument(
        "--folds", type=int, default=5, help=_with_default(tr("The number of folds"), 5)
    )
    aims = [name for task in TASKS.values() for name in task.measures]
    tune.add_argument(
        "--score",
        choices=aims,
        help=tr("What to aim at (default: accuracy; balanced for a rare class; rmse)"),
    )
    _add_testing_options(tune)
    _add_plot_options(tune, ".png, .svg, .pdf")
    tune.set_defaults(run=commands.tune)

    if argv and (argv[0] in subcommands.choices or argv[0].startswith("-")):
        arguments = parser.parse_args(argv)
        if "run" in arguments:
            return arguments
    if len(argv) > 1:
        parser.error(tr("{word!r} is not a command, and the window opens one file", word=argv[0]))
    return argparse.Namespace(run=lambda _: open_window(Path(argv[0]) if argv else None))
