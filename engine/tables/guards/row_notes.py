"""Notes that count the rows that were left out, or that are kept together."""

from collections.abc import Iterable

import numpy as np

from ...arrays import Bools, Ints
from ...language import tr
from ..dataset import COPY, SAME_PATIENT, Dataset
from ..outcomes import NO_LABEL
from ..values import distinct
from .patients import patient_numbers


def row_notes(included: Bools, labels: Ints) -> tuple[str, ...]:
    labelled = int(np.count_nonzero(labels != NO_LABEL))
    return _lone_class_note(labels) + _counted(_left_out(included, labelled))


def notes_on_test(test: Dataset, included: Bools) -> tuple[str, ...]:
    notes = test.table.notes + _counted(_left_out(included, len(test))) + patient_notes(test)
    if test.seen is not None:
        notes += overlap_notes(test.seen)
    return tuple(tr("Test file: {note}").format(note=note) for note in notes)


def overlap_notes(seen: Ints) -> tuple[str, ...]:
    counts = {
        tr("Rows that repeat a training row: {count:,}."): COPY,
        tr("Further rows of patients who are in training: {count:,}."): SAME_PATIENT,
    }
    return _counted((text, int(np.count_nonzero(seen == code))) for text, code in counts.items())


def patient_notes(dataset: Dataset) -> tuple[str, ...]:
    """What was done, beyond reading an ID, to tell which rows are one patient's."""
    if dataset.groups is None:
        return ()
    sizes = np.bincount(dataset.groups)
    notes, named = [], len(dataset)
    if dataset.group is not None:
        column = dataset.table.column(dataset.group)
        numbers = patient_numbers(dataset.table, column)
        named = len(distinct(numbers[dataset.rows])) + int(np.isnan(numbers[dataset.rows]).sum())
        if numbers is not column.values:
            note = tr('A blank in "{name}" was taken to mean the patient of the row above.')
            notes.append(note.format(name=column.name))
    if len(sizes) < named:
        note = tr(
            "Some rows agree more than chance allows, as copies or repeat visits do. {rows:,} rows "
            "count as {patients:,} patients, and each patient's rows stay together in validation."
        )
        notes.append(note.format(rows=sizes[sizes > 1].sum(), patients=np.count_nonzero(sizes > 1)))
    return tuple(notes)


def _lone_class_note(labels: Ints) -> tuple[str, ...]:
    """One slip of the keyboard turns two classes into three."""
    sizes = np.bincount(labels[labels != NO_LABEL])
    if len(sizes) < 3 or sizes.min() > 1 or sizes.sum() < 10 * len(sizes):
        return ()
    message = tr(
        "No other row has the outcome of row {row}, so it is a class of its own. Is it mistyped?"
    )
    return (message.format(row=np.argmax(labels == sizes.argmin()) + 1),)


def _left_out(included: Bools, labelled: int) -> list[tuple[str, int]]:
    count = int(np.count_nonzero(included))
    return [
        (tr("Rows that the filter leaves out: {count:,}."), len(included) - count),
        (tr("Rows without an outcome, which are left out: {count:,}."), count - labelled),
    ]


def _counted(counts: Iterable[tuple[str, int]]) -> tuple[str, ...]:
    return tuple(sentence.format(count=count) for sentence, count in counts if count)
