"""A points card as it is printed: its totals with their risks, and how well it does."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from ..evaluation.assessment import shift_risks
from ..evaluation.risk_groups import group_names, group_of
from ..explain.card import Card
from ..explain.card_validation import CardValidation
from ..language import tr
from ..study import Operating
from .formats import percent_text
from .metrics import Metric, named


@dataclass(frozen=True)
class RiskRow:
    """Totals that share a risk, as far as it is printed."""

    low: int
    high: int
    risk: str
    called: bool  # the risk reaches the cut-off
    group: str  # its risk group, if there are any

    @property
    def totals(self) -> str:
        if self.low == self.high:
            return str(self.low)
        return tr("{low} to {high}").format(low=self.low, high=self.high)


def risk_rows(card: Card, operating: Operating, cutoff: float) -> list[RiskRow]:
    """Every total, at the operating point's prevalence."""
    own = card.risks(np.arange(card.highest_total + 1))
    base_rates = np.array([1 - card.base_rate, card.base_rate])
    risks = shift_risks(np.column_stack([1 - own, own]), base_rates, operating)[:, 1].tolist()
    # A rare event needs small risks told apart; a common one does not.
    usual = max(operating.prevalence or card.base_rate, 1e-9)
    least = min(0.01, 10.0 ** round(math.log10(usual / 10)))

    groups = operating.risk_groups
    names, edges = group_names(groups) or [""], (cutoff, *groups.boundaries)

    def printed(total: int) -> tuple[str, bool, str]:
        risk = risks[total]
        return _risk_text(risk, least, edges), risk >= cutoff, names[int(group_of(risk, groups))]

    runs = ((key, list(totals)) for key, totals in groupby(range(len(risks)), printed))
    return [RiskRow(totals[0], totals[-1], *key) for key, totals in runs]


def _risk_text(risk: float, least: float, edges: tuple[float, ...]) -> str:
    if risk < least:
        return tr("under {risk}").format(risk=percent_text(least))
    if risk > 0.99:
        return tr("over {risk}").format(risk=percent_text(0.99))
    rounded = round(risk, 2) if risk >= 0.01 else float(f"{risk:.1g}")
    # Rounding must not carry a risk across the cut-off, or into another group.
    return percent_text(rounded if all((rounded >= at) == (risk >= at) for at in edges) else risk)


def card_metrics(validation: CardValidation) -> list[Metric]:
    loss = tr("The card's AUC less the full model's, on the same rows.")
    return [
        replace(named("auc", validation.card), name=tr("AUC of the card")),
        replace(named("auc", validation.model), name=tr("AUC of the full model")),
        replace(named("auc", validation.difference), name=tr("Difference"), explanation=loss),
    ]
