"""The ways in which people and programs write that a value is missing, as level keys."""

import re
from collections.abc import Collection
from string import ascii_lowercase

from .numbers import canonical, clean
from .table import level_key

# Missing in a column of any kind, unless the other categories show that they are meant.
MISSING = frozenset(
    {"", "?", "??", "???", ".", "..", "...", "-", "--", "---", "na", "n/a", "n.a", "n\\a", "<na>"}
    | {"nan", "nat", "null", "(null)", "<null>", "\\n", "(blank)", "(empty)", "missing"}
    | {"(missing)", "<missing>"}
)
# A real answer among categories, but never an outcome, a number or a date.
UNKNOWN = frozenset(
    {"unknown", "unk", "not known", "nk", "not available", "not applicable", "not recorded"}
    | {"not done", "not measured", "not reported", "no data", "no answer", "pending", "refused"}
    | {"don't know", "tbd", "k.a", "unbekannt", "inconnu", "desconocido", "未知", "不详", "缺失"}
)
# Missing among numbers and dates. The last are Stata's and SAS's .a to .z.
NO_VALUE = (
    MISSING
    | UNKNOWN
    | {"none", "nil", "x", "*", "**", "/", "_", "nd", "n.d", "n/d", "nr", "nv", "#"}
    | {f".{letter}" for letter in ascii_lowercase}
)
YES_WORDS = "yes y true 1 ja oui si sí sì sim wahr vrai"
NO_WORDS = "no n false 0 nein non não nee falsch faux"
# The words for each of a question's two answers.
_ANSWERS = tuple(
    {word: words.split()[0] for words in question for word in words.split()}
    for question in (
        (YES_WORDS, NO_WORDS),
        ("positive pos", "negative neg"),
        ("female f woman", "male m man"),
    )
)
_ERROR = re.compile(r"#(?:[^\W\d][\w/¡¿]*[!?]|¡\S+!|¿\S+\?|n/[ad]|nv|getting_data|#+)|err:\d{3}")
_REGIONS = frozenset({"eu", "emea", "apac", "latam", "asia", "europe"})


def cell_key(text: str) -> str:
    """What all spellings of one value have in common."""
    return level_key(canonical(clean(text)))


def two_answers(keys: Collection[str]) -> dict[str, str]:
    """Each key's answer, if all are words for the same two, such as Y, yes and no. Else nothing."""
    given = set(keys) - MISSING - UNKNOWN
    words = next((words for words in _ANSWERS if given <= words.keys()), {})
    return {key: words[key] for key in given & words.keys()}


def is_error(key: str) -> bool:
    """A spreadsheet's #DIV/0!, #N/A and the like."""
    return bool(_ERROR.fullmatch(key))


def literal_marks(texts: Collection[str]) -> set[str]:
    """The marks that are categories here: NA beside EU and AS, and - beside +."""
    keys = {level_key(text) for text in texts}
    others = [text for text in texts if level_key(text) not in MISSING]
    codes = len(others) > 1 and all(len(text) == 2 and text.isupper() for text in others)
    literal = {"na"} if (codes and "no" not in keys) or keys & _REGIONS else set()
    if keys & {"+", "++", "+++", "1+"}:
        literal |= {"-", "--"}
    return literal & keys
