"""A document as a Word file, with Word's own headings, tables and captions, so it can be edited."""

from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from ..progress import Progress, silent
from .document import (
    INDENT,
    INKS,
    Bullets,
    Document,
    Grid,
    Paragraph,
    Plate,
    Plates,
    printable,
    unbroken,
)
from .figures import TWO_COLUMNS
from .pictures import pictures_of

_SHORT_TABLE = 14  # rows; it stays on one page
_BOX = ["top", "left", "bottom", "right"]
_LOOKS = {"": "Normal", "note": "Note", "warning": "Warning", "code": "Code"}
# The size, the ink, and the space before and after, in points.
_STYLES = {
    "Normal": (10, "text", 0, 6),
    "Title": (20, "text", 0, 6),
    "Subtitle": (10, "muted", 0, 6),
    "Heading 1": (13, "accent", 18, 6),
    "Caption": (9, "text", 8, 4),
    "Footer": (8, "muted", 0, 0),
    "Note": (8.5, "muted", 4, 8),
    "Warning": (10, "warning", 3, 6),
    "Code": (8.5, "text", 3, 6),
    "Table Text": (8.5, "text", 1.5, 1.5),
    "Table Number": (8.5, "text", 1.5, 1.5),
}


def word_bytes(document: Document, progress: Progress = silent) -> bytes:
    pictures, word = pictures_of(document, "png", progress), _blank(document)
    word.add_paragraph(unbroken(document.title), "Title")
    word.add_paragraph(unbroken(document.subtitle), "Subtitle")
    for section in document.sections:
        if section.title:
            heading = word.add_heading(unbroken(section.title))
            heading.paragraph_format.page_break_before = section.own_page or None
        for block in section.blocks:
            match block:
                case Paragraph():
                    text = printable(block.text) if block.look == "code" else unbroken(block.text)
                    lines = word.add_paragraph(text, _LOOKS[block.look]).paragraph_format
                    lines.keep_with_next = text.endswith(":") or None
                case Bullets():
                    for item in block.items:
                        word.add_paragraph(unbroken(item), "List Bullet")
                case Grid():
                    _add_table(word, block)
                case Plates():
                    _add_figures(word, block, pictures)
    word.save(file := BytesIO())
    return file.getvalue()


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    """For the parts of the format that python-docx has no call for."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): one for name, one in attributes.items()})
    element.extend(children)
    return element


def _fill(ink: str) -> Any:
    return _element("shd", val="clear", color="auto", fill=INKS[ink][1:])


def _blank(document: Document) -> Any:
    word: Any = docx.Document()
    about = word.core_properties
    about.title, about.author, about.comments = printable(document.title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    page = word.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - TWO_COLUMNS) / 2)
    page.top_margin, page.bottom_margin, page.footer_distance = Mm(18), Mm(20), Mm(10)
    for name, (size, ink, before, after) in _STYLES.items():
        if name not in word.styles:
            word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = word.styles["Normal"]
        style = word.styles[name]
        style.element.get_or_add_rPr().clear()  # or the template's theme overrules the font
        if name in ("Warning", "Code"):
            style.element.get_or_add_pPr().append(
                _fill("shade" if name == "Code" else "warning_fill")
            )
        font, lines = style.font, style.paragraph_format
        font.name, font.size = "Courier New" if name == "Code" else "Arial", Pt(size)
        font.color.rgb, font.bold = RGBColor.from_string(INKS[ink][1:]), size > 10
        lines.space_before, lines.space_after, lines.line_spacing = Pt(before), Pt(after), 1.05
    for default in word.styles.element.xpath("w:docDefaults//w:lang"):
        default.set(qn("w:eastAsia"), "zh-CN")  # by which Word picks a font for Chinese letters
    word.styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer = page.footer.paragraphs[0]
    footer.add_run(f"{document.footer}   ")
    _add_field(footer, "PAGE", "1")
    return word


def _add_field(paragraph: Any, instruction: str, value: str, bold: bool | None = None) -> None:
    """A value that Word keeps up to date."""
    run = paragraph.add_run(value)
    run.bold = bold
    paragraph._p.append(_element("fldSimple", run._r, instr=instruction))


def _set_caption(paragraph: Any, kind: str, item: Grid | Plate) -> None:
    paragraph.style = "Caption"
    if item.number:
        before, number, after = item.label.partition(str(item.number))
        paragraph.add_run(before).bold = True
        _add_field(paragraph, f"SEQ {kind} \\* ARABIC", number, bold=True)
        paragraph.add_run(f"{after}. ").bold = True
    paragraph.add_run(unbroken(item.caption))


def _new_table(word: Any, rows: int, shares: list[float]) -> Any:
    table = word.add_table(0, len(shares))
    table.autofit = False
    margins = (_element(side, w="60", type="dxa") for side in ("left", "right"))  # 3 points
    table._tbl.tblPr.insert_element_before(_element("tblCellMar", *margins), "w:tblLook")
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Mm(share * TWO_COLUMNS)
    for _ in range(rows):
        table.add_row()._tr.get_or_add_trPr().append(_element("cantSplit"))
    return table


def _add_table(word: Any, grid: Grid) -> None:
    if grid.caption:
        _set_caption(caption := word.add_paragraph(), "Table", grid)
        caption.paragraph_format.keep_with_next = True
    lines = [grid.header, *grid.rows] if grid.header else grid.rows
    table, last = _new_table(word, len(lines), grid.widths), len(grid.rows) - 1
    text_style, number_style = (
        word.styles[f"Table {kind}"].style_id for kind in ("Text", "Number")
    )
    # The header is row -1.
    for row, (texts, line) in enumerate(zip(lines, table.rows, strict=True), -bool(grid.header)):
        if row < 0:
            line._tr.trPr.append(_element("tblHeader"))
        ruled = ["top"] * (not grid.continues(row)) + ["bottom"] * (row == last)
        held = row < last and (row < 1 or last < _SHORT_TABLE or grid.continues(row + 1))
        for column, (text, cell) in enumerate(zip(texts, line.cells, strict=True)):
            sides, ink = (_BOX, "text") if (row, column) in grid.boxes else (ruled, "rule")
            rules = (_element(side, val="single", sz="4", color=INKS[ink][1:]) for side in sides)
            cell._tc.tcPr.append(_element("tcBorders", *rules))
            if row < 0 or (row, column) in grid.marked:
                cell._tc.tcPr.append(_fill("shade" if row < 0 else "warning_fill"))
            paragraph = cell.paragraphs[0]
            # By its id: python-docx would search all styles again for each cell.
            paragraph._p.style = number_style if column in grid.numeric else text_style
            paragraph.paragraph_format.keep_with_next = held or None
            if text.startswith(INDENT):
                paragraph.paragraph_format.left_indent = Mm(3)
            text = text.removeprefix(INDENT)
            paragraph.add_run(unbroken(text)).bold = row < 0 or row in grid.bold or None
    # Without a paragraph between them, Word would join two tables.
    word.add_paragraph(unbroken(grid.note), "Note" if grid.note else "Table Text")


def _add_figures(word: Any, group: Plates, pictures: dict[Plate, bytes]) -> None:
    abreast = 1 if group.wide else 2
    table = _new_table(word, -(-len(group.plates) // abreast), [1 / abreast] * abreast)
    cells = (cell for row in table.rows for cell in row.cells)
    for plate, cell in zip(group.plates, cells, strict=False):
        width = Mm(TWO_COLUMNS / abreast - 3)
        picture = cell.paragraphs[0].add_run().add_picture(BytesIO(pictures[plate]), width)
        # Without these, LibreOffice sets a margin that pushes the picture out of its cell.
        picture._inline.attrib.update({f"dist{side}": "0" for side in "TBLR"})
        picture._inline.docPr.set("descr", printable(plate.caption))
        _set_caption(cell.add_paragraph(), "Figure", plate)
    word.add_paragraph("", "Table Text")
