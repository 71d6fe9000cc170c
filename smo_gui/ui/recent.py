"""The list of recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST = 10


class RecentFiles:
    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences

    @property
    def paths(self) -> list[Path]:
        names: list[str] = self._preferences.value("recent", [], list)  # type: ignore[assignment]
        return [Path(name) for name in names]

    def add(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.paths])
        self._preferences.setValue("recent", [str(each) for each in paths][:_MOST])

    def clear(self) -> None:
        self._preferences.remove("recent")
