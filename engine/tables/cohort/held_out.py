"""A second table, read as the first was, to validate on."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...language import tr
from ...progress import Progress
from ..cells import Request
from ..counted import written_out
from ..declared_names import named_like
from ..follow_up.outcome import time_columns
from ..guards.overlap import seen_in_training
from ..guards.row_notes import notes_on_test
from ..matching import sought_names, spelt_names
from ..preparation import prepared_like
from ..source import Source
from .analysed import dataset_of, included_rows
from .parsing import Parsed, parse
from .record import Cohort, column_with_role


def with_test(
    cohort: Cohort, source: Source, earlier: Sequence[Parsed], progress: Progress
) -> Cohort:
    table, choices, dataset = cohort.table, cohort.choices, cohort.dataset
    request = Request(source, choices.test_reading, names=sought_names(table.columns))
    request = replace(request, spelt=spelt_names(table.columns))
    parsed = parse(request, earlier, progress)
    needed = [] if dataset is None else [*dataset.predictors, table.column(dataset.outcome.name)]
    if dataset is not None and dataset.outcome.follow_up:
        needed += time_columns(table, dataset.outcome.follow_up)
    needed += [table.column(condition.column) for condition in choices.filters]
    known, names = {one.name: one for one in table.columns}, [one.name for one in needed]
    test_table, _ = prepared_like(
        parsed.inference, table.transform, known, names, progress, strict=choices.guarded
    )
    test_table = named_like(test_table, table.columns)
    if (count := column_with_role(cohort, "count")) and count in test_table.names:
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
    rows = included_rows(test_table, choices, first=len(table))
    test = dataset_of(cohort, test_table, dataset.outcome, rows)
    test = replace(test, seen=seen_in_training(dataset, test))
    return replace(cohort, test=test, notes=cohort.notes + notes_on_test(test, rows))
