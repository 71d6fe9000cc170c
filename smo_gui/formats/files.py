"""Reading whole files and replacing them atomically, with errors that name the cause."""

import errno
import os
import shutil
import uuid
from collections.abc import Collection
from pathlib import Path

from smo_gui.data.errors import InputError

MAX_FILE_BYTES = 1 << 30


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is larger than the limit of 1 GiB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def write_atomically(path: Path, content: bytes | str) -> None:
    """After any failure, even a kill, `path` holds either its old content or all of the new."""
    target = path.resolve()  # write through a link instead of replacing it
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        with draft.open("xb") as file:
            try:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from error


def by_extension(path: Path, known: Collection[str]) -> str:
    """The path's extension, which must be one of `known`."""
    if path.suffix.lower() not in known:
        raise InputError(f"Cannot tell the format of {path.name}: end it in {', '.join(known)}.")
    return path.suffix.lower()


def decode_text(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that was used."""
    if encoding is None:
        import chardet

        # All of the file counts: its only accent may be in the last row.
        encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=False)["encoding"]
    if encoding is None:
        raise InputError(
            "it is neither text nor a known format. Save it as UTF-8 text, or give its "
            "--encoding on the command line."
        )
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line} is not {encoding} text. Give the right --encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not a text encoding that can read it.") from error
