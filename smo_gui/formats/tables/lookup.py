"""Finding the columns that an option names."""

from smo_gui.formats.tables import cells
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.language import tr


def columns_named(table: Table, typed: str | None, option: str) -> tuple[int, ...]:
    if typed is None:
        return ()
    names = [typed] if table.find(typed) is not None else typed.split(",")
    return tuple(column_named(table, name, option) for name in names)


def column_named(table: Table, typed: str, option: str) -> int:
    name = cells.tidy(typed)
    found = table.find(name)
    is_number = name.isdecimal() and len(name) < 10
    if found is None and table.is_sparse:
        found = table.find(f"feature {name}")
    elif found is None and is_number and 0 < int(name) <= len(table.columns):
        found = int(name) - 1
    if found is None:
        raise table.error(
            tr(
                "{option} {typed} is neither the name nor the number (from 1) of one of its "
                "{count} columns: {names}.",
                option=option,
                typed=quoted(name),
                count=len(table.columns),
                names=column_names(table),
            )
        )
    return found


def column_names(table: Table) -> str:
    return listing([column.name for column in table.columns], most=12)
