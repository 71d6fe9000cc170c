"""The one entry point: open the window, or run a subcommand."""

import codecs
import io
import os
import sys
from collections.abc import Sequence

from smo_gui.data.errors import InputError
from smo_gui.language import tr

BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    # The solver has its own threads; BLAS threads that spin beside them only slow it down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        _let_any_text_through(stream)
    try:
        from smo_gui.cli.arguments import parse

        arguments = parse(sys.argv[1:] if argv is None else argv)
        status = arguments.run(arguments)
        if sys.stdout:
            sys.stdout.flush()
        return status
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        if argv is None:  # freeing a large table piece by piece would take seconds
            os._exit(130)
        return 130
    except OSError as error:
        if error.filename:
            return _refuse(f"{error.filename}: {error.strerror}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit writes again
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has seen enough
            return 0
        return _refuse(tr("Cannot write the output: {cause}.", cause=error.strerror))


def _let_any_text_through(stream: object) -> None:
    """A pipe keeps the encoding that its reader expects, unless that is bare ASCII."""
    if isinstance(stream, io.TextIOWrapper):
        is_ascii = codecs.lookup(stream.encoding).name == "ascii"
        stream.reconfigure(encoding="utf-8" if is_ascii else None, errors="backslashreplace")


def _refuse(message: str) -> int:
    print(f"smo-gui: {message}", file=sys.stderr)
    return BAD_INPUT
