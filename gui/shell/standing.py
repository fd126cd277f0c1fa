"""How far the results on show can be trusted: which rows judged them, and any reservations."""

from PySide6.QtWidgets import QWidget

from engine.language import tr
from gui.state.workspace import Workspace
from gui.widgets.layout import row
from gui.widgets.text import ElidedLabel, button, describe, label, tooltip


class Standing(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.judged = ElidedLabel(look="muted")
        self.back = button(tr("Leave this file"), lambda: workspace.viewer.judge_on(None), "link")
        self.suspects = ElidedLabel(look="mark")
        self.suspects.setMaximumWidth(240)
        self.stale = label(tr("Out of date: train again"), "mark")
        describe(
            self.stale,
            self.stale.text(),
            tr("The data or the settings have changed since this model was trained."),
        )
        self.exploratory = label(tr("Exploratory"), "mark")
        describe(
            self.exploratory,
            self.exploratory.text(),
            tr(
                "The round or the cut-off was picked with the judged rows in view, so the figures "
                "may flatter the model. Auto, and a cut-off from costs, give the headline."
            ),
        )
        marks = self.suspects, self.exploratory, self.stale
        self.setLayout(row(None, self.judged, self.back, *marks))
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        view = workspace.view
        self.judged.setText(self._source())
        self.back.setVisible(bool(view and view.external))
        self.stale.setVisible(workspace.training.stale)
        self.exploratory.setVisible(_is_exploratory(workspace))
        suspects = _suspects(workspace)
        self.suspects.setVisible(bool(suspects))
        self.suspects.setText(tr("Suspect: {columns}").format(columns=", ".join(suspects)))
        warning = tr(
            "These predictors may be known only after the outcome. If so, the figures are too "
            "good: leave them out on the Data page.\n{columns}"
        )
        self.suspects.setToolTip(tooltip(warning.format(columns=", ".join(suspects))))

    def _source(self) -> str:
        view = self._workspace.view
        if view and view.judged:
            return tr("Judged on {rows}").format(rows=view.judged.description)
        if self._workspace.training.running:
            return tr("Not judged yet")
        if view and view.run is None:
            return tr("The model as it was saved")
        return tr("Not judged") if view else ""


def _is_exploratory(workspace: Workspace) -> bool:
    if workspace.point:
        return workspace.point.exploratory
    saved = workspace.model_file.opened
    return bool(saved and saved.exploratory and workspace.view and not workspace.view.run)


def _suspects(workspace: Workspace) -> list[str]:
    run = workspace.run
    return list(run.cohort.suspects) if run else []
