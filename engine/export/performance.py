"""The report's sections on how the model does, on its cut-off and on its risk groups."""

from dataclasses import replace

from ..evaluation.assessment import Assessment, Point
from ..evaluation.breakdown import class_parts
from ..evaluation.classes import class_matrix, predicted_classes
from ..language import tr
from ..present.curves import marked_charts
from ..present.follow_up import are_estimates, estimates_note, incidence_chart
from ..present.formats import count_text, percent_text
from ..present.metrics import all_named, named
from ..present.risk_groups import (
    boundary_marks,
    group_notes,
    group_table,
    groups_chart,
    outcomes_of,
)
from ..present.sentences import cutoff_reason, event_and_rest, sentence
from .document import Block, Grid, Paragraph, Plate, Plates
from .material import Material

_MOST_CLASSES_IN_A_MATRIX = 10


def performance_blocks(material: Material) -> list[Block]:
    result, metrics = material.result, material.metrics
    if not metrics:
        return []
    header = tr("Metric"), tr("Value"), tr("95% CI"), tr("Meaning")
    overall, of_class = [], []
    for one in metrics:
        cells = one.value_text, one.interval_text, one.explanation
        if one.key.startswith("class_"):  # the caption names the class, once for all
            of_class.append(
                (named(one.key.removeprefix("class_"), one, result.operating).name, *cells)
            )
        else:
            overall.append((one.name, *cells))
    caption = tr("Performance, validated on {rows}").format(rows=result.validated_on)
    blocks: list[Block] = [Grid(header, overall, (1, 2), caption)]
    if of_class:
        caption = tr("“{name}” against the rest, at the cut-off").format(name=result.event)
        blocks.append(Grid(header, of_class, (1, 2), caption))
    if (prevalence := result.public_study.operating.prevalence) is not None:
        text = tr(
            "Risks were shifted to a prevalence of {prevalence} before the cut-off was applied. "
            "The cost per case, the net benefit and the metrics marked “at {prevalence}” are "
            "reweighted to it, and so is calibration; the others describe the validation "
            "rows as they "
            "are. Log-loss and Brier score are those of the risks before the shift."
        )
        blocks.append(Paragraph(text.format(prevalence=percent_text(prevalence)), "note"))
    assessment, point = result.assessment, result.point
    if assessment and point and len(result.classes) > 2:
        blocks += _all_classes(assessment, point)
    if assessment and point and assessment.table.has_both_classes:
        blocks.append(_curves(assessment, point))
    return blocks


def _curves(assessment: Assessment, point: Point) -> Plates:
    captions = {
        "roc": tr("Events found against false alarms, at each cut-off."),
        "calibration": tr(
            "Observed against predicted risk. A smooth curve is a logistic regression on a "
            "restricted cubic spline of the log-odds."
        ),
        "benefit": tr("The model helps where its curve lies above treat all and treat none."),
        "cost": tr("The least cost of any cut-off. The upright line is the chosen costs."),
        "pr": tr("The share of alarms that is right, against the share of events found."),
        "spread": tr("Cases with the event above, and the others below. The line is the cut-off."),
    }
    charts = marked_charts(assessment, point)
    scope = ""
    if len(assessment.classes) > 2:
        scope = " " + tr("For “{name}” against the rest.").format(
            name=event_and_rest(assessment)[0]
        )
    return Plates([Plate(charts[key], caption + scope) for key, caption in captions.items()])


def _all_classes(assessment: Assessment, point: Point) -> list[Block]:
    classes, predictions = assessment.classes, assessment.predictions
    parts = class_parts(assessment, point)[: len(classes)]
    metrics = [all_named(one.metrics, point.operating, "") for one in parts]
    header = [tr("Class"), tr("Rows"), *(metric.name for metric in metrics[0])]
    rows = [
        [one.name, f"{one.rows:,}", *(each.value_text for each in own)]
        for one, own in zip(parts, metrics, strict=True)
    ]
    blocks: list[Block] = [
        Grid(header, rows, range(1, len(header)), tr("Each class, when the likeliest is predicted"))
    ]
    if len(classes) <= _MOST_CLASSES_IN_A_MATRIX:
        called = predicted_classes(predictions, point.operating, point.cutoff)
        matrix = class_matrix(predictions, called).tolist()
        rows = [[name, *map(count_text, row)] for name, row in zip(classes, matrix, strict=True)]
        caption = tr("Actual classes (rows) and predicted classes (columns)")
        blocks.append(Grid([tr("Actual"), *classes], rows, range(1, len(classes) + 1), caption))
    return blocks


def cutoff_blocks(material: Material) -> list[Block]:
    result = material.result
    call = tr("A case is predicted “{event}” when its risk is at or above the cut-off.")
    if len(result.classes) > 2:
        call = tr(
            "A case is given its likeliest class. The cut-off only serves to set “{event}” "
            "against the rest."
        )
    sentences = [call.format(event=result.event), cutoff_reason(result.operating, result.cutoff)]
    if result.public_study.operating.source == "costs":
        sentences.append(tr("It uses no outcomes of the validation rows."))
    assessment, point = result.assessment, result.point
    if not (assessment and point):
        return [Paragraph(" ".join(sentences))]
    event, other = event_and_rest(assessment)
    counts, called = point.counts, tr("Predicted “{name}”")
    missed, alarms = tr("{count} missed"), tr("{count} false alarms")
    rows = [
        (event, count_text(counts.tp), missed.format(count=count_text(counts.fn))),
        (other, alarms.format(count=count_text(counts.fp)), count_text(counts.tn)),
    ]
    header = tr("Actual"), called.format(name=event), called.format(name=other)
    caption = tr("The validation rows at this cut-off")
    if len(assessment.risks) > 1:
        caption = tr("The validation rows at this cut-off, as the mean of the repeats")
    return [
        Paragraph(" ".join([*sentences, sentence(assessment, point)])),
        Grid(header, rows, (1, 2), caption, note=estimates_note() * are_estimates(assessment)),
    ]


def risk_group_blocks(material: Material) -> list[Block]:
    result, operating = material.result, material.result.operating
    groups, assessment, blocks, plates = operating.risk_groups, result.assessment, list[Block](), []
    if groups.boundaries:
        outcomes = outcomes_of(result)
        table = group_table(groups, outcomes)
        caption = tr("Groups by the risk of “{event}”").format(event=result.event)
        if outcomes:
            caption += tr(", validated on {rows}").format(rows=result.validated_on)
        rows = [*zip(*table.values(), strict=True)]
        chosen = tr("The analyst set the boundaries.")
        note = f"{chosen} {group_notes(result.predictions, operating, outcomes)}".strip()
        blocks.append(Grid([*table], rows, range(2, len(table)), caption, note=note))
        if assessment and assessment.table.has_both_classes:
            chart = groups_chart(assessment, operating)
            chart = replace(chart, series=chart.series + boundary_marks(groups))
            plates.append(Plate(chart, tr("Cases with the event above, and the others below.")))
    if assessment and (incidence := incidence_chart(assessment, operating)):
        plates.append(Plate(incidence, tr("By predicted risk, with the numbers at risk.")))
    return [*blocks, Plates(plates)] if plates else blocks
