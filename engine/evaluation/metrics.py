"""The metrics of a set of predictions, by key. engine/present/metrics.py names them."""

import math
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..study import Operating
from .assessment import Assessment, Point
from .bootstrap import Bootstrap, percentile_interval
from .calibration import Calibration, Fitted, log_losses
from .classes import Averages, class_counts, class_matrix, predicted_classes
from .costs import CHANCE_AREA, envelope_areas
from .counts import Counts, Number, defined
from .cutoffs import average_precision
from .estimate import Estimate, Estimates, Interval


def json_metrics(assessment: Assessment, point: Point) -> dict[str, Any]:
    """The command line's metrics. Nothing is resampled; what is undefined is None."""
    predictions, counts = assessment.predictions, point.counts
    common = {
        "rows": len(predictions.rows),
        "log_loss": log_loss(assessment),
        "error": error(assessment, point),
    }
    if len(assessment.classes) > 2:
        predicted = predicted_classes(predictions, point.operating, point.cutoff)
        by_class = class_counts(class_matrix(predictions, predicted))
        averages = {"macro": Averages.macro(by_class, 1), "micro": Averages.micro(by_class, 1)}
        return common | {
            name: {key: one.value for key, one in average_metrics(each, 1).items()}
            for name, each in averages.items()
        }
    auc = assessment.auc
    return common | {
        "auc": auc.value,
        "auc_ci": auc.interval and list(auc.interval),
        "f1": defined(counts.f_score()),
        **{cell: int(n) if n.is_integer() else n for cell, n in vars(counts).items()},
        "cutoff": point.cutoff,
        "exploratory": point.exploratory,
    }


def log_loss(assessment: Assessment) -> float:
    """Over all classes."""
    predictions = assessment.predictions
    return assessment.sampling.mean(log_losses(predictions.risks, predictions.labels))


def error(assessment: Assessment, point: Point) -> float:
    """Of two classes at the cut-off; of more, when each row gets its likeliest class."""
    if len(assessment.classes) == 2:
        return point.counts.error
    predicted = predicted_classes(assessment.predictions, point.operating, point.cutoff)
    return assessment.sampling.mean(predicted != assessment.predictions.labels)


def at_a_glance(assessment: Assessment, point: Point) -> Estimates:
    """The few metrics that say how good a model is. Nothing is resampled."""
    if len(assessment.classes) > 2:
        return {"error": _error_of_all(assessment, point.operating), "class_auc": assessment.auc}
    return {"auc": assessment.auc, **proportions(assessment, point, "sensitivity", "specificity")}


def _error_of_all(assessment: Assessment, operating: Operating) -> Estimate:
    predictions, sampling = assessment.predictions, assessment.sampling
    wrong = predicted_classes(predictions, operating, operating.cutoff) != predictions.labels
    return Estimate.of(sampling.mean(wrong), sampling.wilson(wrong, np.ones_like(wrong)))


def headline(assessment: Assessment, point: Point) -> Estimates:
    """Every metric with its interval. It resamples, so it belongs in a worker.

    Of many classes, those of all classes come first; the focus class's keys start with "class_".
    """
    of_class = {
        "auc": assessment.auc,
        **point_metrics_with_intervals(assessment, point),
        **_risk_metrics(assessment),
        **calibration_metrics(assessment.calibration(point.operating)),
    }
    of_all = _all_class_metrics(assessment, point.operating) if len(assessment.classes) > 2 else {}
    return of_all | for_focus(assessment, of_class)


def for_focus(assessment: Assessment, of_class: Estimates) -> Estimates:
    """Where there are many classes, mark these as being about one of them."""
    prefix = "class_" if len(assessment.classes) > 2 else ""
    return {prefix + key: estimate for key, estimate in of_class.items()}


def _risk_metrics(assessment: Assessment) -> Estimates:
    """Those that neither the cut-off nor the prevalence changes."""
    table, curves = assessment.table, assessment.resampled
    precision, area = table.average_precision, assessment.envelope.area
    if not table.has_both_classes:
        precision = area = np.nan
    against_rest = np.stack([1 - assessment.risks, assessment.risks], axis=-1)
    return {
        "average_precision": Estimate.of(precision, curves.interval(precision, average_precision)),
        "cost_area": Estimate.of(
            area, _beyond_hindsight(area, curves.interval(area, envelope_areas))
        ),
        "log_loss": _mean(assessment, log_losses(against_rest, assessment.events.astype(np.intp))),
        "brier": _mean(assessment, assessment.squared_errors),
    }


def _beyond_hindsight(area: float, resampled: Interval | None) -> Interval | None:
    """Every resample's envelope is cheap in hindsight too, so their upper limit is far too low.

    The upper limit lies as many times above the estimate as the lower one lies below it.
    """
    if resampled is None:
        return None
    low = resampled[0]
    high = max(area**2 / low, resampled[1]) if low else CHANCE_AREA
    return low, max(min(high, CHANCE_AREA), area)


