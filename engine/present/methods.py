"""A method in words: its name, and how its settings differ from the usual ones."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from ..boosting.rules import RULES
from ..language import tr
from ..methods import METHODS
from ..study import PRESETS, Method, RuleName
from .formats import percent_text

_THRESHOLDS = {
    "auto": tr("chosen cuts"),
    "grid": tr("ten-step cuts"),
    "exact": tr("exact cuts"),
    "quantile": tr("quantile cuts"),
    "random": tr("random cuts"),
}
_REBALANCING = {
    "none": tr("not rebalanced"),
    "under": tr("undersampled"),
    "over": tr("oversampled"),
    "both": tr("under- and oversampled"),
    "smote": tr("SMOTE"),
    "boundary": tr("undersampled by distance"),
    "cost": tr("cost-weighted"),
}
# Each setting in a few words, by its field in Method.
_WORDS: dict[str, Callable[[Any], str]] = {
    "learning_rate": lambda rate: tr("rate {}").format(f"{rate:g}" if rate else tr("auto")),
    "rounds": lambda rounds: tr("{} rounds").format(f"{rounds:,}" if rounds else tr("auto")),
    "depth": tr("depth {}").format,
    "thresholds": _THRESHOLDS.__getitem__,
    "criterion": {"gini": tr("Gini"), "error": tr("least error")}.__getitem__,
    "target_error": lambda share: (
        tr("no target error") if share is None else tr("to {} error").format(percent_text(share))
    ),
    "resample": lambda drawn: tr("resampled") if drawn else tr("reweighted"),
    "rebalance": _REBALANCING.__getitem__,
    "calibrate": lambda calibrated: tr("calibrated") if calibrated else tr("uncalibrated"),
    "interactions": {"auto": tr("pairs allowed"), "off": tr("no pairs")}.__getitem__,
    "increasing": lambda _names: tr("set directions"),
    "decreasing": lambda _names: tr("set directions"),
    "max_predictors": tr("at most {} predictors").format,
    "forced": lambda names: tr("{} forced in").format(len(names)),
}
IN_VIEW = "learning_rate", "rounds"  # the toolbar has a field for each


def rule_title(rule: RuleName) -> str:
    return tr("AdaBoost") if rule == "discrete" else RULES[rule].title


def offered_title(rule: RuleName) -> str:
    """As it stands in a list of the methods."""
    texts = {"discrete": tr("{name} (textbook)"), "logit": tr("{name} (recommended)")}
    return texts.get(rule, "{name}").format(name=rule_title(rule))


def method_advice(rule: RuleName) -> str:
    texts = {
        "discrete": tr("For learning: exactly as in the books. Its risks are uncalibrated."),
        "logit": tr("For real work: AdaBoost's heir, in small steps, with calibrated risks."),
    }
    return texts.get(rule, RULES[rule].advice)


def setting_text(method: Method, field: str) -> str:
    return _WORDS[field](getattr(method, field))


def adjustments(method: Method) -> dict[str, str]:
    """The settings that are not the usual ones of its rule, in words, by their fields."""
    found = {}
    if method.preset != METHODS[method.rule].preset:
        textbook = method.preset == "textbook"
        found["preset"] = tr("textbook settings") if textbook else tr("recommended settings")
    own, usual = map(structs.asdict, (method, PRESETS[method.preset]))
    return found | {
        field: setting_text(method, field) for field in _WORDS if own.get(field) != usual.get(field)
    }


def method_title(method: Method) -> str:
    """Such as "AdaBoost: exact cuts, Gini". It leaves out the learning rate and the rounds."""
    changes = [text for field, text in adjustments(method).items() if field not in IN_VIEW]
    if not changes:
        return offered_title(method.rule)
    return f"{rule_title(method.rule)}: {', '.join(dict.fromkeys(changes))}"
