"""What each metric is called, and what it means in one line."""

from functools import cache

from ..language import tr


@cache  # a drag names a dozen metrics in every frame
def metric_terms() -> dict[str, tuple[str, str]]:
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
        "observed_expected": (
            tr("Observed / expected"),
            tr("The events seen over the events that the risks foretell. 1 is ideal."),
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
        "error": (tr("Error"), tr("The share of all cases that is predicted wrongly.")),
        "accuracy": (tr("Accuracy"), tr("The share of all cases that is predicted rightly.")),
        "lr_positive": (
            tr("Positive likelihood ratio"),
            tr("An alarm multiplies the odds of the event by this."),
        ),
        "lr_negative": (
            tr("Negative likelihood ratio"),
            tr("The absence of an alarm multiplies the odds of the event by this."),
        ),
        "precision": (tr("Precision"), tr("Of the cases predicted so, the share that is right.")),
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
