"""Numbers as people write them."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .table import Mark

# Whole numbers of more digits lose some in a float, and two patients could become one.
EXACT_DIGITS = 15

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?", re.ASCII)
_THOUSAND = re.compile(r"[1-9]\d{0,2},\d{3}")
_LOOKALIKES = str.maketrans("−–‐‑－＋’＜＞％，．０１２３４５６７８９", "-----+'<>%,.0123456789")
_CURRENCY = r"[$€£¥₹]|R\$|US\$|USD|EUR|GBP|CHF"
# Such as kg, mm Hg, /min, mg/dL, x10^9/L and mL/min/1.73m2.
_MEASURE = (
    r"(?:mm Hg|y\.o\.?|°? ?[^\W\d_]{1,8}|[x×] ?10[\^*]?\w\w?(?=/)|(?=/(?:min|[uµμ]?[lL]|mm)))"
    r"(?:/(?:1[.,]73 ?)?[^\W_]{1,5}){0,2}"
)
_DRESSED = re.compile(
    rf"(?P<limit>[<>]=?|=[<>]|[≤≥])? ?(?P<sign>[+-]?) ?(?P<currency>{_CURRENCY})? ?(?P<late>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]{0,40}[0-9])?\.?)(?P<power>[eE][+-]?[0-9]{1,3})?"
    rf"(?P<after>[+-])? ?(?P<unit>%|‰|{_CURRENCY}|{_MEASURE}|°)?"
)
_GROUPED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}


class NumberByMark(NamedTuple):
    """A cell's value under each decimal mark; NaN where it cannot be written with that mark."""

    point: float
    comma: float
    unit: str = ""
    limit: bool = False  # written as <0.5 or 90+

    @property
    def proves(self) -> Mark | None:
        if math.isnan(self.point):
            return ","
        return "." if math.isnan(self.comma) else None

    @property
    def ambiguous(self) -> bool:
        return self.proves is None and self.point != self.comma

    def value(self, decimal: Mark) -> float:
        return self.point if (self.proves or decimal) == "." else self.comma


def clean(text: str) -> str:
    """A cell without padding, invisible characters and stray quotes."""
    if not text.isascii():
        text = text.replace("\ufeff", "").replace("\u200b", "").replace("\u200e", "")
    text = " ".join(text.split())
    if text.startswith('="'):  # how exports stop a spreadsheet from dropping leading zeros
        text = text[1:]
    for quote in "\"'":
        if quote in text and quote not in text.strip(quote):
            text = text.strip(quote).strip()
    return text


@lru_cache(maxsize=4096)
def parse_number(text: str) -> NumberByMark | None:
    """Read a clean cell, if it is a number in any spelling."""
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
    if (
        text.startswith("(") and text.endswith(")") and not text[-2].isalpha()
    ):  # an accountant's minus
        text = "-" + text[1:-1]
    found = _DRESSED.fullmatch(text)
    if found is None or (found["digits"].isdigit() and len(found["digits"]) > EXACT_DIGITS):
        return None
    sign = -1 if "-" in (found["sign"], found["late"], found["after"]) else 1
    point, comma = (sign * _value(found["digits"], found["power"] or "", mark) for mark in ".,")
    if math.isnan(point) and math.isnan(comma):
        return None
    if found["power"] and not (math.isnan(point) or math.isnan(comma)):  # never has thousands
        point, comma = (
            (math.nan, comma) if "," in text else (point, math.nan if "." in text else comma)
        )
    unit = (found["currency"] or found["unit"] or "").replace(" ", "").casefold()
    return NumberByMark(point, comma, unit, bool(found["limit"]) or found["after"] == "+")


def _value(digits: str, power: str, mark: str) -> float:
    found = _GROUPED[mark].fullmatch(digits)
    if found is None:
        return math.nan
    return float(f"0{re.sub(r'[^0-9]', '', found[1])}.{found[2] or 0}{power}")


def proven_mark(marks: Iterable[Mark | None]) -> Mark | None:
    """The one decimal mark that there is evidence for, if there is just one."""
    proven = {mark for mark in marks if mark}
    return proven.pop() if len(proven) == 1 else None


def is_plain(text: str) -> bool:
    """Whether any program would read the cell as a number, and lose nothing."""
    return bool(_PLAIN.fullmatch(text)) and not (text.isdigit() and len(text) > EXACT_DIGITS)


def number_text(value: float) -> str:
    return f"{value + 0.0:.15g}"  # adding zero turns -0 into 0


def canonical(text: str) -> str:
    """One spelling for 1, 1.0, 1,0, +1 and 01. Any other clean cell stays as it is."""
    if text[:1] not in "0123456789+-−.":
        return text
    if _THOUSAND.fullmatch(text):
        return text
    pointed = text.replace(",", ".", 1).replace("−", "-", 1)
    # As a category, 1E3 is a code and not a thousand.
    if not is_plain(pointed) or ("e" in pointed.lower() and "." not in pointed):
        return text
    return number_text(float(pointed))
