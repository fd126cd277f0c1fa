"""`stumpwise inspect`: how a table is read, and what each column would be used for."""

from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from ..language import tr
from ..present.follow_up import stratum_names
from ..tables.cohort import Cohort, open_cohort
from ..tables.guards.roles import ColumnRole
from ..tables.table import Column, listed, value_text
from .cli import Output
from .missing import add_missing_options, with_missing_codes
from .options import add_outcome_options, add_reading_options, data_choices
from .preparing import add_preparing_options, with_preparation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help=tr("the table"))
    add_outcome_options(parser)
    add_reading_options(parser)
    add_missing_options(parser)
    add_preparing_options(parser)


def run(arguments: Namespace) -> Output:
    choices = with_missing_codes(data_choices(arguments), arguments)
    cohort = open_cohort(with_preparation(choices, arguments))
    columns = [_facts(column, cohort.roles[column.name]) for column in cohort.table.columns]
    notes = [*cohort.notes, cohort.problem] if cohort.problem else list(cohort.notes)
    data = {
        "rows": len(cohort.table),
        "target": cohort.choices.outcome,
        "classes": _class_counts(cohort),
        "events": cohort.choices.events,
        "notes": notes,
        "columns": columns,
    }
    return Output(_summary(data), data)


def _class_counts(cohort: Cohort) -> dict[str, int]:
    if cohort.dataset is None:
        return {}
    classes = stratum_names(cohort.dataset)
    counts = np.bincount(cohort.dataset.strata, minlength=len(classes))
    return dict(zip(classes, counts.tolist(), strict=True))


def _facts(column: Column, role: ColumnRole) -> dict[str, Any]:
    missing = int(np.count_nonzero(np.isnan(column.values)))
    facts: dict[str, Any] = {
        "name": column.name,
        "kind": column.kind,
        "role": role.role,
        "missing": missing,
    }
    if column.kind == "category":
        facts["levels"] = list(column.levels)
    elif not column.has_levels:
        for key, end in (("min", column.low), ("max", column.high)):
            facts[key] = end if end is None or column.kind == "number" else value_text("date", end)
    remarks = {"unit": column.rules.unit, "reason": role.reason, "suspicion": role.suspicion}
    return facts | {key: text for key, text in remarks.items() if text}


def _summary(data: dict[str, Any]) -> str:
    size = tr("{rows:,} rows, {columns:,} columns")
    lines = [size.format(rows=data["rows"], columns=len(data["columns"]))]
    if data["classes"]:
        classes = listed([f"{name}: {count:,}" for name, count in data["classes"].items()])
        lines.append(tr("Outcome: {name} ({classes})").format(name=data["target"], classes=classes))
    if data["events"]:
        lines.append(tr("Event: {values}").format(values=listed(data["events"])))
    width = min(30, max(len(column["name"]) for column in data["columns"]))
    lines += ["", *(_line(column, width) for column in data["columns"]), "", *data["notes"]]
    return "\n".join(lines).rstrip()


def _line(column: dict[str, Any], width: int) -> str:
    details = [listed(column.get("levels", []), 5)]
    if column.get("min") is not None:
        low, high = (
            value_text("number", end, digits=6) if column["kind"] == "number" else end
            for end in (column["min"], column["max"])
        )
        details.append(tr("{low} to {high}").format(low=low, high=high))
        details[-1] += f" {column.get('unit', '')}".rstrip()
    if column["missing"]:
        details.append(tr("{count:,} missing").format(count=column["missing"]))
    details.append(column.get("reason") or column.get("suspicion", ""))
    start = f"{column['name']:<{width}}  {column['kind']:<8}  {column['role']:<9}"
    return f"{start}  {'; '.join(filter(None, details))}".rstrip()
