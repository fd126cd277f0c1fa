"""Whether the entries truly differ: paired tests of their AUCs, and where each is cheapest."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from engine.comparing.comparison import Comparison
from engine.evaluation.costs import CheapestRange
from engine.language import tr
from engine.present.comparison import backwards_text, verdict_text
from engine.present.formats import p_text, ratio_text
from engine.present.metrics import named
from gui.compare.base import ComparisonPanel
from gui.state.workspace import Workspace
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import label


def _how_to_add() -> str:
    return tr("Add a method or a score above, or change a setting and train again.")


class DifferencesPanel(ComparisonPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Paired DeLong tests, widened for refitting under cross-validation. Among many tests, "
            "about one in twenty looks clear by chance."
        )
        super().__init__(workspace, tr("AUC differences"), explanation)
        self.table = LazyTable(workspace, tr("AUC differences"))
        self.every_pair = QCheckBox(tr("Also test the others against each other"))
        self.every_pair.toggled.connect(workspace.comparisons.test_every_pair)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.every_pair)

    def lack(self, comparison: Comparison) -> str | None:
        return None if comparison.pairs else _how_to_add()

    def show_comparison(self, comparison: Comparison) -> None:
        pairs = comparison.pairs
        every_pair = len(pairs) >= len(comparison.alike)
        sides = (tr("first"), tr("second")) if every_pair else (tr("this run"), tr("the other"))
        self.every_pair.setVisible(len(comparison.alike) > 2)
        fields = [
            Field(tr("First"), lambda row: pairs[row].first, stretch=True),
            Field(tr("Second"), lambda row: pairs[row].second, stretch=True),
            Field(
                tr("Difference"),
                lambda row: named("auc", pairs[row].difference).text,
                numeric=True,
                explanation=tr("The first AUC less the second, with its 95% CI."),
            ),
            Field(
                tr("p"),
                lambda row: p_text(pairs[row].test.p),
                numeric=True,
                explanation=tr("How often so large a difference would arise by chance."),
                values=lambda: [pair.test.p for pair in pairs],
            ),
            Field(tr("Better"), lambda row: verdict_text(pairs[row], *sides)),
        ]
        if not every_pair:
            fields[:2] = [replace(fields[1], title=tr("This run against"))]
        self.table.set_rows(len(pairs), fields)


class CheapestPanel(ComparisonPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr("The range of cost ratios over which each entry costs least.")
        super().__init__(workspace, tr("Cheapest by cost ratio"), explanation)
        self.table = LazyTable(workspace, tr("Cheapest by cost ratio"))
        self.body.addWidget(self.table, 1)
        caution = tr(
            "Each at its best cut-off in hindsight. A narrow range is likely to be chance."
        )
        self.body.addWidget(label(caution, "muted", wrap=True))

    def lack(self, comparison: Comparison) -> str | None:
        if backwards := [one.entry.name for one in comparison.performances if one.backwards]:
            return f"{backwards[0]}: {backwards_text()}"
        return None if len(comparison.overlaid) > 1 else _how_to_add()

    def show_comparison(self, comparison: Comparison) -> None:
        ranges, ratio = comparison.cheapest, comparison.point.cost_ratio
        names = [comparison.performances[at].entry.name for at in comparison.overlaid]

        def cheapest(row: int) -> str:
            models = ranges[row].models
            return (
                tr("all alike")
                if len(models) == len(names)
                else ", ".join(names[m] for m in models)
            )

        def span(row: int) -> str:
            yours = ranges[row].low <= ratio < ranges[row].high
            text = tr("{span} (yours is {ratio})") if yours else "{span}"
            return text.format(span=_span_text(ranges[row]), ratio=ratio_text(ratio))

        fields = [
            Field(tr("False alarms that a miss is worth"), span),
            Field(tr("Cheapest"), cheapest, stretch=True),
        ]
        self.table.set_rows(len(ranges), fields)


def _span_text(span: CheapestRange) -> str:
    if math.isinf(span.high):
        return (
            tr("{low} or more").format(low=ratio_text(span.low)) if span.low else tr("any number")
        )
    text = tr("{low} to {high}") if span.low else tr("up to {high}")
    return text.format(low=ratio_text(span.low), high=ratio_text(span.high))
