"""Recognising a file by its content and handing it to the right reader."""

import codecs
from dataclasses import replace
from itertools import islice
from pathlib import Path

from smo_gui.data.errors import InputError, naming
from smo_gui.data.ticks import Tick, no_tick
from smo_gui.formats.files import decode_text, read_bytes
from smo_gui.formats.tables.arff import is_arff, read_arff
from smo_gui.formats.tables.delimited import read_delimited
from smo_gui.formats.tables.libsvm import is_libsvm, read_libsvm
from smo_gui.formats.tables.matlab import read_matlab
from smo_gui.formats.tables.rows import TOP_LINES, lines_of
from smo_gui.formats.tables.table import Table
from smo_gui.formats.tables.workbook import read_workbook

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected workbook. Save it as .xlsx or CSV.",
    b"\x1f\x8b": "it is compressed with gzip. Unpack it first.",
    b"BZh9": "it is compressed with bzip2. Unpack it first.",
}


def read_table(path: Path, encoding: str | None = None, tick: Tick = no_tick) -> Table:
    """Read any supported file. `tick(fraction)` is called as it goes, and may raise to cancel."""
    data = read_bytes(path)
    with naming(path.name):
        for signature, advice in _OTHER_FORMATS.items():
            if data.startswith(signature):
                raise InputError(advice)
        if data.startswith(b"PK\x03\x04"):
            return read_workbook(data, path.name, tick)
        if data.startswith(b"MATLAB") and data[126:128] in (b"IM", b"MI"):
            return read_matlab(data, path.name)
        text, encoding = decode_text(data, encoding)
        del data
        table = _read_text(text, path.name, tick)
    is_certain = codecs.lookup(encoding).name.startswith(("ascii", "utf"))
    notes = table.notes if is_certain else (f"Read the text as {encoding}.", *table.notes)
    return replace(table, encoding=encoding, notes=notes)


def parse_table(text: str, name: str) -> Table:
    """Read text that was pasted, such as cells from a spreadsheet."""
    with naming(name):
        return _read_text(text, name, no_tick)


def _read_text(text: str, name: str, tick: Tick) -> Table:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():  # half a surrogate pair cannot be stored
        text = text.encode(errors="replace").decode()
    top = list(islice(filter(str.strip, lines_of(text, no_tick)), TOP_LINES))
    if is_arff(top):
        return read_arff(text, name, tick)
    if is_libsvm(top):
        return read_libsvm(text, name, tick)
    return read_delimited(text, top, name, tick)
