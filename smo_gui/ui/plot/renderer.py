"""Renders pictures in a child process, so that no export stalls the window.

A thread would not do: scenes paint only on a GUI thread, and Qt compresses a PDF holding the GIL.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats.pictures import Render
from smo_gui.language import tr
from smo_gui.picture.layers import Booklet, Picture

_POLL = 0.05  # seconds


def child_environment() -> dict[str, str]:
    """Return the variables with which the child finds this package and stays off the screen."""
    package_parent = Path(__file__).parents[3]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(package_parent)])
    }
    if sys.platform == "darwin":  # otherwise each child adds an icon to the Dock
        environment["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    elif sys.platform != "win32":  # where fonts need no display
        environment["QT_QPA_PLATFORM"] = "offscreen"
    return environment


@contextmanager
def child_renderer(font_family: str, check: Progress) -> Iterator[Render]:
    """`check` is called while the child works, and may raise to end it."""
    with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as courier:
        child = subprocess.Popen(
            # -P keeps the working folder, which may be anyone's, off the module path.
            [sys.executable, "-P", "-m", "smo_gui.ui.plot.render", font_family],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=child_environment(),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

        def exchange(request: object) -> bytes:
            assert child.stdin and child.stdout
            pickle.dump(request, child.stdin)
            child.stdin.flush()
            return pickle.load(child.stdout)

        def render(picture: Picture | Booklet, extension: str, ratio: float) -> bytes:
            answer = courier.submit(exchange, (picture, extension, ratio))
            while wait([answer], _POLL).not_done:
                check(0.0)
            if answer.exception() is None:
                return answer.result()
            child.kill()
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(
                tr("The picture could not be drawn; it may be too large. {cause}", cause=cause)
            )

        try:
            yield render
        finally:
            child.kill()
            courier.shutdown()
            with suppress(OSError), child:  # closes the pipes, and waits
                pass
