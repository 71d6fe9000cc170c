"""The window's actions, found by names that no translation touches."""

import re
from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Key = QKeySequence.StandardKey


def without_mnemonic(caption: str) -> str:
    """For "&Open…", and for the East Asian form "打开(&O)…"."""
    return re.sub(r"\(&\w\)|&|…", "", caption)


class Commands:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._by_name: dict[str, QAction] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._by_name[name]

    def add_menu(self, parent: QMenu, name: str, caption: str) -> QMenu:
        menu = parent.addMenu(caption)
        self._by_name[name] = menu.menuAction()
        return menu

    def add(
        self,
        menu: QMenu,
        name: str,
        caption: str,
        do: Callable[..., object],
        keys: Key | str = "",
        tip: str = "",
        checked: bool | None = None,
    ) -> QAction:
        """A checkable action passes its new state to `do`."""
        action = self._by_name[name] = menu.addAction(caption)
        bindings = (
            list(map(QKeySequence, keys.split()))
            if isinstance(keys, str)
            else QKeySequence.keyBindings(keys)
        )
        action.setShortcuts(bindings)
        shown = "".join(f" ({key.toString(key.SequenceFormat.NativeText)})" for key in bindings[:1])
        action.setToolTip((tip or without_mnemonic(caption)) + shown)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.triggered.connect(lambda: do() if checked is None else do(action.isChecked()))
        self._window.addAction(action)  # its key then works while the menus are hidden
        return action
