"""Gathers blocks of cells into columns, keeping no text of those that are plain numbers."""

import re
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import polars as pl

from ...arrays import Floats, Ints
from ...language import tr
from ..cells import RawColumn, Request, compacted
from ..limits import check_shape
from ..numbers import EXACT_DIGITS, proven_mark
from ..table import Mark
from .profile import Row

_NUMERIC = re.compile(
    r"^ *[+-]?((?:\d*[.,]?\d+|\d{1,3}(?:[.,' ]\d{3})+(?:[.,]\d+)?)(?:[eE][+-]?\d+)?) *$", re.M
)
_WORDY = re.compile(r"^ *(?:\S.{3,}|(?![nN][aA/]|[?.-])\S.*)$", re.M)  # more than NA or ?
# A mark cannot part thousands unless 1 to 3 digits, not 0, come before it and 3 after it.
_PROOFS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"\.(?!\d{3}(?![\deE]))|^0?\.|\d{4}\.|,\d+\.", re.M),
    ",": re.compile(r",(?!\d{3}(?![\deE]))|^0?,|\d{4},|\.\d+,", re.M),
}
_TOO_LONG = re.compile(rf"^\d{{{EXACT_DIGITS + 1},}}$", re.M)


class Collector:
    """`marks` gives each column's decimal mark, or None if its cells are all kept as texts.

    Cells that are no plain number under that mark are kept as texts too, so nothing is lost.
    """

    def __init__(
        self, sample: Sequence[Row], width: int, request: Request, wary: bool = False
    ) -> None:
        """`wary` says that 1.234 may be a thousand and more."""
        self._progress, decimal = request.progress, request.reading.decimal
        columns = list(zip_longest(*sample, fillvalue=""))[:width]
        numbers = [_numeric_cells(cells) for cells in columns] + [""] * (width - len(columns))
        self._proven = [_proven(text or "") for text in numbers]
        wary = wary or "," in self._proven
        usual = decimal or proven_mark(self._proven) or "."
        self.marks = [
            None if text is None else decimal or proven or _unproven_mark(text, usual, wary)
            for text, proven in zip(numbers, self._proven, strict=True)
        ]
        self.rows = 0
        self.written: list[pl.DataFrame] | None = [] if request.keep_written else None
        self._names = [str(position) for position in range(width)]
        self._numbers: list[list[Floats]] = [[] for _ in range(width)]
        self._codes: list[list[tuple[int, Ints]]] = [[] for _ in range(width)]
        self._texts: dict[str, int] = {}

    def schema(self, native: bool) -> dict[str, pl.DataType]:
        """If `native`, polars itself parses the columns that have held only plain numbers."""
        native = native and self.written is None
        number, text = pl.Float64(), pl.String()
        return {
            name: number if native and mark == "." and not codes else text
            for name, mark, codes in zip(self._names, self.marks, self._codes, strict=True)
        }

    def add_rows(self, rows: Sequence[Row]) -> None:
        """Rows of exactly the table's width."""
        if rows:
            columns = list(zip(*rows, strict=True))
            if self.written is not None:
                self.written.append(pl.DataFrame(columns, self.schema(False), orient="col"))
            for mark in set(self.marks):
                positions = [n for n, other in enumerate(self.marks) if other == mark]
                cells = [cell for position in positions for cell in columns[position]]
                self._add_texts(positions, pl.Series(cells, dtype=pl.String), mark)
            self._grown(len(rows))

    def add_frame(self, frame: pl.DataFrame) -> None:
        """A block with one of the schemas. Columns go in bulk, as there may be very many."""
        if frame.is_empty():
            return
        if self.written is not None:
            self.written.append(frame.rename(dict(zip(frame.columns, self._names, strict=True))))
        series = frame.get_columns()
        groups: dict[tuple[bool, Mark | None], list[int]] = {}
        for position, dtype in enumerate(frame.dtypes):
            groups.setdefault((dtype.is_float(), self.marks[position]), []).append(position)
        for (parsed, mark), positions in groups.items():
            cells = pl.concat([series[position] for position in positions])
            if parsed:
                self._add_numbers(positions, cells)
            else:
                self._add_texts(positions, cells, mark)
        self._grown(frame.height)

    def _grown(self, rows: int) -> None:
        self.rows += rows
        check_shape(self.rows, len(self.marks))

    def _add_numbers(self, positions: Sequence[int], cells: pl.Series) -> None:
        # A copy, because numpy returns freed memory to the system and polars holds on to it.
        block = cells.to_numpy().reshape(len(positions), -1).copy()
        for position, numbers in zip(positions, block, strict=True):
            self._numbers[position].append(numbers)

    def _add_texts(self, positions: Sequence[int], cells: pl.Series, mark: Mark | None) -> None:
        cell = pl.col("cell")
        number = pl.lit(None, pl.Float64)
        if mark is not None:
            digits = cell.str.strip_chars(" ")
            if mark == ",":
                digits = digits.str.replace(".", "x", literal=True).str.replace(
                    ",", ".", literal=True
                )
            number = digits.cast(pl.Float64, strict=False)
        frame = cells.to_frame("cell").with_columns(number=number)
        is_number = pl.col("number").abs() < 10.0**EXACT_DIGITS
        frame = frame.select(
            number=pl.when(is_number).then("number"),
            text=pl.when(~is_number.fill_null(False) & (cell != "")).then(cell),
        )
        if mark is not None:
            self._add_numbers(positions, frame["number"])
        texts = frame["text"].drop_nulls().unique(maintain_order=True)
        if texts.is_empty():
            return
        # Cells of only padding are blank.
        known = self._texts
        ids = [
            known.setdefault(text, len(known)) if text.strip() else -1 for text in texts.to_list()
        ]
        local = frame["text"].cast(pl.Enum(texts)).to_physical().cast(pl.Int32).fill_null(-1)
        block = np.array([*ids, -1], np.int32)[local.to_numpy()].reshape(len(positions), -1)
        for row in np.flatnonzero(block.max(axis=1) >= 0).tolist():
            self._codes[positions[row]].append((self.rows, block[row]))

    def _column(self, position: int, name: str, texts: Sequence[str]) -> RawColumn:
        pieces, self._numbers[position] = self._numbers[position], []
        numbers = np.concatenate(pieces) if pieces else None
        if numbers is not None and not self._codes[position]:
            return RawColumn(name, numbers, decimal=self._proven[position])
        codes = np.full(self.rows, -1, np.int32)
        for start, piece in self._codes[position]:
            codes[start : start + len(piece)] = piece
        self._codes[position] = []
        compact, used = compacted(codes, len(texts))
        own = tuple(texts[code] for code in used.tolist())
        return RawColumn(name, numbers, compact, own, self._proven[position])

    def columns(self, names: Sequence[str]) -> list[RawColumn]:
        texts, columns = list(self._texts), []
        for position in range(len(self.marks)):
            self._progress(tr("Reading the file"), 1)
            name = names[position] if position < len(names) else ""
            columns.append(self._column(position, name, texts))
        return columns


def _numeric_cells(cells: Sequence[str]) -> str | None:
    """The column's numbers, one a line, or None if it holds mostly words."""
    joined = "\n".join(cells)
    numbers = _NUMERIC.findall(joined)
    if len(numbers) < len(cells) and len(_WORDY.findall(joined)) > 2 * len(numbers):
        return None
    text = "\n".join(numbers)
    return None if _TOO_LONG.search(text) else text


def _proven(numbers: str) -> Mark | None:
    return proven_mark(m for m, proof in _PROOFS.items() if m in numbers and proof.search(numbers))


def _unproven_mark(numbers: str, usual: Mark, wary: bool) -> Mark | None:
    """Numbers that could be read in two ways are left to typing, which sees the whole column."""
    if "," in numbers or ("." in numbers and (wary or re.search(r"\.\d+\.", numbers))):
        return None
    return "." if "." in numbers else usual
