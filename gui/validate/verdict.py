"""The verdict on the chosen row in plain words, and the remedies in their order."""

from functools import partial

from PySide6.QtCore import Qt

from engine.language import tr
from engine.present.checkup import cohort_title
from engine.present.shifts import shifted_text
from engine.present.updates import remedy_terms
from engine.updating.checkup import Appraisal, Checkup
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.validate.base import CheckupPanel
from gui.widgets.layout import column, empty_out, holder, row, scrolled
from gui.widgets.text import ElidedLabel, LabelLook, button, describe, label, set_look


class VerdictPanel(CheckupPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "A fault is named only if it is large enough to matter, and beyond chance."
        )
        super().__init__(workspace, tr("Verdict"), explanation)
        checkups = workspace.checkups
        self.use = button(tr("Use this model"), self._use, "link")
        describe(self.use, self.use.text(), tr("Make it the model of every page and export."))
        self.examine = button(tr("Examine on Decision"), self._examine, "link")
        text = tr(
            "Show these rows on the Decision and Compare pages: matrix, subgroups and scores."
        )
        describe(self.examine, self.examine.text(), text)
        self.in_use = label(tr("In use on every page"), "muted")
        self.header.addWidget(self.in_use)
        self.header.addWidget(self.use)
        self.header.addWidget(self.examine)
        self.verdict, self.subject = label(look="heading"), ElidedLabel(look="muted")
        self._findings = column(gap=TIGHT)
        self.advice = label(look="muted", wrap=True)
        self.remedies = {
            remedy: button(f"{number}. {title}", partial(checkups.update_model, remedy))
            for number, (remedy, (title, _)) in enumerate(remedy_terms().items(), start=1)
        }
        self._offer = holder(column(self.advice, row(*self.remedies.values(), None), gap=TIGHT))
        top = row(self.verdict)
        top.addWidget(self.subject, 1)
        area = scrolled(column(self._findings, None))
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        area.setAccessibleName(tr("Findings"))
        self.body.addLayout(top)
        self.body.addWidget(area, 1)
        self.body.addWidget(self._offer)

    def show_checkup(self, checkup: Checkup, chosen: Appraisal) -> None:
        verdict, shown = chosen.verdict, self.workspace.project.update
        self.verdict.setText(verdict.title)
        self.subject.setText(f"{cohort_title(chosen)}: {chosen.model_name}")
        in_use = chosen.update == (shown.position if shown else None)
        self.in_use.setVisible(in_use)
        self.use.setVisible(not in_use)
        self.examine.setVisible(bool(chosen.result.assessment) and not chosen.problem)
        lines: list[tuple[str, LabelLook]] = [
            *((one.text, "warning") for one in chosen.checks if one.level == "warning"),
            *((one.text, "warning" if one.fault else "") for one in verdict.findings),
            *((shifted_text(shifts), "") for shifts in [chosen.shifts] if shifts),
            *((one.text, "muted") for one in chosen.checks if one.level != "warning"),
            *((note, "muted") for note in chosen.notes),
        ]
        empty_out(self._findings)
        for text, look in lines:
            self._findings.addWidget(label(text, look, wrap=True))
        self._offer.setVisible(chosen.file is not None and not chosen.problem)
        self._offer_remedies(checkup, chosen)

    def _offer_remedies(self, checkup: Checkup, chosen: Appraisal) -> None:
        wanted, why_not = chosen.verdict.remedy, chosen.update_obstacle
        no_rows = tr("Retraining needs the development data, which is not open.")
        for remedy, (title, meaning) in remedy_terms().items():
            obstacle = why_not or (
                no_rows if remedy == "retrain" and not checkup.can_retrain else ""
            )
            self.remedies[remedy].setEnabled(not obstacle)
            set_look(self.remedies[remedy], "primary" if remedy == wanted and not obstacle else "")
            describe(self.remedies[remedy], title, obstacle or meaning)
        advice = tr("An update becomes the model in use, and this one is kept.")
        if chosen.verdict.grade == "holds":
            advice = tr("These findings call for no update.")
        if wanted == "retrain" and not checkup.can_retrain:
            advice = no_rows
        self.advice.setText(why_not or advice)

    def _use(self) -> None:
        if chosen := self.workspace.checkups.chosen:
            self.workspace.checkups.show_model(chosen.update)

    def _examine(self) -> None:
        if chosen := self.workspace.checkups.chosen:
            self.workspace.checkups.examine(chosen)
