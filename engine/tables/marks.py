"""The ways in which people and programs write that a value is missing."""

import re
from collections.abc import Collection

from .numbers import canonical, clean
from .table import level_key

# Missing in a column of any kind, unless the other categories show that they are meant.
_MISSING = frozenset(
    {"", "?", "??", "???", ".", "..", "...", "…", "-", "--", "---", "–", "—", "na", "n/a", "n.a."}
    | {"n.a", "n\\a", "<na>", "nan", "nat", "null", "(null)", "<null>", "\\n", "(blank)", "(empty)"}
    | {"missing", "(missing)", "<missing>"}
)
# Missing among numbers and dates, but a real answer among categories.
_NO_VALUE = frozenset({"none", "nil", "x", "*", "**", "/", "_", "nd", "n.d.", "n/d", "nr", "nv"})
# As those, and also never an outcome.
_UNKNOWN = frozenset(
    {"unknown", "unk", "not known", "nk", "not available", "not applicable", "not recorded"}
    | {"not done", "not measured", "not reported", "no data", "no answer", "pending", "refused"}
    | {"don't know", "tbd", "k.a.", "unbekannt", "inconnu", "desconocido", "未知", "不详", "缺失"}
)
_ERROR = re.compile(r"#(?:[^\W\d][\w/¡¿]*[!?]|¡\S+!|¿\S+\?|n/[ad]|nv|#+)|err:\d{3}")
_TAGGED = re.compile(r"\.[a-z_]")  # Stata's and SAS's .a to .z
_REGIONS = frozenset({"eu", "emea", "apac", "latam", "asia", "europe"})


def cell_key(text: str) -> str:
    """What all spellings of one value have in common."""
    return level_key(canonical(clean(text)))


def is_error(key: str) -> bool:
    """A spreadsheet's #DIV/0!, #N/A and the like."""
    return key[:1] in "#e" and bool(_ERROR.fullmatch(key))


def is_missing(key: str) -> bool:
    return key in _MISSING or is_error(key)


def is_unknown(key: str) -> bool:
    return key in _UNKNOWN


def is_no_value(key: str) -> bool:
    """Whether the cell is missing, given that it stands among numbers or dates."""
    return is_missing(key) or key in _NO_VALUE or key in _UNKNOWN or bool(_TAGGED.fullmatch(key))


def literal_marks(texts: Collection[str]) -> tuple[str, ...]:
    """The keys of marks that are categories here: NA beside EU and AS, and - beside +."""
    keys = {level_key(text) for text in texts}
    others = [text for text in texts if not is_missing(level_key(text))]
    codes = len(others) > 1 and all(len(text) == 2 and text.isupper() for text in others)
    regions = (codes and "no" not in keys) or bool(keys & _REGIONS)
    literal = ["na"] if regions and "na" in keys else []
    if keys & {"+", "++", "+++", "1+"}:
        literal += sorted(keys & {"-", "--", "–"})
    return tuple(literal)
