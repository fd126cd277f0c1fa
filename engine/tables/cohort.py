"""From the user's choices to the rows and columns of a study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from msgspec import structs

from ..arrays import Bools
from ..errors import InputError
from ..language import tr
from ..names import Names
from ..progress import Progress, silent
from ..study import DataChoices, Role
from .assembly import make_dataset
from .cells import Cells, Request
from .counted import counts_as_weights, written_out
from .dataset import Dataset, Outcome
from .declared_names import named_like
from .filters import check_filter, could_name_a_patient, included
from .follow_up.outcome import time_columns
from .guards.horizon import at_horizon
from .guards.lineage import guard_lineage, with_identities
from .guards.overlap import seen_in_training
from .guards.roles import ColumnRole, assign_roles, guard_against_leaks, with_role
from .guards.row_notes import notes_on_test, patient_notes, row_notes
from .matching import sought_names, spelt_names
from .outcomes import NoOutcomeError, define_outcome, named_events, outcome_labels
from .preparation import extended, one_row_a_patient, prepared_like, with_stand_ins
from .readers import read_cells
from .source import Source, read_source
from .strays import Stray, left_out_notes, sort_strays, stray_problem
from .table import NameIndex, Table, level_key
from .typed.kinds import TypeInference


@dataclass(frozen=True, eq=False)
class _Parsed:
    """A source's cells, kept so that another choice need not parse it again."""

    request: Request
    inference: TypeInference


@dataclass(frozen=True, eq=False)
class Cohort:
    choices: DataChoices  # as given, with the outcome and events that were proposed
    table: Table
    roles: dict[str, ColumnRole]  # by column name, in the table's order
    test_table: Table | None = None
    dataset: Dataset | None = None
    test: Dataset | None = None
    problem: str = ""  # why there is no dataset
    strays: tuple[Stray, ...] = ()  # values of the outcome that are the problem, if any are
    notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()  # of the table, then of the test table
    names: Names = field(default_factory=Names)  # the user's words that its columns carry
    _parsed: tuple[_Parsed, ...] = field(default=(), repr=False)

    @property
    def _cells(self) -> Cells:
        return with_stand_ins(self._parsed[0].inference.cells, self.table)

    @property
    def suspects(self) -> tuple[str, ...]:
        """Predictors that the user kept, though they may be known only after the outcome."""
        roles = self.roles.items()
        kept = ((name, one) for name, one in roles if one.role == "predictor")
        return tuple(name for name, one in kept if one.suspicion and not one.stops_short)

    def shareable_choices(self) -> DataChoices:
        """The same rows, with positions in place of any filter that could name a patient."""
        private = []
        for condition in self.choices.filters:
            role = self.roles[self.table.column(condition.column).name]
            if could_name_a_patient(self.table, condition, role.identifies):
                private.append(condition)
        if not private:
            return self.choices
        tables = [self.table] if self.test_table is None else [self.table, self.test_table]
        kept = np.concatenate([included(table, private) for table in tables])
        dropped = np.union1d(np.flatnonzero(~kept), self.choices.dropped_rows).astype(int)
        filters = tuple(one for one in self.choices.filters if one not in private)
        return structs.replace(self.choices, filters=filters, dropped_rows=tuple(dropped.tolist()))


def open_cohort(
    choices: DataChoices,
    progress: Progress = silent,
    previous: Cohort | None = None,
    sources: Sequence[Source] = (),
) -> Cohort:
    """Read the files, apply the choices and the guards, and say what was noticed.

    A path is read from the disk only if neither `sources` nor `previous` holds its bytes.
    """
    held = (*sources, *(previous.sources if previous else ()))
    earlier = previous._parsed if previous else ()
    parsed = _parse(Request(_source(choices.path, held), choices.reading), earlier, progress)
    parsed = _with_stated_names(parsed, choices, progress)
    index = NameIndex(parsed.inference.names)
    own = {at: one for name, one in choices.columns.items() if (at := index.find(name)) is not None}
    guess = choices.guarded and choices.guess_missing_codes
    table, _ = parsed.inference.table(own, {}, progress, guess_codes=guess)
    table = extended(table, parsed.inference.cells, choices, progress)
    index, cells = NameIndex(table.names), with_stand_ins(parsed.inference.cells, table)
    chosen = {index.require(name): choice for name, choice in choices.columns.items()}

    def proposed_outcome() -> str | None:
        roles = assign_roles(table, cells, chosen, None, progress, choices.guarded)
        return next(iter(with_role(roles, "outcome")), None)

    table, choices = one_row_a_patient(table, choices, proposed_outcome)
    for position, choice in chosen.items():
        if choice.role == "count":
            table = written_out(table, table.columns[position].name)
            break
    for condition in choices.filters:
        check_filter(table, condition)
    rows = _included(table, choices, first=0)
    roles = assign_roles(table, cells, chosen, choices.outcome, progress, choices.guarded)
    cohort = Cohort(
        choices,
        table,
        with_identities(table, roles),
        notes=table.notes,
        sources=(parsed.request.source,),
        _parsed=(parsed,),
    )
    cohort = _with_dataset(cohort, rows, progress)
    if choices.test_path is None:
        return cohort
    try:
        return _with_test(cohort, _source(choices.test_path, held), earlier[1:], progress)
    except InputError as error:
        raise InputError(tr("In the test file: {cause}").format(cause=error)) from error


