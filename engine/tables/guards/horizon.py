"""The roles of a study whose outcome is the event within a horizon."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ...errors import InputError
from ...language import tr
from ...progress import Progress
from ...study import FollowUp
from ..cells import Cells
from ..dataset import Outcome
from ..follow_up.outcome import check_reach, read_times, within_horizon
from ..follow_up.reach import cannot_reach, sample_of
from ..follow_up.times import FollowUpTimes
from ..outcomes import NO_LABEL
from ..table import Table
from .roles import ColumnRole, guard_against_leaks


class AtHorizon(NamedTuple):
    outcome: Outcome
    roles: dict[str, ColumnRole]
    notes: tuple[str, ...] = ()
    problem: str = ""  # why there can be no dataset. The table opens all the same


def at_horizon(
    table: Table,
    cells: Cells,
    roles: Mapping[str, ColumnRole],
    status: Outcome,
    labels: Ints,
    follow_up: FollowUp,
    progress: Progress,
) -> AtHorizon:
    """The outcome within the horizon. `labels` are the status's, one for each row of the table."""
    roles = _without_time(table, roles, follow_up)
    try:
        outcome = within_horizon(status, table, follow_up)
        return AtHorizon(outcome, *_guard(table, cells, roles, outcome, labels, progress))
    except InputError as error:
        return AtHorizon(status, roles, problem=str(error))


def _without_time(
    table: Table, roles: Mapping[str, ColumnRole], follow_up: FollowUp
) -> dict[str, ColumnRole]:
    """The time is part of the outcome, so it can have no other role."""
    guarded = dict(roles)
    for name in (table.column(one).name for one in (follow_up.time, follow_up.start) if one):
        role = roles[name]
        if role.role == "outcome" or (role.chosen and role.role != "ignored"):
            message = tr('"{name}" gives the follow-up time, so it can have no other role.')
            raise InputError(message.format(name=name))
        reason = tr("It gives the follow-up time of the outcome.")
        guarded[name] = ColumnRole("ignored", reason, identifies=role.identifies, follow_up=True)
    return guarded


def _guard(
    table: Table,
    cells: Cells,
    roles: Mapping[str, ColumnRole],
    outcome: Outcome,
    labels: Ints,
    progress: Progress,
) -> tuple[dict[str, ColumnRole], tuple[str, ...]]:
    """The roles, and notes."""
    rows, follow_up = read_times(table, outcome, labels)
    check_reach(follow_up, outcome)
    if follow_up.events.all() or not follow_up.events.any():
        message = tr("No patient has the event as early as the horizon ({horizon}).")
        if follow_up.events.any():
            message = tr("Every patient has the event before the horizon ({horizon}).")
        raise InputError(message.format(horizon=outcome.time_text(follow_up.horizon)))
    # A column such as "dead at one year" gives away this outcome, but not the status.
    at_horizon = np.full(len(table), NO_LABEL)
    at_horizon[rows] = np.where(follow_up.lost, NO_LABEL, follow_up.events)
    again = guard_against_leaks(table, cells, roles, outcome, at_horizon, progress)
    roles = {name: role if role.suspicion else again[name] for name, role in roles.items()}
    timeless = np.count_nonzero(labels != NO_LABEL) - len(rows)
    note = tr("Rows without a follow-up time, which are left out: {count:,}.")
    notes = (note.format(count=timeless),) if timeless else ()
    return _guard_against_short_follow_up(table, roles, rows, follow_up), notes


def _guard_against_short_follow_up(
    table: Table, roles: Mapping[str, ColumnRole], rows: Ints, follow_up: FollowUpTimes
) -> dict[str, ColumnRole]:
    """Leave out the predictors some of whose values cannot reach the horizon, unless kept."""
    guarded, drawn = dict(roles), sample_of(len(rows))
    rows, follow_up = rows[drawn], follow_up.take(drawn)
    if not np.any(follow_up.lost):
        return guarded
    for column in table.columns:
        role = roles[column.name]
        in_question = role.role == "predictor" or (role.role == "ignored" and role.auc is not None)
        if not in_question or role.follow_up:
            continue
        if reason := cannot_reach(column.take(rows), follow_up):
            role = replace(role, suspicion=reason, stops_short=True)
            guarded[column.name] = (
                role if role.chosen else replace(role, role="ignored", reason=reason)
            )
    return guarded
