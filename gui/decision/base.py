"""What the panels of the Decision page have in common."""

import time
from collections.abc import Callable
from typing import TypeVar

from engine.evaluation.assessment import Assessment, Point
from engine.language import tr
from engine.progress import Progress
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.panel import SETTLE_SECONDS, Panel

T = TypeVar("T")

PENDING = "…"  # stands for what is still being worked out


def on_show(workspace: Workspace) -> tuple[Assessment, Point]:
    """The validation rows or, where they were asked for or stand in, the training rows."""
    result = workspace.result
    assert result is not None
    rows = result.training or result.assessment
    assert rows is not None
    return rows, result.point_on(rows)


def shows_training(workspace: Workspace) -> bool:
    return bool(workspace.result and workspace.result.training)


class DecisionPanel(Panel):
    needs = Need.PREDICTIONS
    follows = Change.RESULT | Change.POINT
    needs_both_classes = False

    def obstacle(self) -> str | None:
        if reason := super().obstacle():
            return reason
        if self.needs_both_classes and not on_show(self.workspace)[0].table.has_both_classes:
            return tr("This needs rows both with and without the event.")
        return None

    def compute_when_settled(
        self, work: Callable[[Progress], T], done: Callable[[T], None]
    ) -> None:
        """Like `compute`, but a drag's next step cancels the work before it has begun."""

        def after_a_pause(progress: Progress) -> T:
            time.sleep(SETTLE_SECONDS)
            progress("", 0)
            return work(progress)

        self.compute(after_a_pause, done)
