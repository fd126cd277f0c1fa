"""The buttons that keep the run on show, and that add other methods and existing scores."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFrame

from engine.comparing.rivals import Rival, rival_names
from engine.language import tr
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.focus import FocusChoice
from gui.widgets.layout import row
from gui.widgets.text import button, describe, label

LIST_WIDTH = 170


class AddingBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.keep = button(tr("Keep this run"), workspace.contest.keep, "primary")
        explanation = tr("It stays in the table while you change the settings and train again.")
        describe(self.keep, self.keep.text(), explanation)
        names = rival_names()
        self.rivals = {
            rival: button(name, partial(self._toggle, rival)) for rival, name in names.items()
        }
        for rival, each in self.rivals.items():
            each.setCheckable(True)
            explanation = tr(
                "Fit it on the same rows and folds as this run. Click again to remove."
            )
            describe(each, names[rival], explanation)
        self.scores = QComboBox(placeholderText=tr("An existing score"))
        explanation = tr("Any column in which a higher value means a higher risk.")
        describe(self.scores, self.scores.placeholderText(), explanation)
        on_deliberate_choice(
            self.scores, lambda: workspace.contest.add_score(self.scores.currentText())
        )
        self.scores.setFixedWidth(LIST_WIDTH)
        self.focus_choice = FocusChoice(workspace)

        line = row(self.keep)
        line.addSpacing(MARGIN)
        line.addLayout(row(label(tr("Compare with"), "muted"), *self.rivals.values(), self.scores))
        line.addStretch(1)
        line.addWidget(self.focus_choice)
        line.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setProperty("look", "card")
        self.setLayout(line)

    def refresh(self, changes: Change) -> None:
        view, contest = self._workspace.view, self._workspace.contest
        assert view is not None and view.assessment is not None
        self.keep.setEnabled(contest.can_keep)
        for rival, each in self.rivals.items():
            each.setEnabled(view.run is not None)
            each.setChecked(any(member.rival == rival for member in contest.members))
        if Change.VIEW in changes:
            dataset = view.assessment.judged.dataset
            self.scores.clear()
            self.scores.addItems(
                [one for one in dataset.table.names if one != dataset.outcome.name]
            )
            self.focus_choice.follow()
        self.scores.setCurrentIndex(-1)

    def _toggle(self, rival: Rival) -> None:
        contest = self._workspace.contest
        if member := next((each for each in contest.members if each.rival == rival), None):
            contest.remove(member)
        else:
            contest.add_rival(rival, rival_names()[rival])
