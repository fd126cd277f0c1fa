"""What each figure is called, and what it means in one line."""

from functools import cache

from ..language import tr
from .counts import defined
from .figure import Figure
from .sampling import Interval

_PERCENTAGES = {"error", "accuracy", "sensitivity", "specificity", "ppv", "npv", "precision"}
_PERCENTAGES |= {"ppv_at_prevalence", "npv_at_prevalence", "recall"}


def named(key: str, value: float | None, interval: Interval | None = None, **fields: str) -> Figure:
    """The figure of this key; `fields` fill in its name."""
    name, explanation = _terms()[key]
    value = None if value is None else defined(value)
    interval = None if value is None else interval
    return Figure(key, name.format(**fields), explanation, value, interval, key in _PERCENTAGES)


@cache  # a drag names a dozen figures in every frame
def _terms() -> dict[str, tuple[str, str]]:
    return {
        "auc": (
            tr("AUC"),
            tr("How often a case with the event outranks one without it. 0.5 is chance."),
        ),
        "average_precision": (
            tr("Average precision"),
            tr("The area under the precision-recall curve. Chance is the share of events."),
        ),
        "cost_area": (
            tr("Area under cost curve"),
            tr("The lowest cost, averaged over all costs and prevalences. 0.25 is chance."),
        ),
        "log_loss": (
            tr("Log-loss"),
            tr("How surprised the risks are by what happened. Lower is better."),
        ),
        "brier": (
            tr("Brier score"),
            tr("The mean squared gap between the risk and what happened. Lower is better."),
        ),
        "calibration_slope": (
            tr("Calibration slope"),
            tr("1 is ideal. Under 1 the risks are too extreme; over 1 they are too cautious."),
        ),
        "calibration_intercept": (
            tr("Calibration intercept"),
            tr("0 is ideal. Under 0 the risks are too high on the whole; over 0, too low."),
        ),
        "sensitivity": (
            tr("Sensitivity"),
            tr("Of the cases with the event, the share that is found. Also called recall."),
        ),
        "specificity": (
            tr("Specificity"),
            tr("Of the cases without the event, the share that raises no alarm."),
        ),
        "ppv": (
            tr("Positive predictive value"),
            tr("Of the alarms, the share that is right. Also called precision."),
        ),
        "npv": (
            tr("Negative predictive value"),
            tr("Of the cases that raise no alarm, the share that is truly without the event."),
        ),
        "ppv_at_prevalence": (
            tr("Positive predictive value at {prevalence}"),
            tr("Of the alarms, the share that would be right at your prevalence."),
        ),
        "npv_at_prevalence": (
            tr("Negative predictive value at {prevalence}"),
            tr("Of the cases without an alarm, the share that would be right at your prevalence."),
        ),
        "error": (tr("Error"), tr("The share of all cases that is called wrongly.")),
        "accuracy": (tr("Accuracy"), tr("The share of all cases that is called rightly.")),
        "lr_positive": (
            tr("Positive likelihood ratio"),
            tr("An alarm multiplies the odds of the event by this."),
        ),
        "lr_negative": (
            tr("Negative likelihood ratio"),
            tr("The absence of an alarm multiplies the odds of the event by this."),
        ),
        "precision": (tr("Precision"), tr("Of the cases called so, the share that is right.")),
        "recall": (tr("Recall"), tr("Of the cases that are so, the share that is found.")),
        "f1": (tr("F1"), tr("The harmonic mean of precision and recall. 1 is perfect.")),
        "f_beta": (
            tr("F-beta ({beta})"),
            tr("Like F1, with recall counting beta times as much as precision."),
        ),
        "cost": (
            tr("Cost per case"),
            tr("The cost-sensitive error: the cost of all misses and false alarms, per case."),
        ),
        "net_benefit": (
            tr("Net benefit"),
            tr("Events found per case, less the false alarms weighed by the odds of the cut-off."),
        ),
    }


def f_score_figure(beta: float, value: float, interval: Interval | None = None) -> Figure:
    return named("f1" if beta == 1 else "f_beta", value, interval, beta=f"{beta:g}")
