"""A typed table: what every file format becomes."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from ..arrays import Floats, Ints
from ..errors import InputError
from ..language import tr
from ..names import Named, Naming
from ..study import Kind, Reading
from .transform import Transform

Mark = Literal[".", ","]

_PUNCTUATION = str.maketrans("‐–—−‘’“”", "----''\"\"")


class CellRules(Struct, frozen=True):
    """How one column's cells were read. A model keeps these, to read new files the same way."""

    decimal: Mark = "."
    missing_codes: tuple[str, ...] = ()
    day_first: bool = True  # 01/02/2024 is in February
    unit: str = ""  # written with the numbers, such as % or kg
    literal_marks: tuple[str, ...] = ()  # categories that only look missing, such as the region NA
    labels: tuple[tuple[str, str], ...] = ()  # the file's codes, each with its value label
    keeps_spelling: bool = False  # 01882 is not 1882, nor 345.10 345.1


def level_key(level: str) -> str:
    """What two spellings of one category have in common."""
    if not level.isascii():
        level = unicodedata.normalize("NFKC", level).translate(_PUNCTUATION)
    key = " ".join(level.split()).casefold()
    return key[:-1] if key[-1:] == "." and key[-2:-1].isalpha() else key


@dataclass(frozen=True, eq=False)
class Column(Named):
    """Values are floats whatever the kind, and NaN is missing.

    A date is days since 1970. A category or a text is its position in `levels`.
    """

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    rules: CellRules = field(default_factory=CellRules)
    doubt: str = ""  # why some values may be misread. It quotes a cell, so it is never a note
    naming: Naming = field(default_factory=Naming)
    guessed_codes: tuple[str, ...] = ()  # those of `rules.missing_codes` that nobody stated
    description: str = ""  # the file's own, such as SPSS's variable label

    @property
    def has_levels(self) -> bool:
        return self.kind in ("category", "text")

    @cached_property
    def low(self) -> float | None:
        return None if np.isnan(low := np.fmin.reduce(self.values, initial=np.nan)) else float(low)

    @cached_property
    def high(self) -> float | None:
        return None if np.isnan(top := np.fmax.reduce(self.values, initial=np.nan)) else float(top)

    def settled(self) -> "Column":
        """The column, for any use that a misread value could change."""
        if self.doubt:
            raise InputError(self.doubt)
        return self

    def take(self, rows: Ints) -> "Column":
        return replace(self, values=self.values[rows])

    def with_naming(self, naming: Naming) -> "Column":
        return replace(self, naming=naming)

    def shown(self, value: float, digits: int = 15) -> str:
        """A value in the user's words; a missing one is empty."""
        return self.value_label(value_text(self.kind, value + 0.0, self.levels, digits))

    def text(self, row: int) -> str:
        """As the file spells it."""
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
    reading: Reading = field(default_factory=Reading)  # as it was worked out
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what was skipped, merged or reinterpreted; never a patient's cell
    hidden_rows: int = 0  # that the sheet hides, whether or not they were left out
    # If the encoding is uncertain: the likely ones, the one in use first, with words as each reads.
    encodings: tuple[tuple[str, str], ...] = ()
    mapped_counts: tuple[int, ...] = ()  # how many cells held each of the reading's mapped values
    transform: Transform = field(default_factory=Transform)  # how it was made from the file
    visit_rows: int | None = None  # the file's rows, if they were combined into one a patient

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def as_read(self) -> "Table":
        """Without the new columns, whose agreement with their sources is evidence of nothing."""
        new = self.transform.new_names
        return replace(self, columns=tuple(one for one in self.columns if one.name not in new))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column:
        """The column that the user means, whatever the letter case and padding."""
        return self.columns[NameIndex(self.names).require(name)]


class NameIndex:
    """Finds columns by name. An exact name wins; otherwise letter case and padding are forgiven."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {name: position for position, name in enumerate(names)}

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        loose: dict[str, list[int]] = {}
        for position, name in enumerate(self._names):
            loose.setdefault(level_key(name), []).append(position)
        return loose

    def find(self, name: str) -> int | None:
        if name in self._exact:
            return self._exact[name]
        alike = self._loose.get(level_key(name), [])
        return alike[0] if len(alike) == 1 else None

    def require(self, name: str) -> int:
        position = self.find(name)
        if position is None:
            message = tr('The file has no column "{name}". Its columns are: {names}.')
            raise InputError(message.format(name=name, names=listed(self._names, 30)))
        return position


def listed(things: Sequence[object], most: int = 8) -> str:
    """The first few, for a message."""
    shown = ", ".join(str(thing) for thing in things[:most])
    if len(things) <= most:
        return shown
    return tr("{shown} and {count:,} more").format(shown=shown, count=len(things) - most)
