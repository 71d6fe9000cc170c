"""Recognising a file by its content and handing it to the right reader."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from smo_gui.data.dataset import Schema
from smo_gui.data.errors import InputError, naming
from smo_gui.data.progress import Progress, no_progress
from smo_gui.formats.files import read_bytes
from smo_gui.formats.tables.readers.arff import is_arff, read_arff
from smo_gui.formats.tables.readers.delimited import read_delimited
from smo_gui.formats.tables.readers.libsvm import is_libsvm, read_libsvm
from smo_gui.formats.tables.readers.matlab import read_matlab
from smo_gui.formats.tables.readers.rows import TOP_LINES, lines_of
from smo_gui.formats.tables.readers.workbook import WORKBOOK_SIGNATURES, read_workbook
from smo_gui.formats.tables.table import Table
from smo_gui.formats.text import decode_text, is_unicode
from smo_gui.language import tr

_PACKERS = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9]1AY": "bzip2",
    rb"\xfd7zXZ": "xz",
    rb"\x28\xb5\x2f\xfd": "zstd",
    rb"7z\xbc\xaf": "7-Zip",
    rb"Rar!\x1a": "RAR",
}


def read_table(
    path: Path,
    encoding: str | None = None,
    progress: Progress = no_progress,
    likely: str | None = None,
    variables: str | None = None,
) -> Table:
    """Read any supported file. Unless its `encoding` is given, text is Unicode or the `likely`.

    `variables` names a MATLAB file's matrix of features and, after a comma, its target.
    """
    data = read_bytes(path)
    with naming(path.name):
        for signature, packer in _PACKERS.items():
            if re.match(signature, data):
                raise InputError(
                    tr("it is compressed with {packer}. Unpack it first.", packer=packer)
                )
        is_matlab = data.startswith(b"MATLAB") and data[126:128] in (b"IM", b"MI")
        if variables is not None and not is_matlab:
            raise InputError(tr("only a MATLAB file has variables to choose."))
        if data.startswith(WORKBOOK_SIGNATURES):
            return read_workbook(data, path.name, progress)
        if is_matlab:
            return read_matlab(data, path.name, variables)
        text, encoding = decode_text(data, encoding, likely)
        del data
        table = _read_text(text, path.name, progress)
    notes = () if is_unicode(encoding) else (tr("Read the text as {name}.", name=encoding),)
    return replace(table, encoding=encoding, notes=notes + table.notes)


def read_like(
    path: Path,
    schema: Schema,
    encoding: str | None = None,
    progress: Progress = no_progress,
    variables: str | None = None,
) -> Table:
    """Read a test or prediction file as the training file was read."""
    table = read_table(
        path, encoding, progress, schema.layout.encoding if schema.layout else None, variables
    )
    # Names that are numbers, such as years, pass for data unless they are known.
    is_headed = (
        schema.has_names and not table.named and {*schema.features} <= {*table.preview(1)[0]}
    )
    return table.with_first_row_as_names() if is_headed and len(table) > 1 else table


def parse_table(text: str, name: str) -> Table:
    """Read text that was pasted, such as cells from a spreadsheet."""
    with naming(name):
        return _read_text(text, name, no_progress)


def _read_text(text: str, name: str, progress: Progress) -> Table:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():  # half a surrogate pair cannot be stored
        text = text.encode(errors="replace").decode()
    top = list(islice(filter(str.strip, lines_of(text, no_progress)), TOP_LINES))
    if is_arff(top):
        return read_arff(text, name, progress)
    if is_libsvm(top):
        return read_libsvm(text, name, progress)
    return read_delimited(text, top, name, progress)
