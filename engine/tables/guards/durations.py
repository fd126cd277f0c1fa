"""Telling a time that an event cuts short from a measurement that is low in the ill."""

import numpy as np

from ...arrays import Bools, Floats
from ..values import distinct
from .alone import signed_aucs

TELLING_AUC = 0.6  # with a heading that speaks of time
PLAIN_AUC = 0.68  # with any heading
_CLEAR_AUC = 0.85  # with a heading that speaks of time, whatever the shape
_LEAST_VALUES = 10
_LONGEST_SCALE = 200  # whole numbers that stop at a ceiling beyond this are days


def ends_early(values: Floats, event: Bools, hinted: bool) -> bool:
    """Events begin almost at once, and the others are followed until the study closes."""
    known = ~np.isnan(values)
    early, late = values[known & event], values[known & ~event]
    if min(len(early), len(late)) < 8 or 2 * known.sum() < len(values) or values[known].min() < 0:
        return False
    auc = _lower_in(values[known], event[known])
    luck = np.sqrt((1 / len(early) + 1 / len(late)) / 12)
    if auc < max(TELLING_AUC, 0.5 + (2.5 if hinted else 3.5) * luck):
        return False
    at_once = starts_at_once(early)
    if hinted:
        return auc >= _CLEAR_AUC or (at_once and (_has_ceiling(late) or auc >= PLAIN_AUC))
    varied = len(distinct(early)) >= min(_LEAST_VALUES, len(early) / 2) and late.max() > 1
    if auc < PLAIN_AUC or not varied or np.mean(late == 0) >= 0.05:
        return False
    if _stops_for_all(early, late):
        return True
    staggered = _has_ceiling(late) and _tail(late, 0.02, 0.25) <= 0.7
    closed = staggered or _has_floor(early, late) or _closes_after_losses(early, late)
    return at_once and closed and not _is_even(values[known])


def starts_at_once(times: Floats) -> bool:
    first, middle = np.quantile(times, [0.05, 0.5])
    return bool(first <= 0.35 * middle and np.mean(times == 0) < 0.25)


def _lower_in(values: Floats, event: Bools) -> float:
    return float(1 - signed_aucs(values[None], event[None])[0, 0])


def _tail(values: Floats, start: float, end: float) -> float:
    """The distance between two quantiles, in interquartile ranges.

    The outer quarter less the last 2 % spans 0.46 if values are spread evenly, and 1.02 if normal.
    """
    low, high, first, last = np.quantile(values, [0.25, 0.75, start, end])
    return float((last - first) / (high - low)) if high > low else 0.0


def _has_ceiling(late: Floats) -> bool:
    return _tail(late, 0.75, 0.98) <= 0.8 and bool(np.mean(late == 0) < 0.05)


def _closes_after_losses(early: Floats, late: Floats) -> bool:
    """A ceiling with a tail of patients who were lost. A score has that shape, but ends by 100."""
    end, top = late.max(), _tail(late, 0.75, 0.98)
    if len(late) < 80 or np.mean(late == end) > 0.05:
        return False
    if end > _LONGEST_SCALE:
        return top <= 0.72 and bool(np.all(late % 1 == 0))
    soon, middle = np.quantile(early, [0.25, 0.5])
    return bool(top <= 0.5 and soon <= 0.47 * middle and not 95 <= end <= 100)


def _has_floor(early: Floats, late: Floats) -> bool:
    """Everyone without the event was followed for some least time, and many for little more."""
    least, soon, middle = np.quantile(late, [0, 0.1, 0.5])
    sooner = np.count_nonzero(early < least)
    # The more events come before it, the less sharp the edge need be.
    sharp = soon - least <= min(0.2 + 0.6 * sooner / len(early), 0.5) * (middle - soon)
    return bool(sooner >= max(10, 0.25 * len(early)) and sharp)


def _stops_for_all(early: Floats, late: Floats) -> bool:
    """At one fixed time. Unlike the top of a scale, it has no gradient of risk leading up to it."""
    end = late.max()
    if np.mean(late == end) < 0.5 or np.mean(early >= end) > 0.05 or np.median(early) > 0.75 * end:
        return False
    lost = late[late < end]
    values = np.concatenate([early, lost])
    return len(lost) < 10 or _lower_in(values, np.arange(len(values)) < len(early)) < 0.7


def _is_even(values: Floats) -> bool:
    """Spread evenly over all patients, as a percentile is. Kolmogorov's test, at 1 %."""
    places = np.sort(values - values.min()) / np.ptp(values)
    step = np.diff(distinct(places)).min()
    distance = np.abs(places - np.linspace(0, 1, len(values))).max() - step
    return bool(distance < 1.63 / np.sqrt(len(values)))
