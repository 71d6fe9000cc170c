"""A signal for the layers that know no Qt."""

from collections.abc import Callable


class Event:
    def __init__(self) -> None:
        self._listeners: list[Callable[[], object]] = []

    def connect(self, listener: Callable[[], object]) -> None:
        self._listeners.append(listener)

    def emit(self) -> None:
        for listener in tuple(self._listeners):
            listener()
