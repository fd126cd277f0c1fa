"""The unit that a column's numbers are written with, and numbers that are on another scale."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...language import tr
from ..numbers import NumberByMark
from .habits import Habits
from .texts import Texts

Parsed = Sequence[NumberByMark | None]  # one for each distinct text

MEASURED = 10  # distinct values from which numbers are a measurement rather than codes
STRAY_SHARE = 0.05
_LEEWAY = 1.25
_SHORT_TIME = re.compile(r"(?:month|mth|mo|week|wk|day|hour|hr)s?")


def column_unit(texts: Texts, parsed: Parsed, habits: Habits, insist: bool) -> str:
    units = Counter(one.unit for one in parsed if one and one.unit)
    if habits.training and habits.training.unit in units:
        return habits.training.unit
    if not units:
        return ""
    unit, spellings = units.most_common(1)[0]
    if units.total() - spellings > STRAY_SHARE * spellings:
        return ""
    bare = sum(1 for one in parsed if one and not one.unit) + texts.raw.number_count()
    usual = spellings >= max(bare, MEASURED / 2) or (insist and not bare and not habits.typed_in)
    spaced = any(" " in text for text, one in zip(texts.clean, parsed, strict=True) if one)
    occasional = spaced and bare >= MEASURED and _on_one_scale(texts, parsed, unit)
    return unit if not unit.isalpha() or usual or occasional else ""


def _on_one_scale(texts: Texts, parsed: Parsed, unit: str) -> bool:
    """Whether the few numbers with a unit are like the rest. Among 500 and 750, 1 L is not."""
    if _SHORT_TIME.fullmatch(unit):  # an infant among ages in years
        return unit.removesuffix("s") in texts.raw.name.casefold()
    dressed = [one.value(".") for one in parsed if one and one.unit]
    bare = [one.value(".") for one in parsed if one and not one.unit]
    sizes = np.abs(bare if texts.raw.numbers is None else np.append(texts.raw.numbers, bare))
    sizes = sizes[sizes > 0]
    middle = np.median(np.abs(dressed))
    return bool(len(sizes) and sizes.min() / _LEEWAY <= middle <= sizes.max() * _LEEWAY)


def fractions_among_percentages(texts: Texts, parsed: Parsed, values: Floats) -> str:
    """A spreadsheet holds 0.45 where it shows 45%, but holds >55% as it is written."""
    dressed = [bool(one and one.unit) for one in parsed]
    rows = texts.raw.holding(dressed)
    bare = np.abs(values[~rows & ~np.isnan(values)])
    if not (np.any(bare % 1) and bare.max() <= 1 and np.any(values[rows] > 1)):
        return ""
    doubt = tr(
        'In "{name}", {text} stands among fractions such as {fraction:g}, so the scale is unclear. '
        "Write them all in one way."
    )
    example = texts.clean[dressed.index(True)]
    return doubt.format(name=texts.raw.name, text=example, fraction=bare[bare % 1 > 0][0])


def check_unit(name: str, values: Floats, unit: str, trained: str, typed_in: bool) -> None:
    """Refuse numbers that may be on another scale than the one that the model learnt."""
    if unit == trained:
        return
    # A spreadsheet shows 45% and holds 0.45.
    known = values[~np.isnan(values)]
    fractions = trained == "%" and not typed_in and np.all(np.abs(known) <= 1) and np.any(known % 1)
    if unit == "%" or (unit and trained) or fractions:
        message = tr(
            '"{name}" is written {now} here, but was {then} in training, so the scale may differ. '
            "Write it as in training."
        )
        now, then = (
            tr("with {unit}").format(unit=one) if one else tr("as plain numbers")
            for one in (unit, trained)
        )
        raise InputError(message.format(name=name, now=now, then=then))
