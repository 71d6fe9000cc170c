"""Reading whole files and replacing them atomically, with errors that name the cause."""

import os
import shutil
import uuid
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
