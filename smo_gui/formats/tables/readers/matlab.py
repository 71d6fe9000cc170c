"""MATLAB's .mat, versions 5 to 7: a matrix X with classes y, or one matrix that holds both."""

import io
import math
import re
import struct
import zlib
from collections.abc import Iterator
from itertools import islice

import numpy as np
lazy from scipy.io import loadmat, whosmat

from smo_gui.data.dataset import MAX_ROWS, Floats
from smo_gui.data.errors import InputError
from smo_gui.data.words import one_line
from smo_gui.formats.files import MAX_FILE_BYTES
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column, Type
from smo_gui.formats.tables.table import Table, check_size, listing, quoted
from smo_gui.language import tr

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15  # element types
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_TEXT_TYPES = {2, 4, 16, 17, 18}
_CELL, _CHAR, _OBJECT = 1, 4, 17  # array classes
_NUMERIC_CLASSES = range(5, 16)  # sparse, double, single and the integers
_CLASS_NAMES = ("y", "label", "labels", "class", "target")
# Without these, the names of a matrix and of its target are the same, as in Xval and yval.
_ROLE_WORDS = re.compile(r"labels?|targets?|class(es)?|data|features?|inputs?|^[xy]|[xy]$|_")
_MOST_CHOICES = 12


Variable = Floats | list[str] | None  # None for one of a kind that is not read


class AmbiguousVariables(InputError):
    """A MATLAB file holds several tables. Each of `choices` is a value for `--variables`."""

    def __init__(self, choices: list[str]) -> None:
        names = "; ".join(map(one_line, choices[:_MOST_CHOICES]))
        message = tr(
            "it holds several tables. Choose with --variables, or for a test file with "
            "--test-variables: {names}.",
            names=names,
        )
        super().__init__(message)
        self.choices = choices[:_MOST_CHOICES]


def read_matlab(data: bytes, name: str, variables: str | None = None) -> Table:
    """Read the matrix, and perhaps the target, that `variables` names or that are evident."""
    if data.startswith(b"MATLAB 7.3"):
        raise InputError(
            tr("MATLAB's version 7.3 files are not read. Save it with the option -v7.")
        )
    try:
        found = dict(_variables(data))
    except InputError:
        raise
    except Exception as error:  # SciPy has no one error for a damaged file
        raise InputError(tr("it is a damaged MATLAB file.")) from error

    x_name, y_name = _evident(found) if variables is None else _named(found, variables)
    X = found[x_name]
    assert isinstance(X, np.ndarray)
    labels = [_class_column(y_name, found[y_name], X.shape)] if y_name else []
    if labels and len(labels[0].kinds) != len(X):
        X = X.T
    check_size(len(X), X.shape[1])
    columns = [Column.of_numbers(f"column {i}", x) for i, x in enumerate(X.T, 1)]
    label = len(columns) if labels else None
    used = [key for key in (x_name, y_name) if key]
    notes = (
        (tr("Read the variables {names}.", names=listing(used)),) if len(found) > len(used) else ()
    )
    lines = np.arange(1, len(X) + 1)
    return Table(name, (*columns, *labels), lines, declared_label=label, notes=notes)


def _named(found: dict[str, Variable], variables: str) -> tuple[str, str]:
    x_name, _, y_name = (part.strip() for part in variables.partition(","))
    if not isinstance(found.get(x_name), np.ndarray) or (y_name and y_name not in found):
        raise InputError(
            tr(
                "{typed} must name a matrix, and then its target. The file holds {names}.",
                typed=quoted(variables),
                names=listing(list(found)),
            )
        )
    return x_name, y_name


def _evident(found: dict[str, Variable]) -> tuple[str, str]:
    """Return the names of the matrix and of its target, which is empty if there is none."""
    matrices = {key: value for key, value in found.items() if isinstance(value, np.ndarray)}
    if not matrices:
        raise InputError(
            tr("it needs matrices named X and y, but holds {names}.", names=listing(list(found)))
            if found
            else tr("it holds no data.")
        )
    tables = [key for key, matrix in matrices.items() if min(matrix.shape) > 1] or list(matrices)
    usual = next((key for key in ("X", "x") if key in matrices), None)
    only = usual or (tables[0] if len(tables) == 1 else None)
    by_lower_case = {key.lower(): key for key in found if key != only}
    named = [by_lower_case[key] for key in _CLASS_NAMES if key in by_lower_case]
    if only and named:
        return only, named[0]
    pairs = [
        (x, y)
        for x in dict.fromkeys([*filter(None, [usual]), *tables])
        for y, value in found.items()
        if x != y and _size(value) == (1, len(matrices[x]))
    ]
    alike = [(x, y) for x, y in pairs if len({_ROLE_WORDS.sub("", n.lower()) for n in (x, y)}) == 1]
    choices = alike or pairs or [(x, "") for x in ([only] if only else tables)]
    if len(choices) > 1:
        raise AmbiguousVariables([",".join(filter(None, pair)) for pair in choices])
    return choices[0]


