"""Whether another file holds rows that a model learnt from, which would flatter it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..evaluation.judged import Judged
from ..language import tr
from ..model.file import SavedModel
from ..progress import silent
from ..study import DataChoices
from ..tables.dataset import Dataset
from ..tables.guards.duplicates import count_duplicates, count_shared
from .run import Run
from .saving import check_data_unchanged

_MOSTLY = 0.5  # a file with this share of training rows is not held out


def with_overlap(judged: Judged, path: Path, source: Run | SavedModel) -> Judged:
    """Marked if the file at `path` is the training file, or repeats some of its rows."""
    if isinstance(source, SavedModel):
        own = _holds_the_data(path, source)
    else:
        own = path.resolve() == Path(source.study.data.path).resolve()
    if own:
        text = tr("{rows} (the training file)")
        return replace(judged, held_out=False, description=text.format(rows=judged.description))
    if isinstance(source, Run) and (shared := _rows_in_both(judged, source)):
        text = tr("{rows}, {shared:,} of them identical to training rows")
        description = text.format(rows=judged.description, shared=shared)
        copied = shared / len(judged.rows) - _alike_by_chance(source.training)
        return replace(judged, held_out=copied < _MOSTLY, description=description)
    return judged


def _holds_the_data(path: Path, saved: SavedModel) -> bool:
    try:
        check_data_unchanged(saved, DataChoices(path=str(path)))
    except InputError:
        return False
    return True


def _alike_by_chance(training: Dataset) -> float:
    """Where a table has only a few tick columns, different patients have the same row."""
    return count_duplicates(training.predictors, np.arange(len(training)), silent) / len(training)


def _rows_in_both(judged: Judged, run: Run) -> int:
    """Going by every column that the files share, but the outcome, whose spelling may differ."""
    training, other = run.training, judged.dataset
    theirs = {(column.name, column.kind): column for column in other.table.columns}
    pairs = [
        (column, theirs[key])
        for column in training.table.columns
        if (key := (column.name, column.kind)) in theirs and column.name != training.outcome.name
    ]
    return count_shared(pairs, training.rows, other.rows)
