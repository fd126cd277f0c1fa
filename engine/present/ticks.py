"""Labels for an axis of the window, which must not wait for matplotlib to load."""

import math
from itertools import pairwise
from unicodedata import east_asian_width

from .charts import Ticks

_LETTER = 7.1  # pixels: about the width of one in the window
_LEAST_LABEL = 4 * _LETTER


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Round numbers from `low` to `high`, evenly spaced."""
    least = max((high - low) / most, 1.0 if whole else 1e-300)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(lead * power for lead in (1, 2, 5, 10) if lead * power >= least * 0.999)
    return [
        n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def fitted_ticks(ticks: Ticks, scale: float) -> Ticks:
    """Labels shortened, and if need be thinned, to fit. `scale` is the pixels in a unit of x."""
    kept = list(ticks[-1:])
    for tick in reversed(ticks[:-1]):
        if (kept[-1][0] - tick[0]) * scale >= _LEAST_LABEL:
            kept.append(tick)
    gaps = [(right[0] - left[0]) * scale for right, left in pairwise(kept)]
    rooms = map(min, [math.inf, *gaps], [*gaps, math.inf])
    return tuple((at, elided(text, room)) for (at, text), room in zip(kept, rooms, strict=False))


def text_width(text: str) -> float:
    return _LETTER * sum(1.8 if east_asian_width(letter) in "WF" else 1 for letter in text)


def elided(text: str, room: float) -> str:
    if text_width(text) <= room:
        return text
    text = text[:200]
    while len(text) > 1 and text_width(text + "…") > room:
        text = text[:-1]
    return text + "…"
