"""Each column's role: the user's choice, or else the guards'."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError
from ...language import tr
from ...progress import Progress
from ...study import ColumnChoice, Role
from ..cells import Cells, RawColumn
from ..dataset import Outcome
from ..offers import holds_readings
from ..outcomes import NO_LABEL
from ..proposal import propose_outcome
from ..table import Column, Table, listed
from .identifiers import Identifier, find_identifier
from .leaks import screen_columns
from .patients import find_patient_column, patient_numbers

TINY = 30  # a table of fewer rows is an example, in which no statistic can tell a leak
_FORM_STATUS = re.compile(r".*_complete|Complete\?(?: \(\d+\))?")


@dataclass(frozen=True)
class ColumnRole:
    role: Role
    reason: str = ""  # why it has this role; empty for an ordinary predictor
    suspicion: str = ""  # why it may be known only after the outcome
    chosen: bool = False  # by the user
    identifies: bool = False  # its values could name a patient
    auc: float | None = None  # of the column alone, from 0.5; None where it was not measured
    follow_up: bool = False  # it looks like the time for which each patient was followed
    stops_short: bool = False  # the suspicion is that some of its values cannot reach the horizon

    @property
    def gives_time(self) -> bool:
        """Whether it is the outcome's own follow-up time, and not just like one."""
        return self.follow_up and not self.suspicion


def with_role(roles: Mapping[str, ColumnRole], role: Role) -> list[str]:
    return [name for name, one in roles.items() if one.role == role]


def assign_roles(
    table: Table,
    cells: Cells,
    choices: Mapping[int, ColumnChoice],
    outcome: str | None,
    progress: Progress,
    guarded: bool = True,
) -> dict[str, ColumnRole]:
    """The roles as far as they can be told without looking at the outcome's values."""
    roles, identifiers = {}, {}
    for position, (column, raw) in enumerate(zip(table.columns, cells.columns, strict=True)):
        progress(tr("Checking the columns"), position / len(table.columns))
        # The first of two columns is the only predictor, even if it counts 0, 1, 2.
        by_values = len(table) >= TINY and len(table.columns) > 2
        identifier = find_identifier(column, raw, position, by_values)
        choice = choices.get(position, ColumnChoice())
        role = _guarded_role(column, raw, identifier)
        if choice.role:
            role = replace(role, role=choice.role, reason=tr("You chose this."), chosen=True)
        elif not guarded:
            role = replace(role, role="ignored", reason=tr("The study gives it no role."))
        if identifier:
            identifiers[column.name] = identifier
        roles[column.name] = role
    own = table.as_read
    name = table.column(outcome).name if outcome is not None else _outcome(own, cells, roles)
    for other in with_role(roles, "outcome"):
        roles[other] = replace(roles[other], role="ignored", reason=tr("It is another outcome."))
    if name is not None:
        _check_not_also(name, roles[name])
        roles[name] = replace(roles[name], role="outcome", reason="")
    # The equal rows that a count stands for are different patients.
    if guarded and not with_role(roles, "group") and not with_role(roles, "count"):
        free = [one for one in own.columns if _could_be_group(roles[one.name])]
        if group := find_patient_column(own, free, identifiers):
            reason = tr("It names the patient. Rows that share it stay together in validation.")
            roles[group] = replace(roles[group], role="group", reason=reason)
    _check_single(roles)
    return {
        name: replace(one, identifies=True) if one.role == "group" else one
        for name, one in roles.items()
    }


def _could_be_group(role: ColumnRole) -> bool:
    return not role.chosen and role.role == ("ignored" if role.identifies else "predictor")


def _guarded_role(column: Column, raw: RawColumn, identifier: Identifier | None) -> ColumnRole:
    if raw.role == "weight":
        return ColumnRole("weight", tr("The file marks it as the weight."))
    if identifier:
        return ColumnRole("ignored", identifier.reason, identifies=True)
    if raw.role == "ignored":
        return ColumnRole("ignored", tr("The file marks it as no predictor."))
    if reason := _emptiness(column):
        return ColumnRole("ignored", reason)
    if _is_form_status(column):
        return ColumnRole("ignored", tr("REDCap's record of whether a form was filled in."))
    if holds_readings(column):
        return ColumnRole("ignored", tr("Readings of two numbers, which a new column can part."))
    if column.kind == "text":
        return ColumnRole("ignored", tr("Free text, or a label that few rows share."))
    if column.kind == "date":
        return ColumnRole("ignored", tr("A date, which new patients will not share."))
    return ColumnRole("predictor")


