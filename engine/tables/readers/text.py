"""Opening a file, or pasted cells, as text whose lines all end in a line feed."""

import io
from typing import TextIO

import chardet

from ...errors import InputError
from ...language import tr
from ..cells import Request

_SAMPLE_BYTES = 200_000
_ENCODINGS = chardet.EncodingEra.ALL & ~(
    chardet.EncodingEra.MAINFRAME | chardet.EncodingEra.LEGACY_REGIONAL
)


def open_text(request: Request) -> tuple[TextIO, str | None, int]:
    """The stream, its encoding, and about how many characters it holds."""
    if request.pasted is not None:
        return io.StringIO(request.pasted, newline=None), None, len(request.pasted)
    encoding = request.reading.encoding or _encoding(request)
    try:
        return request.path.open(encoding=encoding), encoding, request.path.stat().st_size
    except LookupError as error:
        raise InputError(tr('"{name}" is not an encoding.').format(name=encoding)) from error


def _encoding(request: Request) -> str:
    # The first accent of a long file can lie anywhere, so that is the part to show to chardet.
    with request.path.open("rb") as file:
        sample = first = file.read(_SAMPLE_BYTES)
        while sample and sample.isascii():
            request.progress(tr("Reading the file"), 0)
            sample = file.read(_SAMPLE_BYTES)
    found = chardet.detect(sample or first, encoding_era=_ENCODINGS, prefer_superset=True)
    if found["encoding"] is None:
        raise not_a_table(request)
    return found["encoding"]


def not_a_table(request: Request) -> InputError:
    message = tr(
        "{name} is not a table in a format that can be opened: it is a binary file, a web page "
        "or a document. Save it as CSV or as an Excel workbook."
    )
    return InputError(message.format(name=request.path.name))
