"""What became of each line of a file. No row is dropped without passing through here."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Indices, Mask
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.table import Line, Table, listing, quoted
from smo_gui.language import mark, tr

# Each has a {column} where one is to blame.
CAUSES = {
    Line.TITLE: mark("Passed over as titles or units, by line: {lines}."),
    Line.COMMENTED_ROW: mark("Passed over as rows that are commented out, by line: {lines}."),
    "summary": mark("Skipped as totals or means of the other rows, by line: {lines}."),
    "empty": mark("Skipped as empty, by line: {lines}."),
    "other_class": mark("Skipped for another class in {column}, by line: {lines}."),
    "missing": mark("Skipped for a missing value in {column}, by line: {lines}."),
    "no_weight": mark("Skipped for a weight of 0 in {column}, by line: {lines}."),
}
_MOST_NOTES = 12


class Skipped(NamedTuple):
    cause: str  # a key of CAUSES
    column: str | None
    lines: Indices

    @property
    def note(self) -> str:
        return tr(
            CAUSES[self.cause], column=quoted(self.column or ""), lines=listing(self.lines, 12)
        )


@dataclass
class Account:
    table: Table
    kept: Mask = field(init=False)
    skipped: list[Skipped] = field(init=False)

    def __post_init__(self) -> None:
        table = self.table
        self.kept = np.ones(len(table), bool)
        self.skipped = [
            Skipped(kind, None, np.array(lines))
            for kind, lines in table.other_lines.items()
            if kind in CAUSES and lines
        ]
        self.skip(np.isin(np.arange(len(table)), table.summaries), "summary")
        self.skip(table.empty_rows, "empty")

    def skip(self, rows: Mask, cause: str, column: Column | None = None) -> None:
        """A row is listed once, under its first cause."""
        if (rows := rows & self.kept).any():
            self.kept &= ~rows
            self.skipped.append(
                Skipped(cause, column.name if column else None, self.table.lines[rows])
            )

    def skip_gaps(self, *columns: Column) -> None:
        for column in columns:
            self.skip(column.missing, "missing", column)

    @property
    def line_counts(self) -> dict[str, int]:
        """They add up to the file's length."""
        others = {
            kind.value: len(self.table.other_lines[kind]) for kind in Line if kind not in CAUSES
        }
        skipped = sum(len(each.lines) for each in self.skipped)
        return {"used": int(self.kept.sum()), "skipped": skipped, **others}

    @property
    def notes(self) -> list[str]:
        notes = [each.note for each in self.skipped[:_MOST_NOTES]]
        if rest := self.skipped[_MOST_NOTES:]:
            notes.append(
                tr(
                    "Further rows skipped for values in {columns}, by line: {lines}.",
                    columns=listing([each.column for each in rest]),
                    lines=listing(np.sort(np.concatenate([each.lines for each in rest])), 12),
                )
            )
        if not self.kept.all():
            used, rows = int(self.kept.sum()), len(self.table)
            notes.insert(0, tr("Rows used: {used:,} of {rows:,}.", used=used, rows=rows))
        return notes
