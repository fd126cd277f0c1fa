"""Which columns are known at the time of prediction. No statistic finds every leak."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.language import tr
from engine.study import Role as ColumnUse
from gui.theme import GAP, Colour, theme
from gui.widgets.table import Index, Role
from gui.widgets.text import tooltip, with_description

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort
    from engine.tables.guards.roles import ColumnRole

WIDEST_NAME = 0.45  # of the list's width
MEASURED_LINES = 100


class Answers(QAbstractTableModel):
    """A tick and a reason for each column that could be a predictor, suspects first."""

    changed = Signal()

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.shown: list[str] = []
        self._roles: dict[str, ColumnRole] = {}
        self._descriptions: dict[str, str] = {}
        self._given: dict[str, bool] = {}
        self._wary = False

    def ask_about(self, cohort: "Cohort", wary: bool) -> None:
        """When `wary`, a suspect stays out unless the user vouches for it."""
        self._roles, self._wary = cohort.roles, wary
        self._descriptions = cohort.descriptions
        asked = [
            column.name
            for column in cohort.table.columns
            if _could_predict(cohort.roles[column.name], column.kind in ("number", "category"))
        ]
        self.names = sorted(asked, key=lambda name: not cohort.roles[name].suspicion)

    def show(self, names: list[str]) -> None:
        self.beginResetModel()
        self.shown = names
        self.endResetModel()
        self.changed.emit()

    def title(self, name: str) -> str:
        return with_description(name, self._descriptions)

    def is_ticked(self, name: str) -> bool:
        role = self._roles[name]
        doubted = self._wary and bool(role.suspicion) and not role.chosen
        return self._given.get(name, role.role == "predictor" and not doubted)

    def tick(self, names: Iterable[str], ticked: bool) -> None:
        self._given |= dict.fromkeys(names, ticked)
        self.changed.emit()

    def new_roles(self) -> dict[str, ColumnUse | None]:
        return {
            name: "predictor" if ticked else "ignored"
            for name in self.names
            if (ticked := self.is_ticked(name)) != (self._roles[name].role == "predictor")
        }

    def rowCount(self, _parent: Index | None = None) -> int:
        return len(self.shown)

    def columnCount(self, _parent: Index | None = None) -> int:
        return 2

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.shown[index.row()]
        text = self._roles[name].suspicion if index.column() else self.title(name)
        if role == Role.DisplayRole:
            return text
        if role == Role.ToolTipRole:
            return tooltip(text)
        if role == Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if self.is_ticked(name) else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole and index.column():
            return theme.colour(Colour.WARNING)
        return None


def _could_predict(role: "ColumnRole", plain_kind: bool) -> bool:
    """Identifiers, free text and dates are left out for other reasons than when they are known."""
    if role.role != "ignored":
        return role.role == "predictor"
    return plain_kind and not role.identifies and bool(role.chosen or role.suspicion)


class Checklist(QTableView):
    """A click anywhere on a line, or Space, changes its tick."""

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.answers = Answers(self)
        self.setModel(self.answers)
        self.setAccessibleName(tr("Columns that are known at the time of prediction"))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.clicked.connect(self._toggle)
        self.answers.changed.connect(self.viewport().update)

    def show_names(self, names: list[str]) -> None:
        self.answers.show(names)
        self._fit()
        self.selectRow(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        titles = map(self.answers.title, self.answers.names[:MEASURED_LINES])
        needed = max(map(self.fontMetrics().horizontalAdvance, titles), default=0) + 6 * GAP
        self.setColumnWidth(0, min(needed, int(WIDEST_NAME * self.width())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex())
        elif event.text().strip():
            event.ignore()  # Qt's search for typed letters would read every line
        else:
            super().keyPressEvent(event)

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            name = self.answers.shown[index.row()]
            self.answers.tick([name], not self.answers.is_ticked(name))
            self.answers.dataChanged.emit(index.siblingAtColumn(0), index.siblingAtColumn(0))
