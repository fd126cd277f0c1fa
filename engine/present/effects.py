"""Effects and importance in a clinician's words, the same in the window and the report."""

from collections.abc import Sequence

import numpy as np

from ..boosting.binning import MISSING, digitize
from ..explain.effects import Effect, Effects
from ..language import tr
from ..model.terms import Pair
from ..tables.table import listed
from .formats import factor_text
from .rules import threshold_text


def identifier_text(names: Sequence[str]) -> str:
    return tr(
        "The values of {names} are withheld, because they could identify a patient. An identifier "
        "or a date says nothing about a new patient: leave it out, and train again."
    ).format(names=listed(names))


def importance_terms(effects: Effects) -> tuple[str, str]:
    """The name of what ranks the predictors, and what it means."""
    if effects.rows:
        return tr("Importance"), tr(
            "By how much the predictor multiplies or divides the odds, on average over the "
            "training rows."
        )
    if effects.exact:
        return tr("Widest effect"), tr(
            "The odds at the predictor's riskiest value over those at its safest. Without the "
            "data, a rare value counts as much as a common one."
        )
    return tr("Sum of splits"), tr(
        "The gaps in log-odds between the branches of every split on the predictor, added up. "
        "Without the data this is only a rough order."
    )


def importance_text(effects: Effects, term: int | Pair) -> str:
    importance = effects.ranking[term]
    return f"{importance:.2f}" if effects_obstacle(effects) else factor_text(importance)


def unused_text(effects: Effects) -> str:
    count = len(effects.booster.whole.features)
    text = tr("The rules for “{event}” use {used:,} of {count:,} predictors.")
    text = text.format(event=effects.booster.event, used=len(effects.importances), count=count)
    pairs = tr("Pairs that act together: {count}.").format(count=len(effects.pair_importances))
    return f"{text} {pairs}" if effects.pair_importances else text


def effect_sentence(effects: Effects, effect: Effect) -> str:
    recorded = [code for code in effect.codes if code != MISSING] or [MISSING]
    lowest, highest = (
        pick(recorded, key=lambda code: effect.log_odds[code]) for pick in (min, max)
    )
    ends = tr(
        "Against the reference case, the odds of “{event}” are highest ({high}) when {name} is "
        "{riskiest}, and lowest ({low}) when it is {safest}."
    )
    if factor_text(effect.log_odds[lowest]) == factor_text(effect.log_odds[highest]):
        ends = tr("Every recorded value of {name} gives the same odds of “{event}” ({high}).")
    missing = tr("A missing value gives {missing}.")
    if not effect.feature.has_missing:
        missing = tr("A missing value counts as average.")
    return f"{ends} {missing}".format(
        event=effects.booster.event,
        name=effect.feature.label,
        high=factor_text(effect.log_odds[highest]),
        low=factor_text(effect.log_odds[lowest]),
        riskiest=code_text(effect, highest),
        safest=code_text(effect, lowest),
        missing=factor_text(effect.log_odds[MISSING]),
    )


def effect_notes(effects: Effects) -> str:
    """How far the pictures are the model itself, and how to take them."""
    model, rows = effects.booster.whole, effects.rows
    notes = [
        tr("The steps are exact: they are the model itself.")
        if effects.exact
        else tr(
            "An exact step plot needs stumps. In deeper trees the effect depends on the other "
            "predictors, so this shows the mean of the rows' own exact contributions."
        )
    ]
    if len(model.outcome.classes) > 2:
        notes.append(tr("Odds are against all other classes, before risks are scaled to sum to 1."))
    if not model.calibrated:
        notes.append(tr("The model is uncalibrated: trust the shapes more than the sizes."))
    if rows is None:
        notes.append(tr("Without the data, the spread of the values is not shown."))
    elif rows.sampled:
        sample = tr("The spread and the order come from a sample of {rows:,} rows.")
        notes.append(sample.format(rows=len(rows.shares)))
    return " ".join([*notes, tr("An effect is an association, not a cause.")])


def code_text(effect: Effect, code: int) -> str:
    """The values that have this code."""
    if code == MISSING:
        return tr("missing")
    feature = effect.feature
    if feature.kind == "category":
        return feature.shown(code - 1)
    if feature.coded:
        codes = digitize(np.array(feature.coded), effect.edges)
        return tr(" or ").join(
            feature.shown(v) for v, c in zip(feature.coded, codes, strict=True) if c == code
        )
    ends = [
        effect.edges[at] if 0 <= at < len(effect.edges) else None for at in (code - 2, code - 1)
    ]
    low, high = ("" if end is None else threshold_text(feature, end) for end in ends)
    if low == high:  # a step narrower than the rounding
        low, high = ("" if end is None else threshold_text(feature, end, 8) for end in ends)
    if low and high:
        return feature.with_unit(tr("above {low}, up to {high}").format(low=low, high=high))
    if low or high:
        text = tr("above {value}") if low else tr("up to {value}")
        return feature.with_unit(text.format(value=low or high))
    return tr("any recorded value")


def effects_obstacle(effects: Effects) -> str | None:
    """Why there is an order of importance, but no effect to draw."""
    if effects.drawable:
        return None
    return tr(
        "In trees deeper than a stump, a predictor's effect depends on the other predictors, "
        "so it cannot be drawn without the data. The Predict page still explains each case "
        "exactly."
    )
