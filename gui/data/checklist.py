"""Which columns are known at the time of prediction. No statistic finds every leak."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.language import tr
from engine.study import Role as ColumnUse
from engine.tables.examples import some_values
from engine.tables.table import Column
from gui.theme import GAP, Colour, theme
from gui.widgets.table import Index, Role
from gui.widgets.text import tooltip

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort
    from engine.tables.guards.roles import ColumnRole

NAME, AUC, VALUES, REASON = range(4)
WIDEST_NAME, WIDEST_VALUES = 0.3, 0.2  # of the list's width
MEASURED_LINES = 100


class Answers(QAbstractTableModel):
    """The columns that could be predictors: suspects, then the rest, each the strongest first."""

    changed = Signal()

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.shown: list[str] = []
        self._roles: dict[str, ColumnRole] = {}
        self._columns: dict[str, Column] = {}
        self._given: dict[str, bool] = {}

    def ask_about(self, cohort: "Cohort") -> None:
        roles = self._roles = cohort.roles
        self._columns = {column.name: column for column in cohort.table.columns}
        asked = [
            column.name
            for column in cohort.table.columns
            if _could_predict(cohort.roles[column.name], column.kind in ("number", "category"))
        ]
        self.names = sorted(
            asked, key=lambda name: (not roles[name].suspicion, -(roles[name].auc or 0))
        )

    def show(self, names: list[str]) -> None:
        self.beginResetModel()
        self.shown = names
        self.endResetModel()
        self.changed.emit()

    @property
    def has_suspects(self) -> bool:
        return bool(self.names and self._roles[self.names[0]].suspicion)

    def title(self, name: str) -> str:
        label = self._columns[name].label
        return name if label == name else f"{name}: {label}"

    def is_ticked(self, name: str) -> bool:
        return self._given.get(name, self._roles[name].role == "predictor")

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
        return 4

    def headerData(
        self, section: int, _orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.ToolTipRole and section == AUC:
            text = tr("What the column achieves by itself: 0.5 is chance, and 1 is never wrong.")
            return tooltip(text)
        headings = tr("Column"), tr("AUC alone"), tr("Some values"), tr("Why it is a suspect")
        return headings[section] if role == Role.DisplayRole else None

    def text(self, name: str, place: int) -> str:
        role = self._roles[name]
        if place == VALUES:
            return "; ".join(some_values(self._columns[name]))
        auc = "" if role.auc is None else f"{role.auc:.2f}"
        return {NAME: self.title(name), AUC: auc, REASON: role.suspicion}[place]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.shown[index.row()]
        text = self.text(name, index.column())
        if role == Role.DisplayRole:
            return text
        if role == Role.ToolTipRole:
            return tooltip(text)
        if role == Role.CheckStateRole and index.column() == NAME:
            return Qt.CheckState.Checked if self.is_ticked(name) else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole and index.column() == REASON:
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
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionsClickable(False)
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
        self.setColumnWidth(NAME, min(needed, int(WIDEST_NAME * self.width())))
        self.setColumnWidth(AUC, self.horizontalHeader().sectionSizeHint(AUC))
        self.setColumnWidth(VALUES, int(WIDEST_VALUES * self.width()))
        self.setColumnHidden(REASON, not self.answers.has_suspects)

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
