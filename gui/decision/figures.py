"""The figures. Those of the cut-off follow a drag; the intervals arrive once it has settled."""

from engine.evaluation.figure import Figure
from engine.evaluation.figures import (
    for_focus,
    headline,
    point_figures,
    point_figures_with_intervals,
)
from engine.language import tr
from engine.progress import Progress
from gui.decision.base import PENDING, DecisionPanel, on_show
from gui.decision.fields import number_field, show_quietly
from gui.decision.figure_table import FigureTable
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.widgets.layout import row
from gui.widgets.table import Field
from gui.widgets.text import label


class FiguresPanel(DecisionPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Every figure with its 95 % interval. Hover over one to see what it means."
        )
        super().__init__(workspace, tr("Figures"), explanation)
        self._figures: list[Figure] = []  # the last whole list
        self._setting: tuple[float | None, float] | None = None  # in which that list holds
        self.table = FigureTable(workspace, tr("Figures"))
        self.beta = number_field(
            0.01,
            100,
            tr("Beta"),
            tr("Any value but 1 adds the F-beta score to the figures."),
            lambda beta: workspace.set_operating(beta=beta),
        )
        self.body.setSpacing(0)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(row(None, label(tr("Weight of recall in F-beta"), "muted"), self.beta))

    def refresh(self, changes: Change) -> None:
        assessment, point = on_show(self.workspace)
        setting = point.operating.prevalence, point.operating.beta
        if Change.VIEW in changes:
            self._setting = None

        standing = self._figures if setting == self._setting else []

        def work(_progress: Progress) -> list[Figure]:
            if not standing:
                return headline(assessment, point.pinned)
            moved = for_focus(assessment, point_figures_with_intervals(assessment, point))
            return list({figure.key: figure for figure in standing + moved}.values())

        def settled(figures: list[Figure]) -> None:
            self._figures, self._setting = figures, setting
            self._show(figures, _texts(figures))

        # Whatever is out of date keeps its place in the list, but not its number.
        quick = for_focus(assessment, point_figures(point))
        texts = _texts(standing) | {figure.key: (figure.value_text, PENDING) for figure in quick}
        self._show(self._figures or quick, texts)
        show_quietly(self.beta, point.operating.beta)
        self.compute_when_settled(work, settled)

    def _show(self, figures: list[Figure], texts: dict[str, tuple[str, str]]) -> None:
        cells = [texts.get(figure.key, (PENDING, PENDING)) for figure in figures]
        interval = Field(
            tr("95 % interval"),
            lambda place: cells[place][1],
            numeric=True,
            explanation=tr("The range in which the true figure plausibly lies."),
            colour=lambda _place: Colour.MUTED,
        )
        self.table.show_figures(
            [figure.name for figure in figures],
            [figure.explanation for figure in figures],
            [Field(tr("Value"), lambda place: cells[place][0], numeric=True), interval],
        )


def _texts(figures: list[Figure]) -> dict[str, tuple[str, str]]:
    return {figure.key: (figure.value_text, figure.interval_text) for figure in figures}
