"""Weka's ARFF, dense or sparse, and KEEL, which adds @inputs and @outputs to it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column, Role, Type
from smo_gui.formats.tables.readers.rows import Header, Row, check_length, gather, lines_of
from smo_gui.formats.tables.table import Ledger, Line, Table, new_ledger, quoted
from smo_gui.language import tr

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*|\w+).*", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,%{{}}]+")
_NEEDS_CARE = re.compile(r"""['"%{]""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES = {
    **dict.fromkeys(("numeric", "real", "integer"), Type.NUMBER),
    "string": Type.TEXT,
    "date": Type.DATE,
}

Lines = Iterator[tuple[int, str]]


def is_arff(top: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute")) for line in top)


def read_arff(text: str, name: str, progress: Progress) -> Table:
    ledger = new_ledger()
    lines = _content(text, ledger, progress)
    header = _read_header(lines, ledger)
    check_length(text, header.width, progress)
    weights: list[str] = []
    table = gather(name, header, _rows(lines, header, weights), ledger, progress)
    if set(weights) == {"1"}:
        return table
    return replace(table, weights=Column("{weight}", *cells.read_cells(weights)))


def _content(text: str, ledger: Ledger, progress: Progress) -> Lines:
    for number, line in enumerate(map(str.strip, lines_of(text, progress)), 1):
        if line and line[0] != "%":
            yield number, line
        else:
            ledger[Line.COMMENT if line else Line.BLANK].append(number)


def _read_header(lines: Lines, ledger: Ledger) -> Header:
    names: list[str] = []
    header, lists = Header(0, names), {}
    for number, line in lines:
        ledger[Line.HEADER].append(number)
        first_word = re.split(r"[\s%]", line, maxsplit=1)[0]
        keyword = first_word.lower().removesuffix("s")
        attribute = _ATTRIBUTE.fullmatch(line)
        if keyword == "@data" and names:
            break
        if attribute and attribute[2].startswith("{"):
            values = _values(_before_brace(attribute[2][1:]))
            header.types[len(names)] = Type.CATEGORY
            header.values[len(names)] = list(map(cells.tidy, values))
        elif attribute and attribute[2].lower() in _TYPES:
            header.types[len(names)] = _TYPES[attribute[2].lower()]
        elif keyword in ("@relation", "@input", "@output"):
            lists[keyword] = _values(line.removeprefix(first_word))
            continue
        else:
            raise InputError(
                tr(
                    "line {line} is not a part of an ARFF header that can be read: {text}.",
                    line=number,
                    text=quoted(line),
                )
            )
        names.append(_unquote(attribute[1]))
    else:
        raise InputError(tr("its ARFF header has no @data line."))

    header.width, last = len(names), len(names) - 1
    outputs = [i for i, name in enumerate(names) if name in lists.get("@output", ())]
    if outputs:
        header.label = outputs[0]
    elif header.types[last] in (Type.NUMBER, Type.CATEGORY) and not any(
        name.lower() in cells.CLASS_COLUMN_NAMES for name in names
    ):
        header.label = last  # Weka's own default
    inputs = {*lists.get("@input", names)}
    unused = {i for i, name in enumerate(names) if name not in inputs} - {header.label}
    header.roles = dict.fromkeys(unused, Role.IGNORED)
    return header


def _before_brace(text: str) -> str:
    """Up to the closing brace that is neither quoted nor in a comment."""
    return text[: next((t.start() for t in _TOKEN.finditer(text) if t[0] == "}"), len(text))]


def _rows(lines: Lines, header: Header, weights: list[str]) -> Iterator[Row]:
    """A row may end in its weight, as {2}."""
    zeros = [(header.values.get(i) or ["0"])[0] for i in range(header.width)]
    for number, line in lines:
        if not _NEEDS_CARE.search(line):
            weights.append("1")
            yield number, _values(line)
            continue
        tokens = _tokens(line)
        is_weighted = len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}")
        weights.append(tokens[-2] if is_weighted else "1")
        tokens = tokens[:-3] if is_weighted else tokens
        if line[0] != "{":
            yield number, list(map(_unquote, tokens))
            continue
        row, pieces = zeros.copy(), tokens[1:-1]
        indices = [int(p) if p.isdecimal() and len(p) < 10 else len(row) for p in pieces[::2]]
        if tokens[-1] != "}" or len(pieces) % 2 or max(indices, default=0) >= len(row):
            raise InputError(
                tr("line {line} is not a sparse ARFF row: {text}.", line=number, text=quoted(line))
            )
        for index, value in zip(indices, pieces[1::2], strict=True):
            row[index] = _unquote(value)
        yield number, row


def _values(text: str) -> list[str]:
    if "," in text and not _NEEDS_CARE.search(text):
        return ["" if value == "?" else value for value in map(str.strip, text.split(","))]
    return list(map(_unquote, _tokens(text))) or [""]


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token[0] != "%"]


def _unquote(token: str) -> str:
    """Only a bare ? is a gap."""
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return _ESCAPE.sub(_unescaped, token[1:-1]).encode(errors="replace").decode()
    return "" if token == "?" else token


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
