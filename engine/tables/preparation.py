"""From a file's typed columns to the study's table: new columns, then one row a patient."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ..arrays import Ints
from ..errors import InputError
from ..language import tr
from ..progress import Progress, silent
from ..study import ColumnChoice, Combining, DataChoices
from .cells import Cells, RawColumn
from .combining import by_visit, combined
from .declared_names import with_declared_names
from .matching import match_table
from .new_columns import blank_notes, with_new_columns, worked_out
from .offers import reading_notes
from .outcomes import NoOutcomeError, define_outcome, named_events
from .table import Column, NameIndex, Table
from .transform import Transform
from .typed.kinds import Expected, TypeInference
from .visits import ordered, patients_of, visits_of


def with_stand_ins(cells: Cells, table: Table) -> Cells:
    """One for each of the table's columns. A file declares nothing about a new column."""
    new = (RawColumn(name) for name in table.names[len(cells.columns) :])
    return replace(cells, columns=(*cells.columns, *new))


def extended(table: Table, cells: Cells, choices: DataChoices, progress: Progress) -> Table:
    """With the new columns, and the names that the file gives."""
    table = with_new_columns(table, choices.derived, progress)
    index, new = NameIndex(table.names), table.transform.new_names
    for name, choice in choices.columns.items():
        if table.columns[index.require(name)].name in new and choice != ColumnChoice(
            role=choice.role
        ):
            message = tr('"{name}" is a new column: its formula sets its type and its blanks.')
            raise InputError(message.format(name=name))
    table = replace(table, notes=table.notes + reading_notes(table))
    return with_declared_names(table, with_stand_ins(cells, table))


def one_row_a_patient(
    table: Table, choices: DataChoices, propose_outcome: Callable[[], str | None]
) -> tuple[Table, DataChoices]:
    """The choices come back with all that had to be worked out, the event included."""
    if choices.combining is None:
        return table, choices
    if any(choice.role == "count" for choice in choices.columns.values()):
        raise InputError(tr("Rows that stand for counts of patients cannot be combined."))
    outcome = propose_outcome() if choices.outcome is None else table.column(choices.outcome).name
    time = table.column(choices.follow_up.time).name if choices.follow_up else None
    combining = ordered(table, choices.combining, {outcome, *table.transform.new_names})
    if fixed := {outcome, time, combining.patient} & combining.summaries.keys():
        message = tr('"{name}" is not a predictor, so it takes no summary of the visits.')
        raise InputError(message.format(name=fixed.pop()))
    transform = Transform(table.transform.derived, combining, outcome, (), time)
    visits = visits_of(table, combining, patients_of(table, combining.patient))
    events = _events(by_visit(table, transform, visits)[outcome], choices.events) if outcome else ()
    transform = structs.replace(transform, events=events)
    table = combined(replace(table, transform=transform), transform, visits)
    table = replace(table, columns=tuple(_summarised(one, combining) for one in table.columns))
    return table, structs.replace(choices, combining=combining, outcome=outcome, events=events)


def _summarised(column: Column, combining: Combining) -> Column:
    """Its label says which value of the visits it holds, so that a form asks for the same."""
    how = combining.summaries.get(column.name)
    if how is None:
        return column
    label = summary_label(how).format(name=column.label)
    return column.with_naming(structs.replace(column.naming, label=label))


def summary_label(how: str) -> str:
    return {
        "last": tr("{name}, latest"),
        "mean": tr("{name}, mean"),
        "lowest": tr("{name}, lowest"),
        "highest": tr("{name}, highest"),
    }[how]


def _events(column: Column, given: Sequence[str]) -> tuple[str, ...]:
    """Settled on the visits, since whether it ever occurred depends on which value is the event."""
    events = named_events(column, given)
    try:
        classes = define_outcome(column, events, np.ones(len(column.values), bool)).values
    except NoOutcomeError:
        return events
    return classes[1] if len(classes) == 2 else ()


def prepared_like(
    inference: TypeInference,
    transform: Transform,
    known: Mapping[str, Expected],
    needed: Sequence[str],
    progress: Progress = silent,
    others: bool = True,
    strict: bool = True,
) -> tuple[Table, Ints | None]:
    """A second file, prepared as the first was, and the patient of each row if rows were combined.

    `known` has the first file's columns, new ones too. `needed` names those that cannot be lacking.
    """
    index, combining = NameIndex(inference.names), transform.combining
    sources = transform.sources(needed)
    expected = [one for name, one in known.items() if name in sources]
    optional = [one for name, one in known.items() if name not in sources]
    table = match_table(inference, expected, optional, progress, others, strict)
    columns = worked_out(transform.derived, table.columns)
    notes = table.notes + blank_notes(transform.derived, columns)
    table = replace(table, columns=tuple(columns), notes=notes, transform=transform)
    if combining is None or index.find(combining.patient) is None:
        return table, None
    patient = patients_of(table, combining.patient)
    if patient.max() + 1 == len(table):
        return table, None
    if combining.order is not None and combining.order not in table.names:
        message = tr('A patient has several rows here, so the file needs "{name}" to order them.')
        raise InputError(message.format(name=combining.order))
    return combined(table, transform, visits_of(table, combining, patient)), patient
