"""Notes that count the rows that were left out, or that occur twice."""

from collections.abc import Iterable, Mapping

import numpy as np

from ...arrays import Bools, Ints
from ...language import tr
from ...progress import Progress
from ..dataset import Dataset
from ..outcomes import NO_LABEL
from ..table import Table
from .duplicates import count_duplicates, count_shared
from .roles import ColumnRole


def row_notes(
    table: Table, roles: Mapping[str, ColumnRole], included: Bools, labels: Ints, progress: Progress
) -> tuple[str, ...]:
    rows = np.flatnonzero(labels != NO_LABEL)
    compared = [column for column in table.columns if not roles[column.name].numbers_rows]
    duplicates = count_duplicates(compared, rows, progress)
    return _lone_class_note(labels) + _counted(
        [
            *_left_out(included, len(rows)),
            (tr("Duplicate rows, which repeat an earlier row and stay in: {count:,}."), duplicates),
        ]
    )


def notes_on_test(
    training: Dataset, test: Dataset, roles: Mapping[str, ColumnRole], included: Bools
) -> tuple[str, ...]:
    theirs = {column.name: column for column in test.table.columns}
    pairs = [(one, theirs[one.name]) for one in training.table.columns if one.name in theirs]
    # The outcome may be spelt another way in each file.
    skipped = {name for name, one in roles.items() if one.numbers_rows or one.role == "outcome"}
    compared = [pair for pair in pairs if pair[0].name not in skipped]
    counts = [
        *_left_out(included, len(test)),
        (
            tr("Rows that are also in the training file, and flatter the results: {count:,}."),
            count_shared(compared, training.rows, test.rows),
        ),
    ]
    for ours, other in pairs:
        if roles[ours.name].identifies and roles[ours.name].role == "group":
            known = test.rows[~np.isnan(other.values[test.rows])]
            sentence = tr("Rows of patients who are also in the training file: {count:,}.")
            counts.append((sentence, count_shared([(ours, other)], training.rows, known)))
    notes = test.table.notes + _counted(counts)
    return tuple(tr("Test file: {note}").format(note=note) for note in notes)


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
