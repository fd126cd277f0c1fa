"""The checks of the result on show, each with a button where one helps."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from engine.language import tr
from engine.model.file import Check
from engine.present.formats import percent_text
from gui.data.edits import with_roles
from gui.state.messages import Remedy
from gui.state.workspace import Workspace
from gui.widgets.layout import column, empty_out, row
from gui.widgets.text import ElidedLabel, button, describe, label, set_look


class CheckList(QWidget):
    """Folded, it shows the first warning. `toggle`, which its owner places, unfolds them all."""

    def __init__(self, workspace: Workspace, show_settings: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._show_settings = workspace, show_settings
        self.shown: Sequence[Check] | None = None
        self.toggle = button("", self._rebuild, "link")
        self.toggle.setCheckable(True)
        describe(
            self.toggle, tr("Checks"), tr("What a statistical referee would say of this result.")
        )
        self._lines = column(gap=0)
        self.setLayout(self._lines)
        self._rebuild()

    def show_checks(self, checks: Sequence[Check] | None) -> None:
        if checks != self.shown:
            self.shown = checks
            self._rebuild()

    def _rebuild(self) -> None:
        checks, unfolded = self.shown or (), self.toggle.isChecked()
        warnings = [check for check in checks if check.level == "warning"]
        self.toggle.setText(
            _tally(len(warnings), len(checks) - len(warnings))
            + (" ▴" if unfolded else " ▾") * bool(checks)
        )
        self.toggle.setVisible(self.shown is not None and self.toggle.parent() is not None)
        self.toggle.setEnabled(bool(checks))
        empty_out(self._lines)
        for check in checks if unfolded else warnings[:1]:
            warns = check.level == "warning"
            text = label(wrap=True) if unfolded else ElidedLabel()
            text.setText(f"⚠ {check.text}" if warns else check.text)
            set_look(text, "warning" if warns else "muted")
            line = row()
            line.addWidget(text, 1)
            if remedy := self._remedy(check):
                line.addWidget(button(*remedy, "link"))
            self._lines.addLayout(line)

    def _remedy(self, check: Check) -> Remedy | None:
        workspace, result = self._workspace, self._workspace.result
        if result is None:
            return None
        if check.key == "miscalibrated" and result.point and result.operating.prevalence is None:
            observed = float(f"{result.point.counts.prevalence:.3g}")
            text = tr("Use a prevalence of {share}").format(share=percent_text(observed))
            return Remedy(text, lambda: workspace.set_operating(prevalence=observed))
        if result.run is None:
            return None
        leave_out = Remedy(tr("Leave out and train"), partial(self._leave_out, check.columns))
        settings = Remedy(tr("Settings…"), self._show_settings)
        return {
            "suspects": leave_out,
            "stops_short": leave_out,
            "dominant": leave_out,
            "few_events": Remedy(tr("Choose predictors"), workspace.confirmation_wanted.emit),
            "follow_up": Remedy(tr("Set a horizon"), workspace.confirmation_wanted.emit),
            "never_stopped": settings,
            "not_validated": settings,
            "no_events_found": Remedy(
                tr("Set the costs"), lambda: workspace.page_wanted.emit("decision")
            ),
            "uncalibrated": Remedy(tr("Calibrate"), self._calibrate),
            "exploratory_round": Remedy(tr("Go to Auto"), lambda: workspace.set_round(None)),
        }.get(check.key)

    def _leave_out(self, columns: Sequence[str]) -> None:
        data = self._workspace.data
        data.change(
            with_roles(data.choices, dict.fromkeys(columns, "ignored")),
            self._workspace.training.start,
        )

    def _calibrate(self) -> None:
        workspace = self._workspace
        workspace.edit(method=replace(workspace.study.method, calibrate=True))
        workspace.training.start()


def _tally(warnings: int, notes: int) -> str:
    parts = [
        {0: tr("No warnings"), 1: tr("1 warning")}.get(
            warnings, tr("{count} warnings").format(count=warnings)
        ),
        {0: "", 1: tr("1 note")}.get(notes, tr("{count} notes").format(count=notes)),
    ]
    return ", ".join(filter(None, parts))
