"""Opening a file, or pasted cells, as text whose lines all end in a line feed."""

import io
import re
from dataclasses import replace
from typing import NamedTuple, TextIO

import chardet
from msgspec import structs

from ...errors import InputError
from ...language import tr
from ..cells import Cells, Request

_ACCENT = re.compile(rb"[\x80-\xff]")
# In Western text the bytes under C0 are signs, such as ° and £, which stand inside no word.
_LETTER = re.compile(rb"[\xc0-\xff]|[a-z][\x80-\xbf][a-z]|[\x80-\xbf]{2}")
_WORD = re.compile(rb'[^\s,;"]+')
_EVIDENCE = 90  # bytes after the first accent. More rows of digits would only drown it
_SHOWN = 2**16  # bytes, in which to look for words to show
# chardet is made for prose. In rows of digits it finds Thai or Big5, and Western text least of all.
_WESTERN = "cp1252"
_WEIGHTS = {_WESTERN: 1.5, "big5hkscs": 0.15, "cp874": 0.4, "tis-620": 0.4}
_FAINT = 0.004  # a score that digits alone reach. Words give several times as much
_CLOSE = 0.4  # of the best score
_USUAL = ("gb18030", "cp932", "cp1251", "cp1250")  # offered where chardet has nothing to go by


class Text(NamedTuple):
    stream: TextIO
    encoding: str | None
    candidates: tuple[tuple[str, str], ...] = ()  # as Table.encodings

    def described(self, cells: Cells) -> Cells:
        """The cells, with how they were decoded."""
        notes = cells.notes
        if self.candidates:
            note = tr(
                "The encoding is uncertain: the file was read as {used}, but may be {other}. If "
                "letters look wrong, choose it in Import options (--encoding on the command line)."
            )
            notes = (note.format(used=self.encoding, other=self.candidates[1][0]), *notes)
        reading = structs.replace(cells.reading, encoding=self.encoding)
        return replace(cells, reading=reading, notes=notes, encodings=self.candidates)


def open_text(request: Request) -> Text:
    encoding = None if request.source.pasted else request.reading.encoding
    candidates: tuple[tuple[str, str], ...] = ()
    if not (encoding or request.source.pasted):
        candidates = _candidates(request)
        encoding = candidates[0][0]
    try:
        stream = io.TextIOWrapper(io.BytesIO(request.source.content), encoding or "utf-8")
    except LookupError as error:
        raise InputError(tr('"{name}" is not an encoding.').format(name=encoding)) from error
    return Text(stream, encoding, candidates if len(candidates) > 1 else ())


def _candidates(request: Request) -> tuple[tuple[str, str], ...]:
    """The likeliest encoding, then any close one that reads the words otherwise."""
    content = request.source.content
    accent = None if content.isascii() else _ACCENT.search(content)
    start = accent.start() if accent else len(content[:_SHOWN])
    found = chardet.detect_all(
        content,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["cp949"],  # µg is a rare syllable in it; euc_kr reads usual Korean
        max_bytes=start + _EVIDENCE,
        compat_names=False,
        prefer_superset=False,
    )
    scores = {
        name: max(one["confidence"] * _WEIGHTS.get(name, 1), _FAINT * (name == _WESTERN))
        for one in found
        if (name := one["encoding"])
    }
    if not scores:
        raise not_a_table(request)
    best = max(scores, key=scores.__getitem__)
    rivals = [one for one, score in scores.items() if score >= _CLOSE * scores[best]]
    shown = content[content.rfind(b"\n", 0, start) + 1 : start + _SHOWN]
    words = [word for word in dict.fromkeys(_WORD.findall(shown)) if not word.isascii()]
    if scores[best] <= 4 * _FAINT:
        rivals = [*_USUAL, *rivals] if _LETTER.search(shown) else []
    return (len(scores) > 1 and _differing([best, *rivals], words)) or ((best, ""),)


def _differing(encodings: list[str], words: list[bytes]) -> tuple[tuple[str, str], ...]:
    """The encodings that read the words in a way of their own, each with words that show it."""
    readings: dict[tuple[str, ...], str] = {}
    for name in encodings:
        read = tuple(word.decode(name, "replace") for word in words)
        if "\ufffd" not in "".join(read).rstrip("\ufffd"):  # the last word may be cut
            readings.setdefault(read, name)
    telling = [n for n, ways in enumerate(zip(*readings, strict=True)) if len(set(ways)) > 1][:4]
    return tuple(
        (name, ", ".join(read[n][:24] for n in telling)) for read, name in readings.items()
    )


def not_a_table(request: Request) -> InputError:
    message = tr(
        "{name} is not a table in a format that can be opened: it is a binary file, a web page "
        "or a document. Save it as CSV or as an Excel workbook."
    )
    return InputError(message.format(name=request.path.name))
