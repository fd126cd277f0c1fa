"""How a whole file writes numbers and dates. That settles cells such as 1.234 and 01/02/2024."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...progress import Progress, silent
from ..cells import Cells
from ..numbers import parse_number, proven_mark
from ..table import CellRules, Mark
from .dates import parse_date
from .texts import spaced_sample

_TEXTS_LOOKED_AT = 100_000


@dataclass(frozen=True)
class Habits:
    decimal: Mark | None = None  # that the file's cells prove, or that the user chose
    chosen: bool = False  # the user chose it
    day_first: bool | None = None
    separator: str | None = None
    training: CellRules | None = None  # how the column was read when the model learnt from it
    span: tuple[float, float] | None = None  # the column's range in training
    levels: tuple[str, ...] = ()  # its categories in training
    typed_in: bool = False  # the cell comes from a form
    progress: Progress = silent


def file_habits(cells: Cells) -> Habits:
    marks = [raw.decimal for raw in cells.columns]
    orders: set[bool | None] = set()
    for texts in _samples(cells):
        numbers = [number for text in texts if (number := parse_number(text))]
        if 2 * len(numbers) > len(texts):
            marks += {number.proves for number in numbers}
        else:
            orders |= {date.proves for text in texts if (date := parse_date(text))}
    orders.discard(None)
    if cells.reading.date_order:
        orders = {cells.reading.date_order == "day"}
    return Habits(
        decimal=cells.reading.decimal or proven_mark(marks),
        chosen=cells.reading.decimal is not None,
        day_first=orders.pop() if len(orders) == 1 else None,
        separator=cells.reading.separator,
    )


def _samples(cells: Cells) -> Iterator[list[str]]:
    columns = [raw for raw in cells.columns if raw.texts]
    for raw in columns:
        size = min(500, max(5, _TEXTS_LOOKED_AT // len(columns)))
        yield spaced_sample(raw.texts, size)
