"""What typing did to a column's cells, gathered into one note for each kind of change."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Bools
from ...language import tr
from ..cells import RawColumn
from ..table import Column, listed


class Remarks(dict[str, str]):
    """Sentences, each with where it applies. They never quote a cell, as reports show them."""

    def rows(self, sentence: str, rows: Bools) -> None:
        count = np.count_nonzero(rows)
        if count:
            where = tr("1 cell, row {row}") if count == 1 else tr("{count:,} cells, from row {row}")
            self[sentence] = where.format(count=count, row=rows.argmax() + 1)

    def texts(self, sentence: str, raw: RawColumn, which: Sequence[bool] | Bools) -> None:
        """Remark on the rows that hold some of a column's distinct texts."""
        if raw.texts and np.any(which):
            self.rows(sentence, raw.holding(which))


@dataclass(frozen=True, eq=False)
class Typed:
    column: Column
    remarks: Remarks = field(default_factory=Remarks)
    unreadable: int = 0  # cells that hold something, but nothing of the column's kind


def remark_notes(typed: Sequence[Typed]) -> tuple[str, ...]:
    places: dict[str, list[str]] = {}
    for one in typed:
        for sentence, where in one.remarks.items():
            places.setdefault(sentence, []).append(f"{one.column.name} ({where})")
    note = tr("{remark}: {places}.")
    return tuple(note.format(remark=one, places=listed(each, 12)) for one, each in places.items())
