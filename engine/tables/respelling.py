"""Values that look like a slip for another, and reading them as the user says."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec import structs

from ..errors import InputError
from ..language import tr
from ..study import Mapped, Reading
from .cells import Cells, RawColumn
from .hidden_values import revealed
from .numbers import canonical, clean, number_text
from .source import Source
from .table import Column, NameIndex, level_key, listed

_LONG_WORD = 6  # letters. One letter is all that parts "male" from "pale"
_LONGEST = 60  # letters of a value that are compared
_ACCENT = re.compile("[\u0300-\u036f]")
_FOREIGN = re.compile(r"(?:[^\x00-\x7f]|\?)+")
_NO_ACCENT = re.compile("[\u0370-\u03ff\u2190-\ud7ff]")  # Greek, signs, Chinese, Japanese, Korean


class RespeltError(InputError):
    """Values of a second file that may be trained categories. `offers` would map each."""

    def __init__(self, message: str, offers: Sequence[Mapped]) -> None:
        super().__init__(message)
        self.offers = tuple(offers)


def refuse_respelt(pairs: Iterable[tuple[Column, Sequence[str]]], reading: Reading) -> None:
    """Each pair is a column of a second file, and the categories that it had in training."""
    confirmed = {(level_key(one.column), level_key(one.read_as)) for one in reading.mapped}
    offers = [
        Mapped(column.name, value, known)
        for column, levels in pairs
        for value, known in look_alikes(column.levels, levels).items()
        if (level_key(column.name), level_key(value)) not in confirmed
    ]
    if offers:
        message = tr(
            'In "{one.column}", "{one.value}" was not met in training, but looks like '
            '"{one.read_as}". Map it to that, or to itself if it is another category (on the '
            'command line, --map "{one.column}" "{one.value}" "{one.read_as}"; --test-map for a '
            "test file)."
        ).format(one=offers[0])
        if others := [f'"{one.value}" ({one.column})' for one in offers[1:]]:
            message += " " + tr("The same goes for {values}.").format(values=listed(others))
        raise RespeltError(message, offers)


def look_alikes(values: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Each new value that seems to be another spelling of a known one, with that one."""
    keys = {level_key(one): one for one in known}
    new = [value for value in values if level_key(value) not in keys]
    # Comparing every pair would take too long where there are thousands.
    by_trace: dict[str, list[str]] = {}
    for key in keys if new else ():
        for trace in _traces(key):
            by_trace.setdefault(trace, []).append(key)
    found = {}
    for value in new:
        key = level_key(value)
        with suppress(UnicodeError):  # sÃ©vÃ¨re is UTF-8 that was saved again as Western text
            key = level_key(value.encode("cp1252").decode())
        near = (other for trace in _traces(key) for other in by_trace.get(trace, ()))
        if like := next((other for other in near if _alike(key, other)), None):
            found[value] = keys[like]
    return found


def _traces(key: str) -> list[str]:
    """Two spellings of one value share at least one of these."""
    bare = _bare(key)[:_LONGEST]
    shorter = [bare[:at] + bare[at + 1 :] for at in range(len(bare))]
    return [bare, canonical(key), _unaccented(key), *shorter]


def _alike(one: str, other: str) -> bool:
    if canonical(one) == canonical(other):  # a spreadsheet drops the zeros of 01882 and 345.10
        return True
    if _bare(one) == _bare(other) != "" or _misdecoded(one, other):
        return True
    words, others = one.split(), other.split()
    differing = [pair for pair in zip(words, others, strict=False) if pair[0] != pair[1]]
    return len(words) == len(others) and len(differing) == 1 and _one_slip(*differing[0])


def _bare(key: str) -> str:
    """Without accents, and without what parts its words."""
    bare = "".join(one for one in unicodedata.normalize("NFKD", key) if not _ACCENT.match(one))
    if any(letter.isdigit() for letter in bare):  # 1-2 is not 12
        return bare
    return re.sub(r"[ _]|(?<=.)-(?=.)", "", bare)  # Rh- is not Rh


def _unaccented(key: str) -> str:
    """With one mark in place of each run of letters that are not ASCII, or are lost."""
    return _FOREIGN.sub("?", key)


def _misdecoded(one: str, other: str) -> bool:
    """Whether they differ only where both have an accent, as sévčre, s?v?re and sévère do."""
    plain = _unaccented(one)
    letters = sum(letter.isalpha() for letter in plain)
    meant = _NO_ACCENT.search(one) and _NO_ACCENT.search(other)  # I级 is not I期, nor ≥ ≤
    return plain == _unaccented(other) and letters >= plain.count("?") > 0 and not meant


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


def with_mapped(cells: Cells, mapped: Sequence[Mapped], source: Source) -> Cells:
    if not mapped:
        return cells
    columns, notes = list(cells.columns), list(cells.notes)
    index = NameIndex([column.name for column in columns])
    applied, counts = [], []
    for stated in mapped:
        position = index.require(stated.column)
        one = revealed(stated, columns[position], source)
        columns[position], count = _mapped(columns[position], one)
        applied.append(one)
        counts.append(count)
        if one.value != one.read_as or not count:  # none: the file may have been corrected since
            note = tr("Cells that were mapped to another value: {name} ({count:,}).")
            notes.append(note.format(name=columns[position].name, count=count))
    reading = structs.replace(cells.reading, mapped=tuple(applied))
    cells = replace(cells, columns=tuple(columns), reading=reading, notes=tuple(notes))
    return replace(cells, mapped_counts=tuple(counts))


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
