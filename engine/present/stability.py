"""What refitting on bootstrap samples shows, and what it does not."""

from ..explain.effects import Effects
from ..explain.stability import Stability
from ..language import tr
from ..model.terms import Pair
from .formats import percent_text


def stability_note(stability: Stability) -> str:
    return tr(
        "Bands and intervals hold the middle 95% of {count} refits on bootstrap samples of the "
        "training patients. They show how much the model owes to who happened to be in the data. "
        "They do not cover bias, another population or errors in the data, and since boosting "
        "shrinks effects they are not confidence intervals for the true effect."
    ).format(count=len(stability.models))


def chosen_terms() -> tuple[str, str]:
    """The name of the column, and what it means."""
    return tr("Chosen"), tr(
        "The share of the refits that use it. Without a limit on their number, even predictors of "
        "no worth are used a little, so look at the band too."
    )


def chosen_text(effects: Effects, term: int | Pair) -> str:
    assert effects.stability is not None
    return percent_text(effects.stability.share_using(*effects.features_of(term)), 0)


def risk_interval_text(interval: tuple[float, float]) -> str:
    low, high = (percent_text(risk, 0).replace(" ", "\N{NO-BREAK SPACE}") for risk in interval)
    return tr(
        "Refitted on other draws of such patients, the model gives {low} to {high} (middle 95%). "
        "That does not cover bias or another population."
    ).format(low=low, high=high)
