"""Rows that have more or fewer cells than the table has columns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...errors import InputError
from ...language import tr
from ..table import listed
from .dialect import Record
from .row_shapes import Row, RowShapes, is_commented
from .tidy import headings_note

_MOST_BROKEN = 0.02  # of the rows; beyond that it is the reading that is wrong


@dataclass
class Mender:
    """Pads a short row if its cells sit in the right columns. It never shifts a cell."""

    width: int
    profile: RowShapes | None  # None: no row may be short
    strict: bool  # no row may be left out, as when each must get a risk
    seen: int = 0
    blank: int = 0  # lines, which are not among those seen
    remarks: int = 0
    short: Counter[int] = field(default_factory=Counter)  # rows, by their number of cells
    padded: list[int] = field(default_factory=list)
    broken: list[tuple[int, int, int]] = field(default_factory=list)  # line, row, cells

    def mend(self, records: Iterable[Record]) -> list[Row]:
        rows: list[Row] = []
        for line, cells in records:
            self.seen += 1
            lacking = self.width - len(cells)
            if lacking > 0 and len(cells) > 1:
                self.short[len(cells)] += 1
            if not lacking:
                rows.append(cells)
            elif lacking < 0 and not "".join(cells[self.width :]).strip():
                rows.append(cells[: self.width])
            elif not "".join(cells).strip():
                self.seen, self.blank = self.seen - 1, self.blank + 1
                rows.append([""] * self.width)
            elif lacking > 0 and self.profile and _is_remark(cells, self.profile):
                self.remarks += 1
            elif lacking > 0 and self.profile and self.profile.fits(cells):
                self.padded.append(line)
                rows.append(cells + [""] * lacking)
            else:
                self.broken.append((line, self.seen, len(cells)))
        if len(self.broken) > max(1000, self.seen / 2):
            self._refuse()
        return rows

    def check_header_fits(self) -> None:
        """If nearly every row is short, a name too many may stand anywhere in the header."""
        width, count = max(self.short.items(), key=lambda one: one[1], default=(0, 0))
        if count > 1 and count >= (1 - _MOST_BROKEN) * (self.seen - self.remarks):
            raise misfit(self.width, width)

    def notes(self) -> list[str]:
        """What was done, or a refusal if too much is broken."""
        if len(self.broken) > (0 if self.strict else max(1, _MOST_BROKEN * self.seen)):
            self._refuse()
        notes = [headings_note().format(count=self.remarks)] if self.remarks else []
        if self.broken:
            message = tr("Broken rows, which were left out: {count:,} (line {lines}). {cause}")
            lines = listed([line for line, _, _ in self.broken])
            notes.append(message.format(count=len(self.broken), lines=lines, cause=self._cause()))
        if self.padded:
            message = tr(
                "Short rows, whose last cells were read as missing: {count:,} (line {lines})."
            )
            notes.append(message.format(count=len(self.padded), lines=listed(self.padded)))
        return notes

    def _cause(self) -> str:
        line, row, cells = self.broken[0]
        message = tr("Row {row} of the data (line {line}) has {cells} cells in place of {width}.")
        return message.format(row=row, line=line, cells=cells, width=self.width)

    def _refuse(self) -> None:
        message = tr(
            "{cause} Rows like it: {count:,}. Check the separator, and that any cell that holds "
            "it is in quotes."
        )
        raise InputError(message.format(cause=self._cause(), count=len(self.broken)))


def _is_remark(cells: Row, profile: RowShapes) -> bool:
    return (
        is_commented(cells)
        or (len(cells) == 1 and cells[0].startswith("#"))
        or (len(cells) == 1 and not profile.fits(cells))
    )


def misfit(names: int, cells: int) -> InputError:
    message = (
        tr("Every row is one cell short of the header, which has {names} names.")
        if names == cells + 1
        else tr("The header has {names} names, but the rows have {cells} cells.")
    )
    advice = tr(
        "No name can be trusted to stand over its column. Check the separator, and put any name "
        "or cell that holds it in quotes."
    )
    return InputError(f"{message.format(names=names, cells=cells)} {advice}")
