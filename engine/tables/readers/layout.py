"""Where the table lies among titles, headers and footers. Rows are lists of cells as written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median

from ...errors import InputError
from ...language import tr
from ..cells import Request
from ..dates import parse_date
from ..marks import is_no_value
from ..numbers import clean, parse_number
from ..table import level_key

Row = Sequence[str]

HEAD_ROWS = 150  # that are looked at to find the header
TAIL_ROWS = 40  # that are looked at to find footers
_LAST_HEADER_ROW = 60
_COLUMNS_LOOKED_AT = 300

_RULE = re.compile(r"[-=_:+| ]{3,}")
_UNIT = re.compile(r"[(\[].*[)\]]|%|.*\w/\w.*|years?|yrs?|days|kg|cm|mm|mmhg|bpm|°[cf]", re.I)
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal|合计|总计|mean|average|avg|median"
    r"|mittelwert|moyenne|std\.? ?dev\w*|standard deviation|minimum|maximum|count)(?:\W.{0,25})?"
)
_DOUBTFUL_SUMMARY = re.compile(r"(?:min|max|n|sd|std|se|range|all)\.?:?")  # or a name, or a "no"


@dataclass(frozen=True)
class Layout:
    header: int | None  # position among the rows
    start: int  # of the first row of data
    names: list[str]  # blank where there is none
    notes: list[str]


def _shape(cell: str) -> str:
    """v for a number or a date, w for words, m for a missing mark, and a space for a blank."""
    text = clean(cell)
    if not text:
        return " "
    if is_no_value(text.casefold()):
        return "m"
    number = parse_number(text)
    # 1st and 24h are names as often as values.
    return "v" if (number and not number.unit.isalpha()) or parse_date(text) else "w"


class Profile:
    """What a table's rows look like, going by its first ones."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows[:HEAD_ROWS]
        self.shapes = [self.shape(row) for row in self.rows]
        self.fills = [_fill(shape) for shape in self.shapes]
        least = min(2, max(self.fills, default=0))
        full = [shape for shape in self.shapes if _fill(shape) >= max(least, 1)]
        self.columns = ["".join(column) for column in zip_longest(*full, fillvalue=" ")]
        self.valued = [0 < one.count("v") >= one.count("w") for one in self.columns]
        self.usual_fill = median([_fill(shape) for shape in full] or [0])

    @staticmethod
    def shape(row: Row) -> str:
        if len(row) > _COLUMNS_LOOKED_AT:
            row = row[:_COLUMNS_LOOKED_AT]
        return "".join(map(_shape, row))

    def among_values(self, shape: str) -> str:
        """The row's cells in the columns that hold numbers or dates."""
        return "".join(cell for cell, valued in zip(shape, self.valued, strict=False) if valued)

    def fits(self, row: Row) -> bool:
        """Whether no cell of the row is out of place in its column."""
        shape = self.shape(row)
        pairs = zip(shape, self.columns, strict=False)
        misplaced = any(
            cell == "v" and "w" in column and "v" not in column for cell, column in pairs
        )
        return not misplaced and "w" not in self.among_values(shape)

    def recurring(self, position: int) -> int:
        """How many of a row's words come again further down their columns."""
        row = self.rows[position]
        below = [other for other in self.rows[position + 1 :] if other != row]
        return sum(
            any(column < len(other) and other[column] == row[column] for other in below)
            for column, cell in enumerate(self.shapes[position])
            if cell == "w"
        )


def _fill(shape: str) -> int:
    return len(shape) - shape.count(" ")


