"""From a status, a time and a horizon to two classes, with a weight for each row."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from ...arrays import Floats, Ints
from ...errors import InputError
from ...language import tr
from ...names import Naming
from ...study import FollowUp
from ..dataset import Dataset, Outcome
from ..outcomes import NO_LABEL, class_names, named_events, outcome_labels
from ..table import Column, NameIndex, Table
from ..values import name_words
from .loss import with_loss_model
from .reach import LEAST_REACHING, LEAST_RETENTION, is_reached, longest_horizon
from .times import FollowUpTimes

_UNITS = ("hours", "days", "weeks", "months", "years")


def within_horizon(outcome: Outcome, table: Table, follow_up: FollowUp) -> Outcome:
    """The event by the horizon. Names and values are spelt as the table spells them."""
    if len(outcome.classes) > 2:
        message = tr('A risk within a time needs one event. Say which values of "{name}" are it.')
        raise InputError(message.format(name=outcome.name))
    time, *start = time_columns(table, follow_up)
    competing = named_events(table.column(outcome.name), follow_up.competing)
    if both := [value for value in competing if value in outcome.values[1]]:
        raise InputError(
            tr('"{value}" cannot both be the event and compete with it.').format(value=both[0])
        )
    follow_up = FollowUp(time.name, follow_up.horizon, start[0].name if start else None, competing)
    outcome = structs.replace(
        outcome, follow_up=follow_up, time_naming=_time_naming(time), time_rules=time.rules
    )
    return structs.replace(outcome, classes=class_names(outcome))


def _time_naming(time: Column) -> Naming:
    """The unit is the column's own or, failing that, one that its heading spells out."""
    declared = time.naming.declared or time.naming
    spelt = [word for word in name_words(time.name) if word in _UNITS]
    unit = "days" if time.kind == "date" else declared.unit or next(iter(spelt), None)
    return Naming(declared.label or time.name, unit)


def time_columns(table: Table, follow_up: FollowUp) -> list[Column]:
    """The time or end date, then the start date if there is one."""
    names = [name for name in (follow_up.time, follow_up.start) if name is not None]
    if lacking := [name for name in names if NameIndex(table.names).find(name) is None]:
        message = tr('The file has no column "{name}", which is needed for the follow-up time.')
        raise InputError(message.format(name=lacking[0]))
    columns = [table.column(name).settled() for name in names]
    kinds = [column.kind for column in columns]
    if kinds == ["date"]:
        message = tr(
            '"{name}" holds dates, so the date on which follow-up began is needed too (on the '
            "command line, --start)."
        )
        raise InputError(message.format(name=names[0]))
    if kinds not in (["number"], ["date", "date"]):
        message = tr('The follow-up time must be one column of numbers, or two of dates: "{name}".')
        raise InputError(message.format(name='", "'.join(names)))
    return columns


def read_times(table: Table, outcome: Outcome, labels: Ints) -> tuple[Ints, FollowUpTimes]:
    """The table's rows that have a status and a time, and their follow-up.

    `labels` are those of the status alone, one for each row of the table.
    """
    follow_up = outcome.follow_up
    assert follow_up is not None
    end, *start = time_columns(table, follow_up)
    times = end.values - start[0].values if start else end.values
    _check_times(np.where(labels == NO_LABEL, 0, times), labels, end.name)
    rows = np.flatnonzero((labels != NO_LABEL) & ~np.isnan(times))
    censoring = tuple(value for value in outcome.values[0] if value not in follow_up.competing)
    by_ending = structs.replace(outcome, values=(censoring, outcome.values[1], follow_up.competing))
    endings = outcome_labels(table, by_ending, labels != NO_LABEL)
    return rows, FollowUpTimes(follow_up.horizon, times[rows], endings[rows])


def _check_times(times: Floats, labels: Ints, name: str) -> None:
    if (times < 0).any():
        message = tr('By "{name}", follow-up ends before it begins in row {row}.')
        raise InputError(message.format(name=name, row=np.argmax(times < 0) + 1))
    # Leaving out such rows would leave out one side of the outcome, as with a date of death alone.
    blanks = [np.isnan(times[labels == label]).mean() for label in (0, 1) if label in labels]
    if max(blanks) > 0.5 or np.ptp(blanks) > 0.25:
        message = tr(
            '"{name}" is blank for {share:.0%} of the rows without the event. Every patient needs '
            "a time: to the event, or else to the last contact."
        )
        if np.argmax(blanks) == 1:
            message = tr(
                '"{name}" is blank for {share:.0%} of the rows with the event. Every patient needs '
                "a time: to the event, or else to the last contact."
            )
        raise InputError(message.format(name=name, share=max(blanks)))


def check_reach(follow_up: FollowUpTimes, outcome: Outcome) -> None:
    """Refuse a horizon that too few patients reach, and say how long follow-up runs."""
    if is_reached(follow_up):
        return
    message = tr(
        "Too few patients are followed as far as the horizon ({horizon}): {count:,} of {rows:,}. "
        "At least {least} are needed, and a chance of {share:.0%} of staying in follow-up. The "
        "longest follow-up is {longest}."
    ).format(
        horizon=outcome.time_text(follow_up.horizon),
        count=np.count_nonzero(follow_up.reached),
        rows=len(follow_up),
        least=LEAST_REACHING,
        share=LEAST_RETENTION,
        longest=outcome.time_text(follow_up.times.max()),
    )
    if (longest := longest_horizon(follow_up)) is not None:
        # Rounded down, so that the horizon can be typed as it is shown.
        step = 10 ** (np.floor(np.log10(longest)) - 3)
        longest = np.floor(longest / step + 1e-9) * step
        message += " " + tr("Choose a horizon of at most {time}.").format(
            time=outcome.time_text(longest)
        )
    raise InputError(message)


def weighted_for_loss(dataset: Dataset) -> Dataset:
    """With weights for loss to follow-up, if it has any, that come from its own rows alone."""
    if dataset.follow_up is None:
        return dataset
    follow_up = with_loss_model(dataset.follow_up, dataset.predictors)
    return replace(dataset, follow_up=follow_up, weights=follow_up.weights())
