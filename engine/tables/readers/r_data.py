"""R's rds and rda. The file is parsed as data: nothing in it is ever run."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from rdata.parser import CharFlags, RObjectType, parse_data

from ...errors import InputError
from ...language import tr
from ...study import Reading
from ..cells import Cells, RawColumn, Request
from ..durations import SECONDS
from ..limits import check_shape
from ..numbers import number_text
from ..table import listed
from .frames import as_written, lengths, moments, raw_column
from .refusals import damaged, require_sheet
from .tidy import ROW_NAMES, unique_names

Node = Any  # rdata's RObject

_NUMBERS = (RObjectType.INT, RObjectType.REAL, RObjectType.LGL)
_UNITS = {"secs": "s", "mins": "min", "hours": "h", "days": "days", "weeks": "weeks"}
_ERRORS = (
    ValueError,
    NotImplementedError,
    EOFError,
    AssertionError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    MemoryError,
    struct.error,
    pl.exceptions.PolarsError,
)


def read(request: Request) -> Cells:
    content = request.source.content
    try:
        parsed = parse_data(content, extension=".rda" if content.startswith(b"RD") else ".rds")
        return _File(request.reading.encoding or parsed.extra.encoding).cells(
            parsed.object, request
        )
    except UnicodeError:
        raise
    except _ERRORS as error:
        raise damaged(request, error) from error


def _resolved(node: Node) -> Node:
    return node.referenced_object if node.info.type == RObjectType.REF else node


def _pairs(node: Node) -> Iterator[tuple[str, Node]]:
    """The names and values of a pairlist: an object's attributes, or the objects of an rda."""
    while node is not None and node.info.type == RObjectType.LIST:
        name = _resolved(node.tag).value.value.decode(errors="replace") if node.tag else ""
        yield name, _resolved(node.value[0])
        node = node.value[1]


class _File:
    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding or "utf-8"  # of texts that do not state their own

    def cells(self, root: Node, request: Request) -> Cells:
        objects = dict(_pairs(root)) or {"data": root}
        if root.info.type == RObjectType.VEC and not self._is_frame(root):
            objects = dict(zip(self._attribute(root, "names"), root.value, strict=False))
        frames = {name: one for name, one in objects.items() if self._is_frame(one) and one.value}
        if not frames:
            raise InputError(tr("{name} holds no data frame.").format(name=request.path.name))
        name, notes = max(frames, key=lambda one: len(frames[one].value[0].value)), []
        if request.reading.sheet is not None:
            name = require_sheet(request.reading.sheet, list(frames))
        elif len(frames) > 1:
            message = tr('The data frame "{name}" was read. The file holds: {names}.')
            notes.append(message.format(name=name, names=listed(list(frames))))
        found = self._columns(frames[name], notes)
        names = unique_names([column.name for column, _ in found], notes)
        columns = (replace(one, name=new) for (one, _), new in zip(found, names, strict=True))
        written = as_written([one for _, one in found], names) if request.keep_written else None
        reading = Reading(encoding=request.reading.encoding, sheet=name)
        return Cells(tuple(columns), reading, tuple(frames), tuple(notes), written)

    def _is_frame(self, node: Node) -> bool:
        return "data.frame" in self._attribute(node, "class")

    def _attribute(self, node: Node, name: str) -> list[Any]:
        found = dict(_pairs(node.attributes)).get(name)
        return [] if found is None else self._series(found).to_list()

    def _columns(self, frame: Node, notes: list[str]) -> list[tuple[RawColumn, pl.Series]]:
        named = list(zip(self._attribute(frame, "names"), frame.value, strict=True))
        labels = dict(_pairs(frame.attributes))["row.names"]
        rows = len(labels.value)
        if labels.info.type == RObjectType.STR:
            if self._series(labels).to_list() != [str(row + 1) for row in range(rows)]:
                named.insert(0, (ROW_NAMES, labels))
        elif rows == 2 and np.ma.is_masked(labels.value):  # R's short form for 1 to n
            rows = abs(int(labels.value[1]))
        check_shape(rows, len(named))
        columns, skipped = [], []
        for name, node in named:
            if node.info.type in (*_NUMBERS, RObjectType.STR) and len(node.value) == rows:
                columns.append(self._column(name or "", node))
            else:
                skipped.append(name)
        if skipped:
            message = tr("Columns of lists or matrices, which were skipped: {names}.")
            notes.append(message.format(names=listed(skipped)))
        return columns

    def _series(self, node: Node) -> pl.Series:
        if node.info.type in _NUMBERS:
            return pl.Series(np.ma.filled(node.value.astype(float), np.nan), nan_to_null=True)
        texts = node.value if node.info.type == RObjectType.STR else ()
        return pl.Series([self._text(one) for one in texts], dtype=pl.String)

    def _text(self, node: Node) -> str | None:
        flags = node.info.gp
        stated = "cp1252" if flags & CharFlags.LATIN1 else "utf-8" if flags & CharFlags.UTF8 else ""
        return None if node.value is None else str(node.value.decode(stated or self._encoding))

    def _column(self, name: str, node: Node) -> tuple[RawColumn, pl.Series]:
        series, classes, unit = self._series(node), self._attribute(node, "class"), "h"
        if node.info.type == RObjectType.LGL:
            series = series.cast(pl.Boolean)
        elif "factor" in classes:
            levels = pl.Series(self._attribute(node, "levels"), dtype=pl.String)
            order = pl.Enum(levels.drop_nulls().unique(maintain_order=True))
            series = levels.gather((series - 1).cast(pl.UInt32, strict=False)).cast(order)
        elif "Date" in classes:
            series = moments(series.to_numpy() * SECONDS["days"])
        elif "POSIXct" in classes:
            series = _local(moments(series.to_numpy()), self._attribute(node, "tzone"))
        elif "difftime" in classes:
            unit = _UNITS[self._attribute(node, "units")[0]]
            series = lengths(series.to_numpy() * SECONDS[unit])
        elif "integer64" in classes:  # whole numbers in the bits of floats; the lowest is NA
            whole = pl.Series(np.asarray(node.value, np.float64).view(np.int64))
            series = whole.replace(-(2**63), None)
        column = raw_column(series.alias(name), unit)
        description = next(iter(self._attribute(node, "label")), "")
        codes = tuple(map(_code, self._attribute(node, "na_values")))
        column = replace(column, labels=self._labels(node), missing_codes=codes)
        return replace(column, description=str(description)), series

    def _labels(self, node: Node) -> dict[str, str]:
        """The value labels that haven keeps of an SPSS or Stata file."""
        codes = dict(_pairs(node.attributes)).get("labels")
        if codes is None:
            return {}
        pairs = zip(self._series(codes).to_list(), self._attribute(codes, "names"), strict=False)
        return {_code(code): label for code, label in pairs if code is not None and label}


def _code(code: float | str) -> str:
    return code if isinstance(code, str) else number_text(code)


def _local(times: pl.Series, zones: list[str]) -> pl.Series:
    """R stores universal time, and shows it in the column's zone."""
    if not zones or not zones[0]:
        return times
    try:
        return (
            times.cast(pl.Datetime("ms", "UTC"))
            .dt.convert_time_zone(zones[0])
            .dt.replace_time_zone(None)
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return times
