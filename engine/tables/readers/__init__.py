"""One reader a format, each a module with `read(request) -> Cells`, imported when it is needed."""

from dataclasses import replace
from importlib import import_module

from msgspec import structs

from ...errors import InputError
from ...language import tr
from ..cells import Cells, Request
from ..limits import check_shape

# A file's first bytes are trusted before its name: many a ".xls" is plain text.
_BY_SIGNATURE = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"$FL2": "statistical",
    b"$FL3": "statistical",
    b"<stata_dta>": "statistical",
    b"HEADER RECORD*******": "statistical",
}
_BY_SUFFIX = {
    ".arff": "arff",
    ".tab": "orange",
    ".parquet": "parquet",
    **dict.fromkeys((".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"), "statistical"),
}
_ARCHIVES = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")
# For file dialogs.
SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", *_BY_SUFFIX)


def read_cells(request: Request) -> Cells:
    request.progress(tr("Reading the file"), 0)
    try:
        cells: Cells = import_module(f".{_format(request)}", __package__).read(request)
    except UnicodeError as error:
        message = tr("Part of {name} is not text in the encoding of the rest. Choose the encoding.")
        raise InputError(message.format(name=request.path.name)) from error
    except BaseException as error:
        # Each library written in Rust has its own class for a panic, and not all export it.
        if type(error).__name__ == "PanicException":
            raise damaged(request, error) from error
        raise
    if not cells.columns or not len(cells.columns[0]):
        raise InputError(tr("{name} has no rows of data.").format(name=request.path.name))
    check_shape(len(cells.columns[0]), len(cells.columns))
    date_order = request.reading.date_order
    return replace(cells, reading=structs.replace(cells.reading, date_order=date_order))


def _format(request: Request) -> str:
    if request.source.pasted:
        return "delimited"
    path, start = request.path, request.source.content[:32]
    if not start:
        raise InputError(tr("{name} is empty.").format(name=path.name))
    if start.startswith(_ARCHIVES):
        raise packed(request)
    signed = (name for signature, name in _BY_SIGNATURE.items() if start.startswith(signature))
    name = next(signed, _BY_SUFFIX.get(path.suffix.lower(), "delimited"))
    if request.reading.sheet is not None and name != "workbook":
        message = tr('{name} is not a workbook, so it has no sheet "{sheet}".')
        raise InputError(message.format(name=path.name, sheet=request.reading.sheet))
    return name


def packed(request: Request) -> InputError:
    message = tr("{name} is a compressed archive, not a table. Unpack it, and open what is inside.")
    return InputError(message.format(name=request.path.name))


def damaged(request: Request, cause: object) -> InputError:
    message = tr("{name} could not be read. It may be damaged or cut short: {cause}")
    first_line = str(cause).strip().partition("\n")[0]
    return InputError(message.format(name=request.path.name, cause=first_line[:200]))
