"""A document as plain records. All text is plain text, whoever wrote it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..present.charts import Chart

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

    def continues(self, row: int) -> bool:
        """Whether this row belongs with the one above, as an empty first cell says."""
        return row > 0 and not self.rows[row][0]


@dataclass(frozen=True)
class Plate:
    chart: Chart
    caption: str


@dataclass(frozen=True)
class Plates:
    """Charts, two abreast."""

    plates: Sequence[Plate]


Block = Paragraph | Bullets | Grid | Plates


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    aside: str = ""  # beside the title
    own_page: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]
    footer: str  # on every page
    one_page: bool = False  # set smaller, if need be


Writer = Callable[[Document, Path], None]
