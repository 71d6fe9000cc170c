"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to the user as it is."""


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts a file's name before the cause of any error inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
