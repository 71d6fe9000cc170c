"""Recognising a file by its content and handing it to the right reader."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from smo_gui.data.errors import InputError
from smo_gui.formats.files import read_bytes
from smo_gui.formats.tables.arff import is_arff, read_arff
from smo_gui.formats.tables.delimited import read_delimited
from smo_gui.formats.tables.libsvm import is_libsvm, read_libsvm
from smo_gui.formats.tables.matlab import read_matlab
from smo_gui.formats.tables.rows import TOP_LINES, lines_of
from smo_gui.formats.tables.table import Table, Tick
from smo_gui.formats.tables.workbook import read_workbook

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected workbook. Save it as .xlsx or CSV.",
    b"\x1f\x8b": "it is compressed with gzip. Unpack it first.",
    b"BZh9": "it is compressed with bzip2. Unpack it first.",
}


def _no_progress(fraction: float) -> None:
    pass


def read_table(path: Path, encoding: str | None = None, tick: Tick = _no_progress) -> Table:
    """Read any supported file. `tick(fraction)` is called as it goes, and may raise to cancel."""
    data = read_bytes(path)
    with _naming(path.name):
        for signature, advice in _OTHER_FORMATS.items():
            if data.startswith(signature):
                raise InputError(advice)
        if data.startswith(b"PK\x03\x04"):
            return read_workbook(data, path.name, tick)
        if data.startswith(b"MATLAB") and data[126:128] in (b"IM", b"MI"):
            return read_matlab(data, path.name)
        text, encoding = _decode(data, encoding)
        del data
        table = _read_text(text, path.name, tick)
    is_certain = codecs.lookup(encoding).name.startswith(("ascii", "utf"))
    notes = table.notes if is_certain else (f"Read the text as {encoding}.", *table.notes)
    return replace(table, encoding=encoding, notes=notes)


def parse_table(text: str, name: str) -> Table:
    """Read text that was pasted, such as cells from a spreadsheet."""
    with _naming(name):
        return _read_text(text, name, _no_progress)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is None:
        import chardet

        # All of the file counts: its only accent may be in the last row.
        encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=False)["encoding"]
    if encoding is None:
        raise InputError("it is no table in a known format. If it is text, give its --encoding.")
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line} is not {encoding} text. Give the right --encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not a text encoding that can read it.") from error


def _read_text(text: str, name: str, tick: Tick) -> Table:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():  # half a surrogate pair cannot be stored
        text = text.encode(errors="replace").decode()
    top = list(islice(filter(str.strip, lines_of(text, _no_progress)), TOP_LINES))
    if is_arff(top):
        return read_arff(text, name, tick)
    if is_libsvm(top):
        return read_libsvm(text, name, tick)
    return read_delimited(text, top, name, tick)
