"""A model's rounds as plain values, for the command line's JSON and for the estimator."""

from typing import Any

from ..model.model import Model, Round, Step, boosted_classes
from .rules import rule_text


def step_records(model: Model, done: Round) -> list[dict[str, Any]]:
    """One for each booster."""
    return [_step(model, step, booster) for booster, step in enumerate(done.steps)]


def _step(model: Model, step: Step, booster: int) -> dict[str, Any]:
    classes = model.outcome.classes
    return {
        "class": classes[boosted_classes(len(classes))[booster]],
        "feature": model.features[step.tree.feature].name,
        "threshold": step.tree.threshold,
        "rule": rule_text(model, step.tree, booster),
        "alpha": step.alpha,
        "weighted_error": step.weighted_error,
    }
