"""Which rows the Decision page shows, and of many classes, which one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from engine.language import tr
from gui.decision.base import shows_training
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import row
from gui.widgets.text import describe, label


class RowsChoice(QWidget):
    """Its owner places `mark`, and calls `follow` when the result changes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.validation = _toggle(tr("Validation"), tr("Rows that the model did not learn from."))
        self.training = _toggle(
            tr("Training"), tr("The rows that the model learnt from, at the same cut-off.")
        )
        self.validation.clicked.connect(lambda: workspace.show_training_rows(False))
        self.training.clicked.connect(lambda: workspace.show_training_rows(True))
        self.focus_choice = FocusChoice(workspace)
        self.mark = label(tr("Training rows: optimistic"), "mark")
        explanation = tr("The model learnt from these rows, so they flatter it.")
        describe(self.mark, self.mark.text(), explanation)
        self.setLayout(row(self.validation, self.training, None, self.focus_choice, gap=TIGHT))

    def follow(self) -> None:
        result, training = self._workspace.result, shows_training(self._workspace)
        assert result is not None
        self.validation.setEnabled(result.assessment is not None)
        self.training.setEnabled(result.run is not None)
        (self.training if training else self.validation).setChecked(True)
        self.mark.setVisible(training)
        self.focus_choice.follow()


def _toggle(text: str, explanation: str) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setCheckable(True)
    made.setAutoExclusive(True)
    made.setProperty("look", "toggle")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, tr("{kind} rows").format(kind=text), explanation)
    return made
