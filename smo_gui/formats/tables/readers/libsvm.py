"""LIBSVM's sparse rows: a label, then index:value pairs, where an omitted index is 0."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.readers.header import SAMPLE_ROWS
from smo_gui.formats.tables.readers.rows import (
    BATCH_CELLS,
    Header,
    Row,
    check_length,
    gather,
    lines_of,
)
from smo_gui.formats.tables.table import (
    MAX_COLUMNS,
    Ledger,
    Line,
    Table,
    check_size,
    new_ledger,
    quoted,
)
from smo_gui.language import tr

_VALUE = r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf(?:inity)?)"
_LINE = re.compile(
    rf"(?:([^\s:,;]++)(?:\s+|$))?(?:qid:\d+\s*)?((?:\d{{1,18}}:{_VALUE}(?:\s+|$))*+)",
    re.IGNORECASE | re.ASCII,
)
# Without a label it takes a whole pair, so that a time of day in a CSV is not mistaken for one.
_START = re.compile(
    r"\s*(?:[^\s:,;]+\s+(?:qid:\d+\s+)?\d+:[^\s:]+|\d+:[^\s:,;|]+)(?:\s+\d+:|\s*$|\s*#)"
)


def is_libsvm(top: list[str]) -> bool:
    """Most lines begin with pairs, leaving aside comments and labels that stand alone."""
    lines = [line for line in top if not line.lstrip().startswith("#")][:SAMPLE_ROWS]
    lines = [line for line in lines if cells.kind_of(line) != cells.NUMBER]
    return 2 * sum(bool(_START.match(line)) for line in lines) >= max(len(lines), 1)


def read_libsvm(text: str, name: str, progress: Progress) -> Table:
    check_length(text, 1, progress)
    pairs, ledger = _Pairs(), new_ledger()
    labels = pairs.take_from(lines_of(text, progress), ledger)
    table = gather(name, Header(1, ["label"]), labels, ledger, progress)
    # Features come first, so that a column's number is its index.
    columns = (*pairs.columns(), table.columns[0])
    label, first = len(columns) - 1, pairs.lowest
    return replace(table, columns=columns, named=False, declared_label=label, first_index=first)


class _Pairs:
    """Collects the index:value pairs while the labels go on to be read as a column of text."""

    def __init__(self) -> None:
        self._batches: list[tuple[Indices, Indices, Floats]] = []  # rows, indices, values
        self._n_rows = 0
        self._highest = 0
        self.lowest = 1  # scikit-learn counts from 0

    def take_from(self, lines: Iterator[str], ledger: Ledger) -> Iterator[Row]:
        waiting: list[tuple[int, str]] = []
        n_characters = 0
        for number, whole in enumerate(lines, 1):
            if not (line := whole.partition("#")[0].strip()):
                ledger[Line.COMMENT if whole.strip() else Line.BLANK].append(number)
                continue
            if not (match := _LINE.fullmatch(line)):
                raise InputError(
                    tr(
                        "line {line} is not LIBSVM's 'label index:value …': {text}.",
                        line=number,
                        text=_fault(line),
                    )
                )
            yield number, [match[1] or "?"]
            waiting.append((number, match[2]))
            n_characters += len(line)
            if n_characters > 5 * BATCH_CELLS:
                self._store(waiting)
                waiting, n_characters = [], 0
        self._store(waiting)

    def _store(self, waiting: list[tuple[int, str]]) -> None:
        pieces = " ".join(text for _, text in waiting).replace(":", " ").split()
        indices = np.fromiter(map(int, pieces[::2]), np.intp)
        values = np.fromiter(map(float, pieces[1::2]), np.float64)
        rows = np.repeat(np.arange(len(waiting)), [text.count(":") for _, text in waiting])
        disordered = (np.diff(rows) == 0) & (np.diff(indices) <= 0)
        if disordered.any():
            at = disordered.argmax()
            raise InputError(
                tr(
                    "line {line} has index {index} after {earlier}, but LIBSVM's indices must "
                    "rise.",
                    line=waiting[rows[at]][0],
                    index=indices[at + 1],
                    earlier=indices[at],
                )
            )
        self._batches.append((rows + self._n_rows, indices, values))
        self._n_rows += len(waiting)
        self._highest = max(self._highest, int(indices.max(initial=0)))
        self.lowest = min(self.lowest, int(indices.min(initial=1)))
        if self._highest > MAX_COLUMNS:
            raise InputError(
                tr(
                    "line {line} has index {index}, but the limit is {limit:,} features.",
                    line=waiting[rows[indices.argmax()]][0],
                    index=self._highest,
                    limit=MAX_COLUMNS,
                )
            )
        check_size(self._n_rows, self._highest + 1)

    def columns(self) -> list[Column]:
        dense = np.zeros((self._highest + 1, self._n_rows))
        for rows, indices, values in self._batches:
            dense[indices, rows] = values
        if self.lowest == 0 and _is_precomputed_kernel(dense):
            raise InputError(
                tr(
                    "it holds a precomputed kernel (LIBSVM's -t 4), where index 0 numbers the "
                    "rows. Training here needs the features themselves."
                )
            )
        return [Column.of_numbers(f"feature {i}", dense[i]) for i in range(self.lowest, len(dense))]


def _is_precomputed_kernel(by_index: Floats) -> bool:
    """Return whether index 0 numbers the rows, and the indices with those numbers are symmetric."""
    serials = by_index[0]
    if len(serials) < 2 or len({*serials.tolist()} & {*range(1, len(by_index))}) < len(serials):
        return False
    gram = by_index[serials.astype(np.intp)]
    return bool(np.allclose(gram, gram.T, rtol=1e-3))


def _fault(line: str) -> str:
    label, *pairs = line.split()
    return quoted(next((pair for pair in pairs if not _LINE.fullmatch(f"1 {pair}")), label))
