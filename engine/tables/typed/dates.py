"""Dates in their common spellings, as days since 1970."""

import math
import re
from datetime import date
from typing import NamedTuple

_EPOCH = date(1970, 1, 1).toordinal()
_LAST_SHORT_YEAR = 39  # 39 is 2039 and 40 is 1940

_MONTH_NAMES = (
    "jan january januar janvier janv ene enero gen gennaio",
    "feb february februar février févr fév febrero fev febbraio",
    "mar march märz mär mrz mars marzo mrt",
    "apr april avril avr abr abril aprile",
    "may mai mayo mag maggio mei",
    "jun june juni juin junio giu giugno",
    "jul july juli juillet juil julio lug luglio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre set settembre",
    "oct october okt oktober octobre octubre ott out ottobre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre dicembre",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:,? |t|:)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?)(\d\d?)(?:[-/.月] ?)(\d\d?)[日.]?")
_PACKED = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)[-/](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAME = r"(?P<month>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAMED = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}[-/ ]{_DAY}",
        rf"{_NAME}[-/ ](?P<year>\d{{4}})(?P<day>)",
    )
)


class Date(NamedTuple):
    """A cell's value under each order of day and month; NaN where that order is impossible."""

    day_first: float
    month_first: float

    @property
    def proves(self) -> bool | None:
        """Whether the day comes first, if the cell shows it."""
        if math.isnan(self.month_first):
            return True
        return False if math.isnan(self.day_first) else None

    def value(self, day_first: bool) -> float:
        order = day_first if self.proves is None else self.proves
        return self.day_first if order else self.month_first


def parse_date(text: str) -> Date | None:
    """Read a clean cell, if it is a date. The clock time is kept as written, whatever its zone."""
    if not 6 <= len(text) <= 48:
        return None
    text = _WEEKDAY.sub("", text.casefold())
    time = 0.0
    if clock := _TIME.search(text):
        hours = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
        seconds = float((clock[3] or "0").replace(",", "."))
        time = (hours * 3600 + int(clock[2]) * 60 + seconds) / 86_400
        text = text[: clock.start()]
    day_first, month_first = _calendar_days(text)
    if math.isnan(day_first) and math.isnan(month_first):
        return None
    return Date(day_first + time, month_first + time)


def _calendar_days(text: str) -> tuple[float, float]:
    days = math.nan
    if found := _YEAR_FIRST.fullmatch(text) or _PACKED.fullmatch(text):
        days = _days(found[1], int(found[2]), int(found[3]))
    elif found := _YEAR_MONTH.fullmatch(text):
        days = _days(found[1], int(found[2]), 1)
    elif found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        day_first = _days(found[4], second, first)
        # Nobody who writes dates with full stops puts the month first, unless they must have.
        if found[2] == "." and not math.isnan(day_first):
            return day_first, day_first
        return day_first, _days(found[4], first, second)
    elif found := next(filter(None, (pattern.fullmatch(text) for pattern in _NAMED)), None):
        days = _days(found["year"], _MONTHS.get(found["month"], 0), int(found["day"] or 1))
    return days, days


def full_year(short: int) -> int:
    return short + (2000 if short <= _LAST_SHORT_YEAR else 1900)


def _days(year: str, month: int, day: int) -> float:
    try:
        return (
            date(int(year) if len(year) == 4 else full_year(int(year)), month, day).toordinal()
            - _EPOCH
        )
    except ValueError:
        return math.nan
