"""The marks on a sheet of an OpenDocument file."""

import re
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from ..durations import clock_text
from .sheet_marks import Merge, SheetMarks

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_SIGNS = (b"-spanned=", b"table:visibility=", b":time-value=", b":formula=")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")


def ods_marks(content: bytes, sheet: str, height: int) -> SheetMarks:
    """Of the first `height` rows. Empty rows may be repeated a million times below them."""
    marks, text = SheetMarks(), ZipFile(BytesIO(content)).read("content.xml")
    if not any(sign in text for sign in _SIGNS):  # parsing is slow, and most sheets have none
        return marks
    top = 0
    for row in _rows(text, sheet):
        rows = range(top, min(top + int(row.get(f"{_TABLE}number-rows-repeated", 1)), height))
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            marks.hidden_rows.update(rows)
        left = 0
        for cell in row:
            columns = range(left, left + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
            _mark(marks, cell, rows, columns)
            left = columns.stop
        top = rows.stop
    return marks


def _rows(text: bytes, sheet: str) -> Iterator[Element]:
    name = None
    for event, element in iterparse(BytesIO(text), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            name = element.get(f"{_TABLE}name")
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            if name == sheet:
                yield element
            element.clear()


def _mark(marks: SheetMarks, cell: Element, rows: range, columns: range) -> None:
    places = ((row, column) for row in rows for column in columns)
    down, across = (
        int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns")
    )
    if rows and down * across > 1:
        top, left = rows.start, columns.start
        marks.merges.append(Merge(range(top, top + down), range(left, left + across)))
    if found := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", "")):
        sizes = zip(found.groups()[1:], (86_400, 3600, 60, 1), strict=True)
        seconds = sum(float(count or 0) * size for count, size in sizes)
        marks.times.update(dict.fromkeys(places, clock_text(-seconds if found[1] else seconds)))
    elif f"{_TABLE}formula" in cell.attrib:
        if any(key.endswith("}value-type") and one == "error" for key, one in cell.items()):
            marks.errors.update(places)
        elif f"{_OFFICE}value-type" not in cell.attrib and not len(cell):
            marks.uncalculated.update(places)