def _is_form_status(column: Column) -> bool:
    """REDCap codes it 0 to 2. A column of 0 and 1 may say whether a treatment was completed."""
    if not _FORM_STATUS.fullmatch(column.name):
        return False
    if column.has_levels:
        return set(column.levels) <= {"Incomplete", "Unverified", "Complete"}
    return column.high == 2


def _emptiness(column: Column) -> str:
    """Why the column says nothing, if so. A tick that is either there or blank says something."""
    for values in (column.values[:100], column.values):
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if low < high:
            return ""
    if np.isnan(low):
        return tr("It is empty.")
    ticked = np.isnan(values).any() and (column.kind == "category" or low == 1)
    return "" if ticked else tr("It is constant: every row has the same value.")


def _outcome(table: Table, cells: Cells, roles: Mapping[str, ColumnRole]) -> str | None:
    declared = [raw.name for raw in cells.columns if raw.role == "outcome"]
    if named := with_role(roles, "outcome") or declared:
        return named[0]
    # A constant last column may well be an outcome with one class, and the user must hear that.
    last = table.columns[-1]
    constant = last.kind in ("number", "category") and not np.isnan(last.values).any()
    candidates = [
        column
        for column in table.columns
        if not (role := roles[column.name]).chosen
        and (role.role == "predictor" or (column is last and constant and not role.identifies))
    ]
    proposed = propose_outcome(candidates)
    return proposed.name if proposed else None


def _check_not_also(name: str, role: ColumnRole) -> None:
    if role.chosen and role.role in ("group", "weight", "count"):
        message = tr('"{name}" cannot be both the outcome and the group, weight or count.')
        raise InputError(message.format(name=name))


def _check_single(roles: Mapping[str, ColumnRole]) -> None:
    if len(groups := with_role(roles, "group")) > 1:
        raise InputError(
            tr("Only one column can be the group: {names}.").format(names=listed(groups))
        )
    if len(weights := with_role(roles, "weight")) > 1:
        message = tr("Only one column can be the weight: {names}.")
        raise InputError(message.format(names=listed(weights)))
    if len(counts := with_role(roles, "count")) > 1:
        message = tr("Only one column can be the count: {names}.")
        raise InputError(message.format(names=listed(counts)))


def guard_against_leaks(
    table: Table,
    cells: Cells,
    roles: Mapping[str, ColumnRole],
    outcome: Outcome,
    labels: Ints,
    progress: Progress,
) -> dict[str, ColumnRole]:
    """Measure each column alone, and leave out the suspects that the user has not kept."""
    guarded = dict(roles)
    if np.count_nonzero(labels >= 0) < TINY:
        return guarded
    # Columns that the user left out are looked at too, so that the checklist keeps its order.
    columns = [
        column
        for column in table.columns
        if (role := roles[column.name]).role == "predictor"
        or (role.role == "ignored" and role.chosen and not role.identifies)
    ]
    descriptions = {raw.name: raw.description for raw in cells.columns}
    source = table.column(outcome.name)
    if group := with_role(roles, "group"):
        labels = _one_row_each(patient_numbers(table, table.column(group[0])), labels)
    for name, found in screen_columns(columns, descriptions, source, labels, progress).items():
        role = replace(
            roles[name], suspicion=found.suspicion, auc=found.auc, follow_up=found.follow_up
        )
        if found.suspicion and not role.chosen:
            role = replace(role, role="ignored", reason=found.suspicion)
        guarded[name] = role
    return guarded


def _one_row_each(patients: Floats, labels: Ints) -> Ints:
    """Where a patient has one outcome, further rows are no evidence, and lose their label."""
    numbers = np.unique(patients, return_inverse=True, equal_nan=False)[1]
    order = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))
    _, firsts, patient = np.unique(numbers[order], return_index=True, return_inverse=True)
    if np.any(labels[order] != labels[order[firsts]][patient]):
        return labels
    chosen = np.full(len(labels), NO_LABEL)
    chosen[order[firsts]] = labels[order[firsts]]
    return chosen
