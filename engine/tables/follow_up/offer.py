"""What is needed to choose a follow-up time and a horizon."""

from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...language import tr
from ...names import Names
from ...study import FollowUp
from ..cohort import Cohort
from ..dataset import Outcome
from ..filters import included
from ..guards.afterwards import sounds_later
from ..guards.durations import ends_early
from ..outcomes import NoOutcomeError, define_outcome, named_outcome, outcome_labels
from ..values import name_words
from .outcome import read_times, within_horizon
from .reach import proposed_horizon, sample_of
from .times import FollowUpTimes

_MOST_DATES = 8
# The horizons that studies commonly report, by the unit of time.
_LANDMARKS = {
    "days": (7, 30, 90, 182, 365, 730, 1096, 1826, 3652),
    "weeks": (4, 12, 26, 52, 104),
    "months": (1, 3, 6, 12, 24, 36, 60, 120),
    "years": (1, 2, 3, 5, 10, 20),
}


class Course(NamedTuple):
    """Follow-up as it runs whatever the horizon, with a horizon to start from."""

    outcome: Outcome
    follow_up: FollowUpTimes


class Timing(NamedTuple):
    time: str
    start: str | None = None


def likely_timing(cohort: Cohort) -> Timing | None:
    """The column, or the two dates, that look most like this outcome's follow-up time."""
    roles, words = cohort.roles, set(name_words(cohort.choices.outcome or ""))
    if found := [
        name for name, role in roles.items() if role.follow_up and _times_all(cohort, name)
    ]:
        found.sort(key=lambda name: (words.isdisjoint(name_words(name)), -(roles[name].auc or 0)))
        return Timing(found[0])
    if (dataset := cohort.dataset) is None:
        return None
    drawn = sample_of(len(dataset))
    rows, events = dataset.rows[drawn], dataset.labels[drawn] == 1
    dates = [one for one in cohort.table.columns if one.kind == "date"][:_MOST_DATES]
    for end, start in permutations(dates, 2):
        if ends_early(end.values[rows] - start.values[rows], events, sounds_later(end.name)):
            return Timing(end.name, start.name)
    return None


def _times_all(cohort: Cohort, name: str) -> bool:
    """Follow-up runs in every class. The length of a readmission is 0 or blank without one."""
    if (dataset := cohort.dataset) is None:
        return True
    timed = cohort.table.column(name).values[dataset.rows] > 0
    return bool(np.bincount(dataset.labels[timed], minlength=2).all())


def course_of(cohort: Cohort, follow_up: FollowUp, names: Names) -> Course:
    """The horizon of `follow_up` has no say."""
    table, choices = cohort.table, cohort.choices
    if choices.outcome is None:
        raise InputError(tr("Choose the outcome first."))
    rows = included(table, choices.filters)
    rows[[row for row in choices.dropped_rows if row < len(table)]] = False
    try:
        status = define_outcome(table.column(choices.outcome), choices.events, rows)
    except NoOutcomeError as error:
        raise InputError(str(error)) from error
    outcome = named_outcome(within_horizon(status, table, follow_up), names)
    used, times = read_times(table, outcome, outcome_labels(table, outcome, rows))
    for name, role in cohort.roles.items():
        if role.role == "weight" and cohort.dataset is not None:
            times = replace(times, sampling_weights=table.column(name).values[used])
    horizon = proposed_horizon(times, _LANDMARKS.get(outcome.time_naming.unit or "", ()))
    return Course(outcome, replace(times, horizon=float(horizon)))
