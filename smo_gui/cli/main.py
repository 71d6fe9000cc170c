"""The one entry point: open the window, or run a subcommand."""

import io
import os
import sys
from collections.abc import Sequence

from smo_gui.data.errors import InputError

BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    # The solver has its own threads; BLAS threads that spin beside them only slow it down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # σ and users' names, whatever the locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from smo_gui.cli.arguments import parse

    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        return arguments.run(arguments)
    except InputError as error:
        print(f"smo-gui: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
