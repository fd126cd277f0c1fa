"""Telling that a table has its patients across and its variables down."""

from collections.abc import Sequence

from ...language import tr
from .row_shapes import HEAD_ROWS, VALUE, Row, shape_of

_FEWEST_PATIENTS = 8
_CLASSES = 3


def transposed_notes(rows: Sequence[Row]) -> list[str]:
    """A row of a few classes, where no column is one, under a first column of names."""
    width = max(map(len, rows[:HEAD_ROWS]), default=0)
    rows = [row for row in rows[:HEAD_ROWS] if len(row) == width and any(row[1:])]
    labels = [row[0] for row in rows[1:]]
    if len(rows) < 3 or width <= max(_FEWEST_PATIENTS, len(rows) // 4):
        return []
    if len(set(labels)) < len(labels) or VALUE in shape_of(labels):
        return []
    varieties = [len(set(row[1:])) for row in rows if all(row[1:])]
    classes = any(1 < count <= _CLASSES for count in varieties)
    measured = sum(2 * count > width for count in varieties[1:])
    # Down a true column the cells are of one sort. Short columns repeat their values by chance.
    down = (len({row[column] for row in rows[1:]}) for column in range(1, width))
    if not classes or not measured or (len(rows) > 6 and min(down) <= 2):
        return []
    return [
        tr(
            "The table looks transposed: each column seems to be a patient, and each row a "
            "variable. Each patient needs a row. In Excel, copy it and use Paste Special, "
            "Transpose."
        )
    ]
