"""Opening a file, or pasted cells, as text whose lines all end in a line feed."""

import io
from typing import BinaryIO, TextIO

import chardet

from ...errors import InputError
from ...language import tr
from ..cells import Request

_SAMPLE_BYTES = 200_000


def open_text(request: Request) -> tuple[TextIO, str | None, int]:
    """The stream, its encoding, and about how many characters it holds."""
    content = request.source.content
    encoding = None if request.source.pasted else request.reading.encoding or _encoding(request)
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding or "utf-8"), encoding, len(content)
    except LookupError as error:
        raise InputError(tr('"{name}" is not an encoding.').format(name=encoding)) from error


def _encoding(request: Request) -> str:
    with io.BytesIO(request.source.content) as file:
        sample = file.read(_SAMPLE_BYTES)
        if b"\0" not in sample:
            # Only lines with accents tell, and among rows of digits chardet overlooks them.
            file.seek(0)
            sample = _accented_lines(file, request) or sample
    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)
    if found["encoding"] is None:
        raise not_a_table(request)
    return found["encoding"]


def _accented_lines(file: BinaryIO, request: Request) -> bytes:
    sample = b""
    while len(sample) < _SAMPLE_BYTES and (block := file.read(2**20) + file.readline(2**20)):
        request.progress(tr("Reading the file"), 0)
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    return sample


def not_a_table(request: Request) -> InputError:
    message = tr(
        "{name} is not a table in a format that can be opened: it is a binary file, a web page "
        "or a document. Save it as CSV or as an Excel workbook."
    )
    return InputError(message.format(name=request.path.name))
