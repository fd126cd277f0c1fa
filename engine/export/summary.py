"""The report's first and last words: the checks, the summary and the limitations."""

from ..boosting.rules import RULES
from ..language import tr
from ..present.checkup import cohort_title
from ..present.sentences import cutoff_reason
from ..present.updates import update_name
from .card import disclaimer
from .document import Block, Bullets, Grid, Paragraph
from .material import Material

_SUMMARY_METRICS = "auc", "calibration_slope", "observed_expected", "sensitivity", "specificity"
_SUMMARY_METRICS_OF_MANY = "error", "macro_f1", "class_auc"


def check_blocks(material: Material) -> list[Block]:
    result, checks = material.result, material.checks
    blocks: list[Block] = [
        Paragraph(one.text, "warning" if one.level == "warning" else "") for one in checks
    ]
    on_cohort = tr("On {cohort}: {verdict}. {findings}")
    for one in (one for one in material.on_cohorts if one.verdict.grade == "fault"):
        faults = " ".join(finding.text for finding in one.verdict.findings if finding.fault)
        text = on_cohort.format(
            cohort=cohort_title(one), verdict=one.verdict.title, findings=faults
        )
        blocks.insert(0, Paragraph(text, "warning"))
    if not any(isinstance(one, Paragraph) and one.look == "warning" for one in blocks):
        blocks.insert(0, Paragraph(tr("None of the automatic checks gave a warning.")))
    if result.updates:
        text = tr("This is an updated model. The points card is in the report of the frozen one.")
        blocks.append(Paragraph(text))
    elif result.run is None:
        text = tr(
            "The study could not be run again on its data, so this report gives only what the "
            "model file holds: no table of the predictors, and no points card."
        )
        blocks.append(Paragraph(text, "warning"))
    return blocks


def summary_blocks(material: Material) -> list[Block]:
    result, metrics = material.result, material.metrics
    many = len(result.classes) > 2
    model = result.model
    predicts = tr("{name}: the risk of “{event}”")
    if many:
        predicts = tr("{name}: {count} classes. Curves, effects and the card are for “{event}”.")
    standing = tr("{rule}, {round:,} rounds")
    if result.picked_round is not None:
        standing = tr("{rule}, at round {round:,} (picked by hand)")
    learnt = tr("{rows:,} rows and {count:,} predictors")
    if result.run and len(result.run.training.predictors) > len(model.features):
        learnt += tr(", chosen from {count:,}").format(count=len(result.run.training.predictors))
    keys = _SUMMARY_METRICS_OF_MANY if many else _SUMMARY_METRICS
    with_interval = tr("{value} (95% CI {interval})")
    rows = [
        (tr("Population"), result.study.names.population),
        (
            tr("Predicts"),
            predicts.format(
                name=model.outcome.label, event=result.event, count=len(result.classes)
            ),
        ),
        (tr("Learnt from"), learnt.format(rows=result.training_rows, count=len(model.features))),
        (tr("Model"), standing.format(rule=RULES[model.rule].title, round=len(model.rounds))),
        (tr("Updated"), "; ".join(map(update_name, result.updates))),
        (tr("Operating point"), cutoff_reason(result.operating, result.cutoff)),
        (tr("Validated on"), result.validated_on or tr("no held-out rows")),
    ]
    for metric in (metric for metric in metrics if metric.key in keys):
        text = with_interval.format(value=metric.value_text, interval=metric.interval_text)
        rows.append((metric.name, text if metric.interval else metric.value_text))
    return [Grid((), [row for row in rows if row[1]])]


def limitation_blocks(material: Material) -> list[Block]:
    result, run = material.result, material.result.run
    internal = not result.external and run is not None and run.plan.scheme in ("cv", "holdout")
    items = [
        disclaimer(),
        internal
        and not material.on_cohorts
        and tr("Validation was internal. Performance in another place or time may be worse."),
        tr("The intervals do not allow for choices that were made after seeing results."),
        tr("The program cannot know the setting, or how and when anything was measured."),
    ]
    return [Bullets([item for item in items if item])]
