"""Who the new patients are, and in which predictors they differ from those of development."""

from engine.language import tr
from engine.updating.checkup import Appraisal, Checkup
from gui.state.workspace import Workspace
from gui.validate.base import CheckupPanel
from gui.widgets.shifts import shift_fields, shift_text
from gui.widgets.table import LazyTable
from gui.widgets.text import ElidedLabel


class PatientsPanel(CheckupPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each predictor in development and in this cohort, the most shifted first."
        )
        super().__init__(workspace, tr("Patients"), explanation)
        self.summary, self.table = ElidedLabel(), LazyTable(workspace, tr("Shifted predictors"))
        self.body.addWidget(self.summary)
        self.body.addWidget(self.table)

    def lack(self, chosen: Appraisal) -> str | None:
        return None if chosen.shifts else tr("Choose a new cohort to see how its patients differ.")

    def show_checkup(self, checkup: Checkup, chosen: Appraisal) -> None:
        self.summary.setText(shift_text(chosen.shifts, against_rows=checkup.can_retrain))
        self.table.set_rows(len(chosen.shifts), shift_fields(chosen.shifts))
