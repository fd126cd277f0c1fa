"""What the operating point means for 100 cases, and what to beware of."""

from msgspec.structs import replace

from engine.evaluation.wording import (
    Caution,
    choice_cautions,
    cutoff_reason,
    evidence_cautions,
    sentence,
)
from engine.language import tr
from gui.decision.base import DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.layout import column, scrolled
from gui.widgets.text import button, describe, label


class MeaningPanel(DecisionPanel):
    follows = Change.VIEW | Change.POINT | Change.RUN

    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The choice in plain words, with anything that should make you wary.")
        super().__init__(workspace, tr("What this means"), explanation)
        self.shown: list[Caution] = []
        self._evidence: list[Caution] = []
        self.sentence = label(wrap=True)
        self.cautions = label(look="warning", wrap=True)
        self.reason = label(look="muted", wrap=True)
        self.recalibrate = button(tr("Recalibrate"), self._recalibrate, "link")
        describe(
            self.recalibrate,
            self.recalibrate.text(),
            tr("Train again, and fit the risks to rows that each model did not learn from."),
        )
        self.header.addWidget(self.recalibrate)
        self.body.addWidget(scrolled(column(self.sentence, self.cautions, self.reason, None)))

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        if Change.VIEW in changes:
            self._evidence = []
            self.compute_when_settled(lambda _: evidence_cautions(assessment), self._show_evidence)
        self.sentence.setText(sentence(assessment, point))
        reasons = [cutoff_reason(point)]
        if len(assessment.classes) > 2:
            reasons.append(tr("It sets one class against the rest; Predict calls the likeliest."))
        self.reason.setText(" ".join(reasons))
        self.recalibrate.setVisible(not assessment.judged.calibrated and bool(self.workspace.run))
        self.recalibrate.setEnabled(self.workspace.training.can_start)
        self._show_evidence(self._evidence)

    def _show_evidence(self, evidence: list[Caution]) -> None:
        self._evidence = evidence
        self.shown = evidence + choice_cautions(*on_show(self.workspace))
        self.cautions.setText("\n".join(f"⚠ {caution.text}" for caution in self.shown))
        self.cautions.setVisible(bool(self.shown))

    def _recalibrate(self) -> None:
        workspace = self.workspace
        workspace.edit(method=replace(workspace.study.method, calibrate=True))
        workspace.training.start()
