"""What `stumpwise train` prints: JSON, and the same facts as text."""

from collections import defaultdict
from typing import Any

from ..boosting.rules import RULES
from ..checks import review
from ..evaluation.assessment import Assessment
from ..evaluation.metrics import json_metrics
from ..language import tr
from ..present.records import step_records
from ..present.runs import result_notes, stop_text
from ..result import Result
from ..tables.cohort import Cohort
from ..tables.table import listed
from ..training.run import Run
from .cli import check_lines, checks_json
from .follow_up import follow_up_json, follow_up_lines
from .risk_groups import risk_group_lines, risk_groups_json
from .steering import pair_lines, pairs_json


def summary_json(result: Result, done: Run, notes: list[str]) -> dict[str, Any]:
    model, test_errors = result.model, done.test_errors.tolist()
    training = result.training or Assessment(done.training_at(result.picked_round), result.focus)
    dataset, rounds = done.cohort.dataset, []
    for index, each in enumerate(model.rounds):
        steps = step_records(model, each)
        errors = {
            "train_error": each.train_error,
            "test_error": test_errors[index] if test_errors else None,
        }
        rounds.append(steps[0] | errors | ({"classes": steps} if len(steps) > 1 else {}))
    return {
        "rows": len(dataset or ()),
        "target": model.outcome.name,
        "classes": model.outcome.classes,
        "follow_up": follow_up_json(dataset.follow_up if dataset else None, model.outcome),
        "predictors": [feature.name for feature in model.features],
        "pairs": pairs_json(model),
        "validation": done.plan.description,
        "calibrated": model.calibrated,
        "stop_reason": stop_text(done),
        "notes": [*notes, *_guard_notes(done.cohort), *result_notes(result)],
        "checks": checks_json(review(result)),
        "train": json_metrics(training, result.point_on(training)),
        "test": result.assessment
        and json_metrics(result.assessment, result.point_on(result.assessment)),
        "risk_groups": risk_groups_json(result),
        "rounds": rounds,
    }


def _guard_notes(cohort: Cohort) -> list[str]:
    """What the guards did unasked. In the window, the Data page shows it column by column."""
    columns: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, role in cohort.roles.items():
        if role.role in ("ignored", "group") and not role.chosen:
            columns[role.role, role.reason].append(name)
    starts = {"ignored": tr("Left out"), "group": tr("Grouped by")}
    return [f"{starts[role]} {listed(names)}. {why}" for (role, why), names in columns.items()]


def summary_text(done: Run, data: dict[str, Any], saved_as: str | None) -> str:
    classes = data["classes"]
    outcome = (
        tr("event {name}").format(name=classes[1])
        if len(classes) == 2
        else tr("{count} classes").format(count=len(classes))
    )
    size = tr("{rows:,} rows, {count:,} predictors").format(
        rows=data["rows"], count=len(data["predictors"])
    )
    lines = [
        *check_lines(data["checks"]),
        f"{data['target']} ({outcome}): {size}",
        *follow_up_lines(data),
        tr("{title}, at round {count:,}. {stop_reason}").format(
            title=RULES[done.model.rule].title,
            count=len(data["rounds"]),
            stop_reason=data["stop_reason"],
        ),
        *pair_lines(data),
        tr("On the training rows: {train}").format(train=_metrics_text(data["train"])),
    ]
    if data["test"]:
        lines.append(
            tr("Validated on {validation}: {test}").format(
                validation=data["validation"], test=_metrics_text(data["test"])
            )
        )
    lines += risk_group_lines(data["risk_groups"])
    lines += [tr("Note: {note}").format(note=note) for note in data["notes"]]
    return "\n".join([*lines, tr("Saved as {path}").format(path=saved_as)] if saved_as else lines)


def _metrics_text(found: dict[str, Any]) -> str:
    parts = [
        tr("error {error:.1%}").format(error=found["error"]),
        tr("log-loss {log_loss:.3f}").format(log_loss=found["log_loss"]),
    ]
    if found.get("auc") is not None:
        interval = found["auc_ci"] and tr(" (95% CI {:.3f} to {:.3f})").format(*found["auc_ci"])
        parts.insert(0, f"AUC {found['auc']:.3f}{interval or ''}")
    if "cutoff" in found:
        counts = tr("{fn:,g} missed, {fp:,g} false alarms").format(fn=found["fn"], fp=found["fp"])
        if not isinstance(found["fn"] + found["fp"], int):  # weighted, or the mean of repeats
            counts = tr("about {fn:,.1f} missed, {fp:,.1f} false alarms").format(
                fn=found["fn"], fp=found["fp"]
            )
        parts.append(
            tr("{counts} at a cut-off of {cutoff:.3g}").format(
                counts=counts, cutoff=found["cutoff"]
            )
        )
    return ", ".join(parts)
