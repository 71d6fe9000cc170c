"""What the program remembers between launches. Whatever is unreadable counts as not set."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings

_MOST_RECENT = 10


class Preferences:
    def __init__(self, home: Path, parent: QObject) -> None:
        self._stored = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat, parent)

    def get[Value](self, key: str, default: Value) -> Value:
        try:
            value = self._stored.value(key)
        except Exception:  # Qt's own notation can hold types that Python cannot take
            return default
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: object) -> None:
        self._stored.setValue(key, value)

    @property
    def recent_files(self) -> list[Path]:
        names = self.get("recent", list[object]()) or [self.get("recent", "")]  # one is no list
        return [Path(name) for name in names if name and isinstance(name, str)]

    def add_recent_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_files])
        self.set("recent", [str(each) for each in paths][:_MOST_RECENT])

    def clear_recent_files(self) -> None:
        self._stored.remove("recent")
