"""Codes that only look like numbers: 01882, 345.10 beside 345.1, and a multi-select's 1,2."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .cells import RawColumn

_LEADING_ZERO = re.compile(r"^0[0-9]+(?:\.[0-9]+)?$", re.M)
_LONG_PADDED = re.compile(r"^0[0-9]{3,}$", re.M)
_NUMERAL = re.compile(r"^[0-9]{3,}(?:\.[0-9]+)?$", re.M)  # 01 is 1, but 042 may not be 42
_DIAGNOSIS = re.compile(r"^[0-9]{3}\.[0-9]{1,2}$", re.M)
_LETTERED = re.compile(r"^[A-Za-z][0-9][0-9.]*$", re.M)
_OPTIONS = re.compile(r"[0-9]{1,2}(?:, ?[0-9]{1,2})*")
_MOST_COMBINATIONS = 1000
_CLOCK_DIGITS = 4  # 0830 is a time


def may_be_codes(cells: Sequence[str], numbers: str) -> bool:
    """Whether a reader must keep a column's cells as written, going by a sample of them.

    `numbers` holds those of the cells that are numbers, one a line.
    """
    if _LEADING_ZERO.search(numbers):
        # Numbers of one length that never repeat are a patient's, and no two can become one.
        found = numbers.split("\n")
        return len(set(map(len, found))) > 1 or len(set(found)) < 0.9 * len(found)
    if "," in numbers:
        return _options_listed(cells) is not None
    if numbers and numbers.count("\n") + 1 < len(cells) and _LETTERED.search("\n".join(cells)):
        return True
    return "." in numbers and _two_spellings(numbers)


def are_codes(raw: RawColumn, separator: str | None) -> bool:
    """Whether a column that was kept as written holds codes, though each cell is a number."""
    texts, repeated = raw.texts, 2 * len(raw.texts) <= len(raw)
    if is_multi_select(texts, separator):
        return True
    joined = "\n".join(texts)
    if padded := _LONG_PADDED.findall(joined):
        twins = not {text.lstrip("0") for text in padded}.isdisjoint(texts)
        return twins or (max(map(len, padded)) > _CLOCK_DIGITS and repeated)
    return repeated and _two_spellings(joined)


def spelling_matters(raw: RawColumn) -> bool:
    """Whether categories could lose something by being written as plain numbers."""
    if raw.numbers is not None:
        return False
    return bool(_NUMERAL.search("\n".join(raw.texts))) or is_multi_select(raw.texts, ",")


def is_multi_select(texts: Sequence[str], separator: str | None) -> bool:
    """Whether commas list the options that were ticked, and are no decimal marks."""
    lists = _options_listed(texts) if len(texts) <= _MOST_COMBINATIONS else None
    if lists is None:
        return False
    if any(len(one) > 2 for one in lists):
        return True
    pairs, alone = [one for one in lists if len(one) == 2], {one[0] for one in lists if not one[1:]}
    if all(second == 5 for _, second in pairs):  # doses such as 1,5 and 2,5
        return False
    known = all(option in alone for pair in pairs for option in pair)
    return known or (separator == "," and bool(alone) and all(pair[0] for pair in pairs))


def _options_listed(texts: Sequence[str]) -> list[list[int]] | None:
    """Each cell's options, if some cell has several and they rise in all, as decimals do not."""
    lists = []
    for text in texts:
        if _OPTIONS.fullmatch(text):
            lists.append([int(part) for part in text.split(",")])
            if any(a >= b for a, b in pairwise(lists[-1])):
                return None
        elif text[:1].isdigit():
            return None
    return lists if any(len(one) > 1 for one in lists) else None


def _two_spellings(numbers: str) -> bool:
    """Whether 345.1 stands beside 345.10, among so few values that they are no measurement."""
    found = set(_DIAGNOSIS.findall(numbers))
    return any(f"{one}0" in found for one in found)
