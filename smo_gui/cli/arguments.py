"""The options of each subcommand."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from smo_gui.cli import commands
from smo_gui.cli.qt import open_window
from smo_gui.data.errors import InputError
from smo_gui.data.scaling import SCALINGS
from smo_gui.formats.tables import MISSING_RULES
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.settings import SOLVERS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def weight(text: str) -> float | str:
    return text if text == "balanced" else float(text)


def pixels(text: str) -> tuple[int, int]:
    width, height = text.lower().replace("×", "x").split("x")
    return int(width), int(height)


def _add_problem_options(
    parser: argparse.ArgumentParser, exact: bool = False, tuned: bool = False
) -> None:
    """`exact` allows no default for the kernel and C. When `tuned`, C and σ are searched for."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the training data")
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    model = parser.add_argument_group("model")
    model.add_argument(
        "--kernel",
        choices=KERNELS,
        default="rbf",
        required=exact,
        help=None if exact else "default: rbf",
    )
    unused = "; the search does not use it" if tuned else ""
    model.add_argument(
        "-C", "--C", type=float, default=1.0, required=exact, help="the cost of slack" + unused
    )
    width = model.add_mutually_exclusive_group()
    width.add_argument("--sigma", type=float, help="RBF is exp(−‖x−z‖²/σ²)" + unused)
    width.add_argument("--gamma", type=float, help="1/σ²")
    model.add_argument("--degree", type=int, default=3, help="of the polynomial (default: 3)")
    model.add_argument("--coef0", type=float, default=0.0, help="for poly and sigmoid (default: 0)")
    model.add_argument(
        "--scale",
        choices=("auto", *SCALINGS),
        default="none" if exact else "auto",
        help="auto is standard if the features' spreads differ over tenfold (default: %(default)s)",
    )
    model.add_argument(
        "--class-weight",
        type=weight,
        default=1.0,
        metavar="W",
        help="'balanced', or C for +1 over C for −1",
    )
    solver = parser.add_argument_group("solver")
    solver.add_argument("--solver", choices=SOLVERS, help="default: fast")
    solver.add_argument("--tol", type=float, default=1e-3, help="KKT tolerance (default: 0.001)")
    solver.add_argument("--max-iter", type=int, metavar="N", help="limit on outer iterations")
    solver.add_argument("--seed", type=int, default=0, help="default: 0")
    data = parser.add_argument_group("data")
    data.add_argument("--features", metavar="A,B", help="column names, or numbers from 1")
    data.add_argument("--label", metavar="COLUMN", help="the class column")
    data.add_argument("--positive", metavar="CLASS", help="the class that is +1")
    data.add_argument(
        "--negative", metavar="CLASS", help="the class that is −1 (default: the rest)"
    )
    data.add_argument(
        "--missing",
        choices=MISSING_RULES,
        default="auto",
        help="skip drops every row with a gap, however many there are (default: auto)",
    )
    data.add_argument("--encoding", help="default: detected")


def _add_plot_options(parser: argparse.ArgumentParser, formats: str) -> None:
    parser.add_argument(
        "--plot",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help=f"write a picture: {formats}",
    )
    parser.add_argument("--size", type=pixels, metavar="WxH", help="of the picture, in pixels")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="smo-gui",
        usage="smo-gui [FILE]\n       smo-gui COMMAND ...",
        description="Watch SMO train a support vector machine. Without a command, open the window.",
    )
    subcommands = parser.add_subparsers(title="commands", prog="smo-gui", metavar="COMMAND")

    train = subcommands.add_parser("train", help="train on a file, and report")
    _add_problem_options(train)
    testing = train.add_mutually_exclusive_group()
    testing.add_argument("--test", type=Path, metavar="FILE", help="count errors on this file too")
    testing.add_argument(
        "--hold-out", type=float, metavar="SHARE", help="or on this share of the rows"
    )
    train.add_argument(
        "--model",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help="write the model: .json, .model (LIBSVM) or .py",
    )
    _add_plot_options(train, ".png, .svg, .pdf or .gif")
    train.set_defaults(run=commands.train)

    predict = subcommands.add_parser("predict", help="print a model's class for each row")
    predict.add_argument("model", type=Path, metavar="MODEL", help="a .json model")
    predict.add_argument("file", type=Path, metavar="FILE")
    predict.add_argument("--decision", action="store_true", help="print f(x) instead")
    predict.add_argument("--encoding", help="default: detected")
    predict.set_defaults(run=commands.predict)

    check = subcommands.add_parser("check", help="judge your own SMO's alphas")
    _add_problem_options(check, exact=True)
    check.add_argument("alphas", type=Path, metavar="ALPHAS", help="one α for each point")
    check.add_argument("--bias", metavar="B", help="your b, in f = Σ αyK + b")
    check.set_defaults(run=commands.check)

    tune = subcommands.add_parser("tune", help="cross-validate a grid of C × σ")
    _add_problem_options(tune, tuned=True)
    tune.add_argument("--folds", type=int, default=5, help="default: 5")
    _add_plot_options(tune, ".png, .svg or .pdf")
    tune.set_defaults(run=commands.tune)

    if argv and (argv[0] in subcommands.choices or argv[0].startswith("-")):
        arguments = parser.parse_args(_join_negative_numbers(argv))
        if "run" in arguments:
            return arguments
    if len(argv) > 1:
        parser.error(f"{argv[0]!r} is not a command, and the window opens one file")
    return argparse.Namespace(run=lambda _: open_window(Path(argv[0]) if argv else None))


def _join_negative_numbers(argv: Sequence[str]) -> list[str]:
    """argparse takes a value like -1e-3 for an option, unless it is written --bias=-1e-3."""
    joined: list[str] = []
    for word in argv:
        if joined and re.fullmatch(r"--?[a-zC][\w-]*", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
