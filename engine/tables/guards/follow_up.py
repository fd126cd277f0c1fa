"""Follow-up times, and the other outcomes that are recorded beside them."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...language import tr
from ..table import Column
from ..values import distinct, name_words
from .afterwards import sounds_earlier
from .agreement import examined
from .alone import signed_aucs

_SPAN = re.compile(r"\b(?:\w*time|days?|weeks?|months?|mos?|years?|yrs?|dur\w*|stay|los|fup?)\b")
_NO_SPAN = re.compile(r"\b(?:age|old|per|pack|since|before|prothrombin)\b")
_BARE_SPANS = ("time", "days", "months")  # that do not say of what
_TELLING_AUC = 0.6  # with a heading that speaks of time
_PLAIN_AUC = 0.7  # with any heading
_CLEAR_AUC = 0.85  # with a heading that speaks of time, whatever the shape
_LEAST_VALUES = 20


def speaks_of_time(heading: str) -> bool:
    words = " ".join(name_words(heading))
    return bool(_SPAN.search(words)) and not _NO_SPAN.search(words)


def ends_early(values: Floats, event: Bools, hinted: bool) -> bool:
    """Whether the values behave like a time that the event cuts short.

    Events begin almost at once, unlike low values of a measurement. The others are followed until
    the study closes, so their times stop at a ceiling where a measurement would tail off.
    """
    known = ~np.isnan(values)
    early, late = values[known & event], values[known & ~event]
    if min(len(early), len(late)) < 8 or 2 * known.sum() < len(values) or values[known].min() < 0:
        return False
    auc = 1 - signed_aucs(values[known][None], event[known][None])[0, 0]
    luck = np.sqrt((1 / len(early) + 1 / len(late)) / 12)
    if auc < max(_TELLING_AUC, 0.5 + (2.5 if hinted else 4) * luck):
        return False
    first, middle = np.quantile(early, [0.05, 0.5])
    low, high, top = np.quantile(late, [0.25, 0.75, 0.98])
    at_once = first <= 0.35 * middle and np.mean(early == 0) < 0.25
    ceiling = top - high <= 0.75 * (high - low) and np.mean(late == 0) < 0.05
    if hinted:
        return bool(auc >= _CLEAR_AUC or (at_once and (ceiling or auc >= _PLAIN_AUC)))
    varied = len(distinct(early)) >= min(_LEAST_VALUES, len(early) / 2)
    return bool(auc >= _PLAIN_AUC and at_once and ceiling and varied)


def find_follow_up(
    columns: Sequence[Column], aucs: Floats, rows: Ints, labels: Ints
) -> list[Column]:
    """The columns that look like the outcome's follow-up time."""
    classes = np.unique(labels)
    usual = 0 if np.bincount(labels).argmax() == 0 else None
    found = []
    for at in np.flatnonzero(aucs >= _TELLING_AUC).tolist():
        column = columns[at]
        if column.kind != "number" or (column.low or 0) < 0 or sounds_earlier(column.name):
            continue
        hinted = speaks_of_time(column.name)
        if not hinted and (aucs[at] < _PLAIN_AUC - 0.05 or "age" in name_words(column.name)):
            continue
        # Any class may end it, as "alive" may be the event. But a delay in care is short in those
        # who did well, so for the usual outcome a heading counts for nothing.
        bare = " ".join(name_words(column.name)) in _BARE_SPANS
        if bare or any(
            ends_early(column.values[rows], labels == label, hinted and label != usual)
            for label in classes
        ):
            found.append(column)
    return found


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
    for other in others:
        sooner = time < other
        if sooner.sum() < 10 or np.mean(time == other) < 0.1:
            continue
        # Nearly all of those rows are marked, and not because nearly every row is.
        if marked[sooner].mean() >= 0.95 and marked[time == other].mean() < 0.75:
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
