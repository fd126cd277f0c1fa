"""SPSS, Stata and SAS files, with their value labels and declared missing values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
import polars as pl
import pyreadstat

from ...arrays import Bools
from ...language import tr
from ...study import Reading
from ..cells import Cells, RawColumn, Request
from ..limits import check_room
from ..numbers import clean, number_text
from ..table import listed
from ..values import distinct
from .epochs import as_declared
from .frames import as_written, raw_column
from .refusals import damaged

_BATCH_CELLS = 2_000_000  # between two reports of progress
_MOST_CODES = 20
_TRANSPORT_RECORD = 80  # bytes. Such a file states no number of rows, so only this shows a cut
_MOST_BATCHES = 10  # as each has to skip the rows of those before it


def read(request: Request) -> Cells:
    try:
        frame, about = _load(request)
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        OverflowError,
        ValueError,
    ) as error:
        raise damaged(request, error) from error
    columns, declared, stored = [], [], []
    for series in frame:
        series = _as_stored(series, about)
        column = _described(raw_column(series), about)
        missing = _declared_missing(column, about.missing_ranges.get(series.name, []))
        if count := np.count_nonzero(missing):
            declared.append(f"{series.name} ({count:,})")
            column = _blanked(column, missing)
        display = about.original_variable_types.get(series.name) or ""
        if column.numbers is not None:
            times = as_declared(column.numbers, display, _program(request))
            if times is not None:
                series = times.alias(series.name)
                column = replace(raw_column(series), description=column.description)
        columns.append(column)
        stored.append(series)
    message = tr("Values that the file declares missing were read as missing: {columns}.")
    return Cells(
        tuple(columns),
        Reading(encoding=request.reading.encoding),
        notes=(message.format(columns=listed(declared, 12)),) if declared else (),
        written=as_written(stored, frame.columns) if request.keep_written else None,
    )


def _program(request: Request) -> str:
    start, suffix = request.source.content[:6], request.path.suffix.lower()
    if start.startswith(b"$FL") or suffix in (".sav", ".zsav", ".por"):
        return "spss"
    return "stata" if start == b"<stata" or suffix == ".dta" else "sas"


def _reader(request: Request) -> Callable[..., Any]:
    start, suffix = request.source.content[:6], request.path.suffix.lower()
    if suffix == ".por":
        return partial(pyreadstat.read_por)
    encoding, program = request.reading.encoding, _program(request)
    if program == "spss":
        return partial(pyreadstat.read_sav, user_missing=True, encoding=encoding)
    if program == "stata":
        return partial(pyreadstat.read_dta, encoding=encoding)
    transport = start == b"HEADER" or suffix == ".xpt"
    if transport and len(request.source.content) % _TRANSPORT_RECORD:
        raise damaged(request, tr("its last part is missing"))
    return partial(
        pyreadstat.read_xport if transport else pyreadstat.read_sas7bdat, encoding=encoding
    )


def _load(request: Request) -> tuple[pl.DataFrame, Any]:
    def load(**options: int) -> Any:
        file = BytesIO(request.source.content)
        # pyreadstat knows only some formats, and cuts a duration at 24 hours.
        options["disable_datetime_conversion"] = True
        return _reader(request)(file, output_format="polars", **options)

    _, about = load(metadataonly=True)
    rows, width = max(about.number_rows or 0, 0), about.number_columns
    check_room(rows, width)
    step = max(_BATCH_CELLS // max(width, 1), rows // _MOST_BATCHES + 1)
    if rows <= step:
        frame, about = load()
        return frame, about
    frames = []
    for start in range(0, rows, step):
        request.progress(tr("Reading the file"), start / rows)
        frame, about = load(row_offset=start, row_limit=step)
        frames.append(frame)
    return pl.concat(frames, how="vertical_relaxed"), about


def _as_stored(series: pl.Series, about: Any) -> pl.Series:
    single = about.readstat_variable_types[series.name] == "float" and series.dtype.is_float()
    return series.cast(pl.Float32) if single else series


def _described(column: RawColumn, about: Any) -> RawColumn:
    labels = about.variable_value_labels.get(column.name, {})
    spans = about.missing_ranges.get(column.name, [])
    return replace(
        column,
        # Codes that are stored as text, such as Y and N, are categories if they have labels.
        kind="category" if labels and column.texts else column.kind,
        labels={_code(code): str(label) for code, label in labels.items() if str(label).strip()},
        missing_codes=tuple(_code(span["lo"]) for span in spans if span["lo"] == span["hi"]),
        description=about.column_names_to_labels.get(column.name) or "",
    )


def _code(code: object) -> str:
    return number_text(code) if isinstance(code, int | float) else clean(str(code))


def _declared_missing(column: RawColumn, ranges: list[dict[str, Any]]) -> Bools:
    missing = np.zeros(len(column), bool)
    for span in ranges:
        if column.codes is not None:
            codes = [code for code, text in enumerate(column.texts) if text == span["lo"]]
            missing |= np.isin(column.codes, codes)
        elif column.numbers is not None and isinstance(span["lo"], int | float):
            missing |= (column.numbers >= span["lo"]) & (column.numbers <= span["hi"])
    return missing


def _blanked(column: RawColumn, rows: Bools) -> RawColumn:
    if column.codes is not None:
        return replace(column, codes=np.where(rows, -1, column.codes)).take(slice(None))
    numbers = column.spread(np.zeros(0), column.numbers)
    # A declared range has no list of codes, so those that occur stand for it.
    found = map(number_text, distinct(numbers[rows])[:_MOST_CODES].tolist())
    codes = tuple(dict.fromkeys((*column.missing_codes, *found)))
    return replace(column, numbers=np.where(rows, np.nan, numbers), missing_codes=codes)
