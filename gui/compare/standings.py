"""The figures of every entry in one table, with what to bear in mind about each."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit

from engine.comparing.comparison import Comparison, Standing
from engine.comparing.entries import other_reading
from engine.evaluation.glossary import named
from engine.language import tr
from engine.present.formats import percent_text
from gui.compare.base import ComparisonPanel
from gui.state.contest import Member
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.widgets.notes import Notes
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, button, describe

_KEYS = (
    *("auc", "error", "sensitivity", "specificity", "log_loss", "cost", "net_benefit", "f1"),
    *("brier", "average_precision", "cost_area"),
)


class StandingsPanel(ComparisonPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("Every entry's figures, at the costs and cut-off of the Decision page.")
        super().__init__(workspace, tr("Side by side"), explanation)
        self._renaming, self._count = False, 0
        self.cutoff = ElidedLabel(look="muted")
        self.name = QLineEdit(placeholderText=tr("Name"), maxLength=80)
        self.name.setFixedWidth(200)
        describe(self.name, tr("Name"), tr("Rename the kept run that is selected (F2)."))
        self.name.editingFinished.connect(self._rename)
        self.remove = button(tr("Remove"), self._remove, "link")
        describe(self.remove, self.remove.text(), tr("Remove the selected entry (Delete)."))
        self.is_risk = QCheckBox(tr("Its values are risks"))
        explanation = tr("Untick it if the selected score only puts the cases in order.")
        describe(self.is_risk, self.is_risk.text(), explanation)
        self.is_risk.clicked.connect(self._read_otherwise)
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

    def offer_renaming(self) -> None:
        """Once the run that was just kept is in the table."""
        self._renaming = True

    def show_comparison(self, comparison: Comparison) -> None:
        standings = comparison.standings
        name = Field(
            tr("Entry"),
            lambda row: standings[row].entry.name,
            colour=lambda row: None if row in comparison.overlaid else Colour.MUTED,
        )
        rows = Field(tr("Rows"), lambda row: f"{len(standings[row].entry.judged.rows):,}", True)
        source = Field(tr("Judged on"), lambda row: standings[row].entry.judged.description)
        figures = [_figure_field(key, standings) for key in _KEYS]
        self.table.set_rows(len(standings), [name, rows, *figures, source])
        self.notes.show_notes(comparison.notes)
        self.cutoff.setText(_cutoff_text(comparison))
        shown = self.workspace.contest.shown
        if len(shown) > self._count and shown[-1].kind == "score":
            self.table.select(len(shown) - 1)  # which brings up the choice of how it is read
        self._count = len(shown)
        naming = self._renaming and shown[0].kind == "kept"
        if naming or self._selected() is None:
            self.table.select(0)
        self._follow_selection()
        if naming:
            self._renaming = False
            self._focus_name()

    def _selected(self) -> Member | None:
        row, shown = self.table.currentIndex().row(), self.workspace.contest.shown
        return shown[row] if 0 <= row < len(shown) else None

    def _follow_selection(self) -> None:
        member = self._selected()
        self.remove.setEnabled(member is not None and member.kind != "current")
        self.name.setVisible(member is not None and member.kind == "kept")
        self._offer_other_reading(member)
        if not self.name.isModified():
            self.name.setText(member.name if member and member.kind == "kept" else "")

    def _offer_other_reading(self, member: Member | None) -> None:
        """Values between 0 and 1 look like risks, and only the user knows whether they are."""
        comparison, offered = self.workspace.contest.result, False
        if comparison and member and member.kind == "score":
            entry = comparison.standings[self.table.currentIndex().row()].entry
            self.is_risk.setChecked(entry.scale == "risk")
            offered = entry.scale == "risk" or entry.name not in entry.judged.dataset.table.names
        self.is_risk.setVisible(offered)

    def _read_otherwise(self) -> None:
        contest, member = self.workspace.contest, self._selected()
        if contest.result and member:
            name = other_reading(
                member.name, contest.result.standings[0].entry.judged.dataset.table
            )
            if any(each.name == name for each in contest.members):
                contest.remove(member)
            else:
                contest.rename(member, name)

    def _focus_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if self.name.isModified() and (member := self._selected()):
            self.name.setModified(False)
            self.workspace.contest.rename(member, self.name.text())

    def _remove(self) -> None:
        if member := self._selected():
            self.workspace.contest.remove(member)


def _figure_field(key: str, standings: tuple[Standing, ...]) -> Field:
    term, figures = named(key, None), [standing.figures.get(key) for standing in standings]
    texts = [figure.text if figure else "–" for figure in figures]
    values = [figure.value if figure else None for figure in figures]
    return Field(term.name, texts.__getitem__, True, term.explanation, lambda: values)


def _cutoff_text(comparison: Comparison) -> str:
    if comparison.operating.source not in ("costs", "hand"):
        return tr("each at the cut-off that the rule picks for it")
    return tr("at a cut-off of {cutoff}").format(cutoff=percent_text(comparison.point.cutoff))
