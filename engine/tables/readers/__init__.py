"""One reader a format, each a module with `read(request) -> Cells`, imported when it is needed.

A reader of text or sheets also has `raw_rows(request) -> RawRows`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

from msgspec import structs

from ...errors import InputError
from ...language import tr
from ...study import Reading
from ..cells import Cells, RawRows, Request
from ..limits import check_shape
from ..respelling import with_mapped
from .archive import unpacked
from .refusals import damaged

# A file's first bytes are trusted before its name: many a ".xls" is plain text.
_BY_SIGNATURE = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"$FL2": "statistical",
    b"$FL3": "statistical",
    b"<stata_dta>": "statistical",
    b"HEADER RECORD*******": "statistical",
    **dict.fromkeys((b"RDX2\n", b"RDX3\n", b"X\n\0\0\0"), "r_data"),
}
_BY_SUFFIX = {
    ".arff": "arff",
    ".tab": "orange",
    ".parquet": "parquet",
    **dict.fromkeys((".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"), "statistical"),
    **dict.fromkeys((".rds", ".rda", ".rdata"), "r_data"),
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")
_MEMBER_SUFFIXES = (*_TABLE_SUFFIXES, *_BY_SUFFIX)
SUFFIXES = (*_MEMBER_SUFFIXES, ".gz", ".zip")  # for file dialogs

ROW_OPTIONS = ("header_row", "header_rows", "first_row", "last_row")
# The fields of Reading that each reader uses, besides those that apply to any table.
_OPTIONS = {
    "delimited": (*ROW_OPTIONS, "separator", "encoding"),
    "orange": (*ROW_OPTIONS, "separator", "encoding"),
    "workbook": (*ROW_OPTIONS, "sheet", "skip_hidden"),
    "arff": ("encoding",),
    "statistical": ("encoding",),
    "r_data": ("sheet", "encoding"),
    "parquet": (),
}
_ANY_TABLE = ("decimal", "date_order", "mapped")
ALL_OPTIONS = frozenset(Reading.__struct_fields__)


def read_cells(request: Request) -> Cells:
    request.progress(tr("Reading the file"), 0)
    with _refusing(request):
        inner, member, members = unpacked(request, _MEMBER_SUFFIXES)
        name = _format(inner)
        _check_options(inner, name)
        cells: Cells = import_module(f".{name}", __package__).read(inner)
    if not cells.columns or not len(cells.columns[0]):
        raise InputError(tr("{name} has no rows of data.").format(name=request.path.name))
    check_shape(len(cells.columns[0]), len(cells.columns))
    asked = request.reading
    reading = structs.replace(cells.reading, **{one: getattr(asked, one) for one in _ANY_TABLE})
    if len(members) > 1:
        note = tr("The archive holds {count} tables, and one was read.").format(count=len(members))
        reading = structs.replace(reading, sheet=member)
        cells = replace(cells, sheets=members, notes=(note, *cells.notes))
    return with_mapped(replace(cells, reading=reading), asked.mapped, request.source)


def read_raw_rows(request: Request) -> RawRows | None:
    """None for a format that declares its own columns, in which there is nothing to point at."""
    with _refusing(request):
        inner, _, _ = unpacked(request, _MEMBER_SUFFIXES)
        reader = import_module(f".{_format(inner)}", __package__)
        return reader.raw_rows(inner) if hasattr(reader, "raw_rows") else None


def options_of(request: Request) -> frozenset[str]:
    """The fields of Reading that apply to the file."""
    inner, _, members = unpacked(request, _MEMBER_SUFFIXES)
    options = {*_OPTIONS[_format(inner)], *_ANY_TABLE, *(["sheet"] if len(members) > 1 else [])}
    return frozenset(options - {"encoding"} if request.source.pasted else options)


@contextmanager
def _refusing(request: Request) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        message = tr("Part of {name} is not text in the encoding of the rest. Choose the encoding.")
        raise InputError(message.format(name=request.path.name)) from error
    except BaseException as error:
        # Each library written in Rust has its own class for a panic, and not all export it.
        if type(error).__name__ == "PanicException":
            raise damaged(request, error) from error
        raise


def _format(request: Request) -> str:
    if request.source.pasted:
        return "delimited"
    path, start = request.path, request.source.content[:32]
    if not start:
        raise InputError(tr("{name} is empty.").format(name=path.name))
    signed = (name for signature, name in _BY_SIGNATURE.items() if start.startswith(signature))
    return next(signed, _BY_SUFFIX.get(path.suffix.lower(), "delimited"))


def _check_options(request: Request, reader: str) -> None:
    name, asked, automatic = request.path.name, request.reading, Reading()
    if asked.sheet is not None and "sheet" not in _OPTIONS[reader]:
        message = tr('{name} is not a workbook, so it has no sheet "{sheet}".')
        raise InputError(message.format(name=name, sheet=asked.sheet))
    for field in Reading.__struct_fields__:
        given = getattr(asked, field) != getattr(automatic, field)
        if given and field not in (*_OPTIONS[reader], *_ANY_TABLE):
            message = tr('The option "{option}" does not apply to the format of {name}.')
            raise InputError(message.format(option=field.replace("_", " "), name=name))