def _size(variable: Variable) -> tuple[int, ...]:
    """The shorter side first."""
    if isinstance(variable, list):
        return 1, len(variable)
    return () if variable is None else tuple(sorted(variable.shape))


def _class_column(name: str, y: Variable, shape: tuple[int, ...]) -> Column:
    if y is None:
        raise InputError(
            tr(
                "{name} is neither numbers nor plain text. Convert it with double or cellstr.",
                name=quoted(name),
            )
        )
    size = _size(y)
    if min(size) != 1 or max(size) not in shape:
        raise InputError(
            tr(
                "y of size {size} is not one class for each row of X, {shape}.",
                size=size,
                shape=shape,
            )
        )
    if isinstance(y, list):
        return Column("y", *cells.read_cells(y), Type.CATEGORY)
    return Column.of_numbers("y", y.ravel())


def _variables(data: bytes) -> Iterator[tuple[str, Variable]]:
    """SciPy trusts a file's type codes and sizes, and crashes the process on wrong ones.

    So it is handed one variable at a time, and only those made of plain arrays within the limits.
    """
    header, room = data[:_HEADER_BYTES], MAX_FILE_BYTES
    order = "<" if header.endswith(b"IM") else ">"
    for kind, body in _elements(memoryview(data)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, room + 1)
            if (room := room - len(unpacked)) < 0:
                raise InputError(tr("unpacked, it is larger than the limit of 1 GiB."))
            kind, body = next(_elements(memoryview(unpacked), order))
        if kind != _MATRIX:
            continue
        array_class, parts = _parts(body, order, 8)
        name = bytes(parts[1 if array_class == _OBJECT else 2][1]).decode("latin-1")
        if name and not name.startswith("__"):
            file = io.BytesIO(header + struct.pack(order + "II", _MATRIX, len(body)) + body)
            yield name, _load(file) if _is_plain(body, order) else None


def _load(file: io.BytesIO) -> Variable:
    [(name, shape, _)] = whosmat(file, chars_as_strings=False)
    if len(shape) != 2 or min(shape) < 1:
        return None
    check_size(max(shape), min(shape))
    matrix = loadmat(file, spmatrix=False)[name]
    if hasattr(matrix, "toarray"):
        matrix.check_format(full_check=True)
        matrix = matrix.toarray()
    if matrix.dtype.kind == "U":  # a row of characters for each class, or one letter each
        return list(matrix[0]) if len(matrix) == 1 else matrix.tolist()
    if matrix.dtype.kind == "O":
        return ["".join(cell.ravel().tolist()) for cell in matrix.ravel()] if 1 in shape else None
    with np.errstate(invalid="ignore"):  # a signalling NaN becomes an ordinary one
        return matrix * np.float64(1) if matrix.dtype.kind in "fiub" else None


def _parts(matrix: memoryview, order: str, most: int) -> tuple[int, list[tuple[int, memoryview]]]:
    """The array's class, and its flags, shape, name and contents."""
    parts = list(islice(_elements(matrix, order), most))
    return struct.unpack(order + "II", parts[0][1])[0] & 0xFF, parts


def _is_plain(matrix: memoryview, order: str) -> bool:
    """Numbers, characters, or cells of characters."""
    array_class, parts = _parts(matrix, order, MAX_ROWS + 3)
    if array_class == _CELL:
        return all(kind == _MATRIX and _is_text(cell, order) for kind, cell in parts[3:])
    is_numeric = array_class in _NUMERIC_CLASSES and all(kind in _NUMBER_TYPES for kind, _ in parts)
    return is_numeric or _is_text(matrix, order)


def _is_text(matrix: memoryview, order: str) -> bool:
    array_class, parts = _parts(matrix, order, 5)
    if array_class != _CHAR or len(parts) != 4 or parts[3][0] not in _TEXT_TYPES:
        return False
    return 0 <= math.prod(np.frombuffer(parts[1][1], order + "i4").tolist()) <= len(parts[3][1])


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each data element."""
    while data:
        kind, size = struct.unpack_from(order + "II", data)
        if kind >> 16:  # up to four bytes share the eight with their type and size
            yield kind & 0xFFFF, data[4 : 4 + min(kind >> 16, 4)]
            data = data[8:]
        elif 8 + size > len(data):
            raise ValueError("an element is cut short")
        else:
            yield kind, data[8 : 8 + size]
            data = data[8 + size + (0 if kind == _COMPRESSED else -size % 8) :]
