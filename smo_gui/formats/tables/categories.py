"""A text feature's categories, and each row's place among them."""

import numpy as np

from smo_gui.data.dataset import MAX_CATEGORIES, UNSEEN, Floats
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.classes import commonest_spellings, folded
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.language import tr


def categories_of(table: Table, column: Column) -> tuple[str, ...]:
    """Unless the format declares them, Male and male are one."""
    if not 0 < column.n_classes <= MAX_CATEGORIES:
        raise table.error(
            tr(
                "a text feature may have from 1 to {limit} categories, and {column} has {count:,}.",
                limit=MAX_CATEGORIES,
                column=quoted(column.name),
                count=column.n_classes,
            )
        )
    spare = set() if column.declared else {*column.words} - {*commonest_spellings(column)}
    return tuple(name for name in column.classes() if name not in spare)


def _meaning(text: str) -> float | str:
    number = cells.read_cell(text)[0]
    return folded(text) if np.isnan(number) else number


def category_codes(column: Column, categories: tuple[str, ...]) -> Floats:
    """NaN for a gap."""
    exact = {name: code for code, name in enumerate(categories) if name}
    alike = {_meaning(name): code for name, code in exact.items()}
    texts = column.all_cells()
    codes = {text: exact.get(text, alike.get(_meaning(text), UNSEEN)) for text in set(texts)}
    return np.where(column.missing, np.nan, [codes[text] for text in texts])


def unseen_note(column: Column, codes: Floats) -> list[str]:
    if not (is_unseen := codes == UNSEEN).any():
        return []
    note = tr(
        "Categories in {column} that training never saw count as none of the others: {names} "
        "({count:,} of the rows).",
        column=quoted(column.name),
        names=listing(column.classes(among=is_unseen)),
        count=np.count_nonzero(is_unseen),
    )
    return [note]
