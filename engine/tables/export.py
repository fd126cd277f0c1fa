"""Tables on their way out, with no text in them that a spreadsheet would run as a formula."""

import traceback
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import polars as pl

from ..errors import InputError
from ..files import replacing, scratch_folder
from ..language import tr
from .table import Column, Mark

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767

_WORDY = (pl.String, pl.Categorical, pl.Enum)
_FORMULA = r"^\s*[=+\-@]"
# A signed number in any usual spelling, or a bare sign as in a test result: nothing there can run.
_HARMLESS = r"^\s*(?:[+\-]+|[+\-]\s?[.,]?\d[\d.,' \u{a0}\u{202f}]*(?:[eE][+\-]?\d+)?\s?%?)\s*$"


class Dialect(NamedTuple):
    """How a CSV file parts its cells, and writes the numbers that it is given as numbers."""

    separator: str = ","
    decimal: Mark = "."


COMMAS = Dialect()


def write_table(frame: pl.DataFrame, path: Path, dialect: Dialect = COMMAS) -> None:
    """Write a workbook if the name ends in .xlsx, and else CSV."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            with scratch_folder(path) as scratch:
                _write_workbook(frame, draft, scratch)
        else:
            # Excel needs the mark to read UTF-8, but some programs take it for part of a name.
            _guarded(frame).write_csv(
                draft,
                include_bom=not _is_ascii(frame),
                separator=dialect.separator,
                decimal_comma=dialect.decimal == ",",
            )


def delimited_text(frame: pl.DataFrame, dialect: Dialect = COMMAS) -> str:
    separator, decimal = dialect
    return _guarded(frame).write_csv(separator=separator, decimal_comma=decimal == ",")


def clipboard_text(frame: pl.DataFrame) -> str:
    return delimited_text(frame, Dialect("\t"))


def frame_of(columns: Iterable[tuple[str, Any]]) -> pl.DataFrame:
    """A frame from titles and their values. NaN is missing, and a repeated title is numbered."""
    named: dict[str, pl.Series] = {}
    for title, values in columns:
        name, repeat = title, 1
        while name in named:
            repeat += 1
            name = f"{title} ({repeat})"
        named[name] = pl.Series(values, nan_to_null=True)
    return pl.DataFrame(named)


def column_values(column: Column) -> pl.Series:
    """A typed column as the numbers, dates or words that it stands for."""
    values = pl.Series(column.values, nan_to_null=True)
    if column.has_levels:
        return pl.Series(column.levels, dtype=pl.String).gather(values.cast(pl.UInt32))
    if column.kind == "date":
        moments = ((values * 86_400).round() * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
        return moments.dt.to_string("%Y-%m-%d %H:%M:%S").str.strip_suffix(" 00:00:00")
    return values


def _is_ascii(frame: pl.DataFrame) -> bool:
    columns = (each.cast(pl.String) for each in frame if each.dtype in _WORDY)
    return "".join(frame.columns).isascii() and all(
        (each.str.join().item() or "").isascii() for each in columns
    )


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    titles = _guard(pl.Series(frame.columns, dtype=pl.String))
    columns = (_guard(each.cast(pl.String)) if each.dtype in _WORDY else each for each in frame)
    return frame_of(zip(titles, columns, strict=True))


def _guard(texts: pl.Series) -> pl.Series:
    # Most columns hold only numbers, and parsing shows that sooner than the patterns do.
    if texts.cast(pl.Float64, strict=False).is_finite().sum() == texts.count():
        return texts
    runs = texts.str.contains(_FORMULA) & ~texts.str.contains(_HARMLESS)
    return ("'" + texts).zip_with(runs, texts) if runs.any() else texts


def _write_workbook(frame: pl.DataFrame, file: BinaryIO, scratch: Path) -> None:
    """A workbook says of each cell that it is text, so no cell needs changing."""
    import xlsxwriter

    if frame.height >= SHEET_ROWS or frame.width > SHEET_COLUMNS:
        raise InputError(tr("This table is too large for an Excel sheet. Save it as CSV."))
    options = {
        "constant_memory": True,
        "tmpdir": scratch,  # patient rows stay in the folder that the user chose
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    # xlsxwriter leaves its zip open when a write fails. In memory, that zip can still be closed.
    zipped = BytesIO()
    try:
        with xlsxwriter.Workbook(zipped, options) as workbook:
            sheet = workbook.add_worksheet()
            sheet.add_write_handler(str, _write_text)
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, frame.columns, workbook.add_format({"bold": True}))
            for number, cells in enumerate(frame.iter_rows(), start=1):
                sheet.write_row(number, 0, cells)
    except xlsxwriter.exceptions.FileCreateError as error:
        traceback.clear_frames(error.args[0].__traceback__)
        raise error.args[0] from error
    file.write(zipped.getbuffer())


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    if len(text) > CELL_CHARACTERS:
        raise InputError(tr("A cell holds more text than Excel allows. Save the table as CSV."))
    return sheet.write_string(row, column, text, *style)
