"""How a whole file writes numbers and dates. That settles cells such as 1.234 and 01/02/2024."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...progress import Progress, silent
from ..cells import Cells, RawColumn
from ..codes import is_multi_select
from ..numbers import parse_number, proven_mark
from ..table import CellRules, Mark
from .dates import parse_date
from .texts import spaced_sample

_TEXTS_LOOKED_AT = 100_000
FEWEST_PROOFS = 3  # distinct cells. One or two may be slips, or lists such as 1,2
# Spreadsheets part cells with semicolons where the decimal mark is a comma.
BY_SEPARATOR: dict[str | None, Mark] = {",": ".", ";": ","}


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

    @property
    def usual_decimal(self) -> Mark:
        return self.decimal or BY_SEPARATOR.get(self.separator, ".")


def file_habits(cells: Cells) -> Habits:
    separator, proofs = cells.reading.separator, Counter[Mark | None]()
    for raw in cells.columns:
        if raw.decimal and proofs[raw.decimal] < FEWEST_PROOFS:
            proofs[raw.decimal] += count_fractions(raw)
    orders: set[bool | None] = set()
    for texts in _samples(cells):
        numbers = [number for text in texts if (number := parse_number(text))]
        if 2 * len(numbers) > len(texts):
            if not is_multi_select(texts, separator):
                proofs.update(number.proves for number in numbers)
        else:
            orders |= {date.proves for text in texts if (date := parse_date(text))}
    orders.discard(None)
    enough = min(FEWEST_PROOFS, len(cells.columns[0]))
    marks = [one for one, n in proofs.items() if n >= enough or one == BY_SEPARATOR.get(separator)]
    if cells.reading.date_order:
        orders = {cells.reading.date_order == "day"}
    return Habits(
        decimal=cells.reading.decimal or proven_mark(marks),
        chosen=cells.reading.decimal is not None,
        day_first=orders.pop() if len(orders) == 1 else None,
        separator=separator,
    )


def count_fractions(raw: RawColumn) -> int:
    """How many distinct plain numbers show the column's own decimal mark; at least 1."""
    numbers = np.zeros(0) if raw.numbers is None else raw.numbers[:2000]
    return max(len(np.unique(numbers[np.floor(numbers) < numbers])), 1)


def _samples(cells: Cells) -> Iterator[list[str]]:
    columns = [raw for raw in cells.columns if raw.texts]
    for raw in columns:
        size = min(500, max(5, _TEXTS_LOOKED_AT // len(columns)))
        yield spaced_sample(raw.texts, size)
