"""The H, L, * and arrows that laboratories put after a result outside the normal range."""

import re

import numpy as np

from ..numbers import parse_number
from ..values import distinct
from .habits import Habits
from .texts import Texts

# After a unit, a letter needs a space or brackets: the L of g/L is no flag.
_FLAGGED = re.compile(r"(.*?\d.*?) ?(?:(?<=[\d ])(HH?|LL?)|\((?:HH?|LL?)\)|\*{1,2}|[↑↓])")
_FEWEST_NORMAL = 5  # distinct results without a flag. With fewer, 1L and 2L may be codes
_LITRE_RATIO = 50


def without_flags(texts: Texts, habits: Habits) -> list[str]:
    """The clean texts, less their flags if that is what the letters are."""
    found = [_FLAGGED.fullmatch(text) if text[-1:] in "HL)*↑↓" else None for text in texts.clean]
    flagged = [number for one in found if one and (number := parse_number(one[1]))]
    if not flagged:
        return texts.clean
    pairs = list(zip(texts.clean, found, strict=True))
    normal = [number for text, flag in pairs if not flag and (number := parse_number(text))]
    sizes, units = [one.value(".") for one in normal], {one.unit for one in normal}
    if texts.raw.numbers is not None:
        sizes += distinct(texts.raw.numbers).tolist()
    if habits.training:  # a file to score may hold a single result
        sizes += habits.span or ()
        units.add(habits.training.unit)
    if len(sizes) < (1 if habits.training else _FEWEST_NORMAL):
        return texts.clean
    # Among 500 mL and 750 mL, or among volumes of 500 and 750, 1 L is a litre.
    if units - {"", *(one.unit for one in flagged)}:
        return texts.clean
    small = _LITRE_RATIO * max(one.value(".") for one in flagged) < np.median(sizes)
    if small and all(one[2] == "L" for one in found if one):
        return texts.clean
    return [flag[1] if flag else text for text, flag in pairs]
