"""The pages, in the order of the list at the window's left."""

from importlib import import_module
from typing import NamedTuple

from engine.language import tr
from gui.state.workspace import Workspace
from gui.widgets.panel import Page, Steps


class PageEntry(NamedTuple):
    name: str  # of its folder in gui/, its icon and its help text
    title: str
    page_class: str  # in gui/<name>/page.py

    def build(self, workspace: Workspace) -> Steps[Page]:
        """Even the import waits until now, which keeps launch quick."""
        page: Page = getattr(import_module(f"gui.{self.name}.page"), self.page_class)(workspace)
        yield
        yield from page.build()
        return page


PAGES = (
    PageEntry("data", tr("Data"), "DataPage"),
    PageEntry("training", tr("Training"), "TrainingPage"),
    PageEntry("decision", tr("Decision"), "DecisionPage"),
    PageEntry("compare", tr("Compare"), "ComparePage"),
    PageEntry("explain", tr("Explain"), "ExplainPage"),
    PageEntry("predict", tr("Predict"), "PredictPage"),
    PageEntry("validate", tr("Validate"), "ValidatePage"),
)
INPUT_PAGES = ("home", "data")  # the others show results
