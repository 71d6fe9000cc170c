"""Telling which class each row has, and refusing a class that is not what it seems."""

import unicodedata
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Indices, Schema
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.language import mark, tr

NO_CLASS = -1


class Classed(NamedTuple):
    numbers: Indices  # each row's place in the schema's classes, or NO_CLASS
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


def commonest_spellings(label: Column) -> list[str]:
    """One for each word, however it is typed."""
    by_count = sorted(label.words, key=lambda word: label.rows_of(word).sum())
    return list({folded(word): word for word in by_count}.values())


def training_classes(label: Column, schema: Schema) -> Classed:
    numbers = np.where(~label.missing & schema.against_rest, 0, NO_CLASS)
    for number, each in enumerate(schema.classes):
        numbers[label.rows_of(each.text)] = number
    return Classed(numbers)


def testing_classes(table: Table, label: Column, schema: Schema) -> Classed:
    """A class that training never saw is matched to the one that it spells, or else refused."""
    numbers, known, notes = training_classes(label, schema).numbers, schema.class_texts, []
    unseen = ~(label.rows_of(*known) | label.missing)
    for word in label.classes(among=unseen)[:100]:
        alike = [k for k, name in enumerate(known) if folded(name) == folded(word)]
        if len(alike) == 1 and not cells.is_number(word):
            rows, is_trained = label.rows_of(word), alike[0] < len(schema.classes)
            unseen &= ~rows
            numbers[rows] = alike[0] if is_trained else 0 if schema.against_rest else NO_CLASS
            notes.append(
                tr("Took {word} for {name}.", word=quoted(word), name=quoted(known[alike[0]]))
            )
    may_be_others = schema.others is None and {0, 1} <= set(np.unique(numbers))
    table.refuse(
        label,
        unseen & (not may_be_others),
        mark("line {line} has {cell} in {column}, which is none of the training classes: {names}."),
        names=listing(known),
    )
    return Classed(numbers, tuple(notes))
