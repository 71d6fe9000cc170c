"""Reading whole files and replacing them atomically, with errors that name the cause."""

import errno
import hashlib
import os
import shutil
import uuid
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from smo_gui.data.errors import InputError
from smo_gui.language import tr

MAX_FILE_BYTES = 1 << 30


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(tr("{name} is larger than the limit of 1 GiB.", name=path.name))
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            tr("Cannot read {path}: {cause}.", path=path, cause=error.strerror)
        ) from error


def fingerprint(path: Path) -> bytes | None:
    """It changes with the content. None if there is nothing to read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return None


def is_among(path: Path, others: Iterable[Path | None]) -> bool:
    """Whether it is one of those files, under any name or letter case."""
    for other in filter(None, others):
        with suppress(OSError):
            if path.samefile(other):
                return True
    return False


def write_atomically(path: Path, content: bytes | str) -> None:
    """After any failure, even a kill, `path` holds either its old content or all of the new."""
    target = path.resolve()  # write through a link instead of replacing it
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, tr("it is read-only"))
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
        raise InputError(
            tr(
                "Cannot write {path}: {cause}. Nothing was changed.",
                path=path,
                cause=error.strerror,
            )
        ) from error


def by_extension(path: Path, known: Collection[str]) -> str:
    """The path's extension, which must be one of `known`."""
    if path.suffix.lower() not in known:
        raise InputError(
            tr(
                "Cannot tell the format of {name}: end it in {endings}.",
                name=path.name,
                endings=", ".join(known),
            )
        )
    return path.suffix.lower()
