"""The flow from the rows that were read to the patients that were analysed."""

from dataclasses import dataclass

import numpy as np

from ..language import tr
from ..study import RowFilter
from ..tables.dataset import Dataset
from ..tables.filters import included
from ..tables.table import Table
from ..training.run import Run, rows_of
from .follow_up import stratum_names
from .formats import percent_text

_MOST_CLASSES = 6


@dataclass(frozen=True)
class FlowStep:
    text: str
    left_out: tuple[str, ...] = ()  # on the way to the next stage


@dataclass(frozen=True)
class Flow:
    title: str
    stages: tuple[FlowStep, ...]


def flow_of(run: Run) -> Flow:
    cohort, plan, dataset = run.cohort, run.plan, run.cohort.dataset or run.training
    read, stages = tr("{count:,} rows read"), []
    if any(role.role == "count" for role in cohort.roles.values()):
        read = tr("{count:,} patients in a table of counts")
    if cohort.table.visit_rows is not None:
        stages.append(FlowStep(read.format(count=cohort.table.visit_rows)))
        read = tr("{count:,} patients, their rows combined")
    stages.append(FlowStep(read.format(count=len(cohort.table)), _exclusions(run, dataset)))
    stages.append(_stage(tr("{size} analysed"), dataset))
    uses = [_stage(tr("Trained on {size}"), run.training).text]
    if len(run.training) == len(dataset):
        uses = [tr("Trained on all of them")]
    if plan.validation_set and plan.folds:
        uses.append(tr("Validated by {scheme}").format(scheme=plan.description))
    elif plan.validation_set:
        text = tr("Validated on {size} of the test file") if plan.scheme == "test" else ""
        held_out = rows_of(plan.validation_set, plan.validation)
        uses.append(_stage(text or tr("Validated on the other {size}"), held_out).text)
    return Flow(tr("Flow of patients"), (*stages, FlowStep("\n".join(uses))))


def _stage(text: str, dataset: Dataset) -> FlowStep:
    size = tr("{rows:,} rows").format(rows=len(dataset))
    if dataset.groups is not None:
        patients = len(np.unique(dataset.groups))
        size = tr("{size} ({patients:,} patients)").format(size=size, patients=patients)
    counts = outcome_counts(dataset)
    return FlowStep("\n".join([text.format(size=size), *counts * (len(counts) <= _MOST_CLASSES)]))


def outcome_counts(dataset: Dataset) -> list[str]:
    names = stratum_names(dataset)
    counts = np.bincount(dataset.strata, minlength=len(names)).tolist()
    titles = [*map(dataset.outcome.title, range(len(dataset.outcome.classes))), names[-1]]
    return [
        f"{title}: {count:,} ({percent_text(count / len(dataset), 0)})"
        for title, count in zip(titles, counts, strict=False)
    ]


def _exclusions(run: Run, dataset: Dataset) -> tuple[str, ...]:
    """A row counts under the first reason that it meets. No reason names a patient."""
    table, choices = run.cohort.table, run.cohort.shareable_choices()
    kept, reasons = np.ones(len(table), bool), []
    for condition in choices.filters:
        meets = included(table, [condition])
        text = tr("did not meet “{condition}”").format(condition=condition_text(condition, table))
        reasons.append((np.count_nonzero(kept & ~meets), text))
        kept &= meets
    dropped = np.isin(np.arange(len(table)), choices.dropped_rows)
    reasons.append((np.count_nonzero(kept & dropped), tr("left out by the analyst")))
    unknown = tr("without a usable outcome or follow-up time")
    lacking = np.count_nonzero(kept & ~dropped) - len(dataset)
    reasons.append((lacking, unknown if dataset.follow_up else tr("without a usable outcome")))
    return tuple(f"{count:,} {reason}" for count, reason in reasons if count)


def condition_text(condition: RowFilter, table: Table | None) -> str:
    texts = {
        "is": tr("{name} is {value}"),
        "is not": tr("{name} is not {value}"),
        "at least": tr("{name} is at least {value}"),
        "at most": tr("{name} is at most {value}"),
        "is known": tr("{name} is known"),
    }
    name, value = condition.column, condition.value
    if table is not None:
        column = table.column(name)
        name, value = column.heading, column.value_label(value)
    return texts[condition.comparison].format(name=name, value=value)
