"""A table inside gz, bz2, xz or zip. It is unpacked in memory, never onto the disk."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Collection
from dataclasses import replace
from io import BufferedIOBase, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from msgspec import structs

from ...errors import InputError
from ...language import tr
from ..cells import Request
from ..limits import MAX_UNPACKED_BYTES, check_size
from ..memory import check_memory
from ..source import Source
from .refusals import damaged, protected, require_sheet

_STREAMS: dict[bytes, Callable[[BytesIO], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_OTHERS = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", b"PK\x05\x06")
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_ERRORS = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError)
_CHUNK = 2**24


def unpacked(request: Request, suffixes: Collection[str]) -> tuple[Request, str, tuple[str, ...]]:
    """The request for what is inside; and of a zip, the table's name and those of all its tables.

    Where there are several, `Reading.sheet` chooses among them.
    """
    if request.source.pasted:
        return request, "", ()
    try:
        inner, member, members = _from_zip(request, suffixes)
        inner = _from_stream(inner)
    except _ERRORS as error:
        raise damaged(request, error) from error
    content = inner.source.content
    if content.startswith((*_OTHERS, *_STREAMS)) or content[257:263] in (b"ustar\0", b"ustar "):
        raise packed(request)
    return inner, member, members


def packed(request: Request) -> InputError:
    message = tr("{name} is an archive in which no table was found. Unpack it, and open the table.")
    return InputError(message.format(name=request.path.name))


def _from_zip(request: Request, suffixes: Collection[str]) -> tuple[Request, str, tuple[str, ...]]:
    if not request.source.content.startswith(b"PK\x03\x04"):
        return request, "", ()
    archive = ZipFile(BytesIO(request.source.content))
    if not _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
        return request, "", ()
    paths = {part.filename: PurePosixPath(part.filename) for part in archive.infolist()}
    # macOS adds a hidden twin of each file, whose name starts with a dot.
    names = [name for name, path in paths.items() if not path.name.startswith(".")]
    names = [name for name in names if paths[name].suffix.lower() in (*suffixes, ".gz")]
    if not names:
        raise packed(request)
    # Beside a table, a text file is most often its description.
    name = max(names, key=lambda one: (paths[one].suffix != ".txt", archive.getinfo(one).file_size))
    reading = request.reading
    if len(names) > 1 and reading.sheet is not None:
        name, reading = require_sheet(reading.sheet, names), structs.replace(reading, sheet=None)
    if archive.getinfo(name).flag_bits & 1:
        raise protected(request)
    check_size(archive.getinfo(name).file_size, MAX_UNPACKED_BYTES)
    source = Source(Path(paths[name].name), _read_all(archive.open(name), request))
    return replace(request, source=source, reading=reading), name, tuple(names)


def _from_stream(request: Request) -> Request:
    content, path = request.source.content, request.path
    for signature, open_stream in _STREAMS.items():
        if content.startswith(signature):
            # R compresses its files without saying so in their names.
            name = path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2", ".xz") else path
            content = _read_all(open_stream(BytesIO(content)), request)
            return replace(request, source=Source(name, content))
    return request


def _read_all(stream: IO[bytes] | BufferedIOBase, request: Request) -> bytes:
    """A stream does not state its size, so the limit is checked as it grows."""
    content = BytesIO()
    with stream:
        while chunk := stream.read(_CHUNK):
            request.progress(tr("Unpacking the file"), 0)
            check_memory(content.tell() // 4)  # the buffer grows by a share of its size
            content.write(chunk)
            if content.tell() > MAX_UNPACKED_BYTES:
                message = tr("{name} unpacks to more than {limit:.0f} GB, which is the limit.")
                limit = MAX_UNPACKED_BYTES / 2**30
                raise InputError(message.format(name=request.path.name, limit=limit))
    return content.getvalue()
