"""The one entry point: open the window, or run a subcommand."""

import codecs
import io
import os
import sys
from collections.abc import Sequence

from smo_gui.data.errors import InputError
from smo_gui.language import LANGUAGES, asked_language, tr, use_language, usual_language

BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    # The solver has its own threads; BLAS threads that spin beside them only slow it down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        _let_any_text_through(stream)
    try:
        from smo_gui.cli.arguments import parse

        arguments = parse(_without_language(sys.argv[1:] if argv is None else argv))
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


def _without_language(argv: Sequence[str]) -> list[str]:
    """It is settled first, since the help and every complaint are to be in it."""
    words = [
        part
        for word in argv
        for part in (word.split("=", 1) if word.startswith("--language=") else [word])
    ]
    language = asked_language()
    if "--language" in words:
        at = words.index("--language")
        language = "".join(words[at + 1 : at + 2])
        del words[at : at + 2]
        if language not in LANGUAGES:
            raise InputError(
                tr("--language must be one of {choices}.", choices=", ".join(LANGUAGES))
            )
    use_language(language or usual_language(), is_asked=language is not None)
    return words


def _let_any_text_through(stream: object) -> None:
    """A pipe keeps the encoding that its reader expects, unless that is bare ASCII."""
    if isinstance(stream, io.TextIOWrapper):
        is_ascii = codecs.lookup(stream.encoding).name == "ascii"
        stream.reconfigure(encoding="utf-8" if is_ascii else None, errors="backslashreplace")


def _refuse(message: str) -> int:
    print(f"smo-gui: {message}", file=sys.stderr)
    return BAD_INPUT
