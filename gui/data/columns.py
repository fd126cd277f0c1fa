"""Every column on a line: its role, kind, missing share, spread, and why it is left out."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QShowEvent

from engine.language import tr
from engine.tables.table import Column
from gui.data.bars import DrawingDelegate, paint_spread
from gui.data.names import NameSearch, column_title
from gui.data.preparing.grid import selected_rows
from gui.data.profiles import Profiles
from gui.data.words import KINDS, ROLE_ADVICE, ROLES, remark, role_colour, role_text, share_text
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.widgets.layout import row
from gui.widgets.panel import Panel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort
    from engine.tables.guards.roles import ColumnRole

_SPREAD = 4  # the position of that field


class ColumnsPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace, profiles: Profiles) -> None:
        super().__init__(workspace, tr("Columns"), tr("What each column is, and what it is for."))
        self._profiles = profiles
        self._shown: list[int] = []  # positions in the table
        self.search = NameSearch(self.redraw)
        self.tally = ElidedLabel(look="muted")
        self.table = LazyTable(workspace, tr("Columns"))
        self.table.setItemDelegateForColumn(_SPREAD, DrawingDelegate(self.table, self._paint))
        self.body.addLayout(row(self.search, None, self.tally))
        self.body.addWidget(self.table, 1)
        self.table.setSelectionMode(LazyTable.SelectionMode.ExtendedSelection)
        self.table.row_reached.connect(lambda _line: self._pick())
        profiles.arrived.connect(self.table.viewport().update)
        profiles.picked.connect(self._mark)

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        self._shown = self.search.found(cohort.table.columns)
        self.table.set_rows(len(self._shown), self._fields(cohort, self._shown))
        counts = Counter(one.role for one in cohort.roles.values())
        parts = (f"{title}: {counts[role]:,}" for role, title in ROLES.items() if counts[role])
        self.tally.setText("  ·  ".join(parts))
        self.table.viewport().update()
        self._mark()

    def _fields(self, cohort: "Cohort", shown: list[int]) -> list[Field]:
        def column(line: int) -> Column:
            return cohort.table.columns[shown[line]]

        def role(line: int) -> "ColumnRole":
            return cohort.roles[column(line).name]

        def colour(line: int) -> Colour:
            return role_colour(role(line))

        def missing(line: int) -> str:
            found = self._profiles.get(shown[line])
            return share_text(found.missing_share) if found and found.missing_share else ""

        return [
            Field(tr("Column"), lambda line: column_title(column(line))),
            Field(tr("Role"), lambda line: role_text(role(line)), False, ROLE_ADVICE, None, colour),
            Field(tr("Type"), lambda line: KINDS[column(line).kind]),
            Field(tr("Missing"), missing, numeric=True, values=_missing_shares(cohort, shown)),
            Field(tr("Spread by outcome"), lambda _line: ""),
            Field(tr("Why"), lambda line: remark(role(line)), colour=colour, stretch=True),
        ]

    def _paint(self, painter: QPainter, box: QRect, line: int) -> None:
        cohort, position = self.workspace.cohort, self._shown[line]
        if cohort and (found := self._profiles.get(position)):
            role = cohort.roles[cohort.table.columns[position].name]
            paint_spread(painter, box, found, faint=role.role == "ignored")

    def _mark(self) -> None:
        if not self.isVisible() or self.is_empty:
            return
        cohort, current = self.workspace.cohort, self._profiles.current
        assert cohort is not None
        marked = [cohort.table.columns[self._shown[at]].name for at in selected_rows(self.table)]
        if marked != self._profiles.selected:
            self.table.select(self._shown.index(current) if current in self._shown else -1)

    def _pick(self) -> None:
        self._profiles.pick_several([self._shown[at] for at in selected_rows(self.table)])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._mark()


def _missing_shares(cohort: "Cohort", shown: list[int]) -> Callable[[], list[float]]:
    def shares() -> list[float]:
        from engine.tables.profile import missing_share

        return [missing_share(cohort.table.columns[position]) for position in shown]

    return shares
