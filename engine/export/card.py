"""The points card on paper: as a page of its own, and as a section of the report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from ..evaluation.risk_groups import group_names
from ..explain.card import Card, Item
from ..explain.card_validation import CardValidation
from ..language import tr
from ..model.file import Check
from ..present.card import RiskRow, card_metrics, risk_rows
from ..present.effects import identifier_text
from ..present.formats import percent_text
from ..present.risk_groups import range_texts
from ..result import Result
from .document import Block, Document, Grid, Paragraph, Section

_TOTALS_ABREAST = 4


def disclaimer() -> str:
    return tr("Stumpwise is a research tool, not a certified medical device.")


def study_title(result: Result) -> str:
    outcome = result.model.outcome
    about = f"“{outcome.title(1)}”" if len(outcome.classes) == 2 else outcome.label
    return result.study.names.title or tr("A prediction model for {outcome}").format(outcome=about)


def no_card_text() -> str:
    return tr("No predictor moves this model's risk enough to earn a point.")


def _blanked(item: Item) -> Item:
    *bands, unknown = item.bands
    return replace(item, bands=(*(replace(band, text=tr("withheld")) for band in bands), unknown))


@dataclass(frozen=True, eq=False)
class CardSheet:
    """A card, with all that must be said beside it."""

    card: Card
    validation: CardValidation | None
    result: Result
    checks: Sequence[Check]  # of the full model

    @property
    def makes_calls(self) -> bool:
        """Of many classes the call is the likeliest, which one card cannot tell."""
        return len(self.result.classes) == 2

    @property
    def items(self) -> list[Item]:
        """The card's predictors, as they may be shown."""
        withheld = self.result.withheld
        return [_blanked(one) if one.feature.name in withheld else one for one in self.card.items]

    @property
    def risk_rows(self) -> list[RiskRow]:
        return risk_rows(
            self.card, self.result.operating, self.result.cutoff if self.makes_calls else math.inf
        )

    @property
    def call_text(self) -> str:
        first = next((row.low for row in self.risk_rows if row.called), None)
        text = tr("Predict “{event}” from a total of {total}, at the cut-off of {cutoff}.")
        if first is None:
            text = tr("No total reaches the cut-off of {cutoff}.")
        if not self.makes_calls:
            text = tr("The risk is that of “{event}” against all other classes.")
        return text.format(
            event=self.card.event, total=first, cutoff=percent_text(self.result.cutoff)
        )

    @property
    def prevalence_text(self) -> str:
        prevalence = self.result.operating.prevalence or self.card.base_rate
        text = tr("The risks hold where {prevalence} of cases are “{event}”.")
        return text.format(prevalence=percent_text(prevalence), event=self.card.event)

    @property
    def validation_text(self) -> str:
        if self.validation is None:
            return tr("This card has not been validated on held-out rows.")
        text = tr("Validated on {rows}, with 95% CIs.").format(rows=self.validation.description)
        rebuilt = tr("Each fold made its own card, from its own model and training rows.")
        return f"{text} {rebuilt}" if self.validation.rebuilt else text

    @property
    def warnings(self) -> list[str]:
        names = {item.feature.name for item in self.card.items}
        withheld = sorted(names & self.result.withheld)
        # A check of predictors that the card does not use says nothing about it.
        checks = [one for one in self.checks if not one.columns or names.intersection(one.columns)]
        return [identifier_text(withheld)] * bool(withheld) + [one.text for one in checks]

    def blocks(self) -> list[Block]:
        if not self.card.items:
            return [Paragraph(no_card_text())]
        how = tr(
            "Add up the points of every predictor. A value that is not listed counts as unknown."
        )
        metrics = card_metrics(self.validation) if self.validation else ()
        evidence = " ".join(
            [*(f"{one.name}: {one.text}." for one in metrics), self.validation_text]
        )
        return [
            *(Paragraph(text, "warning") for text in self.warnings),
            Paragraph(evidence, "note"),
            Paragraph(how),
            self._points(),
            self._totals(),
            *self._groups(),
            Paragraph(f"{self.call_text} {self.prevalence_text}"),
        ]

    def document(self) -> Document:
        model = self.result.model
        title = tr("Points card: risk of “{event}”").format(event=self.card.event)
        subtitle = tr("From the model at round {round:,}, learnt from {rows:,} rows.")
        subtitle = subtitle.format(round=len(model.rounds), rows=self.result.training_rows)
        facts = (
            (tr("Study"), study_title(self.result)),
            (tr("Population"), self.result.study.names.population or tr("not stated")),
            (tr("Outcome"), f"{model.outcome.label}: {self.result.event}"),
            (tr("Made on"), str(date.today())),
        )
        blocks = [Grid((), facts), *self.blocks()]
        return Document(title, subtitle, [Section("", blocks)], disclaimer(), one_page=True)

    def _points(self) -> Grid:
        """Two lines a predictor: its bands side by side, then their points and a box."""
        width = max(len(item.bands) for item in self.card.items)
        rows = []
        for item in self.items:
            *bands, unknown = item.bands
            gap = [""] * (width - len(item.bands))
            rows.append(
                [item.feature.heading, *(band.text for band in bands), *gap, unknown.text, ""]
            )
            # The sign tells points from values that are small numbers too.
            rows.append(
                ["", *(f"+{band.points}" for band in bands), *gap, f"+{unknown.points}", ""]
            )
        header = [tr("Predictor"), tr("Value and points"), *[""] * (width - 1), tr("Points")]
        rows.append([tr("Total"), *[""] * (width + 1)])
        bold = [*range(1, len(rows), 2), len(rows) - 1]
        boxes = frozenset((row, width + 1) for row in bold)
        return Grid(header, rows, caption=tr("Points for each value"), bold=bold, boxes=boxes)

    def _groups(self) -> list[Grid]:
        groups, rows = self.result.operating.risk_groups, []
        if not groups.boundaries:
            return []
        ranges = dict(zip(group_names(groups), range_texts(groups), strict=True))
        for name, members in groupby(self.risk_rows, lambda row: row.group):
            first, *rest = members
            rows.append((replace(first, high=[first, *rest][-1].high).totals, name, ranges[name]))
        header = tr("Total"), tr("Group"), tr("Risk")
        return [Grid(header, rows, caption=tr("From total to risk group"))]

    def _totals(self) -> Grid:
        """Read down each pair of columns, then across."""
        totals = self.risk_rows
        height = math.ceil(len(totals) / _TOTALS_ABREAST)
        width = 2 * math.ceil(len(totals) / height)
        rows = [[""] * width for _ in range(height)]
        marked = set()
        for position, total in enumerate(totals):
            pair, row = divmod(position, height)
            rows[row][2 * pair : 2 * pair + 2] = total.totals, total.risk
            if total.called:
                marked |= {(row, 2 * pair), (row, 2 * pair + 1)}
        header = (tr("Total"), tr("Risk")) * (width // 2)
        caption = tr("From total to risk")
        if marked:
            caption = tr("From total to risk (shaded: at or above the cut-off)")
        return Grid(header, rows, range(0, width, 2), caption, frozenset(marked))
