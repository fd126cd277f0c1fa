"""Preparing the table, in words: what is on offer, what would come of it, and what was done."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..language import tr
from ..model.model import Model
from ..study import NewColumn, Study, VisitSummary
from ..tables.cohort import Cohort
from ..tables.formulas.syntax import reworded
from ..tables.guards.roles import with_role
from ..tables.new_columns import with_new_columns
from ..tables.offers import unsplit_readings
from ..tables.outcomes import outcome_values
from ..tables.table import Column, NameIndex, Table, listed
from ..tables.values import distinct
from ..tables.visits import patients_of

_MOST_FORMULAS = 30
_FEW_VALUES = 5  # so many can be ticked as the event one by one


class Offer(NamedTuple):
    kind: Literal["threshold", "recorded", "combine", "reading"]
    column: str
    text: str


class NewColumnPreview(NamedTuple):
    new: Sequence[Column]
    sources: Sequence[Column]
    summary: str


def outcome_offer(cohort: Cohort) -> Offer | None:
    """For an outcome that has no classes until a new column makes them."""
    if cohort.dataset or cohort.choices.outcome is None:
        return None
    column = cohort.table.column(cohort.choices.outcome)
    if column.kind == "date":
        text = tr("“{name}” holds dates. Having one can be the event.")
        return Offer("recorded", column.name, text.format(name=column.label))
    if column.kind == "number" and len(distinct(column.values[:10_000])) > _FEW_VALUES:
        text = tr("“{name}” is a measurement. The event can be a value above or below a limit.")
        return Offer("threshold", column.name, text.format(name=column.label))
    return None


def offers(cohort: Cohort) -> list[Offer]:
    table, found = cohort.table, [outcome_offer(cohort)]
    for name in [] if cohort.choices.combining else with_role(cohort.roles, "group"):
        patients = 0 if table.column(name).doubt else int(patients_of(table, name).max()) + 1
        if 0 < patients < len(table):
            text = tr("By “{name}”, these {rows:,} rows are of {patients:,} patients.")
            text = text.format(name=table.column(name).label, rows=len(table), patients=patients)
            found.append(Offer("combine", name, text))
    for column in unsplit_readings(table)[:2]:
        text = tr("“{name}” holds readings such as 120/80, which a model cannot use as they are.")
        found.append(Offer("reading", column.name, text.format(name=column.label)))
    return [one for one in found if one]


def preview(table: Table, wanted: Sequence[NewColumn]) -> NewColumnPreview:
    made = with_new_columns(table, wanted)
    new = made.columns[len(table.columns) :]
    names = dict.fromkeys(name for one in made.transform.derived for name in one.sources)
    lines = [*map(_spread_text, new), *made.notes[len(table.notes) :]]
    return NewColumnPreview(new, [made.column(name) for name in names], "\n".join(lines))


def _spread_text(column: Column) -> str:
    blank = np.isnan(column.values)
    if column.has_levels:
        counts = outcome_values(column)
        parts = [listed([f"{value}: {count:,}" for value, count in counts.items()])]
    elif column.low is None or column.high is None:
        parts = []
    else:
        values = column.low, float(np.median(column.values[~blank])), column.high
        low, median, high = (column.shown(value, 5) for value in values)
        text = tr("From {low} to {high}, median {median}")
        parts = [text.format(low=low, median=median, high=high)]
    if blank.any():
        parts.append(tr("Blank in {count:,} rows").format(count=np.count_nonzero(blank)))
    return ". ".join(filter(None, parts)) + "."


def combined_text(cohort: Cohort) -> str:
    table, dataset = cohort.table, cohort.dataset
    text = tr("{rows:,} rows become {patients:,} patients.")
    text = text.format(rows=table.visit_rows, patients=len(table))
    if dataset is None or len(dataset.outcome.classes) > 2:
        return f"{text} {cohort.problem}".strip()
    events, blank = np.count_nonzero(dataset.labels), len(table) - len(dataset)
    counts = tr("Of them, {events:,} had “{event}”.")
    if blank:
        counts += " " + tr("Without an outcome, or left out: {blank:,}.")
    return f"{text} {counts.format(events=events, event=dataset.outcome.title(1), blank=blank)}"


def summary_names() -> dict[VisitSummary | None, str]:
    return {
        None: tr("First visit"),
        "last": tr("Last"),
        "mean": tr("Mean"),
        "lowest": tr("Lowest"),
        "highest": tr("Highest"),
    }


def preparation_sentences(study: Study, model: Model) -> list[str]:
    """For a methods section, in the user's words."""
    data, sentences = study.data, []
    headings = {name: one.label or name for name, one in study.names.columns.items()}
    headings |= {one.name: one.heading for one in model.columns}
    names = list(headings)
    index = NameIndex(names)

    def heading(name: str) -> str | None:
        return None if (at := index.find(name)) is None else headings[names[at]]

    if data.derived:
        formulas = [
            f"{heading(one.name) or one.name} = {reworded(one.formula, heading)}"
            for one in data.derived[:_MOST_FORMULAS]
        ]
        if (more := len(data.derived) - len(formulas)) > 0:
            formulas.append(tr("and {count:,} more").format(count=more))
        text = tr("New columns were calculated, each from its own row alone: {formulas}.")
        sentences.append(text.format(formulas="; ".join(formulas)))
    if combining := data.combining:
        text = tr(
            "Each patient's rows were combined into one, in the order of {order}. Predictors came "
            "from the first visit, and the outcome was whether the event was ever recorded."
        )
        order = f"“{heading(combining.order)}”" if combining.order else tr("the file")
        sentences.append(text.format(order=order))
        hows = {how: title.lower() for how, title in summary_names().items()}
        taken = [
            tr("the {how} for “{name}”").format(how=hows[how], name=heading(name) or name)
            for name, how in combining.summaries.items()
        ]
        if taken:
            text = tr("In place of the first visit, those before the event gave {names}.")
            sentences.append(text.format(names=listed(taken, _MOST_FORMULAS)))
    return sentences
