"""A typed table: what every file format becomes."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from msgspec import Struct

from ..arrays import Floats, Ints
from ..study import Kind, Reading


class CellRules(Struct, frozen=True):
    """How one column's cells were read. A model keeps these, to read new files the same way."""

    decimal: Literal[".", ","] = "."
    missing_codes: tuple[str, ...] = ()


def level_key(level: str) -> str:
    """What two spellings of one category have in common."""
    return " ".join(level.split()).casefold()


@dataclass(frozen=True, eq=False)
class Column:
    """Values are floats whatever the kind, and NaN is missing.

    A date is days since 1970. A category or a text is its position in `levels`.
    """

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    rules: CellRules = CellRules()

    @property
    def has_levels(self) -> bool:
        return self.kind in ("category", "text")

    def take(self, rows: Ints) -> "Column":
        return replace(self, values=self.values[rows])

    def text(self, row: int) -> str:
        return value_text(self.kind, self.values[row], self.levels)


def value_text(kind: Kind, value: float, levels: tuple[str, ...] = (), digits: int = 15) -> str:
    """A value as the user would write it; a missing one is empty."""
    if np.isnan(value):
        return ""
    if kind == "number":
        return f"{value:.{digits}g}"
    if kind == "date":
        moment = np.datetime64(round(value * 86_400), "s")
        return str(moment).removesuffix("T00:00:00").replace("T", " ")
    return levels[int(value)]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    reading: Reading = Reading()  # as it was worked out
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what was skipped, merged or reinterpreted; never a patient's cell

    def __len__(self) -> int:
        return len(self.columns[0].values)
