"""Numbers such as 9999 and -99 that may stand for a missing value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .numbers import is_plain, number_text
from .table import Column
from .values import distinct

_RUNS = [digit * length for digit in "789" for length in range(1, 10)]
_HIGH = {float(run) for run in _RUNS}
_HIGH |= {float("9" * length + last) for length in range(1, 7) for last in "5678"}
_HIGH |= {float("9" * length + "." + "9" * decimals) for length in (2, 3, 4) for decimals in (1, 2)}
CODES = frozenset({*_HIGH, *(-code for code in _HIGH), -1.0, -2.0, -3.0})
_CODE_ARRAY = np.array(sorted(CODES))

_LOWEST_IMPOSSIBLE = 777  # 99 can be an age or a percentage
_CLEARLY_NEGATIVE = -77
_FAR = 4  # times the highest other value
_MEASURED = 10  # distinct values
_ROWS_LOOKED_AT = 100_000


class Code(NamedTuple):
    text: str
    low: float  # the range of the column's other values
    high: float
    missing: bool = False  # it is read as missing now


def impossible_codes(column: Column) -> tuple[str, ...]:
    """Codes so far from all other values that they cannot be of the same measurement."""
    if column.kind != "number" or not _may_hold_impossible(column.low or 0, column.high or 0):
        return ()
    low, rest, high = _ends(column.values)
    if len(rest) < 2 or rest.min() == rest.max():
        return ()
    bottom, top = rest.min(), rest.max()
    # Laboratory values have long tails, so a code must clear the top on a log scale too.
    reach = max(_FAR, (top / np.median(rest[rest > 0])) ** 2) if top > 0 else _FAR
    found = [code for code in high if code >= max(_LOWEST_IMPOSSIBLE, reach * top)]
    for code in low:
        if code <= _CLEARLY_NEGATIVE:
            isolated = bottom >= 0 or bottom - code > 2 * (top - bottom)
        else:
            isolated = bottom > (top - bottom) / 2 and len(distinct(rest)) >= _MEASURED
        found += [code] * bool(isolated)
    # Beside 999, 888 is a code too, even if it is nearer to the rest.
    found += [code for code in high if code >= _LOWEST_IMPOSSIBLE and high[-1] in found]
    return tuple(number_text(code) for code in sorted(set(found)))


def likely_codes(column: Column) -> list[Code]:
    """Values at either end that are shaped like a code, and stand apart or are piled up.

    They may well be real, as a top code or a dose of 0 is, so they are only proposed.
    """
    if column.kind != "number" or not (column.low == 0 or CODES & {column.low, column.high}):
        return []
    values = column.values[:: len(column.values) // _ROWS_LOOKED_AT + 1]
    low, rest, high = _ends(values)
    found, counts = np.unique(rest, return_counts=True)
    codes = []
    if len(found) > _MEASURED and found[0] == 0 and found[1] > 3 * _step(found[1:]):
        codes, found, counts = [0.0], found[1:], counts[1:]
    if len(found) < 2:
        return []
    codes += [code for code in low if found[0] >= 0 and (code < -3 or len(found) >= _MEASURED)]
    codes += [code for code in low if found[0] < 0 and code < 2 * found[0] - found[-1]]
    for code in high:
        apart = code - found[-1] > max(3 * _step(found[::-1]), (found[-1] - found[0]) / 2)
        piled = code >= 99 and np.count_nonzero(values == code) > 3 * counts[-3:].max()
        # Under 99, only beside a few small codes, such as 9 beside 1 and 2.
        codes += [code] * bool(piled or (apart and (code >= 77 or found[-1] < 7)))
    return [Code(number_text(code), found[0], found[-1]) for code in sorted(codes)]


def codes_to_confirm(column: Column, stated: Sequence[str]) -> list[Code]:
    """Those that were guessed or `stated`, and the likely ones that are still values; in order."""
    if column.kind != "number" or column.low is None or column.high is None:
        return []
    applied = [code for code in dict.fromkeys((*column.guessed_codes, *stated)) if is_plain(code)]
    codes = [Code(code, column.low, column.high, missing=True) for code in applied]
    return sorted([*codes, *likely_codes(column)], key=lambda code: float(code.text))


def _may_hold_impossible(low: float, high: float) -> bool:
    """Most columns are cleared by their two ends."""
    negative = low in CODES and (low <= _CLEARLY_NEGATIVE or low < 0 < _MEASURED <= high)
    return negative or (high in CODES and high >= _LOWEST_IMPOSSIBLE)


def _ends(values: Floats) -> tuple[list[float], Floats, list[float]]:
    """The negative codes below all other values, the values between, and the codes above."""
    values = values[~np.isnan(values)]
    coded = np.isin(values, _CODE_ARRAY)
    if coded.all():
        return [], values, []
    others, codes = values[~coded], distinct(values[coded])
    low = codes[codes < min(others.min(), 0)]
    high = codes[codes > max(others.max(), 0)]
    return low.tolist(), values[~np.isin(values, [*low, *high])], high.tolist()


def _step(ordered: Floats) -> float:
    """The usual distance between the first few distinct values."""
    return float(np.median(np.abs(np.diff(ordered[:_MEASURED]))))
