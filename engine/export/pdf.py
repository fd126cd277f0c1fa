"""A document on pages, set by Typst from resources/report/report.typ.

The document reaches the template as JSON, so no text of a user's is ever read as markup.
"""

import json
from typing import Any, Literal

import typst

from ..language import language
from ..progress import Progress, silent
from .document import INKS, Block, Bullets, Document, Grid, Paragraph, Plate, printable, unbroken
from .figures.lettering import families_for, folders_of
from .html import TEMPLATES
from .pictures import pictures_of

PRINT_DPI = 300


def pdf_bytes(document: Document, progress: Progress = silent) -> bytes:
    return _typeset(document, "pdf", progress)[0]


def page_pictures(document: Document) -> list[bytes]:
    """A PNG of each page, for a printer."""
    return _typeset(document, "png", silent)


def _typeset(document: Document, format: Literal["pdf", "png"], progress: Progress) -> list[bytes]:
    pictures = pictures_of(document, "svg", progress)
    data = {
        "title": unbroken(document.title),
        "subtitle": unbroken(document.subtitle),
        "footer": document.footer,
        "one_page": document.one_page,
        "inks": INKS,
        "sections": [
            {"title": unbroken(section.title), "own_page": section.own_page}
            | {"blocks": [_plain(block, pictures) for block in section.blocks]}
            for section in document.sections
        ],
    }
    text = json.dumps(data, ensure_ascii=False)
    families = families_for(text)
    # The library's types cannot mix the bytes of a template with the name of a folder.
    pages = typst.compile(  # type: ignore[misc]
        (TEMPLATES / "report.typ").read_bytes(),
        format=format,
        ppi=PRINT_DPI,
        # Typst holds the interpreter while it looks through fonts, so it gets only those it needs.
        font_paths=folders_of(families),
        ignore_system_fonts=True,
        sys_inputs={
            "document": text,
            "fonts": json.dumps(families),
            "lang": language()[:2],
        },
    )
    return pages if isinstance(pages, list) else [pages]


def _plain(block: Block, pictures: dict[Plate, bytes]) -> dict[str, Any]:
    if isinstance(block, Paragraph):
        text = printable(block.text) if block.look == "code" else unbroken(block.text)
        return {"kind": "paragraph", "text": text, "look": block.look}
    if isinstance(block, Bullets):
        return {"kind": "bullets", "items": [*map(unbroken, block.items)]}
    if isinstance(block, Grid):
        rows = [
            {"cells": [*map(unbroken, cells)], "bold": row in block.bold}
            | {"continues": block.continues(row)}
            for row, cells in enumerate(block.rows)
        ]
        return {
            "kind": "grid",
            "label": block.label,
            "caption": unbroken(block.caption),
            "note": unbroken(block.note),
            "header": [*map(unbroken, block.header)],
            "rows": rows,
            "widths": block.widths,
            "numeric": [*block.numeric],
            "marked": sorted(block.marked),
            "boxes": sorted(block.boxes),
        }
    plates = [
        {"label": one.label, "caption": unbroken(one.caption), "svg": pictures[one].decode()}
        for one in block.plates
    ]
    return {"kind": "plates", "plates": plates, "wide": block.wide}
