"""Weka's ARFF, dense or sparse, and KEEL, which adds @inputs and @outputs to it."""

import re
from collections.abc import Iterator

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.data.ticks import Tick
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.rows import Header, Row, check_length, gather, lines_of
from smo_gui.formats.tables.table import Table, quoted

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,%]+")
_NEEDS_CARE = re.compile(r"""['"%]""")


def is_arff(top: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute")) for line in top)


def read_arff(text: str, name: str, tick: Tick) -> Table:
    stripped = enumerate(map(str.strip, lines_of(text, tick)), 1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    header, nominal = _read_header(lines)
    check_length(text, header.width, tick)
    table = gather(name, header, _rows(lines, header.width, nominal))
    for i, allowed in nominal.items():
        column = table.columns[i]
        known = column.missing | np.isin(column.numbers, [cells.read_cell(v)[0] for v in allowed])
        for word in (value for value in allowed if cells.kind_of(value) != cells.NUMBER):
            known |= column.rows_of(cells.tidy(word))
        if not known.all():
            row = int(known.argmin())
            raise InputError(
                f"line {table.lines[row]} has {quoted(column.cell(row))}, which is not among "
                f"the values declared for {quoted(column.name)}."
            )
    return table


def _read_header(lines: Iterator[tuple[int, str]]) -> tuple[Header, dict[int, list[str]]]:
    """The header, and the values that each nominal attribute may take."""
    names: list[str] = []
    numeric: set[int] = set()
    nominal: dict[int, list[str]] = {}
    roles: dict[str, list[str]] = {}
    for number, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        keyword = keyword.lower().removesuffix("s")
        if keyword == "@data" and names:
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            if attribute[2].startswith("{"):
                nominal[len(names)] = _values(attribute[2][1:].rpartition("}")[0])
            elif attribute[2].lower().startswith(("numeric", "real", "integer")):
                numeric.add(len(names))
            names.append(_unquote(attribute[1]))
        elif keyword in ("@relation", "@input", "@output"):
            roles[keyword] = _values("".join(rest))
        else:
            raise InputError(f"line {number} does not belong in an ARFF header: {quoted(line)}.")
    else:
        raise InputError("its ARFF header has no @data line.")

    header = Header(len(names), names, numeric=numeric)
    outputs = [i for i, name in enumerate(names) if name in roles.get("@output", ())]
    last = len(names) - 1
    if outputs:
        header.label = outputs[0]
    elif last in nominal and not any(n.lower() in cells.CLASS_COLUMN_NAMES for n in names):
        header.label = last  # Weka's own default
    inputs = {*roles.get("@input", names)}
    header.set_aside = {i for i, name in enumerate(names) if name not in inputs} - {header.label}
    return header, nominal


def _rows(
    lines: Iterator[tuple[int, str]], width: int, nominal: dict[int, list[str]]
) -> Iterator[Row]:
    zeros = [(nominal.get(i) or ["0"])[0] for i in range(width)]
    for number, line in lines:
        if not line.startswith("{"):
            yield number, _values(line)
            continue
        row, pieces = zeros.copy(), _tokens(line[1:].rpartition("}")[0])
        indices = [int(p) if p.isdecimal() and len(p) < 10 else width for p in pieces[::2]]
        if "}" not in line or len(pieces) % 2 or max(indices, default=0) >= width:
            raise InputError(f"line {number} is not a sparse ARFF row: {quoted(line)}.")
        for index, value in zip(indices, pieces[1::2], strict=True):
            row[index] = value
        yield number, row


def _values(text: str) -> list[str]:
    if "," in text and not _NEEDS_CARE.search(text):
        return [value.strip() for value in text.split(",")]
    return _tokens(text)


def _tokens(text: str) -> list[str]:
    return [_unquote(token) for token in _VALUE.findall(text) if token[0] != "%"]


def _unquote(token: str) -> str:
    is_quoted = len(token) > 1 and token[0] == token[-1] and token[0] in "'\""
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if is_quoted else token
