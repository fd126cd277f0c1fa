"""What fastexcel does not tell of an xlsx file: its true size, and the marks on its sheets."""

import re
import zlib
from collections.abc import Iterator
from functools import reduce
from io import BytesIO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from ...errors import InputError
from ...language import tr
from ..limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_size
from ..memory import A_SHEET_CELL, check_memory
from .sheet_marks import Cell, Merge, SheetMarks

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_CELL = rb""" r=["']([A-Z]{1,3})(\d{1,9})["']"""
_PLACE = re.compile(_CELL)
_STRINGS = "xl/sharedStrings.xml"
_STRING_COUNT = re.compile(rb"""uniqueCount=["'](\d+)""")
_ERROR_CELL = re.compile(_CELL + rb"""[^<>]{0,60}? t=["']e["']""")
# A formula's cell, its other attributes, and its value if that is empty or 0.
_FORMULA_CELL = re.compile(
    _CELL + rb"([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*+>(?:[^<>]*+</(?:\w+:)?f>)?+\s*"
    rb"(?:<(?:\w+:)?v>([^<>]*))?"
)
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})""")
_HIDDEN_ROW = re.compile(
    rb"""<(?:\w+:)?row(?=[^<>]* hidden=["'](?:1|true))[^<>]* r=["'](\d{1,9})"""
)
_CHUNK = 2**22  # bytes


class Package:
    """The parts of a zipped workbook. For other workbooks it knows nothing."""

    ERRORS = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ElementTree.ParseError)

    def __init__(self, content: bytes) -> None:
        self._sheets: dict[str, str] = {}
        self.is_open_document = False
        if not content.startswith(b"PK"):
            return
        self._zip = ZipFile(BytesIO(content))
        check_size(sum(part.file_size for part in self._zip.infolist()), MAX_UNPACKED_BYTES)
        self._check_strings()
        self.is_open_document = "content.xml" in self._zip.namelist()
        if "xl/workbook.xml" not in self._zip.namelist():
            return
        links = ElementTree.fromstring(self._zip.read("xl/_rels/workbook.xml.rels"))
        targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
        book = ElementTree.fromstring(self._zip.read("xl/workbook.xml"))
        self._awaits_calculation = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            for key, link in sheet.attrib.items():
                if key.endswith("}id") and link in targets:
                    target = targets[link]
                    path = target[1:] if target.startswith("/") else f"xl/{target}"
                    self._sheets[sheet.attrib["name"]] = path

    def check_extent(self, sheet: str) -> None:
        """A sheet is loaded as a full rectangle, so one stray far cell could exhaust the memory."""
        if sheet not in self._sheets:
            return
        letters, rows = self._extent(sheet)
        cells = (_column(letters) + 1) * rows
        if cells > MAX_SHEET_CELLS:
            message = tr(
                'The sheet "{name}" reaches to cell {cell}, past the limit of {limit:,} cells. '
                "Copy the table to a new sheet."
            )
            cell = f"{letters.decode()}{rows}"
            raise InputError(message.format(name=sheet, cell=cell, limit=MAX_SHEET_CELLS))
        check_memory(cells * A_SHEET_CELL)

    def _extent(self, sheet: str) -> tuple[bytes, int]:
        """The last column's letters and the last row. Some programs state none, or a wrong one."""
        with self._zip.open(self._sheets[sheet]) as part:
            stated = _EXTENT.search(part.read(4096))
        if stated and self._zip.getinfo(self._sheets[sheet]).file_size > _CHUNK:
            return stated[1], int(stated[2])
        letters, rows = b"A", 0
        for text in self._chunks(sheet):
            for row in text.split(b"row>"):
                if last := _PLACE.match(row, max(row.rfind(b" r="), 0)):
                    letters = max(letters, last[1], key=lambda one: (len(one), one))
                    rows = max(rows, int(last[2]))
        return letters, rows

    def _check_strings(self) -> None:
        """fastexcel makes room for as many shared texts as the file claims to hold."""
        if _STRINGS in self._zip.namelist():
            with self._zip.open(_STRINGS) as part:
                claimed = _STRING_COUNT.search(part.read(4096))
            if claimed and int(claimed[1]) > max(self._zip.getinfo(_STRINGS).file_size, 10**6):
                raise BadZipFile(tr("it claims more texts than it holds"))

    def marks(self, sheet: str) -> SheetMarks:
        """One pass over the sheet. Each pattern runs only where a quick search finds its mark."""
        marks, zeros, calculated = SheetMarks(), set(), False
        for text in self._chunks(sheet):
            if b'"e"' in text or b"'e'" in text:
                marks.errors.update(_cell(*found) for found in _ERROR_CELL.findall(text))
            if b"hidden" in text:
                marks.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(text))
            for found in _MERGE.findall(text) if b"mergeCell" in text else ():
                (top, left), (bottom, right) = _cell(*found[:2]), _cell(*found[2:])
                marks.merges.append(Merge(range(top, bottom + 1), range(left, right + 1)))
            for *place, attributes, value in _FORMULA_CELL.findall(text) if b"f>" in text else ():
                if not value and b"str" not in attributes.lower():  # "" is a result too
                    marks.uncalculated.add(_cell(*place))
                elif value != b"0":
                    calculated = True
                elif self._awaits_calculation and not calculated:
                    zeros.add(_cell(*place))
        # Some programs store 0 for every formula, and ask Excel to calculate when it opens them.
        marks.uncalculated |= set() if calculated else zeros
        return marks

    def _chunks(self, sheet: str) -> Iterator[bytes]:
        """The sheet's XML in pieces, each of which ends with a whole row."""
        if sheet not in self._sheets:
            return
        with self._zip.open(self._sheets[sheet]) as part:
            text = b""
            while chunk := part.read(_CHUNK):
                text += chunk
                end = text.rfind(b"row>") + 1
                yield text[:end]
                text = text[end:]
            yield text

    def without_errors(self) -> bytes:
        """The workbook with its errors as text. fastexcel stops at newer ones, such as #SPILL!."""
        copy = BytesIO()
        with ZipFile(copy, "w") as target:
            for name in self._zip.namelist():
                part = self._zip.read(name)
                if name in self._sheets.values():
                    part = re.sub(rb"""( t=["'])e(["'][^<>]*>)""", rb"\1str\2", part)
                target.writestr(name, part)
        return copy.getvalue()


def _cell(letters: bytes, row: bytes) -> Cell:
    return int(row) - 1, _column(letters)


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0) - 1
