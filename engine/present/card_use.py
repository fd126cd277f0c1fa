"""The points card in use: one case's points, and each total as the printed card reads it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..explain.card import Card
from ..language import tr
from ..study import Operating
from ..tables.table import Column
from .card import RiskRow, risk_rows
from .runs import unused_name

if TYPE_CHECKING:
    from ..model.applying.batch import ScoredCases


class CardLine(NamedTuple):
    predictor: str
    value: str
    points: int


def card_lines(card: Card, entered: Sequence[Column]) -> list[CardLine]:
    """`entered` has one row. What it lacks gets the card's points for an unknown value."""
    by_name, lines = {column.name: column for column in entered}, []
    for item in card.items:
        feature, value, points = item.feature, tr("not entered"), item.bands[-1].points
        if column := by_name.get(feature.name):
            value = feature.value_label(column.text(0)) or tr("not measured")
            points = int(item.points_of(column)[0])
        lines.append(CardLine(feature.heading, value, points))
    return lines


def rows_by_total(card: Card, operating: Operating, cutoff: float) -> list[RiskRow]:
    """[total]: its line of the card's table of risks."""
    return [row for row in risk_rows(card, operating, cutoff) for _ in range(row.low, row.high + 1)]


def with_totals(
    scored: "ScoredCases", card: Card, operating: Operating, cutoff: float
) -> "ScoredCases":
    """With each row's total and its printed risk, before the flags."""
    import polars as pl

    totals, added = card.totals(scored.cases.table.columns), scored.added.get_columns()
    risks = pl.Series([row.risk for row in rows_by_total(card, operating, cutoff)]).gather(totals)
    taken = scored.cases.written.columns
    own = [
        pl.Series(unused_name("card_total", taken), totals),
        risks.alias(unused_name("card_risk", taken)),
    ]
    return replace(scored, added=pl.DataFrame([*added[:-1], *own, added[-1]]))
