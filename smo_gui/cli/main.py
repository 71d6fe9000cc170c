"""The one entry point: open the window, or run a subcommand."""

import codecs
import errno
import io
import os
import stat
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TextIO

from smo_gui.data.errors import InputError
from smo_gui.language import LANGUAGES, asked_language, tr, use_language, usual_language

# NumPy must load after its threads are limited, and where Ctrl+C is handled.
lazy from smo_gui.cli.arguments import parse

BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    # The solver has its own threads; BLAS threads that spin beside them only slow it down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A program that Windows starts with no console has None for its standard streams.
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(sys.stdout or nowhere),
        redirect_stderr(sys.stderr or nowhere),
    ):
        for stream in (sys.stdout, sys.stderr):
            _let_any_text_through(stream)
        return _run(argv)


def _run(argv: Sequence[str] | None) -> int:
    """Run the command and return its exit status. A foreseeable failure becomes a message."""
    try:
        arguments = parse(_without_language(sys.argv[1:] if argv is None else argv))
        status = arguments.run(arguments)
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
        is_closed_pipe = _is_closed_pipe(error)
        _discard_output(sys.stdout)
        if is_closed_pipe:  # the reader, such as `head`, has seen enough
            _discard_output(sys.stderr)  # after 2>&1, it is the same pipe
            return 0
        return _refuse(tr("Cannot write the output: {cause}.", cause=error.strerror))


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a closed pipe as EINVAL, which can mean other things if there is no pipe."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _discard_output(stream: TextIO) -> None:
    """Python flushes the stream again when it exits, and would report the same failure."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _without_language(argv: Sequence[str]) -> list[str]:
    """Apply --language and return the other arguments, so that their help is in that language."""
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
    """Escape the characters that the stream cannot encode, instead of failing on them.

    Output is UTF-8 unless the user sets PYTHONIOENCODING or PYTHONUTF8=0. The encoding that they
    choose is kept, except ASCII, in which the reports' Greek letters would be unreadable.
    """
    if isinstance(stream, io.TextIOWrapper):
        is_ascii = codecs.lookup(stream.encoding).name == "ascii"
        stream.reconfigure(encoding="utf-8" if is_ascii else None, errors="backslashreplace")


def _refuse(message: str) -> int:
    print(f"smo-gui: {message}", file=sys.stderr)
    return BAD_INPUT
