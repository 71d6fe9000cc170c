"""Intel's oneDAL as a peer. It has no build for Python 3.15, so it runs in a child process.

The child runs this file on Python 3.14 and does the timing itself, so that passing the data costs
oneDAL nothing. This file and `timing.py` must therefore be valid on 3.14, and import no smo_gui.
"""

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from benchmarks.timing import timed

VARIABLE = "SMO_GUI_ONEDAL_PYTHON"


@cache
def _child():
    """Start the child and say what the cases are rated against. Return None if it cannot start."""
    python = os.environ.get(VARIABLE) or "python3.14"
    try:
        child = subprocess.Popen(
            [python, "-m", __name__],
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        atexit.register(child.communicate)  # closing its input ends it
        is_ready, detail = pickle.load(child.stdout)
    except OSError as error:
        is_ready, detail = False, error.strerror
    except EOFError, pickle.UnpicklingError:
        is_ready, detail = False, "it gave no answer"
    if is_ready:
        print(f"oneDAL is timed in a child process, with {detail}.\n", flush=True)
        return child
    print(
        f"oneDAL is absent, so the cases are rated against LIBSVM alone. It cannot be loaded with "
        f"{python}: {detail}. Set {VARIABLE} to a Python 3.14 that has scikit-learn-intelex.\n",
        flush=True,
    )
    return None


def is_available():
    return _child() is not None


def seconds(machine, options, X, y, rows=None, budget=0.3):
    """Return the times to train that estimator and, if `rows` are given, to predict them.

    The result is None if oneDAL is absent or has no such estimator.
    """
    if not (child := _child()):
        return None
    pickle.dump((machine, options, X, y, rows, budget), child.stdin)
    child.stdin.flush()
    return pickle.load(child.stdout)


def _serve():
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the answers

    def answer(value):
        pickle.dump(value, answers)
        answers.flush()

    try:
        from sklearnex import svm
    except ImportError as error:
        return answer((False, str(error)))
    release = version("scikit-learn-intelex")
    answer((True, f"scikit-learn-intelex {release} on Python {sys.version.split()[0]}"))
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            machine, options, X, y, rows, budget = pickle.load(sys.stdin.buffer)
            if not hasattr(svm, machine):
                answer(None)
                continue
            peer = getattr(svm, machine)(**options)
            times = [timed(partial(peer.fit, X, y), budget)[0]]
            if rows is not None:
                times.append(timed(partial(peer.predict, rows))[0])
            answer(times)


if __name__ == "__main__":
    _serve()
