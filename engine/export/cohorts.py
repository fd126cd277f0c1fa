"""The report's sections on new cohorts, and on how the model was updated."""

from dataclasses import replace

from ..evaluation.estimate import Estimates
from ..language import tr
from ..model.file import Summary
from ..present.checkup import (
    benefit_overlay,
    calibration_overlay,
    cohort_title,
    model_title,
    summary_headings,
)
from ..present.metrics import named
from ..present.shifts import shifted_text
from ..present.updates import update_name, update_text
from ..updating.checkup import Checkup
from .document import INDENT, Block, Bullets, Grid, Paragraph, Plate, Plates
from .material import Material

_CALIBRATION = "auc", "observed_expected", "calibration_slope"
_AT_THE_CUTOFF = "sensitivity", "specificity", "net_benefit"


def cohort_blocks(material: Material) -> list[Block]:
    if (checkup := material.checkup) is None:
        return []
    method = tr(
        "Each model was applied to each cohort unchanged, at its own cut-off. Rows that had helped "
        "to fit it were left out. On the cohort that it was updated on, an update was "
        "cross-validated."
    )
    blocks: list[Block] = [Paragraph(method), *_tables(checkup)]
    for file in dict.fromkeys(one.file for one in checkup.appraisals if one.file):
        models = checkup.on(file)
        for one in models:
            title = f"{cohort_title(one)}, {model_title(one)}: {one.verdict.title}."
            lines = [*(check.text for check in one.checks), *(f.text for f in one.verdict.findings)]
            if one is models[0] and one.shifts:
                lines.append(shifted_text(one.shifts))
            at_fault = one.verdict.grade == "fault"
            blocks += [Paragraph(title, "warning" if at_fault else ""), Bullets(lines)]
        charts = filter(None, (calibration_overlay(models), benefit_overlay(models)))
        if plates := [Plate(replace(c, title=f"{c.title}, {file.name}"), "") for c in charts]:
            blocks.append(Plates(plates))
    return blocks


def _tables(checkup: Checkup) -> list[Grid]:
    def table(caption: str, keys: tuple[str, ...], with_summary: bool) -> Grid:
        summary = summary_headings() if with_summary else []
        header = [
            tr("Cohort and model"),
            *(one.title for one in summary),
            *(named(key).name for key in keys),
        ]
        rows = []
        for file in dict.fromkeys(one.file for one in checkup.appraisals):
            models = checkup.on(file)
            rows.append([cohort_title(models[0]), *[""] * (len(header) - 1)])
            rows += [
                [
                    INDENT + model_title(one),
                    *(h.text(one) for h in summary),
                    *_cells(one.metrics, keys),
                ]
                for one in models
            ]
        return Grid(
            header, rows, range(1, len(header)), caption, note=tr("In brackets: the 95% CI.")
        )

    return [
        table(tr("Discrimination and calibration in each cohort"), _CALIBRATION, True),
        table(tr("Each cohort at the model's cut-off"), _AT_THE_CUTOFF, False),
    ]


def update_blocks(material: Material) -> list[Block]:
    """From what the model itself records, so a bare model file has it too."""
    result = material.result
    if not (updates := result.updates):
        return []
    # An update's own validation is recorded by the next one; the last one's is the result's.
    own = [one.parent_validation for one in updates]
    own.append(Summary(result.validated_on or "", result.metrics))
    names = [tr("As developed"), *map(update_name, updates)]
    rows = [
        [name, summary.description, *_cells(summary.metrics, _CALIBRATION)]
        for name, first, later in zip(
            names, own, [*(one.before for one in updates), None], strict=True
        )
        for summary in (first, later)
        if summary
    ]
    header = [tr("Model"), tr("Validated on"), *(named(key).name for key in _CALIBRATION)]
    caption, note = tr("The model before and after each update"), tr("In brackets: the 95% CI.")
    origin = tr(
        "This report is of the updated model. The model that it came from is unchanged, and has "
        "the fingerprint {fingerprint}."
    )
    return [
        *(Paragraph(update_text(one)) for one in updates),
        Grid(header, rows, range(2, len(header)), caption, note=note),
        Paragraph(origin.format(fingerprint=updates[-1].parent[:16]), "note"),
    ]


def _cells(metrics: Estimates, keys: tuple[str, ...]) -> list[str]:
    """The metrics with these keys, as text. Of many classes, they are the focus class's."""
    found = (metrics.get(f"class_{key}", metrics.get(key)) for key in keys)
    return [
        named(key, one).text.replace(" (", "\n(") if one else ""
        for key, one in zip(keys, found, strict=True)
    ]
