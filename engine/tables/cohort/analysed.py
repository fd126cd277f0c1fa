"""Which rows and columns of a cohort are analysed, or why none can be."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from ...arrays import Bools
from ...language import tr
from ...progress import Progress
from ...study import DataChoices
from ..assembly import make_dataset
from ..counted import counts_as_weights
from ..dataset import Dataset, Outcome
from ..filters import included
from ..guards.horizon import at_horizon
from ..guards.lineage import guard_lineage
from ..guards.roles import guard_against_leaks, with_role
from ..guards.row_notes import patient_notes, row_notes
from ..outcomes import NoOutcomeError, define_outcome, named_events, outcome_labels
from ..strays import left_out_notes, sort_strays, stray_problem
from ..table import Table
from .record import Cohort, column_with_role


def included_rows(table: Table, choices: DataChoices, first: int) -> Bools:
    """[row]: True if it passes the filters and was not dropped by hand.

    Dropped rows are numbered through the table and on into the test table, so `first` is the
    number of this table's first row.
    """
    rows = included(table, choices.filters)
    rows[[row - first for row in choices.dropped_rows if 0 <= row - first < len(table)]] = False
    return rows


def with_dataset(cohort: Cohort, rows: Bools, progress: Progress) -> Cohort:
    """The cohort with a dataset of the marked `rows`, or else with its `problem`."""
    table, name = cohort.table, column_with_role(cohort, "outcome")
    if name is None:
        problem = tr(
            "No column looks like an outcome, which holds classes and not a continuous "
            "measurement. Choose one."
        )
        return replace(cohort, problem=problem)
    column = table.column(name)
    events = named_events(column, cohort.choices.events)
    cohort = replace(cohort, choices=structs.replace(cohort.choices, outcome=name, events=events))
    if not rows.any():
        return replace(cohort, problem=tr("The filter leaves no rows."))
    filtered, rows = rows, rows.copy()
    if cohort.choices.guarded and name in cohort._parsed[0].inference.names:
        left_out, strays = sort_strays(table, column, rows, cohort.choices)
        if strays:
            return replace(cohort, problem=stray_problem(name, strays), strays=strays)
        rows[left_out] = False
        cohort = replace(cohort, notes=cohort.notes + left_out_notes(left_out))
    try:
        outcome = define_outcome(column, events, rows)
    except NoOutcomeError as error:
        return replace(cohort, problem=str(error))
    labels = outcome_labels(table, outcome, rows)
    roles = guard_against_leaks(table, cohort._cells, cohort.roles, outcome, labels, progress)
    timed = [table.column(cohort.choices.follow_up.time).name] if cohort.choices.follow_up else []
    roles = guard_lineage(table, roles, [name, *timed])
    events = outcome.values[1] if len(outcome.classes) == 2 else ()
    notes = cohort.notes + row_notes(filtered, labels)
    choices = structs.replace(cohort.choices, events=events)
    cohort = replace(cohort, choices=choices, roles=roles, notes=notes)
    if follow_up := choices.follow_up:
        outcome, roles, more, problem = at_horizon(
            table, cohort._cells, roles, outcome, labels, follow_up, progress
        )
        notes, choices = (
            notes + more,
            structs.replace(choices, follow_up=outcome.follow_up or follow_up),
        )
        cohort = replace(cohort, choices=choices, roles=roles, notes=notes, problem=problem)
        if problem:
            return cohort
    predictors = with_role(roles, "predictor")
    if not predictors:
        return replace(cohort, problem=_no_predictor(cohort))
    for one in table.columns:
        if one.doubt and roles[one.name].role in ("predictor", "weight"):
            return replace(cohort, problem=one.doubt)
    progress(tr("Looking for rows of the same patient"), 0)
    dataset = dataset_of(cohort, table, outcome, rows)
    if choices.guarded and (
        problem := _apart_from_outcome(dataset)
        or counts_as_weights(dataset, column_with_role(cohort, "weight"))
    ):
        return replace(cohort, problem=problem)
    return replace(cohort, dataset=dataset, notes=notes + patient_notes(dataset))


def dataset_of(cohort: Cohort, table: Table, outcome: Outcome, rows: Bools) -> Dataset:
    """`table` is the study's, or its test table, which may lack the group or the weight."""
    group, weight = column_with_role(cohort, "group"), column_with_role(cohort, "weight")
    # A chosen group is the user's word on who is who, and a count's equal rows are strangers.
    stated = column_with_role(cohort, "count") or (
        group in table.names and cohort.roles[group].chosen
    )
    dataset = make_dataset(
        table,
        with_role(cohort.roles, "predictor"),
        outcome,
        included=rows,
        group=group if group in table.names else None,
        weight=weight if weight in table.names else None,
        link=cohort.choices.guarded and not stated,
    )
    identifiers = tuple(name for name, role in cohort.roles.items() if role.identifies)
    return replace(dataset, identifiers=identifiers)


def _apart_from_outcome(dataset: Dataset) -> str:
    """The problem of a long export, which has the baseline and the outcome on different rows."""
    columns = dataset.predictors
    if len(dataset) == len(dataset.table) or any(one.low != one.high for one in columns):
        return ""
    blanks = [np.isnan(one.values).mean() for one in columns]
    if max(blanks) < 1 or any(0 < share < 1 for share in blanks):
        return ""
    return tr(
        "No row with an outcome has a predictor: they are on different rows, as in an export with "
        "a row for each visit. One row for each patient is needed, with the predictors and the "
        "outcome side by side: combine the rows (on the command line, --combine)."
    )


def _no_predictor(cohort: Cohort) -> str:
    ignored = with_role(cohort.roles, "ignored")[:5]
    line = tr('"{name}": {cause}')
    reasons = (line.format(name=name, cause=cohort.roles[name].reason) for name in ignored)
    return " ".join([tr("No predictor is left to learn from."), *reasons])
