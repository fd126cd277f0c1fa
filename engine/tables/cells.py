"""What every reader hands over: named columns of cells that have no kind yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..progress import Progress, silent
from ..study import Kind, Reading, Role
from .source import Source
from .table import Mark

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A cell is a plain number, a text or blank. Each distinct text is held, and typed, once."""

    name: str
    numbers: Floats | None = None  # NaN where the cell is no plain number
    codes: Ints | None = None  # positions in `texts`; -1 where the cell is no text
    texts: tuple[str, ...] = ()
    decimal: Mark | None = None  # the mark that the plain numbers were seen to be written with
    padded: bool = False  # long numbers were seen with leading zeros, as no measurement has
    # What the file itself says about the column.
    kind: Kind | None = None
    role: Role | None = None
    levels: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)  # by the canonical text of the code
    missing_codes: tuple[str, ...] = ()
    description: str = ""
    unit: str = ""  # of a duration: a key of `durations.SECONDS`

    def __len__(self) -> int:
        cells = self.codes if self.numbers is None else self.numbers
        return 0 if cells is None else len(cells)

    def take(self, rows: Ints | Bools | slice) -> "RawColumn":
        numbers = None if self.numbers is None else self.numbers[rows]
        if self.codes is None:
            return replace(self, numbers=numbers)
        codes, used = compacted(self.codes[rows], len(self.texts))
        texts = tuple(self.texts[code] for code in used.tolist())
        return replace(self, numbers=numbers, codes=codes, texts=texts)

    def blank(self, rows: Ints | slice = slice(None)) -> Bools:
        blank = np.bool_(True) if self.numbers is None else np.isnan(self.numbers[rows])
        return np.asarray(blank if self.codes is None else blank & (self.codes[rows] < 0))

    def number_count(self) -> int:
        return 0 if self.numbers is None else int(np.count_nonzero(~np.isnan(self.numbers)))

    def holding(self, which: Sequence[bool] | Bools) -> Bools:
        """The rows that hold one of the texts that `which` marks."""
        if self.codes is None or not np.any(which):
            return np.zeros(len(self), bool)
        return np.append(which, False)[self.codes]

    def text_counts(self) -> Ints:
        if self.codes is None:
            return np.zeros(0, np.int64)
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, by_text: Floats, others: Floats | None) -> Floats:
        """A value for each row: its text's, or else the one in `others`."""
        if self.codes is None:
            return np.full(len(self), np.nan) if others is None else others
        values = np.append(by_text, np.nan)[self.codes]
        return values if others is None else np.where(self.codes < 0, others, values)


def compacted(codes: Ints, count: int) -> tuple[Ints, Ints]:
    """Renumber codes below `count` without gaps, -1 staying -1. Also gives the old code of each."""
    if count > 20 * len(codes):  # one of many short columns that share their numbering
        used = np.unique(codes[codes >= 0])
        return np.where(codes < 0, -1, np.searchsorted(used, codes)).astype(np.int32), used
    used = np.flatnonzero(np.bincount(codes + 1, minlength=count + 1)[1:])
    renumbered = np.full(count + 1, -1, np.int32)
    renumbered[used] = np.arange(len(used))
    return renumbered[codes], used


@dataclass(frozen=True, eq=False)
class Cells:
    columns: tuple[RawColumn, ...]
    reading: Reading = field(default_factory=Reading)  # as it was worked out
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    written: "pl.DataFrame | None" = None  # the cells unchanged, if they were asked for
    hidden_rows: int = 0
    encodings: tuple[tuple[str, str], ...] = ()  # as in Table
    mapped_counts: tuple[int, ...] = ()  # as in Table


@dataclass(frozen=True)
class RawRows:
    """A file's first and last rows as they stand, for the user to point at."""

    numbers: tuple[int, ...]  # from 1, as Reading counts them
    cells: tuple[Sequence[str], ...]


RAW_ROWS, RAW_COLUMNS = 2000, 100  # that are shown from the top and from the left


@dataclass(frozen=True)
class Request:
    """What a reader is asked to read."""

    source: Source
    reading: Reading = field(default_factory=Reading)
    progress: Progress = silent
    names: frozenset[str] = frozenset()  # level keys of names that are sought; they mark the header
    keep_written: bool = False
    spelt: frozenset[str] = frozenset()  # level keys of columns in which 01882 is not 1882

    @property
    def path(self) -> Path:
        """For its name and suffix. Readers take the bytes from `source`, never from the disk."""
        return self.source.path
