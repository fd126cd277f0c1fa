"""Lengths of time, which are numbers with a unit."""

import re
from dataclasses import replace

import numpy as np

from .cells import RawColumn

SECONDS = {"s": 1, "min": 60, "h": 3600, "days": 86_400, "weeks": 604_800}

_CLOCK = re.compile(r"(-?)([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")


def with_durations(raw: RawColumn, trained: str) -> RawColumn:
    """The column with 40:30:00 as a number, in the unit that training had if it was one of time."""
    unit = trained if trained in SECONDS else raw.unit or "h"
    if raw.unit not in ("", unit) and raw.numbers is not None:
        raw = replace(raw, numbers=raw.numbers * SECONDS[raw.unit] / SECONDS[unit], unit=unit)
    # 1:40 alone may be a titre, or minutes and seconds.
    colons = (1, 2) if raw.unit or trained in SECONDS else (2,)
    if not any(text.count(":") in colons and _CLOCK.fullmatch(text) for text in raw.texts[:50]):
        return raw
    found = [clock_hours(text.strip()) if text.count(":") in colons else None for text in raw.texts]
    hours = np.array(found, float)
    numbers = raw.spread(hours * (3600 / SECONDS[unit]), raw.numbers)
    codes = raw.codes if raw.codes is None else np.where(np.isnan(numbers), raw.codes, -1)
    return replace(raw, numbers=numbers, codes=codes, unit=unit).take(slice(None))


def clock_hours(text: str) -> float | None:
    """The hours in 40:30 or 40:30:00."""
    found = _CLOCK.fullmatch(text)
    if found is None:
        return None
    seconds = int(found[2]) * 3600 + int(found[3]) * 60 + float(found[4] or 0)
    return (-seconds if found[1] else seconds) / 3600


def clock_text(seconds: float) -> str:
    """As a spreadsheet shows a duration: 40:30:00."""
    minutes, rest = divmod(round(abs(seconds) * 1000), 60_000)
    text = f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}".removesuffix(".000")
    return f"-{text}" if seconds < 0 else text
