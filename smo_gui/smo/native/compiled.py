"""The decorators that turn plain loops into machine code, cached on disk."""

import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

# numba's cache misses an edit to a callee in another file, so any edit in smo/ gets a new folder.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
_CACHE = Path(numba.config.CACHE_DIR or user_cache_path("smo-gui")) / f"{zlib.crc32(_SOURCES):08x}"

# Compiled code allocates nothing, so it needs no reference counts (`_nrt`): it builds and runs
# faster without them. "reassoc" lets sums use vector instructions.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz"},
    "no_cfunc_wrapper": True,
}

# With NUMBA_DISABLE_JIT=1, the loops run as plain Python, where a debugger can follow them.
IS_JIT_DISABLED = bool(numba.config.DISABLE_JIT)

compiling = threading.Event()  # set while numba works, so that the window can say why it waits


class _CompileWatcher(event.Listener):
    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1
        compiling.set()

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


event.register("numba:compile", _CompileWatcher())


class _ForgivingCache(FunctionCache):
    """A damaged cache or a full disk costs a compile, and no more."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling damage raises many kinds
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


first_compile = threading.Event()  # set while the solver is compiled in the background
_thread = threading.local()


class _Overtaken(Exception):
    """The machine code is ready, and will be done sooner even if it starts again."""


class _AlsoPlainPython(CPUDispatcher):
    def __call__(self, *arguments: object) -> object:
        if not getattr(_thread, "interprets", False):
            return super().__call__(*arguments)
        if not first_compile.is_set():
            raise _Overtaken
        return self.py_func(*arguments)


def without_waiting[Result](work: Callable[[], Result]) -> Result:
    """During the `first_compile`, run the very same loops as plain Python."""
    _thread.interprets = first_compile.is_set()
    try:
        with suppress(_Overtaken), np.errstate(all="ignore"):
            return work()
    finally:
        _thread.interprets = False
    return work()


def is_cached(function: Callable[..., object]) -> bool:
    """Return whether the function can be called without waiting for the compiler."""
    return IS_JIT_DISABLED or any(_CACHE.rglob(f"*.{function.__name__}-*.nbc"))


def _jit[Function: Callable[..., Any]](function: Function, **options: object) -> Any:
    if IS_JIT_DISABLED:
        return function
    dispatcher = numba.njit(**(_OPTIONS | options))(function)
    dispatcher.__class__ = _AlsoPlainPython
    return dispatcher


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """For functions that Python calls. They release the GIL."""
    if IS_JIT_DISABLED:  # machine code does not warn of an overflow or a division by zero either
        return np.errstate(all="ignore")(function)
    dispatcher = _jit(function, nogil=True)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)
    with suppress(RuntimeError, OSError):  # no writable folder: compile at every start
        dispatcher._cache = _ForgivingCache(function)
    numba.config.CACHE_DIR = users_folder
    return dispatcher


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """For functions that only compiled code calls. They are cached as part of their callers."""
    return _jit(function, no_cpython_wrapper=True)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Becomes part of its caller, since each level of calls compiles its callees once more."""
    return _jit(function, inline="always")


def inner_exact[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inner`, but every sum is rounded in the order written."""
    return _jit(function, no_cpython_wrapper=True, fastmath=False)
