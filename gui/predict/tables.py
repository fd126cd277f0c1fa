"""The rows of a scored file."""

from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Ints
from engine.language import tr
from engine.present.formats import percent_text
from engine.tables.table import Table
from gui.state.workspace import Workspace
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
            *(_field(_titled(each), rows, percent=True) for each in risks),
            *(_field(_titled(each), rows) for each in (*called, flags)),
            *(_field(each, rows) for each in predictions.cases.written),
        ]
        self._shown = predictions.cases.table, rows
        self.set_rows(len(rows), fields)

    def _open(self, at: int) -> None:
        if self._shown:
            table, rows = self._shown
            self.workspace.open_case(table, int(rows[at]))


def _titled(added: "pl.Series") -> "pl.Series":
    """Under a title in the reader's language. The saved file keeps the English one."""
    titles = {
        "risk": tr("risk"),
        "prediction": tr("prediction"),
        "risk_group": tr("risk_group"),
        "card_total": tr("card_total"),
        "card_risk": tr("card_risk"),
        "flags": tr("flags"),
    }
    return added.alias(titles.get(added.name, added.name))


def _risk_text(risk: float) -> str:
    """All of one width, so that none is cut short in its column."""
    shown = min(max(risk, _LEAST_RISK), 1 - _LEAST_RISK)
    return ("< " if risk < shown else "> " if risk > shown else "") + percent_text(shown, 1)


def _field(cells: "pl.Series", rows: Ints, percent: bool = False) -> Field:
    def text(at: int) -> str:
        cell = cells[int(rows[at])]
        return "" if cell is None else _risk_text(cell) if percent else str(cell)

    return Field(cells.name, text, numeric=percent, values=lambda: cells.gather(rows))
