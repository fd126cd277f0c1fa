"""Mapped values in a file that is shared. One that could name a patient is stored as a digest.

The digest is keyed by the data file's bytes. So a name or an ID cannot be found by trying
candidates, and in a file that has changed it stands for no value, never for another patient's.
"""

import hmac

from ..study import Mapped
from .cells import RawColumn
from .marks import NO_VALUE
from .numbers import canonical, clean, number_text
from .source import Source
from .table import level_key
from .values import distinct

_HIDDEN = "hidden:"


def _digest(text: str, key: bytes) -> str:
    plain = canonical(level_key(clean(text))).encode(errors="replace")
    return _HIDDEN + hmac.digest(key, plain, "sha256")[:8].hex()


def revealed(mapped: Mapped, raw: RawColumn, source: Source) -> Mapped:
    """With the column's own values in place of digests. If one is not there, it maps nothing."""
    if not any(text.startswith(_HIDDEN) for text in (mapped.value, mapped.read_as)):
        return mapped
    numbers = () if raw.numbers is None else map(number_text, distinct(raw.numbers).tolist())
    key, texts = source.secret, (*raw.texts, *raw.labels.values(), *numbers)
    known = {_digest(text, key): text for text in reversed(texts)}
    value, read_as = (known.get(text, text) for text in (mapped.value, mapped.read_as))
    if read_as.startswith(_HIDDEN):
        value = read_as
    return Mapped(mapped.column, value, read_as)


def hidden(text: str, source: Source) -> str:
    """A mark for a missing value names nobody, and stays as it is."""
    if text.startswith(_HIDDEN) or level_key(clean(text)) in NO_VALUE:
        return text
    return _digest(text, source.secret)
