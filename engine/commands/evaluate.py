"""`stumpwise evaluate`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from ..comparing.comparison import Pair, Standing, p_text, paired_tests
from ..comparing.entries import Entry, score_entry
from ..errors import InputError
from ..evaluation.assessment import shift_risks
from ..evaluation.figures import figures
from ..evaluation.judged import Judged
from ..model.applying.batch import read_cases, whole_table
from ..model.applying.external import for_classes, frozen, group_in, judge_cases, outcome_in
from ..model.file import read_model
from ..study import Operating
from ..tables.cohort import open_cohort
from ..training.overlap import with_overlap
from .cli import Result
from .options import (
    add_list,
    add_outcome_options,
    add_reading_options,
    data_choices,
    overridden,
    reading_of,
)

_SHOWN = "auc", "error", "log_loss"
_AT_A_CUTOFF = "error", "f1", "tp", "fp", "fn", "tn", "cutoff"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a table that has the outcome")
    parser.add_argument("--model", metavar="MODEL", help="a saved model")
    add_list(parser, "--score", "COL", "columns that hold existing scores")
    parser.add_argument(
        "--cost-ratio", type=float, metavar="R", help="sets the cut-off, in place of the model's"
    )
    add_outcome_options(parser)
    add_reading_options(parser)


def run(arguments: Namespace) -> Result:
    if not arguments.model and not arguments.score:
        raise InputError("Name a saved model after --model, or columns after --score.")
    entries, operating = [], Operating()
    if arguments.model:
        judged, operating, notes = _judge_model(arguments)
        name = Path(arguments.model).name if "model" in arguments.score else "model"
        entries, dataset = [Entry(name, judged)], judged.dataset
    else:
        # As predictors, the scores are safe from the guards, which would only leave them out.
        cohort = open_cohort(data_choices(arguments, {"predictor": arguments.score}))
        if cohort.dataset is None:
            raise InputError(cohort.problem)
        dataset, notes = cohort.dataset, list(cohort.notes)
    outcome = dataset.outcome
    if arguments.score and len(outcome.classes) > 2:
        classes = ", ".join(outcome.classes)
        raise InputError(f"A score needs one event: name it after --positive, from {classes}.")
    if arguments.cost_ratio is not None:
        costs = {"miss_cost": arguments.cost_ratio, "false_alarm_cost": 1, "source": "costs"}
        operating = overridden(operating, **costs)

    scores = dict.fromkeys(dataset.table.column(name).name for name in arguments.score)
    entries += [score_entry(name, dataset) for name in scores]
    standings = [Standing(entry, operating) for entry in entries]
    pairs = paired_tests(entries, operating.focus)
    notes += [f"{each.entry.name}: {note}" for each in standings for note in each.notes]
    data = {
        "rows": len(dataset),
        "target": outcome.name,
        "classes": outcome.classes,
        "scores": [_score_json(standing, operating) for standing in standings],
        "comparisons": [_pair_json(pair) for pair in pairs],
        "notes": notes,
    }
    event = f" (event {outcome.classes[1]})" if len(outcome.classes) == 2 else ""
    lines = [
        f"{outcome.name}{event}: {len(dataset):,} rows",
        *map(_score_text, standings),
        *map(_pair_text, pairs),
        *(f"Note: {note}" for note in notes),
    ]
    return Result("\n".join(lines), data)


def _judge_model(arguments: Namespace) -> tuple[Judged, Operating, list[str]]:
    saved = read_model(Path(arguments.model))
    model, operating = saved.model, frozen(saved.study.operating, saved.cutoff)
    cases = read_cases(Path(arguments.file), reading_of(arguments), model, written=False)
    table = whole_table(cases, model)
    outcome, merged = outcome_in(table, model, arguments.target, arguments.positive)
    judged = judge_cases(cases, model, outcome, arguments.group or group_in(cases, saved.study))
    judged = with_overlap(judged, cases.path, saved)
    notes = list(table.notes)
    if lacking := len(table) - len(judged.rows):
        notes.append(f"Rows without an outcome, which are left out: {lacking:,}.")
    if merged:
        shifted = shift_risks(judged.risks, judged.base_rates, operating)
        judged = for_classes(replace(judged, risks=shifted), merged)
        cutoff = 1 - saved.cutoff if len(model.outcome.classes) == 2 else saved.cutoff
        operating = structs.replace(operating, prevalence=None, source="hand", cutoff=cutoff)
        names = " or ".join(model.outcome.classes[each] for each in merged)
        notes.append(f"What is judged is the model's risk of {names}.")
    return judged, operating, notes


def _score_json(standing: Standing, operating: Operating) -> dict[str, Any]:
    entry = standing.entry
    found = figures(entry.judged, operating)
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


def _score_text(standing: Standing) -> str:
    two = len(standing.assessment.classes) == 2
    shown = [standing.figures[key] for key in _SHOWN[not two :] if key in standing.figures]
    parts = ", ".join(f"{figure.name} {figure.text}" for figure in shown)
    return f"{standing.entry.name}: {parts}, on {len(standing.entry.judged.rows):,} rows"


def _pair_text(pair: Pair) -> str:
    return (
        f"{pair.first} against {pair.second}: AUC difference {pair.difference.text}, "
        f"p {p_text(pair.test.p)}, on {pair.rows:,} rows"
    )
