"""What the Validate page's panels share."""

from engine.language import tr
from engine.updating.checkup import Appraisal, Checkup
from gui.state.change import Change
from gui.state.needs import Need
from gui.widgets.panel import Panel


class CheckupPanel(Panel):
    needs = Need.NOTHING  # the page needs a model
    follows = Change.CHECKUP

    def obstacle(self) -> str | None:
        chosen = self.workspace.checkups.chosen
        return self.lack(chosen) if chosen else tr("Validating…")

    def lack(self, chosen: Appraisal) -> str | None:
        """Why the chosen row gives the panel nothing to show."""
        return None

    def show_checkup(self, checkup: Checkup, chosen: Appraisal) -> None:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        checkups = self.workspace.checkups
        assert checkups.checkup is not None and checkups.chosen is not None
        self.show_checkup(checkups.checkup, checkups.chosen)