def _source(path: str, held: Sequence[Source]) -> Source:
    return next((one for one in held if one.path == Path(path)), None) or read_source(Path(path))


def _parse(request: Request, earlier: Sequence[_Parsed], progress: Progress) -> _Parsed:
    for parsed in earlier:
        if parsed.request == request:
            return parsed
    return _Parsed(request, TypeInference(read_cells(replace(request, progress=progress))))


def _with_stated_names(parsed: _Parsed, choices: DataChoices, progress: Progress) -> _Parsed:
    """Under a header of several rows, a choice may name a column by the lowest alone."""
    if (parsed.inference.cells.reading.header_rows or 1) == 1:
        return parsed
    stated = {*choices.columns, *(one.column for one in choices.filters), choices.outcome or ""}
    names = frozenset(map(level_key, stated - {"", *(one.name for one in choices.derived)}))
    if names <= set(map(level_key, parsed.inference.names)):
        return parsed
    cells = read_cells(replace(parsed.request, names=names, progress=progress))
    return _Parsed(parsed.request, TypeInference(cells))


def _included(table: Table, choices: DataChoices, first: int) -> Bools:
    """Dropped rows are numbered through the table and on into the test table, from `first`."""
    rows = included(table, choices.filters)
    rows[[row - first for row in choices.dropped_rows if 0 <= row - first < len(table)]] = False
    return rows


def _only(cohort: Cohort, role: Role) -> str | None:
    return next(iter(with_role(cohort.roles, role)), None)


def _with_dataset(cohort: Cohort, rows: Bools, progress: Progress) -> Cohort:
    table, name = cohort.table, _only(cohort, "outcome")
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
    dataset = _dataset(cohort, table, outcome, rows)
    if choices.guarded and (
        problem := _apart_from_outcome(dataset)
        or counts_as_weights(dataset, _only(cohort, "weight"))
    ):
        return replace(cohort, problem=problem)
    return replace(cohort, dataset=dataset, notes=notes + patient_notes(dataset))


def _dataset(cohort: Cohort, table: Table, outcome: Outcome, rows: Bools) -> Dataset:
    """Of the study's table or its test table, which may lack the group or the weight."""
    group, weight = _only(cohort, "group"), _only(cohort, "weight")
    # A chosen group is the user's word on who is who, and a count's equal rows are strangers.
    stated = _only(cohort, "count") or (group in table.names and cohort.roles[group].chosen)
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
    reasons = (f'"{name}": {cohort.roles[name].reason}' for name in ignored)
    return " ".join([tr("No predictor is left to learn from."), *reasons])


def _with_test(
    cohort: Cohort, source: Source, earlier: Sequence[_Parsed], progress: Progress
) -> Cohort:
    table, choices, dataset = cohort.table, cohort.choices, cohort.dataset
    request = Request(source, choices.test_reading, names=sought_names(table.columns))
    request = replace(request, spelt=spelt_names(table.columns))
    parsed = _parse(request, earlier, progress)
    needed = [] if dataset is None else [*dataset.predictors, table.column(dataset.outcome.name)]
    if dataset is not None and dataset.outcome.follow_up:
        needed += time_columns(table, dataset.outcome.follow_up)
    needed += [table.column(condition.column) for condition in choices.filters]
    known, names = {one.name: one for one in table.columns}, [one.name for one in needed]
    test_table, _ = prepared_like(
        parsed.inference, table.transform, known, names, progress, strict=choices.guarded
    )
    test_table = named_like(test_table, table.columns)
    if (count := _only(cohort, "count")) and count in test_table.names:
        test_table = written_out(test_table, count)
    cohort = replace(
        cohort,
        test_table=test_table,
        sources=(*cohort.sources, source),
        _parsed=(*cohort._parsed, parsed),
    )
    if dataset is None:
        return cohort
    if table.reading.header_row == 0 and len(test_table.columns) != len(table.columns):
        message = tr("There are {count} columns without names, where training has {expected}.")
        raise InputError(message.format(count=len(test_table.columns), expected=len(table.columns)))
    rows = _included(test_table, choices, first=len(table))
    test = _dataset(cohort, test_table, dataset.outcome, rows)
    test = replace(test, seen=seen_in_training(dataset, test))
    return replace(cohort, test=test, notes=cohort.notes + notes_on_test(test, rows))
