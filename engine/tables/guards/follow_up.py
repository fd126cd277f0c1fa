"""Follow-up times, and the other outcomes that are recorded beside them."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...language import tr
from ..table import Column
from ..values import distinct, name_words
from .afterwards import sounds_earlier
from .agreement import examined
from .alone import signed_aucs
from .durations import PLAIN_AUC, TELLING_AUC, ends_early, starts_at_once

# A heading only lowers the evidence that the values must give.
_SPAN = re.compile(
    r"\b(?:\w*time|days?|weeks?|months?|mos?|years?|yrs?|dur\w*|stay|los|fup?"
    r"|\w*(?:zeit|dauer|tijd)|tage|monate|temps|jours|mois|suivi|d[ée]lai|t[ie]e?mpo|d[ií]as"
    r"|meses|mesi|giorni|seguim\w+|время|дн(?:и|ей)|месяц\w*)\b|时间|時間|期間|随访|天数|月数"
)
_NO_SPAN = re.compile(r"\b(?:age|old|per|pack|since|before|prothrombin)\b")
_BARE_SPANS = ("time", "days", "months")  # that do not say of what
_RARELY_ENDS = 0.6  # a first class that is commoner than this is no event that ends follow-up
_MOST_PAIRED = 50  # columns


def speaks_of_time(heading: str) -> bool:
    words = " ".join(name_words(heading))
    return bool(_SPAN.search(words)) and not _NO_SPAN.search(words)


def find_follow_up(
    columns: Sequence[Column], aucs: Floats, rows: Ints, labels: Ints
) -> list[Column]:
    """The columns that look like the outcome's follow-up time."""
    classes = np.unique(labels)
    usual = 0 if np.bincount(labels).argmax() == 0 else None
    found = []
    for at in np.flatnonzero(aucs >= TELLING_AUC).tolist():
        column = columns[at]
        if column.kind != "number" or (column.low or 0) < 0 or sounds_earlier(column.name):
            continue
        hinted = speaks_of_time(column.name)
        if not hinted and (aucs[at] < PLAIN_AUC or "age" in name_words(column.name)):
            continue
        # Any class may end it, as "alive" may be the event. But a delay in care is short in those
        # who did well, so for the usual outcome a heading counts for nothing.
        bare = " ".join(name_words(column.name)) in _BARE_SPANS
        if bare or any(
            ends_early(column.values[rows], labels == label, hinted and label != usual)
            for label in classes
            if hinted or label != usual or np.mean(labels == usual) < _RARELY_ENDS
        ):
            found.append(column)
    return found + [one for one in _nested_times(columns, rows, labels) if one not in found]


def _nested_times(columns: Sequence[Column], rows: Ints, labels: Ints) -> list[Column]:
    """Pairs of times that are equal, except in the rows where a status says that one ended."""
    rows, labels = rows[:2_000], labels[:2_000]
    statuses, times = [labels == label for label in np.unique(labels)], []
    for column in examined(columns):
        values = column.values[rows]
        found = distinct(values)
        if len(found) == 2:
            statuses += [values == value for value in found]
        elif column.kind == "number" and len(found) >= 20 and found[0] >= 0:
            times += [(column, values)] * starts_at_once(values[~np.isnan(values)])
    nested = []
    for (short, sooner), (long, later) in permutations(times[:_MOST_PAIRED], 2):
        equal = (sooner == later) & (later > 0)
        if equal.mean() < 0.2 or np.mean(sooner > later) > 0.02 or sounds_earlier(long.name):
            continue
        if any(_marks_the_sooner(marked, sooner, later) for marked in statuses):
            nested += [short, long]
    return list(dict.fromkeys(nested))


def _marks_the_sooner(marked: Bools, time: Floats, other: Floats) -> bool:
    sooner, equal = time < other, time == other
    if sooner.sum() < 10 or equal.mean() < 0.1:
        return False
    # Nearly all of those rows are marked, and not because nearly every row is.
    return bool(marked[sooner].mean() >= 0.95 and marked[equal].mean() < 0.75)


def find_sisters(
    columns: Sequence[Column], times: Sequence[Column], rows: Ints, labels: Ints
) -> tuple[list[Column], Mapping[str, str]]:
    """Further follow-up times, and the reason against each column that is such a time's status."""
    if not times:
        return [], {}
    times, nearby = times[:10], examined(columns)
    numbers = [one for one in nearby if one.kind == "number" and one not in times]
    sisters = [
        one for one in numbers if any(_in_step(one.values[rows], t.values[rows]) for t in times)
    ]
    times = [*times, *sisters][:20]
    statuses = {}
    for column in nearby:
        values = column.values[rows]
        if len(found := distinct(values)) != 2:
            continue
        for time in times:
            others = [other.values[rows] for other in times if other is not time]
            if _share_a_stem(column, time, columns) or any(
                _ends_it(values == value, time.values[rows], others, labels) for value in found
            ):
                reason = tr('It looks like another outcome, whose follow-up time is "{name}".')
                statuses[column.name] = reason.format(name=time.name)
    return sisters, statuses


def _in_step(values: Floats, time: Floats) -> bool:
    """The same time in another unit, or one that ends with it unless something ends one sooner."""
    known = ~np.isnan(values + time)
    values, time = values[known], time[known]
    if len(distinct(values)) < 10 or np.ptp(time) == 0 or values.min() < 0:
        return False
    correlation = np.corrcoef(values, time)[0, 1]
    one_sided = min(np.mean(values < time), np.mean(values > time)) <= 0.02
    return bool(correlation > 0.98 or (one_sided and np.mean(values == time) >= 0.2))


def _ends_it(marked: Bools, time: Floats, others: Sequence[Floats], labels: Ints) -> bool:
    """Whether these rows are the ones whose `time` was cut short, better than any class is."""
    if any(_marks_the_sooner(marked, time, other) for other in others):
        return True
    if not others or not ends_early(time, marked, hinted=False):
        return False
    aucs = signed_aucs(time[None], np.array([marked, *(labels == np.unique(labels)[:, None])]))[0]
    return bool(aucs[0] < aucs[1:].min())


def _share_a_stem(status: Column, time: Column, columns: Sequence[Column]) -> bool:
    """As DFS_STATUS and DFS_MONTHS do, and no other column."""
    stems = {word for word in name_words(status.name) if len(word) > 1 and word.isalpha()}
    return any(
        sum(stem in name_words(one.name) for one in examined(columns)) == 2
        for stem in stems.intersection(name_words(time.name))
    )
