"""The rows in one cell of a confusion matrix."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from .assessment import Assessment, Point, shift_risks
from .classes import predicted_classes


@dataclass(frozen=True)
class Cell:
    """Of the K x K matrix, or of the 2 x 2 one, where 1 is the focus class and 0 the rest."""

    actual: int
    predicted: int
    all_classes: bool = False


@dataclass(frozen=True, eq=False)
class CellRows:
    """The rows that fall in a cell in any repeat, the surest first."""

    rows: Ints  # positions in the dataset
    risks: Floats  # at the user's prevalence, and the mean over repeats
    repeats: Ints  # in how many the row falls in the cell


def cell_rows(assessment: Assessment, point: Point, cell: Cell) -> CellRows:
    """The risk is that of the focus class, or in the K x K matrix that of the class predicted."""
    predictions = assessment.predictions
    inside: Bools
    if cell.all_classes:
        called = predicted_classes(predictions, point.operating, point.cutoff)
        inside = (predictions.labels == cell.actual) & (called == cell.predicted)
    else:
        inside = (assessment.events == cell.actual) & (assessment.called(point) == cell.predicted)
    entries = np.flatnonzero(inside.any(axis=0) & ~predictions.dataset.lost[predictions.rows])
    shifted = shift_risks(predictions.risks[:, entries], predictions.base_rates, point.operating)
    risks = shifted[..., cell.predicted if cell.all_classes else assessment.focus].mean(axis=0)
    order = np.argsort(-risks if cell.all_classes or cell.predicted else risks, kind="stable")
    return CellRows(
        predictions.rows[entries[order]], risks[order], inside[:, entries[order]].sum(axis=0)
    )
