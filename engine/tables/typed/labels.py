"""The labels that SPSS, Stata and R give to codes. A label names a value, and never changes it."""

from collections import Counter
from collections.abc import Mapping

from ..cells import RawColumn
from ..marks import MISSING, UNKNOWN
from ..missing_codes import CODES
from ..numbers import clean, number_text
from ..table import level_key
from ..values import distinct

_LOWEST_CODE = 77  # under it, a labelled end is that of a scale


def level_names(labels: Mapping[str, str], trained: Mapping[str, str]) -> dict[str, str]:
    """A name of its own for each code. Those that were `trained` under the same label keep it."""
    labels = {code: clean(label) for code, label in labels.items()}
    shared = Counter(map(level_key, labels.values()))
    names = dict(trained)
    for code, label in labels.items():
        key = level_key(label)
        if trained.get(code) == label or _means_missing(key, MISSING):
            names[code] = label
        elif key in MISSING:  # a dot or a dash, which fills the steps between a scale's ends
            names[code] = code
        else:
            names[code] = f"{label} ({code})" if shared[key] > 1 else label
    return names


def labelled_missing(raw: RawColumn) -> list[str]:
    """The codes among measurements that are none, such as 98 "Not asked" and 99 "Refused"."""
    labels = {code: level_key(label) for code, label in raw.labels.items()}
    codes = [code for code, key in labels.items() if _means_missing(key, MISSING | UNKNOWN)]
    if not labels or raw.numbers is None:
        return codes
    plain = [one for one in distinct(raw.numbers).tolist() if number_text(one) not in labels]
    for value in sorted(CODES) if plain else ():
        code = number_text(value)
        outside = value > max(plain[-1], _LOWEST_CODE - 1)
        outside |= value < 0 <= plain[0] and str(-int(value)) not in labels  # -3 to 3 is a scale
        # "99 or more" is a top code.
        if outside and code in labels and not any(map(str.isdigit, labels[code])):
            codes.append(code)
    return list(dict.fromkeys(codes))


def _means_missing(key: str, words: frozenset[str]) -> bool:
    return key in words and any(map(str.isalpha, key))
