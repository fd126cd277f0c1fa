"""Excel and OpenDocument workbooks."""

import re
from dataclasses import replace

import fastexcel
import polars as pl
from msgspec import structs

from ...errors import InputError
from ...language import tr
from ..cells import Cells, Request
from ..table import NameIndex, level_key, listed
from . import damaged, packed
from .collector import Collector
from .footer import TAIL_ROWS, count_footers, footer_notes
from .header import find_header
from .row_shapes import HEAD_ROWS, RowShapes
from .sheet_marks import marked
from .tidy import tidied
from .xlsx import Package

_ABOUT_THE_DATA = re.compile(r"read ?me|code ?book|dictionary|legend|notes|info|descri|variables")
_BLOCK_CELLS = 500_000


def read(request: Request) -> Cells:
    content = request.source.content
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise _protected(request)
    if not content.startswith(b"PK") and len(content) % 4:  # xls is made of 4-byte words
        raise damaged(request, tr("its last part is missing"))
    try:
        package = Package(content)
        if package.is_plain_archive:
            raise packed(request)
        book = fastexcel.read_excel(content)
        name, grid = _chosen_sheet(book, package, request)
    except (fastexcel.FastExcelError, *Package.ERRORS) as error:
        raise (
            _protected(request) if "password" in str(error).lower() else damaged(request, error)
        ) from error
    cells = _cells(grid, request, name)
    notes = cells.notes
    if len(book.sheet_names) > 1 and request.reading.sheet is None:
        message = tr('The sheet "{name}" was read. The sheets are: {names}.')
        notes = (message.format(name=name, names=listed(book.sheet_names)), *notes)
    return replace(cells, sheets=tuple(book.sheet_names), notes=notes)


def _protected(request: Request) -> InputError:
    message = tr("{name} is protected by a password. Save a copy without one.")
    return InputError(message.format(name=request.path.name))


def _chosen_sheet(
    book: fastexcel.ExcelReader, package: Package, request: Request
) -> tuple[str, pl.DataFrame]:
    names = book.sheet_names
    if request.reading.sheet is not None:
        position = NameIndex(names).find(request.reading.sheet)
        if position is None:
            message = tr('There is no sheet "{name}". The sheets are: {names}.')
            raise InputError(message.format(name=request.reading.sheet, names=listed(names, 30)))
        names = [names[position]]
    sheets = {}
    for done, name in enumerate(names):
        request.progress(tr("Reading the file"), done / len(names) / 2)
        package.check_extent(name)
        sheets[name] = _load(book, name, "string")
    grids = {name: sheet.to_polars() for name, sheet in sheets.items()}
    grids = {name: grid for name, grid in grids.items() if not grid.is_empty()}
    if not grids:
        raise InputError(tr("{name} has no rows of data.").format(name=request.path.name))
    shown = {name: grid for name, grid in grids.items() if sheets[name].visible == "visible"}
    name = _likeliest(shown or grids, request.names)
    request.progress(tr("Reading the file"), 0.5)
    grid = _exact(book, name, grids[name])
    margin: int = sheets[name].available_columns()[0].absolute_index or 0
    return name, marked(grid, package.marks(name), margin)


def _load(book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType) -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _likeliest(grids: dict[str, pl.DataFrame], names: frozenset[str]) -> str:
    """The sheet with the sought columns, else the first that is a sizeable, well-filled table."""
    filled = {
        name: grid.height * grid.width - sum(grid.null_count().row(0))
        for name, grid in grids.items()
    }
    density = {name: filled[name] / (grid.height * grid.width) for name, grid in grids.items()}
    tallest = max(grid.height for grid in grids.values())

    def merit(name: str) -> tuple[bool, ...]:
        head = {level_key(cell) for row in grids[name].head(20).rows() for cell in row if cell}
        return (
            2 * len(names & head) > len(names),
            not _ABOUT_THE_DATA.match(name.casefold()) and grids[name].width > 1,
            grids[name].height >= tallest / 10 and filled[name] >= max(filled.values()) / 20,
        )

    first = max(grids, key=merit)
    # Of two layouts of the same rows, the one without gaps and side tables is the plain data.
    twins = (name for name in grids if grids[name].height == grids[first].height)
    plainer = (n for n in twins if density[n] > density[first] + 0.05 and merit(n) == merit(first))
    return next(plainer, first)


def _exact(book: fastexcel.ExcelReader, name: str, grid: pl.DataFrame) -> pl.DataFrame:
    """The cells as text with nothing lost: as they come, numbers are cut to nine decimals."""
    cells = pl.DataFrame(
        {"text": _end_to_end(grid), "number": _end_to_end(_load(book, name, "float").to_polars())}
    )
    text, number = pl.col("text"), pl.col("number")
    exact = pl.when(text.cast(pl.Float64, strict=False) != number).then(number.cast(pl.String))
    exact_text = exact.otherwise(text).str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1")
    exact_text = exact_text.str.replace(r"^1899-12-3[01] (\d\d:)", "$1")  # a time of day
    texts = cells.select(exact_text).to_series()
    if texts.str.contains(r"^[\d.]+,\d+$").any():
        # Beside decimal commas a typed 1.234 may be a thousand and more, but a true number is not.
        true_number = _end_to_end(_load(book, name, "boolean").to_polars()).is_not_null()
        texts = texts.str.replace(r"\.\d{3}$", "${0}0").zip_with(true_number, texts)
    starts = range(0, len(texts), grid.height)
    return pl.DataFrame({str(start): texts.slice(start, grid.height) for start in starts})


def _end_to_end(grid: pl.DataFrame) -> pl.Series:
    return pl.concat(grid.get_columns(), rechunk=True)


def _rows(grid: pl.DataFrame) -> list[list[str]]:
    return [[cell or "" for cell in row] for row in grid.rows()]


def _cells(grid: pl.DataFrame, request: Request, sheet: str) -> Cells:
    head = _rows(grid.head(HEAD_ROWS))
    header = find_header(head, request)
    body = grid.slice(header.data_start)
    filled = body.select(pl.any_horizontal(pl.all().is_not_null())).to_series().arg_true()
    body = body.head(filled[-1] + 1 if len(filled) else 0)
    tail = _rows(body.tail(TAIL_ROWS))
    footers = count_footers(tail, RowShapes(head[header.data_start :]))
    body = body.head(body.height - footers)
    sample = _rows(body.gather_every(max(1, body.height * body.width // 50_000)))
    collector = Collector(sample, grid.width, request)
    collector.expected_rows = body.height
    for block in body.iter_slices(max(1, _BLOCK_CELLS // grid.width)):
        request.progress(tr("Reading the file"), 0.8 + 0.2 * collector.rows / body.height)
        collector.add_frame(block)
    reading = structs.replace(header.reading(request.reading), sheet=sheet)
    notes = header.notes + footer_notes(tail[len(tail) - footers :])
    return tidied(collector.columns(header.names), collector.written, reading, notes)
