"""One case: its risks, its call, and the steps that add up to its log-odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats
from ..evaluation.assessment import predict_classes, shift_risks
from ..language import tr
from ..model.applying.flags import checked_features, feature_flags
from ..model.features import matching
from ..model.model import Feature, Model, boosted_classes
from ..model.scoring import Scorer
from ..study import Operating
from ..tables.new_columns import worked_out
from ..tables.table import Column, Table, value_text
from ..tables.typed.kinds import typed_value
from .not_entered import score_reach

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
    # The lowest and the highest risk of the explained class that the predictors not yet entered
    # could lead to: all together, and each by itself, the furthest-reaching first.
    span: tuple[float, float]
    spans: dict[str, tuple[float, float]]

    @property
    def log_odds(self) -> float:
        return sum(bar.amount for bar in self.bars)


class CaseValues(NamedTuple):
    columns: list[Column]  # of one row each. Not entered and not measured are both missing here
    not_entered: frozenset[str]


def make_case(
    features: Sequence[Feature],
    typed: Mapping[str, str | None],
    row: tuple[Table, int] | None = None,
) -> CaseValues:
    """`features` are a model's inputs. Each has what was typed, else what a table's row holds.

    An empty text, or none at all, is not entered. None, like a row's blank, is not measured.
    """
    held = {column.name: column for column in row[0].columns} if row else {}
    columns, not_entered = [], set()
    for feature in features:
        text = typed.get(feature.name, "")
        if row and feature.name not in typed and (column := held.get(feature.name)):
            if column.kind == feature.kind:
                columns.append(column.take(np.array([row[1]])))  # exactly, with no digit lost
                continue
            text = column.text(row[1]) or None
        if text is not None and not text.strip():
            not_entered.add(feature.name)
        columns.append(_entered(feature, (text or "").strip()))
    return CaseValues(columns, frozenset(not_entered))


def _entered(feature: Feature, text: str) -> Column:
    if not text:
        return Column(feature.name, feature.kind, np.array([np.nan]))
    if feature.kind in ("category", "text"):
        return Column(feature.name, feature.kind, np.zeros(1), (text,))
    return typed_value(feature, text)


def explain_case(
    model: Model, case: CaseValues, operating: Operating, cutoff: float, most_bars: int
) -> Explanation:
    """A predictor that is not entered adds its average. Past `most_bars`, they share one bar."""
    case = _with_new_columns(model, case)
    columns = matching(model.features, case.columns)
    scorer = Scorer(model, columns)
    waiting = [at for at, column in enumerate(columns) if column.name in case.not_entered]
    mean, parts = scorer.contributions()
    terms = [*((at,) for at in range(len(columns))), *scorer.pairs]
    absent = set(waiting)
    unsettled = np.array([not absent.isdisjoint(term) for term in terms])
    scores = scorer.scores() - parts[:, :, unsettled].sum(axis=2)
    parts[:, :, unsettled] = 0
    trained = model.risks_from(scores)
    risks = shift_risks(trained, np.array(model.base_rates), operating)
    called = int(predict_classes(risks, cutoff)[0])
    explained = 1 if risks.size == 2 else called
    booster = boosted_classes(risks.size).index(explained)

    factor, offset = (line[booster] for line in model.line())
    bars = [
        Bar("start", tr("Reference case"), float(factor * mean[booster] + offset)),
        *_predictor_bars(model.features, columns, terms, factor * parts[booster, 0], most_bars),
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
    checked = checked_features(model, case.columns)
    flags = {
        feature.name: text
        for feature, column in zip(checked, matching(checked, case.columns), strict=True)
        if feature.name not in case.not_entered
        for text, _ in feature_flags(feature, column)
    }
    known = frozenset(one.name for one in case.columns if not np.isnan(one.values[0]))
    span, *each = _spans(scorer, scores, waiting, booster, operating)
    named = zip((columns[at].name for at in waiting), each, strict=True)
    spans = sorted((one for one in named if np.ptp(one[1])), key=lambda one: -np.ptp(one[1]))
    return Explanation(risks[0], called, explained, tuple(bars), flags, known, span, dict(spans))


def entered(model: Model, case: CaseValues) -> list[Column]:
    """The columns that have a value or were not measured, the new ones among them."""
    case = _with_new_columns(model, case)
    return [column for column in case.columns if column.name not in case.not_entered]


def _with_new_columns(model: Model, case: CaseValues) -> CaseValues:
    """A new column waits for all of its inputs: an empty date of death may yet be filled in."""
    derived, waiting = model.transform.of_one_case.derived, set(case.not_entered)
    for one in derived:
        if waiting.intersection(one.sources):
            waiting.add(one.name)
    columns = [
        replace(one, values=np.array([np.nan])) if one.name in waiting else one
        for one in worked_out(derived, case.columns)
    ]
    return CaseValues(columns, frozenset(waiting))


def _spans(
    scorer: Scorer, scores: Floats, waiting: list[int], booster: int, operating: Operating
) -> list[tuple[float, float]]:
    """The lowest and highest risk of the booster's class: for all of `waiting`, then for each."""
    model = scorer.model
    reach = score_reach(scorer, set(waiting))[:, :, waiting]
    reach = np.concatenate([reach.sum(axis=2, keepdims=True), reach], axis=2)
    # A class's risk is highest when its own log-odds are high and the other classes' are low.
    rising = (np.arange(len(scores)) == booster) == (model.line()[0] >= 0)
    explained = boosted_classes(len(model.base_rates))[booster]
    low, high = (
        shift_risks(model.risks_from(scores + moves), np.array(model.base_rates), operating)
        for moves in np.where(rising[:, None], reach, reach[::-1])
    )
    return list(zip(low[:, explained].tolist(), high[:, explained].tolist(), strict=True))


def _predictor_bars(
    features: Sequence[Feature],
    columns: Sequence[Column],
    terms: Sequence[tuple[int, ...]],
    amounts: Floats,
    most: int,
) -> list[Bar]:
    """`terms` has the features of each amount: one, or a pair."""
    # A value that training never met gets the mean contribution: nothing, but for rounding.
    felt = np.count_nonzero(np.abs(amounts) > 1e-9)
    order = np.argsort(-np.abs(amounts), kind="stable")
    named, rest = np.split(order, [felt if felt <= most else most - 1])
    bars = [
        Bar(
            "predictor",
            " × ".join(features[one].label for one in terms[at]),
            float(amounts[at]),
            ", ".join(_value_text(features[one], columns[one]) for one in terms[at]),
        )
        for at in named
    ]
    if felt > most:
        name = tr("{count:,} other predictors")
        if len(terms) > len(features):
            name = tr("{count:,} other predictors and pairs")
        name = name.format(count=felt - len(named))
        bars.append(Bar("predictor", name, float(amounts[rest].sum())))
    return bars


def _value_text(feature: Feature, column: Column) -> str:
    text = value_text(column.kind, column.values[0], column.levels, digits=6)
    label = feature.value_label(text)
    return (feature.with_unit(text) if label == text else label) or tr("not measured")


def _log_odds(risks: Floats, chosen: int) -> float:
    own, others = np.maximum([risks[chosen], np.delete(risks, chosen).sum()], _LEAST_RISK)
    return float(np.log(own) - np.log(others))
