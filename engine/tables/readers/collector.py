"""Gathers blocks of cells into columns, keeping no text of those that are plain numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import polars as pl

from ...arrays import Floats, Ints
from ...language import tr
from ..cells import RawColumn, Request, compacted
from ..codes import may_be_codes
from ..limits import check_shape
from ..numbers import EXACT_DIGITS, proven_mark
from ..table import Mark, level_key
from .frames import numbered
from .row_shapes import Row

_NUMERIC = re.compile(
    r"^ *[+-]?((?:\d*[.,]?\d+|\d{1,3}(?:[.,' ]\d{3})+(?:[.,]\d+)?)(?:[eE][+-]?\d+)?) *$", re.M
)
_WORDY = re.compile(r"^ *(?:\S.{3,}|(?![nN][aA/]|[?.-])\S.*)$", re.M)  # more than NA or ?
# A mark cannot part thousands unless 1 to 3 digits, not 0, come before it and 3 after it.
_PROOFS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"\.(?!\d{3}(?![\deE]))|^0?\.|\d{4}\.|,\d+\.", re.M),
    ",": re.compile(r",(?!\d{3}(?![\deE]))|^0?,|\d{4},|\.\d+,", re.M),
}
_WHOLE = re.compile(r"^\d{2,3}$", re.M)  # beside 987, 1.234 may be a thousand and more
_PADDED = re.compile(r"^0\d{4,}$", re.M)
_TOO_LONG = re.compile(rf"^\d{{{EXACT_DIGITS + 1},}}$", re.M)


class Collector:
    """`marks` gives each column's decimal mark, or None if its cells are all kept as texts.

    Cells that are no plain number under that mark are kept as texts too, so nothing is lost.
    """

    def __init__(
        self,
        sample: Sequence[Row],
        names: Row,
        width: int,
        request: Request,
        separator: str | None = None,
    ) -> None:
        """Without a `separator`, the cells are a sheet's or a program's, and 1.234 is a number."""
        self._progress, decimal = request.progress, request.reading.decimal
        columns = list(zip_longest(*sample, fillvalue=""))[:width]
        numbers = [_numeric_cells(cells) for cells in columns] + [""] * (width - len(columns))
        self._padded = [bool(text and _PADDED.search(text)) for text in numbers]
        self._headings = [*names, *[""] * (width - len(names))]
        for position, cells in enumerate(columns):
            name = self._headings[position] or f"Column {position + 1}"
            spelt = request.spelt and level_key(name) in request.spelt
            if spelt or may_be_codes(cells, numbers[position] or ""):
                numbers[position] = None
        self._proven = [_proven(text or "") for text in numbers]
        unproven = separator is not None and "." not in self._proven
        # In a second file even a lone 1.234 may be a thousand and more: training can tell.
        wary = separator == ";" or "," in self._proven or bool(separator and request.names)
        usual = decimal or (None if separator == "," else proven_mark(self._proven)) or "."
        self.marks: list[Mark | None] = []
        for text, proven in zip(numbers, self._proven, strict=True):
            if text is None:
                self.marks.append(None)
                continue
            doubtful = wary or (unproven and "." in text and bool(_WHOLE.search(text)))
            self.marks.append(decimal or proven or _unproven_mark(text, usual, doubtful))
        self.rows = 0
        self.expected_rows = 0  # a good guess saves the columns from being copied as they grow
        self.written: list[pl.DataFrame] | None = [] if request.keep_written else None
        self._names = [str(position) for position in range(width)]
        self._numbers: list[Floats] = [np.zeros(0) for _ in range(width)]
        self._codes: list[list[tuple[int, Ints]]] = [[] for _ in range(width)]
        self._texts: list[pl.Series] = []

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
        block = cells.to_numpy().reshape(len(positions), -1)
        end = self.rows + block.shape[1]
        for position, piece in zip(positions, block, strict=True):
            numbers = self._numbers[position]
            if len(numbers) < end:
                roomier = np.empty(max(end, self.expected_rows, len(numbers) * 3 // 2))
                roomier[: self.rows] = numbers[: self.rows]
                numbers = self._numbers[position] = roomier
            numbers[self.rows : end] = piece

    def _add_texts(self, positions: Sequence[int], cells: pl.Series, mark: Mark | None) -> None:
        if mark == ".":
            numbers = cells.cast(pl.Float64, strict=False)
            if (numbers.abs() < 10.0**EXACT_DIGITS).sum() == cells.count():
                self._add_numbers(positions, numbers)
                return
        frame = cells.to_frame("cell").with_columns(bare=pl.col("cell").str.strip_chars())
        is_text = pl.col("bare") != ""
        if mark is not None:
            digits = pl.col("bare")
            if mark == ",":
                digits = digits.str.replace(".", "x", literal=True).str.replace(
                    ",", ".", literal=True
                )
            frame = frame.with_columns(number=digits.cast(pl.Float64, strict=False))
            is_number = (pl.col("number").abs() < 10.0**EXACT_DIGITS).fill_null(False)
            self._add_numbers(
                positions, frame.select(pl.when(is_number).then("number")).to_series()
            )
            is_text &= ~is_number
        texts, codes = numbered(frame.select(pl.when(is_text).then("cell")).to_series())
        if len(texts):
            earlier = sum(map(len, self._texts))
            block = np.where(codes < 0, -1, codes + earlier).reshape(len(positions), -1)
            self._texts.append(texts)
            for row in np.flatnonzero(block.max(axis=1) >= 0).tolist():
                self._codes[positions[row]].append((self.rows, block[row]))

    def columns(self) -> list[RawColumn]:
        # Each block numbered its own texts, so the same text still has several numbers.
        distinct, renumbered = numbered(pl.concat([pl.Series(dtype=pl.String), *self._texts]))
        texts = np.array(distinct.to_list(), object)
        renumbered = np.append(renumbered, np.int32(-1))
        columns = []
        for position, mark in enumerate(self.marks):
            self._progress(tr("Reading the file"), 1)
            name = self._headings[position]
            self._numbers[position].resize(self.rows if mark else 0, refcheck=False)
            numbers = self._numbers[position] if mark else None
            column = RawColumn(
                name, numbers, decimal=self._proven[position], padded=self._padded[position]
            )
            if self._codes[position] or numbers is None:
                codes = np.full(self.rows, -1, np.int32)
                for start, piece in self._codes[position]:
                    codes[start : start + len(piece)] = renumbered[piece]
                self._codes[position] = []
                compact, used = compacted(codes, len(texts))
                column = replace(column, codes=compact, texts=tuple(texts[used].tolist()))
            columns.append(column)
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
