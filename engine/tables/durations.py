"""Lengths of time, which are numbers with a unit."""

import re

SECONDS = {"s": 1, "min": 60, "h": 3600, "days": 86_400, "weeks": 604_800}

_CLOCK = re.compile(r"(-?)([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")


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
