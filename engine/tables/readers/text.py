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
_WORD = re.compile(rb"[^\s,;|\"\x80-\xff]{0,20}[\x80-\xff][^\s,;\"]{0,20}")
_EVIDENCE = 8192  # bytes from the first accent on. More rows of digits would only drown it
# chardet is made for prose, and takes every encoding to be as likely as any other. In a table it
# has a few words to go by, and finds Thai in a pound sign.
_PRIOR = {"cp1252": 2.6, "cp874": 0.2, "tis-620": 0.2, "cp1255": 0.5, "big5hkscs": 0.7}
_CLOSE = 0.5  # of the best score
_FAINT = 0.005  # a score that digits alone can reach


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
    start = accent.start() if accent else 0
    found = chardet.detect_all(
        content,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=start + _EVIDENCE,
        compat_names=False,
        prefer_superset=False,
    )
    scores = {
        name: one["confidence"] * _PRIOR.get(name, 1) for one in found if (name := one["encoding"])
    }
    if not scores:
        raise not_a_table(request)
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    faint = scores[best] < _FAINT and best != "cp1252"
    rivals = [one for one in others if faint or scores[one] >= _CLOSE * scores[best]]
    words = dict.fromkeys(_WORD.findall(content, max(start - 20, 0), start + 8 * _EVIDENCE))
    readings: dict[tuple[str, ...], str] = {}
    for name in best, *rivals:
        readings.setdefault(tuple(word.decode(name, "replace") for word in words), name)
    # The words on which the encodings disagree are those that let the user choose.
    telling = [n for n, ways in enumerate(zip(*readings, strict=True)) if len(set(ways)) > 1][:5]
    return tuple((name, ", ".join(read[n] for n in telling)) for read, name in readings.items())[:4]


def not_a_table(request: Request) -> InputError:
    message = tr(
        "{name} is not a table in a format that can be opened: it is a binary file, a web page "
        "or a document. Save it as CSV or as an Excel workbook."
    )
    return InputError(message.format(name=request.path.name))
