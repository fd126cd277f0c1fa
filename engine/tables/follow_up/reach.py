"""Whether follow-up reaches the horizon: in the whole cohort, and at every value of a predictor."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...language import tr
from ..table import Column
from .hazards import expected_counts, log_rank, terms_of
from .times import CENSORED, FollowUpTimes

LEAST_REACHING = 10
LEAST_RETENTION = 0.05  # below it, one patient would stand for more than twenty

_SAMPLE_ROWS = 20_000
_LEAST_STRANDED = 8
_NEARLY_NONE, _PLENTY = 0.03, 0.25  # shares that reach the horizon
# Likelihood-ratio statistics. At the first, p is about 3 in a million.
_CLEAR_CONTRAST, _BEYOND_DOUBT = 22, 50
_REAL_EFFECT = 0.01  # the p-value of a column's effect on the event
_LEAST_SURVIVAL = 0.25


def sample_of(rows: int) -> Ints:
    """Enough rows to find any dependence that matters."""
    if rows <= _SAMPLE_ROWS:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))


def is_reached(follow_up: FollowUpTimes) -> bool:
    """Whether enough patients are followed to the horizon to stand for those who are lost."""
    if not follow_up.lost.any():
        return True
    reaching = np.count_nonzero(follow_up.reached)
    return bool(reaching >= LEAST_REACHING and follow_up.retention >= LEAST_RETENTION)


def longest_horizon(follow_up: FollowUpTimes) -> float | None:
    """The longest of the rows' own times that `is_reached` allows."""
    times = np.unique(follow_up.times[follow_up.times > 0])
    refused = bisect_left(times, True, key=lambda t: not is_reached(replace(follow_up, horizon=t)))
    return float(times[refused - 1]) if refused else None


def proposed_horizon(follow_up: FollowUpTimes, landmarks: tuple[float, ...]) -> float:
    """The latest landmark, or else round number, that half of the event-free were followed to."""
    free = follow_up.times[follow_up.endings == CENSORED]
    limit = float(np.median(free if len(free) else follow_up.times))
    limit = min(limit, longest_horizon(follow_up) or limit) or 1.0
    unit = 10 ** np.floor(np.log10(limit))
    rounded = float(f"{np.floor(limit / unit) * unit:.1g}")
    return max((one for one in landmarks if limit / 3 <= one <= limit), default=rounded)


def cannot_reach(column: Column, follow_up: FollowUpTimes) -> str:
    """Why the column would gain a false effect, if follow-up stops short for some of its values.

    Of those patients only the events are known, so the values would seem to bring the event on.
    """
    undecided = follow_up.lost | follow_up.reached
    values, reached = column.values[undecided], follow_up.reached[undecided]
    if len(values) - reached.sum() < _LEAST_STRANDED:
        return ""
    for which, stranded, inside, outside in _candidates(column, values, reached):
        contrast = _shortfall(inside, outside)
        if contrast < _CLEAR_CONTRAST or not _many_survive(
            follow_up.take(np.flatnonzero(stranded))
        ):
            continue
        # Leaving out a real predictor costs accuracy, and the weights can mend a steep loss.
        if (contrast >= _BEYOND_DOUBT and not inside.any()) or not _bears_on_event(
            column, follow_up
        ):
            return tr(
                "Follow-up stops short of the horizon for {which}, so only their events are known "
                "and the column would gain a false effect."
            ).format(which=which)
    return ""


class _Candidate(NamedTuple):
    which: str
    rows: Bools  # of the whole column
    # Who reaches the horizon, of those who reach it or are lost: in these rows, and next to them.
    inside: Bools
    outside: Bools


def _candidates(column: Column, values: Floats, reached: Bools) -> Iterator[_Candidate]:
    """The sets of values that might not reach the horizon."""
    blank, blanks = np.isnan(values), np.isnan(column.values)
    yield _Candidate(tr("rows in which it is blank"), blanks, reached[blank], reached[~blank])
    yield _Candidate(tr("rows in which it is filled in"), ~blanks, reached[~blank], reached[blank])
    values, reached = values[~blank], reached[~blank]
    levels, level = np.unique(values, return_inverse=True)
    sizes, reaching = np.bincount(level), np.bincount(level, reached)
    for share in 0, _NEARLY_NONE:
        if column.has_levels:
            short = (reaching <= share * sizes) & (sizes >= _LEAST_STRANDED)
            marked, inside = np.isin(column.values, levels[short]), short[level]
            yield _Candidate(
                tr("some of its categories"), marked, reached[inside], reached[~inside]
            )
            continue
        for sign, which in (-1, tr("its highest values")), (1, tr("its lowest values")):
            rows, hits = np.cumsum(sizes[::sign]), np.cumsum(reaching[::sign])
            for last in np.flatnonzero(hits <= share * rows)[-1:]:
                # Loss that rises steadily with a measurement has no edge against its neighbours.
                inwards, end = reached[np.argsort(sign * values, kind="stable")], rows[last]
                beyond = rows[min(rows.searchsorted(end + max(end, 30)), len(rows) - 1)]
                marked = sign * column.values <= sign * levels[::sign][last]
                yield _Candidate(which, marked, inwards[:end], inwards[end:beyond])


def _shortfall(inside: Bools, outside: Bools) -> float:
    """How clearly hardly anyone inside reaches the horizon, though those outside do."""
    if len(inside) < _LEAST_STRANDED or inside.mean() > _NEARLY_NONE or not outside.any():
        return 0
    if inside.any() and outside.mean() < _PLENTY:
        return 0
    return _deviance(np.concatenate([inside, outside])) - _deviance(inside) - _deviance(outside)


def _bears_on_event(column: Column, follow_up: FollowUpTimes) -> bool:
    """Unlike a share of events, a hazard is not distorted by follow-up that stops short."""
    terms, events = terms_of(column.values, column.has_levels)(column.values), follow_up.events
    expected = expected_counts(follow_up, events)
    return log_rank(terms, events, expected, ordered=not column.has_levels) < _REAL_EFFECT


def _deviance(hits: Bools) -> float:
    counts = np.bincount(hits)
    counts = counts[counts > 0]
    return float(-2 * counts @ np.log(counts / len(hits)))


def _many_survive(follow_up: FollowUpTimes) -> bool:
    """If nearly all have an event early, it is the disease that stops them, not the follow-up."""
    ended = (follow_up.events | follow_up.competing)[np.argsort(follow_up.times, kind="stable")]
    at_risk = np.arange(len(ended), 0, -1)
    return bool(np.prod(1 - (ended / at_risk)[at_risk >= 5]) >= _LEAST_SURVIVAL)
