"""The figures of judged risks: bare for the command line, and named for people."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..arrays import Floats, Ints
from ..language import tr
from ..present.formats import percent_text
from ..study import Operating
from .assessment import Assessment, Point
from .bootstrap import percentile_interval
from .calibration import Fitted, log_losses
from .classes import Averages, class_counts, class_matrix, judged_calls
from .costs import CHANCE_AREA, envelope_areas
from .counts import Counts, Number, defined
from .cutoffs import average_precision
from .figure import Figure
from .glossary import f_score_figure, named
from .judged import Judged
from .sampling import Interval


def figures(judged: Judged, operating: Operating) -> dict[str, Any]:
    """The command line's "figures". Nothing is resampled; what is undefined is None."""
    classes = judged.risks.shape[-1]
    log_loss = float(log_losses(judged.risks, judged.labels).mean())
    common = {"rows": len(judged.rows), "log_loss": log_loss}
    if classes > 2:
        called = judged_calls(judged, operating, operating.cutoff)
        by_class = class_counts(class_matrix(judged.labels, called, classes))
        return common | {
            "error": float((called != judged.labels).mean()),
            "macro": _bare(Averages.macro(by_class, 1)),
            "micro": _bare(Averages.micro(by_class, 1)),
        }
    assessment = Assessment(judged)
    point = assessment.point(operating)
    auc, counts = assessment.auc, point.counts
    return common | {
        "error": counts.error,
        "auc": auc.value,
        "auc_ci": auc.interval and list(auc.interval),
        "f1": defined(counts.f_score()),
        **{cell: int(n) if n.is_integer() else n for cell, n in vars(counts).items()},
        "cutoff": point.cutoff,
        "exploratory": point.exploratory,
    }


def _bare(averages: Averages) -> dict[str, float | None]:
    values = averages.precision, averages.recall, averages.f_score
    keys = "precision", "recall", "f1"
    return {key: defined(float(value)) for key, value in zip(keys, values, strict=True)}


def headline(assessment: Assessment, operating: Operating) -> list[Figure]:
    """Every figure with its interval. It resamples, so it belongs in a worker.

    Of many classes, those of all classes come first; the focus class's keys start with "class_".
    """
    auc, *of_risks = risk_figures(assessment)
    of_class = [
        auc,
        *point_figures_with_intervals(assessment, assessment.point(operating)),
        *of_risks,
    ]
    of_all = all_class_figures(assessment, operating) if len(assessment.classes) > 2 else []
    return of_all + for_focus(assessment, of_class)


def for_focus(assessment: Assessment, of_class: list[Figure]) -> list[Figure]:
    """Where there are many classes, say which one these figures are about."""
    if len(assessment.classes) == 2:
        return of_class
    name, label = assessment.classes[assessment.focus], tr("{figure}, “{name}” against the rest")
    return [
        replace(each, key=f"class_{each.key}", name=label.format(figure=each.name, name=name))
        for each in of_class
    ]


def risk_figures(assessment: Assessment) -> list[Figure]:
    """The figures that no cut-off changes, the AUC first."""
    table, curves = assessment.table, assessment.resampled
    precision, area = table.average_precision, assessment.envelope.area
    if not table.has_both_classes:
        precision = area = np.nan
    against_rest = np.stack([1 - assessment.risks, assessment.risks], axis=-1)
    return [
        named("auc", assessment.auc.value, assessment.auc.interval),
        named("average_precision", precision, curves.interval(precision, average_precision)),
        named("cost_area", area, _beyond_hindsight(area, curves.interval(area, envelope_areas))),
        _mean(assessment, "log_loss", log_losses(against_rest, assessment.events.astype(np.intp))),
        *calibration_figures(assessment),
    ]


def _beyond_hindsight(area: float, resampled: Interval | None) -> Interval | None:
    """Every resample's envelope is cheap in hindsight too, so their upper limit is far too low.

    The upper limit lies as many times above the estimate as the lower one lies below it.
    """
    if resampled is None:
        return None
    low = resampled[0]
    high = max(area**2 / low, resampled[1]) if low else CHANCE_AREA
    return low, max(min(high, CHANCE_AREA), area)


