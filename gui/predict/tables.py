"""The two tables of a scored file: its rows, and how its predictors have shifted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Ints
from engine.explain.shift import Shift
from engine.language import tr
from engine.present.formats import percent_text
from engine.present.shifts import before_text, now_text
from engine.tables.table import Table, listed
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import describe

if TYPE_CHECKING:
    import polars as pl

    from engine.model.applying.batch import ScoredCases

_LEAST_RISK = 0.001


class ScoredTable(LazyTable):
    """What the model says comes first here, where it can be seen without scrolling."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Scored rows"))
        describe(self, self.accessibleName(), tr("Double-click a row to see why it has its risk."))
        self._shown: tuple[Table, Ints] | None = None
        self.row_chosen.connect(self._open)

    def show_rows(self, predictions: "ScoredCases | None", only_flagged: bool = False) -> None:
        if predictions is None:
            self._shown = None
            self.set_rows(0, [])
            return
        risks = [each for each in predictions.added if each.dtype.is_float()]
        *called, flags = predictions.added[:, len(risks) :]
        rows = (
            np.flatnonzero(flags.is_not_null().to_numpy())
            if only_flagged
            else np.arange(len(flags))
        )
        fields = [
            Field(tr("Row"), lambda at: str(rows[at] + 1), numeric=True, values=lambda: rows + 1),
            *(_field(each, rows, percent=True) for each in risks),
            *(_field(each, rows) for each in (*called, flags, *predictions.cases.written)),
        ]
        self._shown = predictions.cases.table, rows
        self.set_rows(len(rows), fields)

    def _open(self, at: int) -> None:
        if self._shown:
            table, rows = self._shown
            self.workspace.open_case(table, int(rows[at]))


def _risk_text(risk: float) -> str:
    """All of one width, so that none is cut short in its column."""
    shown = min(max(risk, _LEAST_RISK), 1 - _LEAST_RISK)
    return ("< " if risk < shown else "> " if risk > shown else "") + percent_text(shown, 1)


def _field(cells: "pl.Series", rows: Ints, percent: bool = False) -> Field:
    def text(at: int) -> str:
        cell = cells[int(rows[at])]
        return "" if cell is None else _risk_text(cell) if percent else str(cell)

    return Field(cells.name, text, numeric=percent, values=lambda: cells.gather(rows))


def shift_fields(shifts: Sequence[Shift]) -> list[Field]:
    def colour(at: int) -> Colour | None:
        return Colour.WARNING if shifts[at].notable else None

    return [
        Field(tr("Predictor"), lambda at: shifts[at].feature.name, colour=colour),
        Field(
            tr("Shifted"),
            lambda at: tr("yes") if shifts[at].notable else "",
            explanation=tr("The gap is at least 10 %, and more than chance would give."),
            colour=colour,
        ),
        Field(tr("In training"), lambda at: before_text(shifts[at]), stretch=True),
        Field(tr("In this file"), lambda at: now_text(shifts[at]), stretch=True),
        Field(
            tr("Gap"),
            lambda at: f"{100 * shifts[at].gap:.0f} %",
            numeric=True,
            explanation=tr(
                "The largest difference found in the share of rows that is blank, that has one "
                "category, or that lies below some value."
            ),
            values=lambda: [shift.gap for shift in shifts],
            colour=colour,
        ),
    ]


def shift_text(shifts: Sequence[Shift], against_rows: bool) -> str:
    names = listed([shift.feature.name for shift in shifts if shift.notable], 5)
    found = (
        tr("Shifted since training: {names}.") if names else tr("No predictor has clearly shifted.")
    )
    basis = (
        tr("Compared with the training rows.")
        if against_rows
        else tr("The training rows are not open, so this goes by what the model holds of them.")
    )
    return f"{found.format(names=names)} {basis}"
