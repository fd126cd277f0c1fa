"""What the Compare page's panels share."""

from engine.comparing.comparison import Comparison
from engine.language import tr
from gui.state.change import Change
from gui.widgets.panel import Panel


class ComparisonPanel(Panel):
    follows = Change.COMPARISON

    def obstacle(self) -> str | None:
        comparison = self.workspace.comparisons.comparison
        return super().obstacle() or (self.lack(comparison) if comparison else tr("Comparing…"))

    def lack(self, comparison: Comparison) -> str | None:
        """Why this comparison gives the panel nothing to show."""
        return None

    def show_comparison(self, comparison: Comparison) -> None:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        assert self.workspace.comparisons.comparison is not None
        self.show_comparison(self.workspace.comparisons.comparison)
