"""Putting a finished sentence into another language, by finding the template that it came from.

Files hold their sentences in English, and as plain strings. What fills a template's fields is
the user's own, and is carried over as it stands.
"""

import re
from collections.abc import Mapping
from functools import cache

from .language import catalogue

_FIELD = re.compile(r"\{([^{}:]*)(:[^{}]*)?\}")  # its name and its format
_NUMBER = r"[-+−]?\d[\d,.e+-]*%?"
_NUMBERS = ("count", "row", "folds", "repeats", "sites")  # fields that have no format to say so
# Fields that the program fills with its own words.
_OWN_WORDS = ("cause", "note", "rows", "which", "order", "remark", "horizon", "longest", "time")
_CLASSES = ("name", "event")  # fields that may hold the name of a class
_MORE = "{shown} and {count:,} more"  # ends any list
_PLACES = ("1 cell, row {row}", "{count:,} cells, from row {row}")  # in brackets, after a column
_STOPS = tuple(".?。？")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?。？]) ")


class Restater:
    """From one language to another. `classes` maps the names of classes between the two."""

    def __init__(self, source: str, target: str, classes: Mapping[str, str]) -> None:
        self._source, self._target, self._classes = source, target, classes
        self._found: dict[str, tuple[int, str]] = {}

    def __call__(self, text: str) -> str:
        """What fits no template stays as it is."""
        return self._best(text)[1]

    def _best(self, text: str) -> tuple[int, str]:
        """The reading whose templates account for most letters, with the number of those."""
        if text not in self._found:
            self._found[text] = 0, text
            readings = [(0, text), *self._as_one(text)]
            for gap in _BETWEEN_SENTENCES.finditer(text):
                if firsts := self._as_one(text[: gap.start()]):
                    (count, first), (more, rest) = max(firsts), self._best(text[gap.end() :])
                    readings.append((count + more, f"{first} {rest}"))
            self._found[text] = max(readings, key=lambda reading: reading[0])
        return self._found[text]

    def _as_one(self, text: str) -> list[tuple[int, str]]:
        ended = text.endswith(_STOPS)
        return [
            reading
            for english, longest, ends in _templates(self._source)
            if longest in text and (ends or not ended) and (reading := self._fill(english, text))
        ]

    def _fill(self, english: str, text: str) -> tuple[int, str] | None:
        template = catalogue(self._source).get(english, english)
        found = _pattern(template).fullmatch(text)
        if not found:
            return None
        own, nested, values = _FIELD.sub("", template), 0, {}
        for (name, _), value in zip(_FIELD.findall(template), found.groups(), strict=True):
            more, values[name] = self._field(name, value)
            nested += more
        if not (nested or any(map(str.isalpha, own))):  # punctuation alone fits any text
            return None
        wanted = catalogue(self._target).get(english, english)
        return len(own) + nested, _FIELD.sub(lambda field: values[field[1]], wanted)

    def _field(self, name: str, value: str) -> tuple[int, str]:
        if name in _OWN_WORDS:
            return self._best(value)
        if name in _CLASSES:
            return 0, self._classes.get(value, value)
        if name == "places":
            value = re.sub(r"(?<=\()[^()]+(?=\))", lambda found: self._place(found[0]), value)
        return (name != "shown" and self._fill(_MORE, value)) or (0, value)

    def _place(self, text: str) -> str:
        return next((found[1] for one in _PLACES if (found := self._fill(one, text))), text)


@cache
def _templates(code: str) -> list[tuple[str, str, bool]]:
    """Each English template with its longest piece in a language, and whether a stop can end it."""
    found = []
    for english in catalogue("zh_CN"):  # every catalogue has the same keys
        template = catalogue(code).get(english, english)
        ends = template.endswith((*_STOPS, "{cause}", "{note}"))
        found.append((english, max(_FIELD.split(template)[::3], key=len), ends))
    return found


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = map(re.escape, _FIELD.split(template)[::3])
    fields = [
        f"({_NUMBER})" if spec or name in _NUMBERS else "(.*?)"
        for name, spec in _FIELD.findall(template)
    ]
    return re.compile("".join(map(str.__add__, pieces, [*fields, ""])), re.DOTALL)
