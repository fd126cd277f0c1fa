"""Which of an outcome's two values is the event."""

import re
from collections.abc import Collection

from .marks import NO_WORDS, YES_WORDS, cell_key
from .values import name_words

YES = frozenset(f"{YES_WORDS} t positive pos + present checked 是 有 阳性 да".split())
NO = frozenset(f"{NO_WORDS} -1 f negative neg - absent unchecked 否 无 阴性 нет".split())
_NEGATIONS = ("not", "no", "non")


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:non|un)?(?:{english})\b|{chinese}")


# Values that only an outcome has.
_FATAL = _words(
    "dead|deaths?|die[ds]?|deceased|expired|fatal|malignant|malignancy|relapsed?|recurr(?:ed|ence)"
    "|progress(?:ed|ion)|readmitted",
    "死|[恶惡]性|[复復][发發]|[进進]展|[恶惡]化",
)
_SPARED = _words(
    "alive|living|live[ds]?|surviv(?:ed|al|or|ors|e)|benign|recovered|cured|remission|censored",
    "存活|生存|[幸倖]存|良性|治[愈癒]|痊[愈癒]|好[转轉]|[缓緩]解",
)
# These tell which value is the event, but a predictor has them as often.
_BAD = _words(
    "bad|poor|worse|abnormal|sick|ill|diseased?|cancer|tumou?r|cases?|fail(?:ed|ure)?|event",
    "不良|差|[异異]常|患病|病例|失[败敗]|癌",
)
_GOOD = _words(
    "good|favou?rable|better|normal|healthy|well|controls?|success|discharged|improved",
    "良好|正常|健康|[对對]照|成功|出院",
)
_NEGATED = re.compile(r"\b(?:not?|never|without|free|(?:non|un)\w*)\b|[未无無非没沒]")


def proposed_events(counts: dict[str, int]) -> list[str]:
    """Of two values the yes-like one, else the bad one, else the rarer. Of more, none."""
    keys = {value: cell_key(value) for value in counts}
    yes = [value for value, key in keys.items() if key in YES]
    no = [value for value, key in keys.items() if key in NO or _negates(key, keys.values())]
    if len(counts) > 2:
        spellings_of_two = len(yes) + len(no) == len(counts) and not {"0", "-1"} <= set(no)
        return yes if spellings_of_two and no else []
    if len(yes) == 1 and (no or keys[yes[0]] != "t"):
        return yes
    if set(keys.values()) == {"m", "b"}:  # malignant and benign
        return [value for value, key in keys.items() if key == "m"]
    if len(set(map(gravity, counts))) == 2:
        return [max(counts, key=gravity)]
    if len(no) == 1 and keys[no[0]] not in ("f", "n"):  # F may be female, and N normal
        return [value for value in counts if value not in no]
    return [min(reversed(counts), key=counts.__getitem__)]


def gravity(value: str) -> int:
    """2 for "dead" and -2 for "alive"; 1 for "poor" and -1 for "good"; 0 if it says neither."""
    text = " ".join(name_words(value[:80]))
    weights = {_FATAL: 2, _SPARED: -2, _BAD: 1, _GOOD: -1}
    found = [(one, weight) for words, weight in weights.items() if (one := words.search(text))]
    if not found:
        return 0
    # The first word decides, as in "alive with recurrence" and "dead, no tumour".
    word, weight = min(found, key=lambda pair: pair[0].start())
    negated = _NEGATED.search(text[: word.end()]) or text[word.end() :].startswith(" free")
    return -weight if negated else weight


def _negates(key: str, keys: Collection[str]) -> bool:
    """Whether this is "notckd" beside "ckd", or "no chd" beside "chd"."""
    return any(key.startswith(no) and key[len(no) :].lstrip(" -_") in keys for no in _NEGATIONS)
