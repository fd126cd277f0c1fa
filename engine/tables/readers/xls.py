"""The marks on a sheet of an old Excel file, from its BIFF records."""

import struct
from collections.abc import Iterator
from io import BytesIO

import olefile

from .sheet_marks import Merge, SheetMarks

_BOF, _EOF, _SHEET = 0x809, 0x0A, 0x85
_MERGED_CELLS, _ROW, _BOOLEAN_OR_ERROR, _FORMULA = 0xE5, 0x208, 0x205, 0x06
_HIDDEN = 0x20
_HEADER = struct.Struct("<HH")  # a record's type and length


def xls_marks(content: bytes, position: int) -> SheetMarks:
    """What the cell values omit, for the sheet at this position among all of the workbook's."""
    with olefile.OleFileIO(BytesIO(content)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    starts = [int.from_bytes(data[:4], "little") for _, data in _records(stream, 0, {_SHEET})]
    marks, wanted = SheetMarks(), {_MERGED_CELLS, _ROW, _BOOLEAN_OR_ERROR, _FORMULA}
    for kind, data in _records(stream, starts[position], wanted):
        if kind == _MERGED_CELLS:
            for top, bottom, left, right in struct.iter_unpack("<4H", data[2:]):
                marks.merges.append(Merge(range(top, bottom + 1), range(left, right + 1)))
        elif kind == _ROW:
            if data[12] & _HIDDEN:
                marks.hidden_rows.add(_HEADER.unpack_from(data)[0])
        elif (data[6] == 2 and data[12:14] == b"\xff\xff") if kind == _FORMULA else data[7]:
            marks.errors.add(_HEADER.unpack_from(data))
    return marks


def _records(stream: bytes, at: int, wanted: set[int]) -> Iterator[tuple[int, bytes]]:
    """The wanted records of the part that starts here. A chart is a part within a sheet."""
    depth = 0
    while True:
        kind, length = _HEADER.unpack_from(stream, at)
        at += _HEADER.size + length
        if kind in wanted and depth == 1:
            yield kind, stream[at - length : at]
        elif kind == _BOF:
            depth += 1
        elif kind == _EOF and not (depth := depth - 1):
            return
