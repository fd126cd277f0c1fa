"""Setting a document on pages, for a PDF or a printer. Lengths are in tenths of a millimetre."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter, QPen, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer

from engine.export.document import INKS, Bullets, Document, Grid, Paragraph, Plate, Plates, Section
from engine.export.svg import HEIGHT, WIDTH, chart_svg

_BODY, _SMALL = 33, 29  # heights of letters
_GAP, _PAD = 26, 7
_SIDE = 16  # of a cell
_SHORT_TABLE = 12  # rows; it is never cut


class Words:
    """Plain text, broken into lines."""

    def __init__(
        self,
        text: str,
        width: float,
        size: int = _BODY,
        ink: str = "text",
        *,
        bold: bool = False,
        right: bool = False,
        code: bool = False,
    ) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if code else QFont()
        font.setPixelSize(size)
        font.setBold(bold)
        font.setFeature(QFont.Tag("liga"), 0)  # a copied "fi" must be two letters
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        text = text if code else text.replace(" %", "\N{NO-BREAK SPACE}%")
        self._layout = QTextLayout(text.replace("\n", "\N{LINE SEPARATOR}"), font)
        self._layout.setTextOption(option)
        self._ink, self.height, self.width = QColor(INKS[ink]), 0.0, 0.0
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            # By the baseline, so that a taller script does not push its line down.
            line.setPosition(QPointF(0, self.height + 1.05 * size - line.ascent()))
            self.height += 1.42 * size
            self.width = max(self.width, line.naturalTextWidth())
        self._layout.endLayout()

    def paint(self, painter: QPainter, x: float = 0, y: float = 0) -> None:
        painter.setPen(self._ink)
        self._layout.draw(painter, QPointF(x, y))


@dataclass(frozen=True)
class Strip:
    """What no page break may cut. It is painted from its own top left corner."""

    height: float
    paint: Callable[[QPainter], None]
    space: float = _GAP  # above it, except at the top of a page
    holds_next: bool = False  # it is never the last on a page
    header: "Strip | None" = None  # repeated above it at the top of a page
    starts_page: bool = False


def strips(document: Document, width: float) -> list[Strip]:
    found = [
        _plain(Words(document.title, width, 62, bold=True)),
        _plain(Words(document.subtitle, width, ink="muted"), space=0),
    ]
    for section in document.sections:
        found += [_heading(section, width)] if section.title else []
        for block in section.blocks:
            match block:
                case Paragraph():
                    found.append(_paragraph(block, width))
                case Bullets():
                    found += [_bullet(item, width) for item in block.items]
                case Grid():
                    found += _grid(block, width)
                case Plates():
                    pairs = range(0, len(block.plates), 2)
                    found += [_plates(block.plates[at : at + 2], width) for at in pairs]
    return found


def paginate(all_strips: Sequence[Strip], height: float) -> list[list[tuple[float, Strip]]]:
    """For each page, its strips and how far down they stand."""
    pages: list[list[tuple[float, Strip]]] = [[]]
    y, held = 0.0, list[Strip]()
    for strip in all_strips:
        held.append(strip)
        needed = sum(each.space + each.height for each in held)
        if strip.holds_next and strip is not all_strips[-1] and needed < height / 2:
            continue
        if y and (held[0].starts_page or y + needed > height):
            pages.append([])
            y, held = 0, [held[0].header, *held] if held[0].header else held
        for each in held:
            y += each.space if y else 0
            pages[-1].append((y, each))
            y += each.height
        held = []
    return pages


def _plain(words: Words, space: float = _GAP) -> Strip:
    return Strip(words.height, words.paint, space)


def rule(painter: QPainter, y: float, width: float, ink: str = "rule", weight: float = 2) -> None:
    painter.setPen(QPen(QColor(INKS[ink]), weight, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QPointF(0, y), QPointF(width, y))


def _heading(section: Section, width: float) -> Strip:
    title = Words(section.title, width, 44, "accent", bold=True)
    aside = Words(section.aside, width, _SMALL - 3, "muted", right=True)

    def paint(painter: QPainter) -> None:
        title.paint(painter)
        aside.paint(painter, 0, 19)
        rule(painter, title.height + 4, width, "accent", 4)

    return Strip(title.height + 6, paint, 2.5 * _GAP, holds_next=True, starts_page=section.own_page)


def _paragraph(block: Paragraph, width: float) -> Strip:
    if block.look == "note":
        return _plain(Words(block.text, width, _SMALL, "muted"), _GAP / 2)
    if not block.look:
        return replace(_plain(Words(block.text, width)), holds_next=block.text.endswith(":"))
    code = block.look == "code"
    words = Words(block.text, width - 4 * _SIDE, _SMALL, "text" if code else "warning", code=code)
    height = words.height + 2 * _SIDE

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, width, height), INKS["shade" if code else "warning_fill"])
        words.paint(painter, 2 * _SIDE, _SIDE)

    return Strip(height, paint, _GAP / 2)


def _bullet(text: str, width: float) -> Strip:
    dot, words = Words("•", width), Words(text, width - 3 * _SIDE)

    def paint(painter: QPainter) -> None:
        dot.paint(painter, _SIDE)
        words.paint(painter, 3 * _SIDE)

    return Strip(words.height, paint, _GAP / 2)


def _grid(grid: Grid, width: float) -> Iterator[Strip]:
    widths = _column_widths(grid, width)
    header = replace(_row(grid, None, widths), holds_next=True) if grid.header else None
    caption = Words(grid.caption, width, _SMALL + 1, bold=True)
    yield Strip(caption.height + _PAD if grid.caption else 0, caption.paint, holds_next=True)
    yield from [header] if header else []
    last = len(grid.rows) - 1
    for row in range(last + 1):
        # Neither a lone first or last row, nor a predictor parted from its values.
        held = row < last and (
            last < _SHORT_TABLE or row in (0, last - 1) or grid.continues(row + 1)
        )
        yield replace(_row(grid, row, widths), holds_next=held, header=header)


def _column_widths(grid: Grid, width: float) -> list[float]:
    """Narrow columns get all that they want; the wide ones share the rest."""
    if not grid.header:
        return [0.28 * width, 0.72 * width]
    wanted = [
        max(Words(cell, width, _SMALL, bold=not place).width for place, cell in enumerate(cells))
        + 2.2 * _SIDE
        for cells in zip(grid.header, *grid.rows, strict=True)
    ]
    first, *others = wanted
    first = min(first, max(width / 4, width - sum(others)))  # names seldom have a place to break
    left = width - first
    for done, wish in enumerate(sorted(others)):
        if wish > (fair := left / (len(others) - done)):
            return [first, *(min(each, fair) for each in others)]
        left -= wish
    return [each + left / len(wanted) for each in (first, *others)]


def _row(grid: Grid, row: int | None, widths: list[float]) -> Strip:
    """Row None is the header."""
    cells = [
        Words(
            text,
            width - 2 * _SIDE,
            _SMALL,
            "text" if grid.header or column else "muted",
            bold=row is None or row in grid.bold,
            right=column in grid.numeric,
        )
        for column, (text, width) in enumerate(
            zip(grid.header if row is None else grid.rows[row], widths, strict=True)
        )
    ]
    continues = row is not None and grid.continues(row)
    top = 0 if continues else _PAD
    height = top + max(cell.height for cell in cells) + _PAD

    def paint(painter: QPainter) -> None:
        if row is None:
            painter.fillRect(QRectF(0, 0, sum(widths), height), INKS["shade"])
        for column, cell in enumerate(cells):
            x = sum(widths[:column])
            if (row, column) in grid.marked:
                painter.fillRect(QRectF(x, 0, widths[column], height), INKS["warning_fill"])
            cell.paint(painter, x + _SIDE, top)
        if not continues:
            rule(painter, 0, sum(widths))
        if row == len(grid.rows) - 1:
            rule(painter, height, sum(widths))

    return Strip(height, paint, space=0)


def _plates(plates: Sequence[Plate], width: float) -> Strip:
    each = (width - 2 * _GAP) / 2
    titles = [Words(plate.chart.title, each, _SMALL + 1, bold=True) for plate in plates]
    captions = [Words(plate.caption, each, _SMALL - 2, "muted") for plate in plates]
    picture = QRectF(0, max(title.height for title in titles), each, each * HEIGHT / WIDTH)

    def paint(painter: QPainter) -> None:
        for plate, title, caption in zip(plates, titles, captions, strict=True):
            title.paint(painter)
            QSvgRenderer(chart_svg(plate.chart).encode()).render(painter, picture)
            caption.paint(painter, 0, picture.bottom())
            painter.translate(each + 2 * _GAP, 0)

    return Strip(picture.bottom() + max(each.height for each in captions), paint, 1.5 * _GAP)
