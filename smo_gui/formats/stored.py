"""What the project's own JSON files share: a named, versioned format with checked contents."""

from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_CELLS, MAX_MAGNITUDE, MAX_ROWS, Floats
from smo_gui.data.errors import InputError
from smo_gui.formats.files import read_bytes, write_atomically

MODEL_FORMAT, PROJECT_FORMAT = "smo-gui model", "smo-gui project"
VERSION = 1
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Stored(msgspec.Struct):
    format: str
    version: int


Contents = TypeVar("Contents", bound=Stored)


def is_json(path: Path) -> bool:
    """Whether the file starts like one of ours, whatever its extension. No table does."""
    try:
        with path.open("rb") as file:
            return file.read(200).removeprefix(_BYTE_ORDER_MARK).lstrip().startswith(b"{")
    except OSError:
        return False  # reading it will name the cause


def format_of(path: Path) -> str:
    return _decode(path, read_bytes(path), Stored, "model or project").format


def read_stored(path: Path, kind: type[Contents], format_name: str) -> Contents:
    content = read_bytes(path)
    header = _decode(path, content, Stored, format_name)
    if header.format != format_name:
        raise InputError(f"{path.name} is not an {format_name}: it says {header.format[:40]!r}.")
    if header.version != VERSION:
        raise InputError(
            f"{path.name} has version {header.version} of the {format_name} format, but this "
            f"program reads version {VERSION}. A newer SMO Visualiser may open it."
        )
    return _decode(path, content, kind, format_name)


def _decode(path: Path, content: bytes, kind: type[Contents], what: str) -> Contents:
    try:
        return msgspec.json.decode(content.removeprefix(_BYTE_ORDER_MARK), type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(f"{path.name} is not a readable {what} file: {error}") from error


def write_stored(path: Path, contents: Stored) -> None:
    """One line for each top-level field."""
    encode = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode
    fields = msgspec.structs.asdict(contents).items()
    lines = b",\n".join(b'  "%s": %s' % (name.encode(), encode(value)) for name, value in fields)
    write_atomically(path, b"{\n" + lines + b"\n}\n")


def require(path: Path, holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"{path.name} is damaged: {fault}.")


def as_table(path: Path, name: str, rows: list, width: int) -> Floats:
    """Stored rows of numbers as an array, checked for shape, size and range."""
    require(path, len(rows) <= MAX_ROWS and len(rows) * width <= MAX_CELLS, f"too many {name}")
    require(path, set(map(len, rows)) <= {width}, f"the {name} must have {width} numbers each")
    table = np.array(rows, float).reshape(len(rows), width)
    require(path, (np.abs(table) <= MAX_MAGNITUDE).all(), f"the {name} are out of range")
    return table
