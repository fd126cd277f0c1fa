"""The metrics of every entry in one table, with what to bear in mind about each."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit

from engine.comparing.comparison import Comparison, Performance
from engine.comparing.entries import Score
from engine.language import tr
from engine.present.comparison import comparison_notes
from engine.present.formats import percent_text
from engine.present.metrics import named
from engine.project import KeptRun
from engine.project_comparison import Member
from gui.compare.base import ComparisonPanel
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.widgets.notes import Notes
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, button, describe

_KEYS = (
    *("auc", "error", "sensitivity", "specificity", "log_loss", "cost", "net_benefit", "f1"),
    *("brier", "average_precision", "cost_area"),
)


class SideBySidePanel(ComparisonPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Every entry's metrics, at the costs and cut-off of the Decision page.")
        super().__init__(workspace, tr("Side by side"), explanation)
        self._count = 0
        self.cutoff = ElidedLabel(look="muted")
        self.name = QLineEdit(placeholderText=tr("Name"), maxLength=80)
        self.name.setFixedWidth(200)
        describe(self.name, tr("Name"), tr("Rename the run that is selected (F2)."))
        self.name.editingFinished.connect(self._rename)
        self.remove = button(tr("Remove"), self._remove, "link")
        describe(self.remove, self.remove.text(), tr("Remove the selected entry (Delete)."))
        self.is_risk = QCheckBox(tr("Its values are risks"))
        explanation = tr("Untick it if the selected score only puts the cases in order.")
        describe(self.is_risk, self.is_risk.text(), explanation)
        self.is_risk.clicked.connect(lambda ticked: self._read_otherwise(ranking=not ticked))
        self.reverse = QCheckBox(tr("Reversed"))
        describe(
            self.reverse,
            self.reverse.text(),
            tr("A higher value of the selected score means a lower risk."),
        )
        self.reverse.clicked.connect(lambda ticked: self._read_otherwise(reverse=ticked))
        self.header.addWidget(self.reverse)
        self.header.insertWidget(1, self.cutoff)
        self.header.addWidget(self.is_risk)
        self.header.addWidget(self.name)
        self.header.addWidget(self.remove)
        self.table = LazyTable(workspace, tr("Comparison"))
        self.table.row_reached.connect(self._follow_selection)
        for key, act in ("F2", self._focus_name), ("Delete", self._remove):
            shortcut = QShortcut(QKeySequence(key), self.table, act)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.notes = Notes()
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.notes)

    def show_comparison(self, comparison: Comparison) -> None:
        performances = comparison.performances
        name = Field(
            tr("Entry"),
            lambda row: performances[row].entry.name,
            colour=lambda row: None if row in comparison.overlaid else Colour.MUTED,
        )
        rows = Field(
            tr("Rows"), lambda row: f"{len(performances[row].entry.predictions.rows):,}", True
        )
        source = Field(
            tr("Validated on"), lambda row: performances[row].entry.predictions.description
        )
        metrics = [_metric_field(key, performances) for key in _KEYS]
        self.table.set_rows(len(performances), [name, rows, *metrics, source])
        self.notes.show_notes(list(comparison_notes(comparison)))
        self.cutoff.setText(_cutoff_text(comparison))
        members = self.workspace.comparisons.members
        if len(members) > self._count and isinstance(members[-1], Score):
            self.table.select(len(members) - 1)  # which brings up the choice of how it is read
        elif not 0 <= self.table.currentIndex().row() < len(members):
            self.table.select(0)
        self._count = len(members)
        self._follow_selection()

    def _selected(self) -> Member:
        row, members = self.table.currentIndex().row(), self.workspace.comparisons.members
        return members[row] if 0 <= row < len(members) else None

    def _follow_selection(self) -> None:
        member, row, comparison = (
            self._selected(),
            self.table.currentIndex().row(),
            self.workspace.comparisons.comparison,
        )
        if comparison is None or not 0 <= row < len(comparison.performances):
            return
        entry = comparison.performances[row].entry
        self.remove.setEnabled(row > 0)
        self.name.setVisible(isinstance(member, KeptRun))
        if not self.name.isModified():
            self.name.setText(entry.name)
        self.reverse.setVisible(entry.score is not None)
        self.reverse.setChecked(bool(entry.score and entry.score.reverse))
        # Values between 0 and 1 look like risks, and only the user knows whether they are.
        self.is_risk.setVisible(
            bool(entry.score and (entry.scale == "risk" or entry.score.ranking))
        )
        self.is_risk.setChecked(entry.scale == "risk")

    def _read_otherwise(self, **fields: bool) -> None:
        if isinstance(score := self._selected(), Score):
            self.workspace.comparisons.add(replace(score, **fields))

    def _focus_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if self.name.isModified() and isinstance(kept := self._selected(), KeptRun):
            self.name.setModified(False)
            self.workspace.comparisons.rename(kept, self.name.text())

    def _remove(self) -> None:
        self.workspace.comparisons.remove(self._selected())


def _metric_field(key: str, performances: tuple[Performance, ...]) -> Field:
    term, estimates = named(key), [performance.metrics.get(key) for performance in performances]
    texts = [named(key, estimate).text if estimate else "–" for estimate in estimates]
    values = [estimate and estimate.value for estimate in estimates]
    return Field(term.name, texts.__getitem__, True, term.explanation, lambda: values)


def _cutoff_text(comparison: Comparison) -> str:
    if comparison.point.operating.source not in ("costs", "hand"):
        return tr("each at the cut-off that the rule picks for it")
    return tr("at a cut-off of {cutoff}").format(cutoff=percent_text(comparison.point.cutoff))
