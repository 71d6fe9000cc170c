"""Excel's .xlsx and .xls, and OpenDocument's .ods: the first visible sheet that holds numbers."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, product

lazy from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats.files import MAX_FILE_BYTES
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.readers.header import SAMPLE_ROWS, like_data, split_header
from smo_gui.formats.tables.readers.rows import BATCH_CELLS, Row, gather
from smo_gui.formats.tables.table import Line, Table, check_size, new_ledger, quoted
from smo_gui.language import tr

_ZIP = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")  # the second is of .xls
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)??r=["']([A-Za-z]+)(\d{1,18})[^<>/]*>""")
_ROW_OF_BARE_CELLS = re.compile(
    rb"""row\s(?:[^<>]*?\s)??r=["'](\d{1,18})[^<>]*>\s*<(?:\w+:)?c(?![^<>]*\sr=)"""
)
_STRING_COUNT = re.compile(rb"""uniqueCount=["'](\d{1,30})""")


def read_workbook(data: bytes, name: str, progress: Progress) -> Table:
    for _ in _check_extents(data) if data.startswith(_ZIP) else ():
        progress(0.0)
    with _as_damage():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    wanted = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    titles = [s.name for s in book.sheets_metadata if (s.typ, s.visible) == wanted]
    for holds_data, title in product((_holds_numbers, like_data), titles):  # numbers first
        with _as_damage():
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        filled = (row for _, row in _rows(sheet, progress) if not cells.is_empty(row))
        if holds_data(list(islice(filled, SAMPLE_ROWS))):
            ledger = new_ledger()
            ledger[Line.BLANK] += range(1, (sheet.start or (0,))[0] + 1)
            table = gather(name, *split_header(_rows(sheet, progress), ledger), ledger, progress)
            note = tr(
                "Read the sheet {title}, one of {count}.", title=quoted(title), count=len(titles)
            )
            return replace(table, notes=(note, *table.notes)) if len(titles) > 1 else table
    raise InputError(tr("none of its sheets holds a table."))


def _holds_numbers(rows: list[list[str]]) -> bool:
    return any(cells.is_number(cell) for row in rows for cell in row)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, GeneratorExit:
        raise
    except BaseException as error:  # a panic in calamine's Rust is no Exception
        raise InputError(
            tr("it is damaged, protected by a password, or no .xlsx, .xls or .ods workbook.")
        ) from error


def _check_extents(data: bytes) -> Iterator[None]:
    """Calamine allocates the whole rectangle around a sheet's cells, so measure that first.

    Yields after each block, for the caller to report progress.
    """
    with _as_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if {"content.xml", "[Content_Types].xml", "xl/workbook.xml"}.isdisjoint(archive.namelist()):
            raise InputError(tr("it is compressed with {packer}. Unpack it first.", packer="zip"))
        if "content.xml" not in archive.namelist():
            archive.getinfo("xl/workbook.xml")
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(tr("unpacked, it is larger than the limit of 1 GiB."))
        for member in archive.infolist():
            height = width = 0
            for block in _blocks(archive, member):
                if any(int(n) > member.file_size for n in _STRING_COUNT.findall(block)):
                    raise zipfile.BadZipFile("more strings are claimed than would fit")
                places = _FILLED_CELL.findall(block)
                rows = [row for _, row in places] + _ROW_OF_BARE_CELLS.findall(block)
                columns = {letters for letters, _ in places}
                height = max(height, max(map(int, rows), default=0))
                width = max(width, max(map(_column_number, columns), default=0))
                check_size(height - SAMPLE_ROWS, width)  # the allowance is for a header
                yield


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    block = b""
    with archive.open(member) as file:
        while more := file.read(1 << 18):
            block = block[-500:] + more  # a tag may straddle two blocks
            yield block


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:9].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[Row]:
    if sheet.start is None or sheet.end is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for first in range(0, sheet.end[0] + 1, size := BATCH_CELLS // sheet.width + 1):
        progress(first / (sheet.end[0] + 1))
        with _as_damage():
            batch = [[_text(cell) for cell in row] for row in islice(rows, size)]
        yield from ((n, row) for n, row in enumerate(batch, first + 1) if n > sheet.start[0])


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return cells.spell(cell)
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has its text in `value`
