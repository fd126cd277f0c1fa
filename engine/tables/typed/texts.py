"""A column's distinct texts, cleaned, and sorted into those that are missing and the rest."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

import numpy as np

from ...arrays import Bools
from ...language import tr
from ...progress import Progress
from ..cells import RawColumn
from ..marks import cell_key, is_error
from ..numbers import clean
from ..table import CellRules, level_key
from .remarks import Remarks

Parsed = TypeVar("Parsed")

_STEP = 20_000  # texts between two reports of progress
_UNTIDY = re.compile(r"""[^!#-&(-~ \n]|  |\n | \n|\.\n""")


class Texts:
    def __init__(
        self, raw: RawColumn, rules: CellRules, marks: Collection[str], progress: Progress
    ) -> None:
        """`marks` are the keys that stand for a missing value in this kind of column."""
        self.raw, self._progress = raw, progress
        self.counts = raw.text_counts()
        joined = "\n".join(("", *raw.texts, ""))
        # A million IDs or times are nearly always tidy, and one search shows it for all of them.
        if joined.count("\n") == len(raw.texts) + 1 and not _UNTIDY.search(joined):
            self.clean, self.keys = list(raw.texts), joined.lower().split("\n")[1:-1]
        else:
            self.clean = self.each(clean, raw.texts)
            self.keys = self.each(level_key, self.clean)
        self.errors = self.among([key for key in self.keys if key[:1] in "#e" and is_error(key)])
        self.marked = self.among(marks)
        key_of = level_key if rules.keeps_spelling else cell_key
        self.coded = self.among({key_of(code) for code in rules.missing_codes})

    @property
    def missing(self) -> Bools:
        return self.errors | self.marked | self.coded

    def among(self, keys: Collection[str]) -> Bools:
        found = set(keys).intersection(self.keys) if keys else ()
        if not found:
            return np.zeros(len(self.keys), bool)
        return np.array([key in found for key in self.keys], bool)

    def each(self, function: Callable[[str], Parsed], texts: Sequence[str]) -> list[Parsed]:
        results: list[Parsed] = []
        for start in range(0, len(texts), _STEP):
            if start:
                self._progress(tr("Working out the columns"), start / len(texts))
            results += map(function, texts[start : start + _STEP])
        return results

    def remarks(self) -> Remarks:
        remarks, raw = Remarks(), self.raw
        marks = self.marked & ~self.among([""])
        remarks.texts(tr("Marks such as NA or ? were read as missing"), raw, marks)
        remarks.texts(
            tr("Spreadsheet errors such as #DIV/0! were read as missing"), raw, self.errors
        )
        return remarks

    def remark_coded(self, remarks: Remarks, other_rows: Bools) -> None:
        rows = other_rows | self.raw.holding(self.coded)
        remarks.rows(tr("Missing codes were read as missing"), rows)


def spaced_sample(texts: Sequence[str], size: int) -> list[str]:
    """About `size` clean texts from all over a column."""
    return [clean(text) for text in texts[:: max(1, len(texts) // size)]]


def seldom_parses(raw: RawColumn, parser: Callable[[str], object]) -> bool:
    """Spares a long column of names from being tried, one by one, as numbers or dates."""
    if len(raw.texts) < 200 or raw.numbers is not None:
        return False
    sample = spaced_sample(raw.texts, 100)
    return 4 * sum(parser(text) is not None for text in sample) < len(sample)
