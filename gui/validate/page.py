"""The Validate page: every model on every cohort above; one of those rows in detail below."""

from functools import partial

from PySide6.QtCore import Qt

from engine.language import tr
from gui.state.change import EVERYTHING, Change
from gui.state.needs import Need
from gui.validate.adding import choose_cohort
from gui.validate.cohorts import CohortsPanel
from gui.validate.curves import CURVES
from gui.validate.patients import PatientsPanel
from gui.validate.verdict import VerdictPanel
from gui.widgets.layout import column, holder, row, split
from gui.widgets.panel import Page, Steps, tabbed
from gui.widgets.text import button, label


class ValidatePage(Page):
    needs = Need.MODEL
    follows = EVERYTHING

    def build(self) -> Steps[None]:
        workspace = self.workspace
        cohorts, verdict = yield from self.make(CohortsPanel, VerdictPanel)
        details = tabbed(*(yield from self.make(*CURVES, PatientsPanel)))
        below = split("validate-details", (verdict, 1), (details, 1))
        self._results = split("validate", (cohorts, 2), (below, 3), vertical=True)
        self.add = button(tr("Add a cohort…"), partial(choose_cohort, self, workspace), "primary")
        self._advice = label(look="muted", wrap=True)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        title = label(tr("Does the model hold on new patients?"), "heading")
        lines = row(None, title, None), self._advice, row(None, self.add, None)
        self._invitation = holder(column(None, *lines, None))
        self.body.addWidget(self._invitation)
        self.body.addWidget(self._results)

    def obstacle(self) -> str | None:
        if self.workspace.training.running:
            return tr("Training. The model can be validated as soon as it is ready.")
        return super().obstacle()

    def refresh(self, changes: Change) -> None:
        workspace, result = self.workspace, self.workspace.result
        assert result is not None
        any_cohort = bool(workspace.project.cohort_files)
        self._invitation.setVisible(not any_cohort)
        self._results.setVisible(any_cohort)
        text = tr(
            "Add a table of later patients, or of another hospital's, that has the outcome "
            "“{outcome}”.\nThe model and its cut-off stay frozen. If its risks have drifted, you "
            "can correct them here."
        )
        self._advice.setText(text.format(outcome=result.model.outcome.label))
        if any_cohort and workspace.checkups.checkup is None:
            self.compute(*workspace.checkups.job(), doing=tr("Validating"))
