"""Dates and durations of SPSS, Stata and SAS: numbers whose display format says what they count."""

import re

import numpy as np
import polars as pl

from ...arrays import Floats
from .frames import lengths, moments

_DAY = 86_400
_FROM_1582, _FROM_1960 = -141_428 * _DAY, -3653 * _DAY  # seconds from 1970
_LONGEST_TIME = 1e8  # seconds. A date with a time may be shown as its time alone

_SPSS_DATE = re.compile(r"[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR")
_SPSS_TIME = re.compile(r"[DM]?TIME")
_SAS_DATETIME = re.compile(
    r"DATETIME|DATEAMPM|MDYAMPM|DT(?:DATE|MONYY|WKDATX|YEAR|YYQC)|(?:[EB]|IS)8601(?:D[TNZX]|LX)"
    r"|NLDATM\w*|EURDFDT"
)
_SAS_TIME = re.compile(r"TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|(?:[EB]|IS)8601(?:T[MZX]|LZ)|NLTIM\w*")
_SAS_DATE = re.compile(
    r"DATE|DAY|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|DOWNAME|JULDAY|JULIAN|MONNAME"
    r"|MONTH|MONYY|QTRR?|WEEK(?:DAT[EX]|DAY|[UVW])|WORDDAT[EX]|YEAR|YYMON|(?:[EB]|IS)8601DA"
    r"|NLDATE\w*|EURDF\w+|MINGUO|NENGO"
)
_STATA = re.compile(r"%-?(?:t([cCdwmqh])|d)(.*)")
_STATA_MONTHS = {"m": 1, "q": 3, "h": 6}


def as_declared(numbers: Floats, display: str, program: str) -> pl.Series | None:
    """The numbers as dates or durations, or None if their display format says neither."""
    if program == "stata":
        return _stata(numbers, display)
    name = display.upper().rstrip("0123456789.")
    if program == "spss":
        if _SPSS_DATE.fullmatch(name):
            return moments(numbers + _FROM_1582)
        return lengths(numbers) if _SPSS_TIME.fullmatch(name) else None
    if _SAS_DATETIME.fullmatch(name):
        return moments(numbers + _FROM_1960)
    if _SAS_TIME.fullmatch(name):
        return _times(numbers)
    return moments(numbers * _DAY + _FROM_1960) if _SAS_DATE.fullmatch(name) else None


def _times(seconds: Floats) -> pl.Series:
    dated = np.count_nonzero(np.abs(seconds) > _LONGEST_TIME) > np.count_nonzero(seconds >= 0) / 2
    return moments(seconds + _FROM_1960) if dated else lengths(seconds)


def _stata(numbers: Floats, display: str) -> pl.Series | None:
    found = _STATA.fullmatch(display)
    if found is None:
        return None
    unit, details = (found[1] or "d").lower(), found[2]
    if unit == "c":
        time_alone = details and not re.search(r"(?i)[cynjd]|mon", details)
        return _times(numbers / 1000) if time_alone else moments(numbers / 1000 + _FROM_1960)
    if unit == "d":
        return moments(numbers * _DAY + _FROM_1960)
    known = np.abs(numbers) < 1e6
    counts = np.floor(np.where(known, numbers, 0)).astype(np.int64)
    # Stata's year has exactly 52 weeks, the first of which starts on 1 January.
    months, days = (
        (counts // 52 * 12, counts % 52 * 7) if unit == "w" else (counts * _STATA_MONTHS[unit], 0)
    )
    starts = (np.datetime64("1960-01") + months).astype("datetime64[s]").astype(float)
    return moments(np.where(known, starts + days * _DAY, np.nan))
