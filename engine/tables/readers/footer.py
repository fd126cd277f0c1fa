"""Finding the totals and remarks under a table."""

import re
from collections.abc import Sequence

from ...errors import InputError
from ...language import tr
from ...study import Reading
from ..table import level_key
from .row_shapes import VALUE, WORDS, Row, RowShapes, count_filled, fill, is_ruled, shape_of

TAIL_ROWS = 40  # that are looked at

_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal|合计|总计|mean|average|avg|median"
    r"|mittelwert|moyenne|std\.? ?dev\w*|standard deviation|minimum|maximum|count)(?:\W.{0,25})?"
)
_DOUBTFUL_SUMMARY = re.compile(r"(?:min|max|n|sd|std|se|range|all):?")  # or a name, or a "no"


def count_footers(rows: Sequence[Row], profile: RowShapes) -> int:
    """How many of a table's last rows are totals, remarks or blank."""
    rows = rows[-TAIL_ROWS:]
    shapes = [shape_of(row) for row in rows]
    last_full = max(
        (n for n, shape in enumerate(shapes) if not profile.is_sparse(shape)), default=0
    )
    # A gap sets the sparse rows below it apart, unless gaps or sparse rows are the table's habit.
    irregular = sum(profile.is_sparse(shape) for shape in shapes[:last_full])
    gaps_count = last_full > 0 and 4 * irregular <= last_full
    end = _set_apart(rows, shapes, profile)
    for position in reversed(range(end)):
        row, shape = rows[position], shapes[position]
        lowest = end == position + 1
        if not fill(shape):
            end = position if lowest or gaps_count else end
        elif _is_summary(rows, position, profile):
            end = position
        elif not profile.is_sparse(shape):
            break
        elif lowest and _is_remark(row, profile, above_footer=count_filled(rows[end:]) > 0):
            end = position
    return len(rows) - end


def _set_apart(rows: Sequence[Row], shapes: Sequence[str], profile: RowShapes) -> int:
    """Where a legend or a summary starts: below a gap, with cells that do not suit the columns."""
    start, foreign = len(rows), False
    for position in reversed(range(1, len(rows))):
        misplaced = profile.misplaced_share(shapes[position])
        if not misplaced and VALUE in profile.among_values(shapes[position]):
            break
        foreign |= misplaced >= 0.5
        if foreign and not fill(shapes[position]) and fill(shapes[position - 1]):
            start = position
    # Where every other line is blank, a gap sets nothing apart.
    return start if 4 * count_filled(rows[:start]) >= 3 * start else len(rows)


def cut_off_notes(below: int, asked: Reading) -> list[str]:
    """`below` is the number of the file's rows under the last one that the user chose."""
    if below < 0:
        message = tr("The last row of data cannot be row {row:,}: the file has {count:,} rows.")
        raise InputError(message.format(row=asked.last_row, count=(asked.last_row or 0) + below))
    message = tr("Rows below the chosen last row, which were skipped: {count:,}.")
    return [message.format(count=below)] if below else []


def footer_notes(footers: Sequence[Row]) -> list[str]:
    count = count_filled(footers)
    message = tr("Rows of totals or remarks under the table, which were skipped: {count}.")
    return [message.format(count=count)] if count else []


def _label(row: Row) -> tuple[int, str]:
    """The position and key of the row's first cell that is not blank."""
    return next(((n, level_key(cell)) for n, cell in enumerate(row) if cell.strip()), (0, ""))


def _is_summary(rows: Sequence[Row], position: int, profile: RowShapes) -> bool:
    row = rows[position]
    column, label = _label(row)
    sure = _SUMMARY.fullmatch(label)
    # "Total" may be a kind of operation, and then the row's words are found in others too.
    if not (sure or _DOUBTFUL_SUMMARY.fullmatch(label)) or profile.recurring(row):
        return False
    if sure or (column < len(profile.valued) and profile.valued[column]):
        return True
    return any(_SUMMARY.fullmatch(_label(one)[1]) for one in rows[max(0, position - 4) : position])


def _is_remark(row: Row, profile: RowShapes, above_footer: bool) -> bool:
    shape, (_, label) = shape_of(row), _label(row)
    if WORDS in profile.among_values(shape) or is_ruled(row):
        return True
    if not shape.lstrip().startswith(WORDS) or profile.recurring(row):
        return False
    sentence = label.count(" ") > 1 or ":" in label
    return sentence or (VALUE not in shape and (above_footer or " " in label))
