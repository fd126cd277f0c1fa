"""The metrics of every entry in one table, with what to bear in mind about each."""

from collections.abc import Callable
from functools import partial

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
from gui.theme import TIGHT, Colour
from gui.widgets.layout import holder, row
from gui.widgets.notes import Notes
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, button, describe, label

_KEYS = (
    *("sensitivity", "specificity", "log_loss", "cost", "net_benefit", "f1"),
    *("brier", "average_precision", "cost_area"),
)


class SideBySidePanel(ComparisonPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Every entry's settings and errors, at the cut-off of the Decision page. The first is "
            "the run on show. Double-click another run to bring it back."
        )
        super().__init__(workspace, tr("Side by side"), explanation)
        self._count = 0
        self.cutoff = ElidedLabel(look="muted")
        self.name = QLineEdit(placeholderText=tr("Name"), maxLength=80)
        self.name.setFixedWidth(260)
        describe(self.name, tr("Name"), tr("Rename the run that is selected (F2)."))
        self.name.editingFinished.connect(self._rename)
        self._naming = holder(row(label(tr("Name"), "muted"), self.name))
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
        self.header.insertWidget(1, self.cutoff)
        self.table = LazyTable(workspace, tr("Comparison"))
        self.table.row_reached.connect(self._follow_selection)
        self.table.row_chosen.connect(self._bring_back)
        for key, act in ("F2", self._focus_name), ("Delete", self._remove):
            shortcut = QShortcut(QKeySequence(key), self.table, act)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.notes = Notes()
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.notes)
        self.body.addLayout(row(self._naming, self.reverse, self.is_risk, None, self.remove))
        self.body.setSpacing(TIGHT)

    def show_comparison(self, comparison: Comparison) -> None:
        performances = comparison.performances
        self.table.set_rows(len(performances), _main_fields(comparison))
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
        self._naming.setVisible(isinstance(member, KeptRun))
        if not self.name.isModified():
            self.name.setText(entry.name)
            self.name.setCursorPosition(0)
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

    def _bring_back(self, row: int) -> None:
        if row and isinstance(kept := self._selected(), KeptRun):
            self.workspace.training.bring_back(kept)

    def _focus_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if self.name.isModified() and isinstance(kept := self._selected(), KeptRun):
            self.name.setModified(False)
            self.workspace.comparisons.rename(kept, self.name.text())

    def _remove(self) -> None:
        self.workspace.comparisons.remove(self._selected())


class AllMetricsPanel(ComparisonPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The other metrics of every entry, on its validation rows.")
        super().__init__(workspace, tr("More metrics"), explanation)
        self.table = LazyTable(workspace, tr("More metrics"))
        self.body.addWidget(self.table, 1)

    def show_comparison(self, comparison: Comparison) -> None:
        rows = [one.entry.predictions for one in comparison.performances]
        fields = [
            _name_field(comparison),
            *(_metric_field(key, comparison.performances) for key in _KEYS),
            Field(tr("Rows"), lambda row: f"{len(rows[row].rows):,}", True),
            Field(tr("Validation"), lambda row: rows[row].description),
        ]
        self.table.set_rows(len(rows), fields)


def _name_field(comparison: Comparison) -> Field:
    return Field(
        tr("Entry"),
        lambda row: comparison.performances[row].entry.name,
        colour=lambda row: None if row in comparison.overlaid else Colour.MUTED,
        stretch=True,
    )


def _main_fields(comparison: Comparison) -> list[Field]:
    performances = comparison.performances
    entries = [one.entry for one in performances]
    models = [one.run.model_at(one.round) if one.run else None for one in entries]

    def field(
        title: str, explanation: str, values: list[float | None], text: Callable[[float], str]
    ) -> Field:
        texts = ["–" if value is None else text(value) for value in values]
        return Field(title, texts.__getitem__, True, explanation, lambda: values)

    errors = [one.metrics["error"].value if one.point else None for one in performances]
    share = partial(percent_text, decimals=1)
    return [
        _name_field(comparison),
        field(
            tr("Rate"),
            tr("The learning rate."),
            [model.learning_rate if model else None for model in models],
            "{:.3g}".format,
        ),
        field(
            tr("Rounds"),
            tr("The round at which the run stands."),
            [len(model.rounds) if model else None for model in models],
            "{:,}".format,
        ),
        field(
            tr("Train error"),
            tr("On the rows that it learnt from, at the same cut-off."),
            [one.training_error for one in performances],
            share,
        ),
        field(tr("Validation error"), named("error").explanation, errors, share),
        _metric_field("auc", performances),
    ]


def _metric_field(key: str, performances: tuple[Performance, ...]) -> Field:
    term, estimates = named(key), [performance.metrics.get(key) for performance in performances]
    texts = [named(key, estimate).text if estimate else "–" for estimate in estimates]
    values = [estimate and estimate.value for estimate in estimates]
    return Field(term.name, texts.__getitem__, True, term.explanation, lambda: values)


def _cutoff_text(comparison: Comparison) -> str:
    if comparison.point.operating.source not in ("costs", "hand"):
        return tr("each at the cut-off that the rule picks for it")
    return tr("at a cut-off of {cutoff}").format(cutoff=percent_text(comparison.point.cutoff))
