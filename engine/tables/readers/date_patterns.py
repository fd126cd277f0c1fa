"""Dates that follow a pattern of Java's SimpleDateFormat, as an ARFF file declares them."""

import re
from dataclasses import replace
from datetime import datetime

from ...language import tr
from ..cells import RawColumn
from ..marks import NO_VALUE
from ..table import level_key
from ..typed.dates import full_year

_PART = re.compile(r"'([^']*)'|(([A-Za-z])\3*)|(.)")
_BY_RUN = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_BY_LETTER = dict(zip("yMdDHhmsSaEzZX", "YmdjHIMSfpaZzz", strict=True))


def strptime_pattern(java: str) -> str:
    """The same pattern for Python. It is empty if it has no year, or a field that Python lacks."""
    parts = []
    for quoted, run, letter, other in _PART.findall(java):
        if run and letter not in _BY_LETTER:
            return ""
        literal = (quoted or other or "'").replace("%", "%%")
        parts.append(_BY_RUN.get(run, f"%{_BY_LETTER[letter]}") if run else literal)
    fields = [part for part in parts if part.startswith("%")]
    return "".join(parts) if {"%y", "%Y"} & set(fields) and len(set(fields)) == len(fields) else ""


def dated(column: RawColumn, pattern: str) -> RawColumn:
    """The column with the year first, which can be read in only one way."""
    return replace(column, texts=tuple(_year_first(text, pattern) for text in column.texts))


def _year_first(text: str, pattern: str) -> str:
    try:
        moment = datetime.strptime(text.strip(), pattern).replace(tzinfo=None)
        if "%y" in pattern:
            moment = moment.replace(year=full_year(moment.year % 100))
    except ValueError:
        return text if level_key(text) in NO_VALUE else tr("not in the declared format")
    return moment.isoformat(" ")
