"""One case: its risks, its call, and the steps that add up to its log-odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats
from ..evaluation.assessment import predict_classes, shift_risks
from ..language import tr
from ..model.applying.flags import feature_flags
from ..model.features import matching
from ..model.model import Feature, Model, boosted_classes
from ..model.scoring import Scorer
from ..study import Operating
from ..tables.table import Column, Table, value_text
from ..tables.typed.kinds import typed_value

_LEAST_RISK = 1e-300


class Bar(NamedTuple):
    """One step of the waterfall, in log-odds."""

    kind: Literal["start", "predictor", "adjustment"]
    name: str
    amount: float
    value: str = ""  # the case's own, for a single predictor


@dataclass(frozen=True, eq=False)
class Explanation:
    risks: Floats  # [class], at the operating point's prevalence
    called: int
    explained: int  # the class whose log-odds the bars add up to: the event, or of many the called
    bars: tuple[Bar, ...]
    flags: dict[str, str]  # by predictor
    known: frozenset[str]  # the predictors that have a value

    @property
    def log_odds(self) -> float:
        return sum(bar.amount for bar in self.bars)


def make_case(
    features: Sequence[Feature], typed: Mapping[str, str], row: tuple[Table, int] | None = None
) -> list[Column]:
    """Columns of one row: what was typed, else what a table's row holds, else unknown."""
    held = {column.name: column for column in row[0].columns} if row else {}
    case = []
    for feature in features:
        text = typed.get(feature.name)
        if row and text is None and (column := held.get(feature.name)):
            if column.kind == feature.kind:
                case.append(column.take(np.array([row[1]])))  # exactly, with no digit lost
                continue
            text = column.text(row[1])
        case.append(_entered(feature, (text or "").strip()))
    return case


def _entered(feature: Feature, text: str) -> Column:
    if not text:
        return Column(feature.name, feature.kind, np.array([np.nan]))
    if feature.kind == "category":
        return Column(feature.name, feature.kind, np.zeros(1), (text,))
    return typed_value(feature, text)


def explain_case(
    model: Model, case: Sequence[Column], operating: Operating, cutoff: float, most_bars: int
) -> Explanation:
    """`case` is columns of one row. Predictors past the `most_bars` strongest share one bar."""
    columns = matching(model.features, case)
    scorer = Scorer(model, columns)
    trained = scorer.risks()
    risks = shift_risks(trained, np.array(model.base_rates), operating)
    called = int(predict_classes(risks, cutoff)[0])
    explained = 1 if risks.size == 2 else called
    booster = boosted_classes(risks.size).index(explained)

    mean, parts = scorer.contributions()
    factor, offset = (line[booster] for line in model.line())
    bars = [
        Bar("start", tr("Average case"), float(factor * mean[booster] + offset)),
        *_predictor_bars(columns, factor * parts[booster, 0], most_bars),
    ]
    if risks.size > 2:
        shared = _log_odds(trained[0], explained) - sum(bar.amount for bar in bars)
        bars.append(Bar("adjustment", tr("Against the other classes"), shared))
    if operating.prevalence is not None:
        # Of two classes every case moves alike, and the base rates are never rounded to 0 or 1.
        before = trained[0] if risks.size > 2 else np.array(model.base_rates)
        after = shift_risks(before[None], np.array(model.base_rates), operating)[0]
        moved = _log_odds(after, explained) - _log_odds(before, explained)
        bars.append(Bar("adjustment", tr("Your prevalence"), moved))
    flags = {
        feature.name: text
        for feature, column in zip(model.features, columns, strict=True)
        for text, _ in feature_flags(feature, column)
    }
    known = frozenset(column.name for column in columns if not np.isnan(column.values[0]))
    return Explanation(risks[0], called, explained, tuple(bars), flags, known)


def _predictor_bars(columns: Sequence[Column], amounts: Floats, most: int) -> list[Bar]:
    # An unknown value gets the mean contribution, which is nothing but for rounding.
    felt = np.count_nonzero(np.abs(amounts) > 1e-9)
    order = np.argsort(-np.abs(amounts), kind="stable")
    named, rest = np.split(order, [felt if felt <= most else most - 1])
    bars = [
        Bar("predictor", columns[at].name, float(amounts[at]), _value_text(columns[at]))
        for at in named
    ]
    if felt > most:
        name = tr("{count:,} other predictors").format(count=felt - len(named))
        bars.append(Bar("predictor", name, float(amounts[rest].sum())))
    return bars


def _value_text(column: Column) -> str:
    return value_text(column.kind, column.values[0], column.levels, digits=6) or tr("unknown")


def _log_odds(risks: Floats, chosen: int) -> float:
    own, others = np.maximum([risks[chosen], np.delete(risks, chosen).sum()], _LEAST_RISK)
    return float(np.log(own) - np.log(others))
