"""`stumpwise evaluate`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from ..checks import review
from ..checks.of_validation import review_ranking
from ..comparing.comparison import Pair, Performance, paired_tests
from ..comparing.entries import Entry, Score, score_entry
from ..errors import InputError
from ..evaluation.assessment import shift_risks
from ..evaluation.metrics import json_metrics
from ..language import tr
from ..links import file_name
from ..model.applying.batch import read_cases, whole_table
from ..model.applying.external import for_classes, outcome_in, roles_in, validate_on
from ..model.file import Check, read_model
from ..present.comparison import backwards_text, entry_notes, verdict_text
from ..present.formats import p_text
from ..present.metrics import named
from ..result import Result, result_of
from ..study import Operating, Role
from ..tables.cohort import open_cohort
from ..training.overlap import without_training_rows
from .cli import Output, check_lines, checks_json
from .follow_up import follow_up_json, follow_up_lines, follow_up_of
from .missing import add_missing_options, with_missing_codes
from .options import (
    add_list,
    add_outcome_options,
    add_reading_options,
    data_choices,
    overridden,
    reading_of,
)
from .preparing import add_preparing_options, preparing_options_given, with_preparation
from .risk_groups import risk_group_lines, risk_groups_json

_SHOWN = "auc", "error", "log_loss"
_AT_A_CUTOFF = "error", "f1", "tp", "fp", "fn", "tn", "cutoff"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help=tr("a table that has the outcome"))
    parser.add_argument("--model", metavar="MODEL", help=tr("a saved model"))
    add_list(parser, "--score", "COL", tr("columns that hold existing scores"))
    add_list(parser, "--reverse", "COL", tr("scores in which a higher value means a lower risk"))
    parser.add_argument(
        "--cost-ratio",
        type=float,
        metavar="R",
        help=tr("sets the cut-off, in place of the model's"),
    )
    parser.add_argument("--weight", metavar="COL", help=tr("a column of sampling weights"))
    parser.add_argument("--count", metavar="COL", help=tr("each row stands for so many patients"))
    add_outcome_options(parser)
    add_reading_options(parser)
    add_missing_options(parser)
    add_preparing_options(parser)


def run(arguments: Namespace) -> Output:
    columns = [*arguments.score, *arguments.reverse]
    if arguments.model and (idle := preparing_options_given(arguments)):
        raise InputError(
            tr("{idle} cannot go with --model, which prepares a file as in training.").format(
                idle=idle[0]
            )
        )
    if not arguments.model and not columns:
        raise InputError(tr("Name a saved model after --model, or columns after --score."))
    if arguments.model and (arguments.missing or arguments.keep_codes):
        raise InputError(
            tr("A model has its own missing codes. For others, use --map COL CODE NA.")
        )
    if arguments.model:
        result, notes = _validated(arguments)
        assert result.predictions is not None
        name = file_name(arguments.model) if "model" in columns else "model"
        entries, like, checks = (
            [Entry(name, result.predictions)],
            result.predictions,
            review(result),
        )
        dataset, operating, frozen = like.dataset, result.operating, result.cutoff
        groups = risk_groups_json(result) if operating.risk_groups.boundaries else []
    else:
        # As predictors, the scores are safe from the guards, which would only leave them out.
        roles: dict[Role, list[str]] = {
            role: [name] for role, name in _named_roles(arguments).items()
        }
        choices = data_choices(arguments, {**roles, "predictor": columns})
        cohort = open_cohort(with_preparation(with_missing_codes(choices, arguments), arguments))
        if cohort.dataset is None:
            raise InputError(cohort.problem)
        dataset, notes, entries, like, checks = cohort.dataset, list(cohort.notes), [], None, []
        operating, frozen, groups = _with_costs(Operating(), arguments), None, []
    outcome = dataset.outcome
    if len(outcome.classes) > 2 and (columns or arguments.cost_ratio is not None):
        asked, classes = tr("A score") if columns else "--cost-ratio", ", ".join(outcome.classes)
        raise InputError(
            tr("{asked} needs one event: name it after --positive, from {classes}.").format(
                asked=asked, classes=classes
            )
        )
    reverse = {dataset.table.column(name).name for name in arguments.reverse}
    scores = dict.fromkeys(dataset.table.column(name).name for name in columns)
    entries += [score_entry(Score(name, name in reverse), dataset, like) for name in scores]
    if arguments.cost_ratio is not None and all(entry.scale == "rank" for entry in entries):
        raise InputError(tr("--cost-ratio only has a use with a model, or a score that is a risk."))
    performances = [Performance(entry, operating, frozen) for entry in entries]
    pairs = paired_tests(entries, operating.focus)
    checks += [check for each in performances if each.entry.score for check in _score_checks(each)]
    notes += [f"{each.entry.name}: {note}" for each in performances for note in entry_notes(each)]
    rows = len(like.rows) if like else len(dataset)
    data: dict[str, Any] = {
        "rows": rows,
        "target": outcome.name,
        "classes": outcome.classes,
        "follow_up": follow_up_json(like.follow_up if like else dataset.follow_up, outcome),
        "scores": [_score_json(each, operating) for each in performances],
        "comparisons": [_pair_json(pair) for pair in pairs],
        "risk_groups": groups,
        "checks": checks_json(checks),
        "notes": notes,
    }
    event = (
        tr(" (event {name})").format(name=outcome.classes[1]) if len(outcome.classes) == 2 else ""
    )
    lines = [
        *check_lines(data["checks"]),
        tr("{name}{event}: {rows:,} rows").format(name=outcome.name, event=event, rows=rows),
        *follow_up_lines(data),
        *map(_score_text, performances),
        *map(_pair_text, pairs),
        *risk_group_lines(groups),
        *(tr("Note: {note}").format(note=note) for note in notes),
    ]
    return Output("\n".join(lines), data)


def _named_roles(arguments: Namespace) -> dict[Role, str]:
    given: dict[Role, str] = {
        "group": arguments.group,
        "weight": arguments.weight,
        "count": arguments.count,
    }
    return {role: name for role, name in given.items() if name}


def _with_costs(operating: Operating, arguments: Namespace) -> Operating:
    if arguments.cost_ratio is None:
        return operating
    return overridden(operating, miss_cost=arguments.cost_ratio, false_alarm_cost=1, source="costs")


def _validated(arguments: Namespace) -> tuple[Result, list[str]]:
    saved = read_model(Path(arguments.model))
    model, operating = saved.model, saved.study.operating
    cases = read_cases(Path(arguments.file), reading_of(arguments), model, written=False)
    table = whole_table(cases, model, target=arguments.target, events=arguments.positive)
    follow_up = follow_up_of(arguments, model.outcome.follow_up)
    outcome, merged = outcome_in(table, model, arguments.target, arguments.positive, follow_up)
    predictions = validate_on(
        cases, model, outcome, roles_in(cases, result_of(saved).roles) | _named_roles(arguments)
    )
    table = predictions.dataset.table  # with a row for each patient, if the file has counts
    notes = list(table.notes)
    if lacking := len(table) - len(predictions.dataset):
        notes.append(
            tr("Rows without an outcome, which are left out: {count:,}.").format(count=lacking)
        )
    predictions = without_training_rows(predictions, cases.source, saved)
    if merged:
        shifted = shift_risks(predictions.risks, predictions.base_rates, operating)
        predictions = for_classes(replace(predictions, risks=shifted), merged)
        cutoff = 1 - saved.cutoff if len(model.outcome.classes) == 2 else saved.cutoff
        operating = structs.replace(
            operating, prevalence=None, source="hand", cutoff=cutoff
        ).ungrouped
        saved = structs.replace(saved, cutoff=cutoff)
        names = tr(" or ").join(model.outcome.classes[each] for each in merged)
        notes.append(tr("What is validated is the model's risk of {names}.").format(names=names))
    return result_of(
        saved, external=predictions, operating=_with_costs(operating, arguments)
    ), notes


def _score_checks(performance: Performance) -> list[Check]:
    checks = list(review_ranking(performance.assessment))
    if performance.backwards:
        checks = [
            Check(
                "wrong_way",
                "warning",
                tr("{finding} The option is --reverse.").format(finding=backwards_text()),
            )
        ]
    return [structs.replace(one, text=f"{performance.entry.name}: {one.text}") for one in checks]


def _score_json(performance: Performance, operating: Operating) -> dict[str, Any]:
    entry, assessment = performance.entry, performance.assessment
    found = json_metrics(assessment, performance.point or assessment.point(operating))
    found.pop("exploratory", None)  # no cut-off is picked on these rows
    lacking = {"risk": (), "call": ("log_loss",), "rank": ("log_loss", *_AT_A_CUTOFF)}
    return {"name": entry.name, **found, **dict.fromkeys(lacking[entry.scale])}


def _pair_json(pair: Pair) -> dict[str, Any]:
    test = pair.test
    return {
        "a": pair.first,
        "b": pair.second,
        "rows": pair.rows,
        "difference": test.difference,
        "difference_ci": test.interval,
        "z": test.z,
        "p": test.p,
    }


def _score_text(performance: Performance) -> str:
    two, metrics = len(performance.assessment.classes) == 2, performance.metrics
    shown = [named(key, metrics[key]) for key in _SHOWN[not two :] if key in metrics]
    parts = ", ".join(f"{metric.name} {metric.text}" for metric in shown)
    return tr("{name}: {parts}, on {count:,} rows").format(
        name=performance.entry.name, parts=parts, count=len(performance.entry.predictions.rows)
    )


def _pair_text(pair: Pair) -> str:
    start = tr("{first} against {second}").format(first=pair.first, second=pair.second)
    if pair.backwards:
        return f"{start}: {verdict_text(pair)}"
    difference = named("auc", pair.difference).text
    return tr("{start}: AUC difference {difference}, p {p}, on {rows:,} rows").format(
        start=start, difference=difference, p=p_text(pair.test.p), rows=pair.rows
    )