def calibration_figures(assessment: Assessment) -> list[Figure]:
    calibration = assessment.calibration
    return [
        _mean(assessment, "brier", calibration.squared_errors),
        _coefficient(assessment, "calibration_slope", calibration.slope),
        _coefficient(assessment, "calibration_intercept", calibration.intercept),
    ]


def _mean(assessment: Assessment, key: str, values: Floats) -> Figure:
    mean = float(values.mean())
    return named(key, mean, percentile_interval(mean, assessment.bootstrap.means(values)))


def _coefficient(assessment: Assessment, key: str, fitted: Fitted | None) -> Figure:
    if fitted is None:
        return named(key, None)
    resampled = fitted.value + assessment.bootstrap.means(fitted.influence)
    return named(key, fitted.value, percentile_interval(fitted.value, resampled))


def point_figures(point: Point) -> list[Figure]:
    """The figures of an operating point, without intervals: quick enough for a drag."""
    fields = {"beta": f"{point.operating.beta:g}", "prevalence": percent_text(point.prevalence)}
    return [
        named(key, value, None, **fields) for key, value in _of_counts(point.counts, point).items()
    ]


def point_figures_with_intervals(assessment: Assessment, point: Point) -> list[Figure]:
    """Wilson's intervals for shares of the judged rows; the bootstrap's for the rest."""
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
    resampled = _of_counts(assessment.bootstrap.counts(called, events), point)

    def interval(figure: Figure) -> Interval | None:
        if figure.value is None:
            return None
        if figure.key in shares:
            return assessment.sampling.wilson(*shares[figure.key])
        return percentile_interval(figure.value, resampled[figure.key])

    return [replace(figure, interval=interval(figure)) for figure in point_figures(point)]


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


def all_class_figures(assessment: Assessment, operating: Operating) -> list[Figure]:
    """Of many classes, each row called its likeliest: the error, log-loss and averages."""
    judged, classes = assessment.judged, len(assessment.classes)
    labels, called = judged.labels, judged_calls(judged, operating, operating.cutoff)
    wrong = called != labels
    interval = assessment.sampling.wilson(wrong, np.ones_like(wrong))
    counts = class_counts(class_matrix(labels, called, classes))
    resampled = _resampled_classes(assessment, labels, called)
    found = [
        named("error", float(wrong.mean()), interval),
        _mean(assessment, "log_loss", log_losses(judged.risks, labels)),
    ]
    averages: dict[str, tuple[str, Callable[[Counts[Floats], float], Averages]]] = {
        "macro": (tr("{figure}, macro average"), Averages.macro),
        "micro": (tr("{figure}, micro average"), Averages.micro),
    }
    for prefix, (label, average) in averages.items():
        spreads = vars(average(resampled, operating.beta)).values()
        plain = average_figures(average(counts, operating.beta), operating.beta)
        found += [
            replace(
                figure,
                key=f"{prefix}_{figure.key}",
                name=label.format(figure=figure.name),
                interval=None
                if figure.value is None
                else percentile_interval(figure.value, spread),
            )
            for figure, spread in zip(plain, spreads, strict=True)
        ]
    return found


def _resampled_classes(assessment: Assessment, labels: Ints, called: Ints) -> Counts[Floats]:
    """[resample, class] counts, from two tallies of 2K cells in place of one of K x K."""
    classes = len(assessment.classes)
    second_half = classes * (called != labels)
    tp, fn = np.hsplit(assessment.bootstrap.tallies(labels + second_half, 2 * classes), 2)
    fp = assessment.bootstrap.tallies(called + second_half, 2 * classes)[:, classes:]
    return Counts(tp, fp, fn, (tp + fn).sum(axis=1, keepdims=True) - tp - fp - fn)


def average_figures(averages: Averages, beta: float) -> list[Figure]:
    return [
        named("precision", float(averages.precision)),
        named("recall", float(averages.recall)),
        f_score_figure(beta, float(averages.f_score)),
    ]
