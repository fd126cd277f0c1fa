"""What the operating point means for 100 cases."""

from engine.language import tr
from engine.present.sentences import (
    cutoff_reason,
    sentence,
)
from gui.decision.base import DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.layout import column, scrolled
from gui.widgets.text import label


class MeaningPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The choice in plain words.")
        super().__init__(workspace, tr("What this means"), explanation)
        self.sentence = label(wrap=True)
        self.reason = label(look="muted", wrap=True)
        self.body.addWidget(scrolled(column(self.sentence, self.reason, None)))

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        self.sentence.setText(sentence(assessment, point))
        reasons = [cutoff_reason(point.operating, point.cutoff)]
        if len(assessment.classes) > 2:
            reasons.append(tr("It sets one class against the rest; Predict takes the likeliest."))
        self.reason.setText(" ".join(reasons))
