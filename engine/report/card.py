"""The points card on paper: as a page of its own, and as a section of the report."""

import math
from dataclasses import dataclass, replace

from ..language import tr
from ..model.explaining.card import Card, Item, RiskRow
from ..model.explaining.effect_words import identifier_text, identifiers
from ..present.formats import percent_text
from ..study import Operating
from ..training.card import CardVerdict
from ..training.run import Run
from .document import Block, Document, Grid, Paragraph, Section

_TOTALS_ABREAST = 4


def disclaimer() -> str:
    return tr("Stumpwise is a research tool, not a certified medical device.")


def no_card_text() -> str:
    return tr("No predictor moves this model's risk enough to earn a point.")


def _blanked(item: Item) -> Item:
    *bands, unknown = item.bands
    return replace(item, bands=(*(replace(band, text=tr("withheld")) for band in bands), unknown))


@dataclass(frozen=True, eq=False)
class CardSheet:
    """A card, with all that must be said beside it."""

    card: Card
    verdict: CardVerdict | None
    run: Run
    round_number: int | None
    operating: Operating
    cutoff: float

    @property
    def makes_calls(self) -> bool:
        """Of many classes the call is the likeliest, which one card cannot tell."""
        return len(self.run.model.outcome.classes) == 2

    @property
    def items(self) -> list[Item]:
        """The card's predictors, as they may be shown."""
        withheld = identifiers(self.run.cohort)
        return [_blanked(one) if one.feature.name in withheld else one for one in self.card.items]

    @property
    def risk_rows(self) -> list[RiskRow]:
        return self.card.risk_rows(self.operating, self.cutoff if self.makes_calls else math.inf)

    @property
    def call_text(self) -> str:
        first = next((row.low for row in self.risk_rows if row.called), None)
        text = tr("Call it “{event}” from a total of {total}, at the cut-off of {cutoff}.")
        if first is None:
            text = tr("No total reaches the cut-off of {cutoff}.")
        if not self.makes_calls:
            text = tr("The risk is that of “{event}” against all other classes.")
        return text.format(event=self.card.event, total=first, cutoff=percent_text(self.cutoff))

    @property
    def prevalence_text(self) -> str:
        prevalence = self.operating.prevalence or self.card.base_rate
        text = tr("The risks hold where {prevalence} of cases are “{event}”.")
        return text.format(prevalence=percent_text(prevalence), event=self.card.event)

    @property
    def judged_text(self) -> str:
        if self.verdict is None:
            return tr("This card has not been judged on held-out rows.")
        text = tr("Judged on {rows}, with 95 % intervals.").format(rows=self.verdict.description)
        rebuilt = tr("Each fold made its own card, from its own model and training rows.")
        return f"{text} {rebuilt}" if self.verdict.rebuilt else text

    @property
    def warnings(self) -> list[str]:
        run, names = self.run, {item.feature.name for item in self.card.items}
        suspects = ", ".join(name for name in run.cohort.suspects if name in names)
        withheld = sorted(names & identifiers(run.cohort))
        texts = (
            identifier_text(withheld) if withheld else "",
            not run.model.calibrated
            and tr("Uncalibrated: the totals rank the cases, but the risks are not probabilities."),
            run.is_exploratory(self.round_number)
            and tr("Exploratory: the round was picked by hand, so the AUC may be optimistic."),
            self.makes_calls
            and self.operating.source != "costs"
            and tr("Exploratory: the cut-off was picked with the full model's results in view."),
            suspects
            and tr("Perhaps known only after the outcome: {names}.").format(names=suspects),
        )
        return [*(text for text in texts if text), *(self.verdict.cautions if self.verdict else ())]

    def blocks(self) -> list[Block]:
        if not self.card.items:
            return [Paragraph(no_card_text())]
        how = tr(
            "Add up the points of every predictor. A value that is not listed counts as unknown."
        )
        figures = self.verdict.figures if self.verdict else ()
        evidence = " ".join([*(f"{one.name}: {one.text}." for one in figures), self.judged_text])
        return [
            *(Paragraph(text, "warning") for text in self.warnings),
            Paragraph(evidence, "note"),
            Paragraph(how),
            self._points(),
            self._totals(),
            Paragraph(f"{self.call_text} {self.prevalence_text}"),
        ]

    def document(self) -> Document:
        model = self.run.model_at(self.round_number)
        title = tr("Points card: risk of “{event}”").format(event=self.card.event)
        subtitle = tr("From a model of “{name}” at round {round:,}, learnt from {rows:,} rows.")
        subtitle = subtitle.format(
            name=model.outcome.name, round=len(model.rounds), rows=len(self.run.training)
        )
        return Document(title, subtitle, [Section("", self.blocks())], disclaimer(), one_page=True)

    def _points(self) -> Grid:
        """Two lines a predictor: its bands side by side, and under each its points."""
        width = max(len(item.bands) for item in self.card.items)
        rows = []
        for item in self.items:
            *bands, unknown = item.bands
            gap = [""] * (width - len(item.bands))
            rows.append([item.feature.name, *(band.text for band in bands), *gap, unknown.text])
            # The sign tells points from values that are small numbers too.
            rows.append(["", *(f"+{band.points}" for band in bands), *gap, f"+{unknown.points}"])
        header = [tr("Predictor"), tr("Value and points"), *[""] * (width - 1)]
        return Grid(header, rows, bold=range(1, len(rows), 2))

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
