"""Values that look like a slip for another, and reading them as the user says."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..language import tr
from ..study import Mapped
from .cells import Cells, RawColumn
from .numbers import canonical, clean, number_text
from .table import NameIndex, level_key

_LONG_WORD = 6  # letters. One letter is all that parts "male" from "pale"


class RespeltError(InputError):
    """Values of a second file that may be trained categories. `offers` would map each."""

    def __init__(self, message: str, offers: Sequence[Mapped]) -> None:
        super().__init__(message)
        self.offers = tuple(offers)


def look_alike(value: str, known: Sequence[str]) -> str | None:
    """The known value of which this one seems to be another spelling."""
    key = level_key(value)
    return next((one for one in known if _alike(key, level_key(one))), None)


def _alike(one: str, other: str) -> bool:
    if one.isdigit() and other.isdigit():  # a spreadsheet drops leading zeros
        return one.lstrip("0") == other.lstrip("0")
    if _bare(one) == _bare(other) != "" or _misdecoded(one, other):
        return True
    words, others = one.split(), other.split()
    differing = [pair for pair in zip(words, others, strict=False) if pair[0] != pair[1]]
    return len(words) == len(others) and len(differing) == 1 and _one_slip(*differing[0])


def _bare(key: str) -> str:
    """Without accents, and without what parts its words."""
    letters = unicodedata.normalize("NFKD", key)
    if any(letter.isdigit() for letter in letters):  # 1-2 is not 12
        return "".join(one for one in letters if not unicodedata.combining(one))
    bare = "".join(one for one in letters if not unicodedata.combining(one) and one not in " _")
    return bare[:1] + bare[1:-1].replace("-", "") + bare[1:][-1:]  # Rh- is not Rh


def _misdecoded(one: str, other: str) -> bool:
    """Whether they differ only where one has an accent, as sévčre and sévère do."""
    if len(one) != len(other) or not any(letter.isascii() and letter.isalpha() for letter in one):
        return False
    pairs = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    latin = all(unicodedata.east_asian_width(letter) != "W" for letter in one + other)
    return latin and 2 * len(pairs) < len(one) and not any((a + b).isascii() for a, b in pairs)


def _one_slip(one: str, other: str) -> bool:
    """One letter changed, added, dropped or swapped with the next, in a long word."""
    short, long = sorted((_bare(one), _bare(other)), key=len)
    if len(long) < _LONG_WORD or not (short + long).isalpha():
        return False
    at = next((n for n, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :] and (at > 0 or long[0] != "a")  # as in "atypical"
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return swapped or short[at + 1 :] == long[at + 1 :]


def with_mapped(cells: Cells, mapped: Sequence[Mapped]) -> Cells:
    if not mapped:
        return cells
    columns, notes = list(cells.columns), list(cells.notes)
    index = NameIndex([column.name for column in columns])
    for one in mapped:
        position = index.require(one.column)
        columns[position], count = _mapped(columns[position], one)
        if not count:
            message = tr('"{name}" has no value "{value}" to map.')
            raise InputError(message.format(name=one.column, value=one.value))
        if one.value != one.read_as:
            note = tr("Cells that were mapped to another value: {name} ({count:,}).")
            notes.append(note.format(name=columns[position].name, count=count))
    return replace(cells, columns=tuple(columns), notes=tuple(notes))


def _mapped(raw: RawColumn, mapped: Mapped) -> tuple[RawColumn, int]:
    """The column with the value replaced, and how many cells held it."""
    key = level_key(clean(mapped.value))
    keys = {key, *(code for code, label in raw.labels.items() if level_key(label) == key)}
    rows = raw.holding([level_key(clean(text)) in keys for text in raw.texts])
    numbers = raw.numbers
    if numbers is not None:
        plain = set(map(canonical, keys))
        rows |= np.isin(numbers, [one for one in np.unique(numbers) if number_text(one) in plain])
        numbers = np.where(rows, np.nan, numbers)
    if mapped.value != mapped.read_as:
        codes = np.where(rows, len(raw.texts), -1 if raw.codes is None else raw.codes)
        raw = replace(raw, numbers=numbers, codes=codes, texts=(*raw.texts, mapped.read_as))
    return raw.take(slice(None)), int(np.count_nonzero(rows))
