"""What a table's rows look like. A row's shape has one letter a cell."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median

from ..durations import clock_hours
from ..marks import NO_VALUE, is_error
from ..numbers import clean, is_plain, parse_number
from ..table import level_key
from ..typed.dates import parse_date

Row = Sequence[str]  # cells as written

VALUE, WORDS, MARK, BLANK = "v", "w", "m", " "  # a value is a number or a date
HEAD_ROWS = 150  # that are looked at
_COLUMNS_LOOKED_AT = 300
_ROWS_A_CATEGORY = 5
_RULED = re.compile(r"[:+| ]*[-–—=_`~*$€£%][-–—=_`~*$€£%:+| ]*")
_ALSO_NAMES = ("x", "X", "Na")


def shape_of(row: Row) -> str:
    return "".join(map(_letter, row[:_COLUMNS_LOOKED_AT]))


def _letter(cell: str) -> str:
    if is_plain(cell):
        return VALUE
    text = clean(cell)
    if not text:
        return BLANK
    key = level_key(text)
    if (key in NO_VALUE and text not in _ALSO_NAMES) or is_error(key):
        return MARK
    number = parse_number(text)
    # 1st and 24h are names as often as values.
    measured = number and (not number.unit.isalpha() or " " in text)
    return VALUE if measured or parse_date(text) or clock_hours(text) is not None else WORDS


def fill(shape: str) -> int:
    return len(shape) - shape.count(BLANK)


def is_ruled(row: Row) -> bool:
    """Whether the row is only dashes or the like, with at most a sign such as $ for a unit."""
    return bool(_RULED.fullmatch("".join(row)))


def is_commented(row: Row) -> bool:
    """Whether the line starts as a comment does. A lone # may name a column of row numbers."""
    return row[0].startswith(("# ", "##")) or (len(row) == 1 and row[0] == "#")


def count_filled(rows: Sequence[Row]) -> int:
    return sum(any(cell.strip() for cell in row) for row in rows)


class RowShapes:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows[:HEAD_ROWS]
        self.shapes = [shape_of(row) for row in self.rows]
        # A row of one cell is a title or a remark, unless all rows are such.
        pairs = zip(self.rows, self.shapes, strict=True)
        full = [shape for row, shape in pairs if fill(shape) > 1 and not is_commented(row)]
        full = full or [shape for shape in self.shapes if fill(shape)]
        columns = ["".join(column) for column in zip_longest(*full, fillvalue=BLANK)]
        self.valued = [0 < column.count(VALUE) >= column.count(WORDS) for column in columns]
        self._wordy = [column.count(WORDS) > 4 * column.count(VALUE) for column in columns]
        self.usual_fill = median([fill(shape) for shape in full] or [0])

    def is_sparse(self, shape: str) -> bool:
        return 2 * fill(shape) <= self.usual_fill

    def among_values(self, shape: str) -> str:
        """The row's cells in the columns that hold numbers or dates."""
        return "".join(cell for cell, valued in zip(shape, self.valued, strict=False) if valued)

    def fits(self, row: Row) -> bool:
        """Whether no cell of the row is out of place in its column."""
        shape = shape_of(row)
        pairs = zip(shape, self._wordy, strict=False)
        misplaced = any(cell == VALUE and wordy for cell, wordy in pairs)
        return not misplaced and WORDS not in self.among_values(shape)

    def misplaced_share(self, shape: str) -> float:
        """Of a row's words and values, the share that stands in a column of the other sort."""
        cells = [
            cell == (WORDS if valued else VALUE)
            for cell, valued, wordy in zip(shape, self.valued, self._wordy, strict=False)
            if cell in (WORDS, VALUE) and (valued or wordy)
        ]
        return sum(cells) / max(len(cells), 1)

    def strangers(self, position: int) -> int:
        """In how many columns of a few categories the row holds a word that no later row has."""
        row, below, count = self.rows[position], self.rows[position + 1 :], 0
        for column, cell in enumerate(self.shapes[position]):
            if cell == WORDS:
                others = [one[column] for one in below if column < len(one) and one[column]]
                few = len(others) >= _ROWS_A_CATEGORY * max(len(set(others)), 2)
                count += few and row[column] not in others
        return count

    def recurring(self, row: Row, start: int = 0) -> int:
        """How many of a row's words stand in the same column of another row, from `start` on."""
        others = [other for other in self.rows[start:] if other != row]
        return sum(
            any(column < len(other) and other[column] == row[column] for other in others)
            for column, cell in enumerate(shape_of(row))
            if cell == WORDS
        )
