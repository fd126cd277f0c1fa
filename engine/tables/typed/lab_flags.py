"""The H, L, * and arrows that laboratories put after a result outside the normal range."""

import re

import numpy as np

from ..numbers import parse_number
from ..values import distinct
from .habits import Habits
from .texts import Texts

_FLAGGED = re.compile(r"(.*\d) ?(?:\(?(?:HH?|LL?)\)?|\*{1,2}|[↑↓])")
_FEWEST_NORMAL = 5  # distinct results without a flag. With fewer, 1L and 2L may be codes
_LITRE_RATIO = 50


def without_flags(texts: Texts, habits: Habits) -> list[str]:
    """The clean texts, less their flags if that is what the letters are."""
    found = [_FLAGGED.fullmatch(text) for text in texts.clean]
    if not any(found) or (habits.training and habits.training.unit):
        return texts.clean
    pairs = list(zip(texts.clean, found, strict=True))
    normal = [number for text, flag in pairs if not flag and (number := parse_number(text))]
    sizes = np.array([one.value(".") for one in normal])
    if texts.raw.numbers is not None:
        sizes = np.append(sizes, distinct(texts.raw.numbers))
    if len(sizes) < (1 if habits.training else _FEWEST_NORMAL) or any(one.unit for one in normal):
        return texts.clean
    flagged = [number.value(".") for one in found if one and (number := parse_number(one[1]))]
    # Among volumes of 500 and 750, 1 L is a litre.
    if _LITRE_RATIO * max(flagged, default=0) < np.median(sizes):
        return texts.clean
    return [flag[1] if flag else text for text, flag in pairs]