def find_layout(rows: Sequence[Row], profile: Profile, request: Request) -> Layout:
    chosen = request.reading.header_row
    if chosen is None:
        header = _header_by_names(rows, request.names)
        header = _header_by_looks(profile) if header is None else header
    elif chosen > len(rows):
        message = tr("The header cannot be row {row}: it must be among the first {count:,} rows.")
        raise InputError(message.format(row=chosen, count=len(rows)))
    else:
        header = chosen - 1 if chosen else None
    if header is None:
        start = _first_data_row(profile)
        notes = [tr("There is no header, so the columns are called Column 1, Column 2 and so on.")]
        return Layout(None, start, [], _title_notes(rows[:start]) + notes)
    names, start = [clean(cell) for cell in rows[header]], header + 1
    while start < min(header + 3, len(profile.rows) - 1) and _continues_header(profile, start):
        names = _completed(names, rows[start])
        start += 1
    if header and 1 < profile.shape(rows[header - 1]).count("w"):
        names = _completed(names, rows[header - 1])
    names[0] = names[0].removeprefix("# ")
    notes = _title_notes(rows[:header])
    if start > header + 1:
        message = tr("Rows of units or labels under the header, which were skipped: {count}.")
        notes.append(message.format(count=start - header - 1))
    return Layout(header, start, names, notes)


def _title_notes(rows: Sequence[Row]) -> list[str]:
    count = sum(any(cell.strip() for cell in row) for row in rows)
    message = tr("Title rows above the table, which were skipped: {count}.")
    return [message.format(count=count)] if count else []


def _completed(names: list[str], row: Row) -> list[str]:
    """Merged cells leave a name in just one row of a two-row header."""
    others = ["" if _RULE.fullmatch(cell) else clean(cell) for cell in row[: len(names)]]
    return [name or other for name, other in zip_longest(names, others, fillvalue="")]


def _header_by_names(rows: Sequence[Row], names: frozenset[str]) -> int | None:
    if not names:
        return None
    found = [len(names.intersection(map(level_key, row))) for row in rows[:_LAST_HEADER_ROW]]
    return found.index(max(found)) if found and 2 * max(found) > len(names) else None


def _header_by_looks(profile: Profile) -> int | None:
    """The fullest row of names that no equally full row of data comes before."""
    best, most, data_fill = None, 0, 0
    for position, shape in enumerate(profile.shapes[:_LAST_HEADER_ROW]):
        fill = profile.fills[position]
        after_gap = position > 0 and not profile.fills[position - 1]
        wide = 2 * fill > profile.usual_fill or (shape.startswith(" w") and not position)
        if not fill or not wide:
            continue
        if not _could_be_names(profile, position):
            data_fill = max(data_fill, fill)
            if position and best is not None and not after_gap:
                break
            continue
        variety = len({cell for cell in profile.rows[position][: len(shape)] if cell.strip()})
        # A few lines such as "Site, Leeds" above a gap are titles, even over a narrow table.
        fresh = after_gap and position <= 6 and "w" in profile.among_values(shape)
        if fill + fresh > data_fill and variety + fresh > most:
            best, most = position, variety
            if not any(profile.valued) and 4 * fill >= 3 * profile.usual_fill:
                break
    return best


def _could_be_names(profile: Profile, position: int) -> bool:
    shape = profile.shapes[position]
    among = profile.among_values(shape)
    if "v" not in among:
        named = "w" in among or among.count("m") == len(among.replace(" ", "")) > 0 == position
        if named and "w" not in among:
            return not any(profile.rows[0][n].strip() in "?.-NA" for n in range(len(shape)))
        return named or 2 * profile.recurring(position) < shape.count("w")
    if among.count("w") >= among.count("v"):
        return not profile.recurring(position)
    # Years, doses and the 0, 1, 2 of pandas are names too.
    cells = [
        clean(one) for one, kind in zip(profile.rows[position], shape, strict=False) if kind == "v"
    ]
    steps = [_order(after) - _order(before) for before, after in pairwise(cells)]
    counting = len(steps) >= 2 and set(steps) == {1} and all(cell.isdigit() for cell in cells)
    if "w" in among:
        return all(step > 0 for step in steps) and not profile.recurring(position)
    return counting and (
        len(steps) >= 4 or _order(cells[0]) > 1900 or _below_is_fractional(profile, position)
    )


def _order(cell: str) -> float:
    number, date = parse_number(cell), parse_date(cell)
    return number.value(".") if number else date.value(True) if date else 0


