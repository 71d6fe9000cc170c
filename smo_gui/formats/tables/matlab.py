"""MATLAB's .mat, versions 5 to 7: a matrix X with classes y, or one matrix that holds both."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.errors import InputError
from smo_gui.formats.files import MAX_FILE_BYTES
from smo_gui.formats.tables.table import Column, Table, check_size, listing

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15  # element types
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_NUMERIC_CLASSES = range(5, 16)  # sparse, double, single and the integers
_CLASS_NAMES = ("y", "label", "labels", "class", "target")


def read_matlab(data: bytes, name: str) -> Table:
    if data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB's version 7.3 files are not read. Save it with the option -v7.")
    try:
        found = dict(_matrices(data))
    except InputError:
        raise
    except Exception as error:  # SciPy has no one error for a damaged file
        raise InputError("it is a damaged MATLAB file.") from error

    matrices = {key.lower(): matrix for key, matrix in found.items()}
    X = next(iter(found.values())) if len(found) == 1 else found.get("X", matrices.get("x"))
    if X is None:
        held = listing(list(found)) or "none"
        raise InputError(f"it needs numeric matrices named X and y, but holds {held}.")
    y = next((matrices[key] for key in _CLASS_NAMES if matrices.get(key, X) is not X), None)
    if y is not None:
        if 1 not in y.shape or y.size not in X.shape:
            raise InputError(f"y of size {y.shape} is not one class for each row of X, {X.shape}.")
        X = X if len(X) == y.size else X.T
    check_size(len(X), X.shape[1])
    columns = tuple(Column.of_numbers(f"column {i}", x) for i, x in enumerate(X.T, 1))
    table = Table(name, columns, np.arange(1, len(X) + 1))
    if y is None:
        return table
    return replace(
        table, columns=(*columns, Column.of_numbers("y", y.ravel())), declared_label=len(columns)
    )


def _matrices(data: bytes) -> Iterator[tuple[str, Floats]]:
    """The real numeric matrices, by name.

    SciPy trusts a file's type codes and sizes, and crashes the process on wrong ones. So it is
    handed one variable at a time, and only those made of plain arrays within the limits.
    """
    from scipy.io import loadmat, whosmat

    header, room = data[:_HEADER_BYTES], MAX_FILE_BYTES
    order = "<" if header.endswith(b"IM") else ">"
    for kind, body in _elements(memoryview(data)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, room + 1)
            if (room := room - len(unpacked)) < 0:
                raise InputError("unpacked, it is larger than the limit of 1 GiB.")
            kind, body = next(_elements(memoryview(unpacked), order))
        if kind != _MATRIX or not _is_numeric(body, order):
            continue
        file = io.BytesIO(header + struct.pack(order + "II", _MATRIX, len(body)) + body)
        [(name, shape, _)] = whosmat(file)
        if len(shape) != 2 or min(shape) < 1 or name.startswith("__"):
            continue
        check_size(max(shape), min(shape))
        matrix = loadmat(file)[name]
        if hasattr(matrix, "toarray"):
            matrix.check_format(full_check=True)
            matrix = matrix.toarray()
        if matrix.dtype.kind in "fiub":
            with np.errstate(invalid="ignore"):  # a signalling NaN becomes an ordinary one
                matrix = matrix * np.float64(1)
            yield name, matrix


def _is_numeric(matrix: memoryview, order: str) -> bool:
    parts = list(islice(_elements(matrix, order), 8))  # flags, shape, name, then the arrays
    flags = struct.unpack(order + "II", parts[0][1])[0]
    return flags & 0xFF in _NUMERIC_CLASSES and all(kind in _NUMBER_TYPES for kind, _ in parts)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each data element."""
    while data:
        kind, size = struct.unpack_from(order + "II", data)
        if kind >> 16:  # up to four bytes share the eight with their type and size
            yield kind & 0xFFFF, data[4:8]
            data = data[8:]
        elif 8 + size > len(data):
            raise ValueError("an element is cut short")
        else:
            yield kind, data[8 : 8 + size]
            data = data[8 + size + (0 if kind == _COMPRESSED else -size % 8) :]
