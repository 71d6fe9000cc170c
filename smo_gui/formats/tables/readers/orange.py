"""Orange's headers, which declare each column's type and role in one, two or three rows."""

import re

from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Role, Type
from smo_gui.formats.tables.readers.rows import Header

_TYPES = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), Type.NUMBER),
    **dict.fromkeys(("d", "discrete", "categorical"), Type.CATEGORY),
    **dict.fromkeys(("s", "string", "text"), Type.TEXT),
    **dict.fromkeys(("t", "time"), Type.DATE),
}
_ROLES = {"m": Role.IGNORED, "i": Role.IGNORED, "w": Role.WEIGHT}  # meta, ignore, weight
_GAP_MARKS = ("~", ".")
_SPACE = re.compile(r"(?<!\\)\s")  # a backslash keeps a space inside a value
_VALUE_LIST = re.compile(r"\S+(\s\S+)+")
_FLAG = re.compile(r"[cmiw]?|class|meta|ignore|weight|[^=]+=.*")
_LETTERS = re.compile(r"[cmiw]?[CNDST]?|[CNDST][cmiw]")  # a role in lower case, a type in upper


def declaring_rows(top: list[list[str]], width: int) -> tuple[Header, int] | None:
    """The header and its height, if names are followed by types and flags."""
    if len(top) < 3:
        return None
    names, types, flags = ([c.strip() for c in row + [""] * width][:width] for row in top[:3])
    if all(map(_LETTERS.fullmatch, types)) and any("c" in t and len(t) == 2 for t in types):
        return _lettered(names, types), 2
    if not all(not kind or kind in _TYPES or _VALUE_LIST.fullmatch(kind) for kind in types):
        return None
    words = [_SPACE.split(flag) for flag in flags]
    has_flags = all(_FLAG.fullmatch(word) for each in words for word in each)
    has_class = has_flags and any("class" in each for each in words)
    first_row = top[2 + has_flags] if len(top) > 2 + has_flags else []
    if not (
        Type.NUMBER in map(_TYPES.get, types)
        or has_class
        or _declares_words(types, has_flags and "" in flags, first_row)
    ):
        return None
    initials = ["".join(word[:1] for word in each if "=" not in word) for each in words]
    return _header(names, types, initials if has_flags else [""] * width), 2 + has_flags


def _declares_words(types: list[str], has_sparse_flags: bool, first_row: list[str]) -> bool:
    """Return whether a row of types that are all discrete is no row of data that looks like one."""
    if all(kind in _TYPES for kind in types):
        return has_sparse_flags or all(len(kind) > 1 for kind in types)
    return (has_sparse_flags and all(types) and bool(first_row)) and all(
        kind in _TYPES or cell.strip() in (*_declared_values(kind), "", "?")
        for kind, cell in zip(types, first_row, strict=False)
    )


def _declared_values(kind: str) -> list[str]:
    return [cells.tidy(value.replace("\\ ", " ")) for value in _SPACE.split(kind)]


def named_header(names: list[str]) -> Header:
    """One row may put letters before the names, as in cD#species. But "m#2" is just a name."""
    parts = [name.partition("#") for name in names]
    marked = [(letters, name) for letters, sign, name in parts if sign and letters and name]
    if marked and all(_LETTERS.fullmatch(a) and not cells.is_number(b) for a, b in marked):
        pairs = [
            (letters, name) if (letters, name) in marked else ("", whole)
            for (letters, _, name), whole in zip(parts, names, strict=True)
        ]
        return _lettered([name for _, name in pairs], [letters for letters, _ in pairs])
    return Header(len(names), names)


def _lettered(names: list[str], letters: list[str]) -> Header:
    types = ["".join(filter(str.isupper, each)).lower() for each in letters]
    return _header(names, types, ["".join(filter(str.islower, each)) for each in letters])


def _header(names: list[str], types: list[str], flags: list[str]) -> Header:
    header = Header(len(names), names, gap_marks=_GAP_MARKS)
    for i, (kind, initials) in enumerate(zip(types, flags, strict=True)):
        if kind:
            header.types[i] = _TYPES.get(kind, Type.CATEGORY)
        if kind and kind not in _TYPES:
            header.values[i] = _declared_values(kind)
        if roles := [role for letter, role in _ROLES.items() if letter in initials]:
            header.roles[i] = roles[0]
        elif "c" in initials and header.label is None:
            header.label = i
        elif "c" in initials:  # a further target must not leak in as a feature
            header.roles[i] = Role.IGNORED
    return header
