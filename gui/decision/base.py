"""What the panels of the Decision page have in common."""

import time
from collections.abc import Callable
from typing import TypeVar

from engine.evaluation.assessment import Assessment, Point
from engine.language import tr
from engine.progress import Progress
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.panel import Panel

T = TypeVar("T")

PENDING = "…"  # stands for what is still being worked out
SETTLE_SECONDS = 0.12  # longer than the gap between two steps of a drag


def on_show(workspace: Workspace) -> tuple[Assessment, Point]:
    """For code that runs only while there are judged rows."""
    assert workspace.view and workspace.view.assessment and workspace.point
    return workspace.view.assessment, workspace.point


class DecisionPanel(Panel):
    follows = Change.VIEW | Change.POINT
    needs_both_classes = False

    def obstacle(self) -> str | None:
        if reason := super().obstacle():
            return reason
        if self.needs_both_classes and not on_show(self.workspace)[0].table.has_both_classes:
            return tr("This needs judged rows both with and without the event.")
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
