"""The report's section on the data: where it came from, and who was left out."""

from collections import defaultdict

import numpy as np

from ..language import tr
from ..links import file_name
from ..present.flow import condition_text, flow_of, outcome_counts
from ..present.follow_up import follow_up_chart, follow_up_summary
from ..present.runs import result_notes
from ..result import Result
from ..tables.labelling import in_labels
from ..tables.table import listed
from ..training.run import Run
from .document import Block, Bullets, Grid, Paragraph, Plate, Plates
from .material import Material

MOST_LISTED = 40


def data_blocks(material: Material) -> list[Block]:
    result, run = material.result, material.result.run
    blocks: list[Block] = [Grid((), _facts(result))]
    if run and (dataset := run.cohort.dataset):
        plates = [Plate(flow_of(run), tr("From the rows that were read to those analysed."))]
        if follow_up := dataset.follow_up:
            summary = follow_up_summary(follow_up, dataset.outcome)
            plates.append(Plate(follow_up_chart(follow_up, dataset.outcome), summary))
        blocks.append(Plates(plates, wide=len(plates) == 1))
    if run and (left_out := _left_out(run)):
        blocks.append(Grid((tr("Columns left out"), tr("Why")), left_out))
    if notes := result_notes(result):
        blocks += [Paragraph(tr("Noticed in reading and preparing the data:")), Bullets(notes)]
    return blocks


def _facts(result: Result) -> list[tuple[str, str]]:
    run = result.run
    data, outcome = result.public_study.data, result.model.outcome
    conditions = [
        tr("the outcome is known"),
        *(condition_text(one, run.cohort.table if run else None) for one in data.filters),
    ]
    if data.dropped_rows:
        conditions.append(
            tr("the row is not one of {count:,} that the analyst left out").format(
                count=len(data.dropped_rows)
            )
        )
    classes = [
        name if values == (name,) else f"{name} ({listed(values)})"
        for name, values in zip(outcome.classes, outcome.values, strict=True)
    ]
    meaning = tr("{name}; the event is {event}, against {other}")
    if len(classes) > 2:
        meaning = tr("{name}, with the classes {classes}")
    names = [one.label for one in (run.training.predictors if run else result.model.features)]
    facts = {
        tr("Data file"): file_name(data.path),
        tr("Sheet"): data.reading.sheet,
        tr("Its SHA-256"): result.hashes[0],
        tr("Test file"): data.test_path and file_name(data.test_path),
        tr("Updated on"): "; ".join(
            tr("{file}, {rows:,} rows (SHA-256 {hash})").format(
                file=one.file, rows=one.rows, hash=one.sha256
            )
            for one in result.updates
        ),
        tr("Included if"): "; ".join(conditions),
        **(_sizes(run) if run else {}),
        tr("Rows that trained the model"): f"{result.training_rows:,}",
        tr("Outcome"): meaning.format(
            name=outcome.label, event=classes[1], other=classes[0], classes=listed(classes, 20)
        ),
        tr("Candidate predictors")
        if run
        else tr("Predictors"): f"{len(names):,}: {listed(names, MOST_LISTED)}",
    }
    return [(term, value) for term, value in facts.items() if value]


def _sizes(run: Run) -> dict[str, str]:
    dataset = run.cohort.dataset or run.training
    rarest = np.bincount(dataset.labels[~dataset.lost]).min()
    return {
        tr("Rows analysed"): f"{len(dataset):,}",
        tr("Patients"): "" if dataset.groups is None else f"{len(np.unique(dataset.groups)):,}",
        tr("Rows by outcome"): listed(outcome_counts(dataset), 20),
        tr("Rows per predictor"): tr("{count:,.1f} of the rarest class").format(
            count=rarest / len(dataset.predictors)
        ),
    }


def _left_out(run: Run) -> list[tuple[str, str]]:
    by_reason = defaultdict(list)
    own = {
        "group": tr("It groups a patient's rows."),
        "weight": tr("It holds the sampling weights."),
        "count": tr("It says how many patients each row stands for."),
    }
    for name, role in run.cohort.roles.items():
        if role.role not in ("predictor", "outcome"):
            reason = tr("The analyst's choice.") if role.chosen else role.reason
            reason = in_labels(reason, run.cohort.table)
            by_reason[own.get(role.role, reason)].append(run.cohort.table.column(name).label)
    return [(listed(names, 25), reason) for reason, names in by_reason.items()]
