"""The buttons that add other methods and existing scores."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFrame

from engine.comparing.baselines import Baseline, baseline_names
from engine.comparing.entries import Score
from engine.language import tr
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.dialogs import ask_choice
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import row
from gui.widgets.text import button, describe, label

LIST_WIDTH = 150


class AddingBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        names = baseline_names()
        self.baselines = {
            baseline: button(name, partial(self._toggle, baseline))
            for baseline, name in names.items()
        }
        for baseline, each in self.baselines.items():
            each.setCheckable(True)
            explanation = tr(
                "Fit it on the same rows and folds as this run. Click again to remove."
            )
            describe(each, names[baseline], explanation)
        self.scores = QComboBox(placeholderText=tr("An existing score"))
        explanation = tr("Any column that ranks the cases by their risk, either way.")
        describe(self.scores, self.scores.placeholderText(), explanation)
        on_deliberate_choice(self.scores, self._add_score)
        self.scores.setFixedWidth(LIST_WIDTH)
        self.focus_choice = FocusChoice(workspace)

        self.several = button(tr("Other settings…"), workspace.several_wanted.emit)
        explanation = tr("Train a list of learning rates, round counts or methods.")
        describe(self.several, self.several.text(), explanation)

        line = row(label(tr("Compare with"), "muted"), self.several, *self.baselines.values())
        line.addWidget(self.scores)
        line.addStretch(1)
        line.addWidget(self.focus_choice)
        line.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setProperty("look", "card")
        self.setLayout(line)

    def refresh(self, changes: Change) -> None:
        result = self._workspace.result
        assert result is not None and result.assessment is not None
        for baseline, each in self.baselines.items():
            each.setEnabled(result.run is not None)
            each.setChecked(baseline in self._workspace.project.baselines)
        if Change.RESULT in changes:
            dataset = result.assessment.predictions.dataset
            self.scores.clear()
            for column in dataset.table.columns:
                if column.name != dataset.outcome.name:
                    self.scores.addItem(column.label, column.name)
            self.focus_choice.follow()
        self.several.setEnabled(self._workspace.training.can_start)
        self.scores.setCurrentIndex(-1)

    def _toggle(self, baseline: Baseline) -> None:
        comparisons = self._workspace.comparisons
        if baseline in self._workspace.project.baselines:
            comparisons.remove(baseline)
        else:
            comparisons.add(baseline)

    def _add_score(self) -> None:
        column, title = self.scores.currentData(), self.scores.currentText()
        self.scores.setCurrentIndex(-1)
        higher, lower = tr("A higher risk"), tr("A lower risk, as with a chance of survival")
        question = tr("What does a higher value of “{name}” mean?").format(name=title)
        if answer := ask_choice(self, question, [higher, lower]):
            self._workspace.comparisons.add(Score(column, reverse=answer == lower))
