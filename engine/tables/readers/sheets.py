"""Choosing a workbook's sheet, and loading it as a grid of text with nothing lost."""

import re
import struct
from dataclasses import dataclass

import fastexcel
import polars as pl

from ...errors import InputError
from ...language import tr
from ..cells import Request
from ..durations import clock_text
from ..table import level_key
from .ods import ods_marks
from .refusals import damaged, protected, require_sheet
from .sheet_marks import SheetMarks, marked
from .xls import xls_marks
from .xlsx import Package

_ABOUT_THE_DATA = re.compile(r"read ?me|code ?book|dictionary|legend|notes|info|descri|variables")
_NEAR_THE_EPOCH = r"^(?:1899|190\d)-\d\d-\d\d"  # how fastexcel writes a duration
_DAY = 86_400_000  # milliseconds
_ERRORS = (fastexcel.FastExcelError, *Package.ERRORS, OSError, struct.error, IndexError, ValueError)


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    names: tuple[str, ...]  # of all the workbook's sheets
    grid: pl.DataFrame  # from the sheet's first row, and its first column that is not empty
    margin: int  # the number of columns to the left of the grid
    marks: SheetMarks
    timed: frozenset[int]  # the grid's columns that hold durations


def load_sheet(request: Request) -> Sheet:
    content = request.source.content
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise protected(request)
    if not content.startswith(b"PK") and len(content) % 4:  # xls is made of 4-byte words
        raise damaged(request, tr("its last part is missing"))
    try:
        package = Package(content)
        try:
            return _chosen_sheet(fastexcel.read_excel(content), package, request)
        except fastexcel.FastExcelError as error:
            if "Unsupported cell error" not in str(error):
                raise
        return _chosen_sheet(fastexcel.read_excel(package.without_errors()), package, request)
    except _ERRORS as error:
        locked = "password" in str(error).lower()
        raise (protected(request) if locked else damaged(request, error)) from error


def _chosen_sheet(book: fastexcel.ExcelReader, package: Package, request: Request) -> Sheet:
    names = book.sheet_names
    if request.reading.sheet is not None:
        names = [require_sheet(request.reading.sheet, names)]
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
    grid, timed = _exact(book, name, grids[name])
    margin: int = sheets[name].available_columns()[0].absolute_index or 0
    content = request.source.content
    if not content.startswith(b"PK"):
        marks = xls_marks(content, book.sheet_names.index(name))
    elif package.is_open_document:
        marks = ods_marks(content, name, grid.height)
    else:
        marks = package.marks(name)
    timed |= {column - margin for _, column in marks.times}
    return Sheet(name, tuple(book.sheet_names), marked(grid, marks, margin), margin, marks, timed)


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


def _exact(
    book: fastexcel.ExcelReader, name: str, grid: pl.DataFrame
) -> tuple[pl.DataFrame, frozenset[int]]:
    """The cells as text, and the columns of durations. fastexcel cuts numbers to nine decimals."""
    cells = pl.DataFrame(
        {"text": _end_to_end(grid), "number": _end_to_end(_load(book, name, "float").to_polars())}
    )
    text, number = pl.col("text"), pl.col("number")
    exact = pl.when(text.cast(pl.Float64, strict=False) != number).then(number.cast(pl.String))
    exact_text = exact.otherwise(text).str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1")
    texts = cells.select(exact_text).to_series()
    if texts.str.contains(r"^[\d.]+,\d+$").any():
        # Beside decimal commas a typed 1.234 may be a thousand and more, but a true number is not.
        true_number = _end_to_end(_load(book, name, "boolean").to_polars()).is_not_null()
        texts = texts.str.replace(r"\.\d{3}$", "${0}0").zip_with(true_number, texts)
    starts = range(0, len(texts), grid.height)
    columns = [texts.slice(start, grid.height).alias(str(start)) for start in starts]
    early = (texts.str.contains(_NEAR_THE_EPOCH).arg_true() // grid.height).unique().to_list()
    lengths, timed = _load(book, name, "duration").to_polars() if early else grid, set()
    for position in early:
        column, milliseconds = columns[position], lengths[:, position].dt.total_milliseconds()
        if _holds_durations(book, name, position, milliseconds):
            clocks = [None if one is None else clock_text(one / 1000) for one in milliseconds]
            columns[position] = pl.Series(column.name, clocks, pl.String).fill_null(column)
            timed.add(position)
    return pl.DataFrame(columns), frozenset(timed)


def _holds_durations(
    book: fastexcel.ExcelReader, name: str, column: int, milliseconds: pl.Series
) -> bool:
    """Whether the format is one of elapsed time, or the cells are times without a real day."""
    known = milliseconds.drop_nulls()
    if known.is_empty():
        return False
    if (known < 366 * _DAY).all() and ((known % _DAY != 0).any() or (known < 2 * _DAY).all()):
        return True
    first = milliseconds.is_not_null().arg_true()[0]
    cell = book.load_sheet(name, header_row=None, skip_rows=first, n_rows=1, schema_sample_rows=1)
    return cell.available_columns()[column].dtype == "duration"


def _end_to_end(grid: pl.DataFrame) -> pl.Series:
    return pl.concat(grid.get_columns(), rechunk=True)