def _below_is_fractional(profile: Profile, position: int) -> bool:
    """Whether the row's first cell is the only whole number of its column."""
    column = profile.shapes[position].index("v")
    below = [row[column] for row in profile.rows[position + 1 :] if column < len(row)]
    return len(below) >= 5 and not any(cell.strip().isdigit() for cell in below)


def _first_data_row(profile: Profile) -> int:
    for position, shape in enumerate(profile.shapes):
        if 2 * _fill(shape) > profile.usual_fill or (shape.strip() and "w" not in shape):
            return position
    return 0


def _continues_header(profile: Profile, position: int) -> bool:
    """Units, labels or a ruled line, as opposed to a first patient with words among the numbers."""
    cells = [cell.strip() for cell in profile.rows[position] if cell.strip()]
    if cells and all(_RULE.fullmatch(cell) for cell in cells):
        return True
    among = profile.among_values(profile.shapes[position])
    if "v" in among.replace("v", "", among.count("w") // 4) or "w" not in among:
        return False
    if profile.recurring(position):
        return False
    return among.count("w") > 1 or len(cells) == 1 or any(map(_UNIT.fullmatch, cells))


def count_footers(rows: Sequence[Row], profile: Profile) -> int:
    """How many of a table's last rows are totals, remarks or blank."""
    shapes = [profile.shape(row) for row in rows]
    end = len(rows)
    sparse_from = len(rows)  # every row from here on is a footer or mostly blank
    for position in reversed(range(len(rows))):
        shape = shapes[position]
        sparse = 2 * _fill(shape) <= profile.usual_fill
        if not shape.strip() or _is_summary(rows, position, profile):
            # A gap above a few sparse rows sets them apart, unless gaps are the table's habit.
            end = position
        elif not sparse:
            break
        elif end == position + 1 and _is_remark(rows[position], shape, profile, end < len(rows)):
            end = position
        sparse_from = position
    if sparse_from == 0 or len(rows) - end > TAIL_ROWS // 2:
        return _trailing_remarks(rows, shapes, profile)
    return len(rows) - end


def _trailing_remarks(rows: Sequence[Row], shapes: Sequence[str], profile: Profile) -> int:
    """Where sparse rows are the rule, only what is plainly no data is a footer."""
    count = 0
    for row, shape in zip(reversed(rows), reversed(shapes), strict=True):
        if shape.strip() and ("v" in shape or "w" not in profile.among_values(shape)):
            break
        count += 1
    return count


def _label(row: Row) -> tuple[int, str]:
    return next(((n, level_key(cell)) for n, cell in enumerate(row) if cell.strip()), (0, ""))


def _is_summary(rows: Sequence[Row], position: int, profile: Profile) -> bool:
    column, label = _label(rows[position])
    sure = _SUMMARY.fullmatch(label)
    if not (sure or _DOUBTFUL_SUMMARY.fullmatch(label)):
        return False
    if column < len(profile.valued) and profile.valued[column]:
        return True
    # "Total" may be a kind of operation, or "average" a grade.
    others = [row for row in (*profile.rows, *rows) if row != rows[position] and column < len(row)]
    if any(level_key(row[column]) == label for row in others):
        return False
    neighbours = rows[max(0, position - 2) : position + 3]
    return bool(sure) or any(
        _SUMMARY.fullmatch(_label(row)[1]) for row in neighbours if rows.index(row) < position
    )


def _is_remark(row: Row, shape: str, profile: Profile, above_footer: bool) -> bool:
    if "w" in profile.among_values(shape) or _RULE.fullmatch("".join(row)):
        return True
    label = _label(row)[1]
    wordy = shape.strip().startswith("w") and (label.count(" ") > 1 or ":" in label)
    return wordy or ("w" in shape and "v" not in shape and (above_footer or " " in label))


def footer_notes(footers: Sequence[Row]) -> list[str]:
    count = sum(any(cell.strip() for cell in row) for row in footers)
    message = tr("Rows of totals or remarks under the table, which were skipped: {count}.")
    return [message.format(count=count)] if count else []
