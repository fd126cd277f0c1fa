"""A document as plain records. All text is plain text, whoever wrote it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal
from unicodedata import east_asian_width

from ..language import tr
from .figures import ONE_COLUMN, TWO_COLUMNS, Drawing, FigureSettings

# Paper is white whatever the window's theme.
INKS = {
    "text": "#1b2430",
    "muted": "#5b6675",
    "accent": "#0f6b8f",
    "rule": "#d9dee5",
    "shade": "#f1f3f6",
    "warning": "#704800",
    "warning_fill": "#fdf2d7",
}
INDENT = "\N{EM SPACE}"
_LINE_LETTERS = 114  # in a table across the page
_LONGEST_WORD, _PADDING = 24, 3.5  # letters


@dataclass(frozen=True)
class Paragraph:
    text: str
    look: Literal["", "note", "warning", "code"] = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table. Without a header, each row is a term and its value."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[int] = ()  # the columns that are set to the right
    caption: str = ""
    marked: frozenset[tuple[int, int]] = frozenset()  # the row and column of cells that stand out
    bold: Sequence[int] = ()  # rows
    boxes: frozenset[tuple[int, int]] = frozenset()  # cells to be filled in by hand
    note: str = ""  # under it
    number: int = 0  # see `numbered`

    @property
    def label(self) -> str:
        return tr("Table {number}").format(number=self.number) if self.number else ""

    @property
    def widths(self) -> list[float]:
        """Each column's share of the page. Narrow ones get all they want, wide ones the rest."""
        if not self.header:
            return [0.28, 0.72]
        wanted, least = [], []
        for column, (title, *cells) in enumerate(zip(self.header, *self.rows, strict=True)):
            lines = [line for cell in cells for line in cell.split("\n")]
            # Chinese breaks anywhere, a number nowhere, and other text between its words.
            words = re.split(r"\s|[\u2e80-\uffef]", " ".join([title, *lines]))
            whole = [*words, *(lines if column in self.numeric else [])]
            least.append(min(max(6, *map(_letters, whole)), _LONGEST_WORD) + _PADDING)
            longest = max(map(_letters, [*title.split("\n"), *lines])) + _PADDING
            wanted.append(max(longest, least[-1]))
        spare = [(want - need) ** 0.7 + 0.01 for want, need in zip(wanted, least, strict=True)]
        left = max(_LINE_LETTERS - sum(least), 0)
        sizes = [need + left * more / sum(spare) for need, more in zip(least, spare, strict=True)]
        sizes = wanted if sum(wanted) <= _LINE_LETTERS else sizes
        return [size / sum(sizes) for size in sizes]

    def continues(self, row: int) -> bool:
        """Whether this row belongs with the one above, as its first cell is empty or indented."""
        return row > 0 and self.rows[row][0][:1] in ("", INDENT)


def _letters(text: str) -> float:
    """A Chinese character is about as wide as two letters."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


@dataclass(frozen=True)
class Plate:
    drawing: Drawing
    explanation: str
    number: int = 0

    @property
    def label(self) -> str:
        return tr("Figure {number}").format(number=self.number) if self.number else ""

    @property
    def caption(self) -> str:
        both = tr("{first}. {second}")
        return both.format(first=self.drawing.title, second=self.explanation).strip()


@dataclass(frozen=True)
class Plates:
    """Figures, two abreast unless they are `wide`."""

    plates: Sequence[Plate]
    wide: bool = False

    @property
    def settings(self) -> FigureSettings:
        return FigureSettings(TWO_COLUMNS if self.wide else ONE_COLUMN, dpi=300)


Block = Paragraph | Bullets | Grid | Plates


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    own_page: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]
    footer: str  # on every page
    one_page: bool = False  # set smaller, if need be

    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)


def numbered(sections: Sequence[Section]) -> list[Section]:
    """With a number on each figure, and on each table that has a caption."""
    tables, figures = count(1), count(1)

    def with_number(block: Block) -> Block:
        if isinstance(block, Plates):
            return replace(block, plates=[replace(p, number=next(figures)) for p in block.plates])
        if isinstance(block, Grid) and block.caption:
            return replace(block, number=next(tables))
        return block

    return [replace(one, blocks=[*map(with_number, one.blocks)]) for one in sections]


def printable(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def unbroken(text: str) -> str:
    """For paper, where a line must not end between a number and its per cent sign."""
    return printable(text).replace(" %", "\N{NO-BREAK SPACE}%")
