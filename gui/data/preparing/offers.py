"""A line for each thing that the table seems to need before it is trained on, with its button."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from engine.language import tr
from engine.present.preparation import Offer, offers
from gui.data.preparing.builder import Builder
from gui.data.preparing.builders import Recorded, Threshold, TwoNumbers
from gui.data.preparing.combine import CombineDialog
from gui.data.preparing.new_column import NewColumnDialog
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.layout import column, empty_out, row
from gui.widgets.panel import Follower
from gui.widgets.text import ElidedLabel, button

_BUILDERS: dict[str, type[Builder]] = {
    "threshold": Threshold,
    "recorded": Recorded,
    "reading": TwoNumbers,
}
_BUTTONS = {
    "threshold": tr("Set a threshold…"),
    "recorded": tr("Make the outcome from it…"),
    "reading": tr("Make two numbers…"),
    "combine": tr("Combine the rows…"),
}


class Offers(Follower):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.buttons: dict[str, QPushButton] = {}
        self._lines = column(gap=0)
        self.setLayout(self._lines)

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        self.compute(lambda _progress: offers(cohort), self._show)

    def _show(self, found: list[Offer]) -> None:
        empty_out(self._lines)
        self.buttons = {}
        for offer in found:
            taken = partial(take_up, self, self.workspace, offer)
            self.buttons[offer.kind] = button(_BUTTONS[offer.kind], taken, "link")
            self._lines.addLayout(
                row(ElidedLabel(offer.text, "muted"), self.buttons[offer.kind], None)
            )


def take_up(parent: QWidget, workspace: Workspace, offer: Offer) -> None:
    if offer.kind == "combine":
        CombineDialog(parent, workspace).open()
    else:
        kind, as_outcome = _BUILDERS[offer.kind], offer.kind != "reading"
        NewColumnDialog(parent, workspace, kind, offer.column, as_outcome).open()