def calibration_metrics(calibration: Calibration) -> Estimates:
    def estimate(fitted: Fitted | None) -> Estimate:
        if fitted is None:
            return Estimate(None)
        bootstrap = Bootstrap(fitted.influence.shape[-1], calibration.sampling)
        resampled = fitted.value + bootstrap.means(fitted.influence)
        return Estimate.of(fitted.value, percentile_interval(fitted.value, resampled))

    logs = estimate(calibration.log_observed_expected)
    return {
        "calibration_slope": estimate(calibration.slope),
        "calibration_intercept": estimate(calibration.intercept),
        "observed_expected": Estimate(
            *(None if log is None else math.exp(log) for log in (logs.value, logs.low, logs.high))
        ),
    }


def _mean(assessment: Assessment, values: Floats) -> Estimate:
    mean = assessment.sampling.mean(values)
    return Estimate.of(mean, percentile_interval(mean, assessment.bootstrap.means(values)))


def point_metrics(point: Point) -> Estimates:
    """The metrics of an operating point, without intervals: quick enough for a drag."""
    return {key: Estimate.of(value) for key, value in _of_counts(point.counts, point).items()}


def proportions(assessment: Assessment, point: Point, *keys: str) -> Estimates:
    """The metrics that are shares of the rows, or those named, with Wilson's intervals."""
    called, events = assessment.called(point), assessment.events
    everyone = np.ones_like(events)
    shares = {
        "sensitivity": (called, events),
        "specificity": (~called, ~events),
        "ppv": (events, called),
        "npv": (~events, ~called),
        "error": (called != events, everyone),
        "accuracy": (called == events, everyone),
    }
    values = _of_counts(point.counts, point)
    return {
        key: Estimate.of(values[key], assessment.sampling.wilson(*shares[key]))
        for key in keys or shares
    }


def point_metrics_with_intervals(assessment: Assessment, point: Point) -> Estimates:
    """Wilson's intervals for shares of the rows; the bootstrap's for the rest."""
    counts = assessment.bootstrap.counts(assessment.called(point), assessment.events)
    resampled = _of_counts(counts, point)
    return {
        key: Estimate.of(value, percentile_interval(value, resampled[key]))
        for key, value in _of_counts(point.counts, point).items()
    } | proportions(assessment, point)


def _of_counts(counts: Counts[Number], point: Point) -> dict[str, Number]:
    operating = point.operating
    expected = counts.at_prevalence(operating.prevalence)
    values = {
        "sensitivity": counts.sensitivity,
        "specificity": counts.specificity,
        "ppv": counts.precision,
        "npv": counts.npv,
    }
    if operating.prevalence is not None:
        values |= {"ppv_at_prevalence": expected.precision, "npv_at_prevalence": expected.npv}
    values |= {
        "error": counts.error,
        "accuracy": counts.accuracy,
        "cost": expected.cost(*point.costs),
        "net_benefit": expected.net_benefit(point.cutoff),
        "lr_positive": counts.positive_likelihood_ratio,
        "lr_negative": counts.negative_likelihood_ratio,
        "f1": counts.f_score(),
    }
    if operating.beta != 1:
        values["f_beta"] = counts.f_score(operating.beta)
    return values


def _all_class_metrics(assessment: Assessment, operating: Operating) -> Estimates:
    """With each row given its likeliest class: the error, log-loss and averages."""
    predictions, beta = assessment.predictions, operating.beta
    labels, predicted = (
        predictions.labels,
        predicted_classes(predictions, operating, operating.cutoff),
    )
    counts = class_counts(class_matrix(predictions, predicted))
    resampled = _resampled_classes(assessment, labels, predicted)
    found = {
        "error": _error_of_all(assessment, operating),
        "log_loss": _mean(assessment, log_losses(predictions.risks, labels)),
    }
    for prefix, average in ("macro", Averages.macro), ("micro", Averages.micro):
        plain = average_metrics(average(counts, beta), beta).items()
        for (key, one), spread in zip(plain, vars(average(resampled, beta)).values(), strict=True):
            interval = None if one.value is None else percentile_interval(one.value, spread)
            found[f"{prefix}_{key}"] = Estimate.of(one.value, interval)
    return found


def _resampled_classes(assessment: Assessment, labels: Ints, called: Ints) -> Counts[Floats]:
    """[resample, class] counts, from two tallies of 2K cells in place of one of K x K."""
    classes = len(assessment.classes)
    second_half = classes * (called != labels)
    tp, fn = np.hsplit(assessment.bootstrap.tallies(labels + second_half, 2 * classes), 2)
    fp = assessment.bootstrap.tallies(called + second_half, 2 * classes)[:, classes:]
    return Counts(tp, fp, fn, (tp + fn).sum(axis=1, keepdims=True) - tp - fp - fn)


def average_metrics(averages: Averages, beta: float) -> Estimates:
    return {
        "precision": Estimate.of(float(averages.precision)),
        "recall": Estimate.of(float(averages.recall)),
        "f1" if beta == 1 else "f_beta": Estimate.of(float(averages.f_score)),
    }
