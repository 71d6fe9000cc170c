"""Telling which class each row has, and refusing a class that is not what it seems."""

import unicodedata
from typing import NamedTuple

from smo_gui.data.dataset import Mask, Schema
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.language import mark, tr


class Sides(NamedTuple):
    positive: Mask
    negative: Mask  # with the merged classes, for one against the rest
    notes: tuple[str, ...] = ()


def folded(class_name: str) -> str:
    """One spelling for the ways in which people type the same word. a and A may well differ."""
    word = unicodedata.normalize("NFKC", class_name).rstrip(".")
    return word.casefold() if len(word) > 1 else word


def has_stray_words(column: Column) -> bool:
    """Whether a rare word stands among numbered classes."""
    if column.declared or not column.is_numeric:
        return False
    count, rows = int(column.not_numbers.sum()), column.n_present
    if column.n_classes > 2:
        return 0 < count <= max(1, rows // 20)
    # "not 3" is how an export spells the rest.
    return count == 1 < rows - 1 and not column.words[0].startswith("not ")


def check_labels(table: Table, column: Column) -> None:
    table.require_finite(column)
    table.refuse(
        column,
        column.not_numbers & has_stray_words(column),
        mark("line {line} has {cell} in {column}, which is not a number like the other classes."),
    )


def check_spellings(table: Table, label: Column, *chosen: str) -> None:
    """Another class that is a chosen word typed another way is a fault."""
    if label.declared:
        return
    by_folding = {folded(name): name for name in chosen}
    for word in label.words:
        if word not in chosen and folded(word) in by_folding:
            table.refuse(
                label,
                label.rows_of(word),
                mark("line {line} has {cell} in {column}, which is {name} spelled another way."),
                name=quoted(by_folding[folded(word)]),
            )


def training_sides(label: Column, schema: Schema) -> Sides:
    positive = label.rows_of(schema.positive.text)
    if schema.against_rest:
        return Sides(positive, ~(positive | label.missing))
    return Sides(positive, label.rows_of(schema.negative.text))


def testing_sides(table: Table, label: Column, schema: Schema) -> Sides:
    """A class that training never saw is matched to the one that it spells, or else refused."""
    sides = training_sides(label, schema)
    known, notes = schema.class_texts, []
    unseen = ~(label.rows_of(*known) | label.missing)
    for word in label.classes(among=unseen)[:100]:
        alike = [name for name in known if folded(name) == folded(word)]
        if len(alike) == 1 and not cells.is_number(word):
            rows = label.rows_of(word)
            unseen &= ~rows
            sides.positive[rows] = is_positive = alike[0] == schema.positive.text
            sides.negative[rows] = alike[0] == schema.negative.text or (
                schema.against_rest and not is_positive
            )
            notes.append(tr("Took {word} for {name}.", word=quoted(word), name=quoted(alike[0])))
    may_be_others = schema.others is None and sides.positive.any() and sides.negative.any()
    table.refuse(
        label,
        unseen & (not may_be_others),
        mark("line {line} has {cell} in {column}, which is none of the training classes: {names}."),
        names=listing(known),
    )
    return sides._replace(notes=tuple(notes))
