"""What the program's own JSON files share: a name, a version, and checked contents."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from smo_gui.data.dataset import MAX_CELLS, MAX_MAGNITUDE, MAX_ROWS, Floats
from smo_gui.data.errors import InputError
from smo_gui.formats.files import read_bytes, write_atomically
from smo_gui.language import tr

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Stored(msgspec.Struct):
    format: str
    version: int


class Format(NamedTuple):
    name: str
    shapes: tuple[type[Stored], ...]  # of version 1, 2 and so on

    @property
    def version(self) -> int:
        return len(self.shapes)

    def read(self, path: Path) -> Any:
        """The contents in the newest shape, whichever version the file has."""
        content = read_bytes(path)
        header = _decode(path, content, Stored, self.name)
        if header.format != self.name:
            raise InputError(
                tr(
                    "{name} is not an {format}: it says {found!r}.",
                    name=path.name,
                    format=self.name,
                    found=header.format[:40],
                )
            )
        if not 1 <= header.version <= self.version:
            raise InputError(
                tr(
                    "{name} has version {found} of the {format} format, but this program reads up "
                    "to version {version}. A newer SMO Visualiser may open it.",
                    name=path.name,
                    found=header.version,
                    format=self.name,
                    version=self.version,
                )
            )
        contents = _decode(path, content, self.shapes[header.version - 1], self.name)
        for _ in range(header.version, self.version):
            contents = contents.upgraded()
        return contents

    def write(self, path: Path, **fields: object) -> None:
        """One line for each top-level field."""
        contents = msgspec.structs.asdict(self.shapes[-1](self.name, self.version, **fields))
        encode = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode
        lines = (b'  "%s": %s' % (name.encode(), encode(value)) for name, value in contents.items())
        write_atomically(path, b"{\n" + b",\n".join(lines) + b"\n}\n")


def carried_into[Shape: msgspec.Struct](
    shape: type[Shape], older: msgspec.Struct, **changes: object
) -> Shape:
    """A newer shape, with the older one's fields but for the `changes`."""
    return shape(**msgspec.structs.asdict(older) | changes)


def is_json(path: Path) -> bool:
    """Whether the file starts like one of ours, whatever its extension. No table does."""
    try:
        with path.open("rb") as file:
            return file.read(200).removeprefix(_BYTE_ORDER_MARK).lstrip().startswith(b"{")
    except OSError:
        return False  # reading it will name the cause


def format_of(path: Path) -> str:
    return _decode(path, read_bytes(path), Stored, "smo-gui").format


def _decode(path: Path, content: bytes, shape: type[Stored], name: str) -> Any:
    try:
        return msgspec.json.decode(content.removeprefix(_BYTE_ORDER_MARK), type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(
            tr(
                "{name} is not a readable {format} file: {cause}",
                name=path.name,
                format=name,
                cause=error,
            )
        ) from error


def require(path: Path, holds: object, field: str) -> None:
    if not holds:
        raise InputError(
            tr(
                "{name} is damaged: its field {field!r} is out of range, or at odds with the rest.",
                name=path.name,
                field=field,
            )
        )


def as_table(
    path: Path,
    field: str,
    rows: list,
    width: int,
    most: float = MAX_MAGNITUDE,
    has_gaps: bool = False,
) -> Floats:
    """Stored rows of numbers as an array, checked for shape, size and range."""
    fits = len(rows) <= MAX_ROWS and len(rows) * width <= MAX_CELLS
    require(path, fits and set(map(len, rows)) <= {width}, field)
    table = np.array(rows, float).reshape(len(rows), width)
    require(path, ((np.abs(table) <= most) | (np.isnan(table) & has_gaps)).all(), field)
    return table
