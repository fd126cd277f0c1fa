"""Two facts about an xlsx file that fastexcel does not give: its true size, and its error cells."""

import re
import zlib
from functools import reduce
from io import BytesIO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from ...errors import InputError
from ...language import tr
from ..limits import MAX_SHEET_CELLS, MAX_UNPACKED_WORKBOOK_BYTES, check_size

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_ERROR_CELL = re.compile(
    rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]{0,60}? t="e"[^<>]*>'
    rb"(?:<f[^<>]*>(?:[^<>]*</f>)?)?<v>(#[A-Z/0_]+[!?]?)</v>"
)
_CHUNK, _LONGEST_CELL = 2**22, 10_000  # bytes


class Package:
    """The parts of a zipped workbook. For other workbooks it knows nothing."""

    ERRORS = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ElementTree.ParseError)

    def __init__(self, content: bytes) -> None:
        self._sheets: dict[str, str] = {}
        self.is_plain_archive = False
        if not content.startswith(b"PK"):
            return
        self._zip = ZipFile(BytesIO(content))
        check_size(
            sum(part.file_size for part in self._zip.infolist()), MAX_UNPACKED_WORKBOOK_BYTES
        )
        self.is_plain_archive = {"[Content_Types].xml", "mimetype"}.isdisjoint(self._zip.namelist())
        if "xl/workbook.xml" not in self._zip.namelist():
            return
        links = ElementTree.fromstring(self._zip.read("xl/_rels/workbook.xml.rels"))
        targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
        book = ElementTree.fromstring(self._zip.read("xl/workbook.xml"))
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            for key, link in sheet.attrib.items():
                if key.endswith("}id") and link in targets:
                    target = targets[link]
                    path = target[1:] if target.startswith("/") else f"xl/{target}"
                    self._sheets[sheet.attrib["name"]] = path

    def check_extent(self, sheet: str) -> None:
        """A sheet is loaded as a full rectangle, so one stray far cell could exhaust the memory."""
        if sheet in self._sheets:
            with self._zip.open(self._sheets[sheet]) as part:
                extent = _EXTENT.search(part.read(4096))
            if extent and (_column(extent[1]) + 1) * int(extent[2]) > MAX_SHEET_CELLS:
                message = tr(
                    'The sheet "{name}" reaches to cell {cell}, past the limit of {limit:,} cells. '
                    "Copy the table to a new sheet."
                )
                cell = (extent[1] + extent[2]).decode()
                raise InputError(message.format(name=sheet, cell=cell, limit=MAX_SHEET_CELLS))

    def errors(self, sheet: str) -> dict[int, dict[int, str]]:
        """Cells such as #DIV/0!, by column and then row, both from 0."""
        found: dict[int, dict[int, str]] = {}
        if sheet in self._sheets:
            with self._zip.open(self._sheets[sheet]) as part:
                text = b""
                while chunk := part.read(_CHUNK):
                    text = text[-_LONGEST_CELL:] + chunk  # a cell may straddle two chunks
                    for letters, row, error in (
                        _ERROR_CELL.findall(text) if b't="e"' in text else ()
                    ):
                        found.setdefault(_column(letters), {})[int(row) - 1] = error.decode()
        return found


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0) - 1
