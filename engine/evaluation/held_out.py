"""The judged rows themselves: those in a cell of the matrix, and all of them for export."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..language import tr
from .assessment import Assessment, Point, calls, shift_risks
from .classes import judged_calls


@dataclass(frozen=True)
class Cell:
    """Of the K x K matrix, or of the 2 x 2 one, where 1 is the focus class and 0 the rest."""

    truth: int
    called: int
    all_classes: bool = False


@dataclass(frozen=True, eq=False)
class CellRows:
    """The rows that fall in a cell in any repeat, the surest calls first."""

    rows: Ints  # positions in the dataset
    risks: Floats  # at the user's prevalence, and the mean over repeats
    repeats: Ints  # in how many the row falls in the cell


def cell_rows(assessment: Assessment, point: Point, cell: Cell) -> CellRows:
    """The risk is that of the focus class, or in the K x K matrix that of the class called."""
    judged = assessment.judged
    inside: Bools
    if cell.all_classes:
        called = judged_calls(judged, point.operating, point.cutoff)
        inside = (judged.labels == cell.truth) & (called == cell.called)
    else:
        inside = (assessment.events == cell.truth) & (assessment.called(point) == cell.called)
    entries = np.flatnonzero(inside.any(axis=0))
    shifted = shift_risks(judged.risks[:, entries], judged.base_rates, point.operating)
    risks = shifted[..., cell.called if cell.all_classes else assessment.focus].mean(axis=0)
    order = np.argsort(-risks if cell.all_classes or cell.called else risks, kind="stable")
    return CellRows(
        judged.rows[entries[order]], risks[order], inside[:, entries[order]].sum(axis=0)
    )


def held_out_columns(assessment: Assessment, point: Point) -> list[tuple[str, Any]]:
    """Titles and values: each judged row in each repeat, with its fold, risk and call."""
    judged, classes = assessment.judged, np.array(assessment.classes)
    repeats, rows = judged.folds.shape
    risks = shift_risks(judged.risks, judged.base_rates, point.operating).reshape(-1, len(classes))
    columns: list[tuple[str, Any]] = [
        (tr("row"), np.tile(judged.dataset.rows[judged.rows] + 1, repeats)),
        (tr("repeat"), np.repeat(np.arange(1, repeats + 1), rows)),
        (tr("fold"), judged.folds.ravel() + 1),
        (judged.dataset.outcome.name, np.tile(classes[judged.labels], repeats)),
    ]
    if len(classes) == 2:
        columns += [("risk", risks[:, 1]), (tr("cut-off"), np.full(len(risks), point.cutoff))]
    else:
        columns += [(f"risk_{name}", risks[:, place]) for place, name in enumerate(classes)]
    return [*columns, ("prediction", classes[calls(risks, point.cutoff)])]
