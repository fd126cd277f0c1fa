"""`stumpwise train`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from ..boosting.rules import RULES
from ..checks import review
from ..errors import InputError
from ..evaluation.assessment import Assessment
from ..evaluation.metrics import json_metrics
from ..export.model import export_model
from ..language import tr
from ..model.file import read_model
from ..present.records import step_records
from ..present.runs import result_notes, stop_text
from ..reopening import result_again, retrain, saved_cohort
from ..result import Result, result_of
from ..study import (
    PRESETS,
    Criterion,
    DateOrder,
    Mapped,
    Operating,
    Reading,
    Rebalance,
    RiskGroups,
    RuleName,
    Scheme,
    Study,
    Thresholds,
    Validation,
)
from ..tables.cohort import Cohort, open_cohort
from ..tables.table import NameIndex, listed
from ..training.run import Run
from ..training.trainer import train_to_the_end
from .cli import Output, check_lines, checks_json
from .follow_up import follow_up_json, follow_up_lines
from .missing import add_missing_options, with_missing_codes
from .options import (
    add_list,
    add_outcome_options,
    add_reading_options,
    data_choices,
    method_of,
    overridden,
)
from .preparing import add_naming_options, add_preparing_options, names_of, with_preparation
from .risk_groups import risk_group_lines, risk_groups_json
from .steering import add_steering_options, pair_lines, pairs_json, refuse_idle_steering, steered

_GO_WITH_A_STUDY = ("study", "save", "json")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help=tr("the table to learn from"))
    parser.add_argument(
        "--study", metavar="MODEL", help=tr("repeat the run that a saved file describes")
    )
    parser.add_argument("--save", metavar="MODEL", help=tr("write the model file"))
    add_outcome_options(parser)
    add_reading_options(parser)
    add_missing_options(parser)
    add_preparing_options(parser)
    add_naming_options(parser)

    group = parser.add_argument_group(tr("columns"))
    add_list(group, "--ignore", "COL", tr("columns to leave out"))
    add_list(group, "--keep", "COL", tr("columns to bring back that were left out automatically"))
    group.add_argument("--weight", metavar="COL", help=tr("a column of sampling weights"))
    group.add_argument("--count", metavar="COL", help=tr("each row stands for so many patients"))

    group = parser.add_argument_group(tr("method (an option overrides its preset)"))
    group.add_argument("--preset", choices=list(PRESETS))
    group.add_argument("--method", choices=get_args(RuleName))
    group.add_argument("--depth", type=int, metavar="N", help=tr("of each tree; 1 is a stump"))
    group.add_argument(
        "--rounds", type=int, metavar="N", help=tr("in place of choosing the number")
    )
    group.add_argument("--learning-rate", type=float, metavar="R")
    group.add_argument("--thresholds", choices=get_args(Thresholds))
    group.add_argument("--criterion", choices=get_args(Criterion))
    group.add_argument(
        "--target-error", type=float, metavar="E", help=tr("stop at this training error")
    )
    group.add_argument(
        "--resample", action="store_true", default=None, help=tr("boost by resampling")
    )
    group.add_argument("--rebalance", choices=get_args(Rebalance), help=tr("for rare outcomes"))
    group.add_argument(
        "--calibrate", action="store_true", default=None, help=tr("Textbook's risks too")
    )
    group.add_argument("--seed", type=int, metavar="N")

    add_steering_options(parser)

    group = parser.add_argument_group(tr("validation"))
    group.add_argument("--test", metavar="FILE", help=tr("a second table to validate on"))
    group.add_argument("--test-sheet", metavar="NAME")
    group.add_argument("--test-decimal", choices=[".", ","], metavar="MARK")
    group.add_argument("--test-date-order", choices=get_args(DateOrder))
    group.add_argument("--test-map", nargs=3, action="append", metavar=("COL", "VALUE", "AS"))
    group.add_argument("--validation", choices=get_args(Scheme))
    group.add_argument("--folds", type=int, metavar="N")
    group.add_argument("--repeats", type=int, metavar="N")
    group.add_argument("--share", type=float, metavar="S", help=tr("of the rows, for a hold-out"))
    group.add_argument("--split-by", metavar="COL", help=tr("the date or the site"))
    group.add_argument(
        "--cost-ratio", type=float, metavar="R", help=tr("a miss over a false alarm")
    )
    group.add_argument(
        "--prevalence", type=float, metavar="P", help=tr("where the model will be used")
    )
    group.add_argument(
        "--risk-groups",
        type=float,
        nargs="+",
        metavar="RISK",
        help=tr("the boundaries, as 0.1 0.3"),
    )
    group.add_argument(
        "--risk-group-names", nargs="+", metavar="NAME", help=tr("from the lowest up")
    )


def run(arguments: Namespace) -> Output:
    result, notes = _repeated(arguments) if arguments.study else (_trained(arguments), [])
    if arguments.save:
        export_model(result, Path(arguments.save))
    assert result.run is not None
    data = _as_json(result, result.run, notes)
    return Output(_as_text(result.run, data, arguments.save), data)


def _trained(given: Namespace) -> Result:
    study = _study(given)
    cohort = open_cohort(with_preparation(study.data, given))
    data = replace(study.data, derived=cohort.choices.derived, combining=cohort.choices.combining)
    study = replace(study, data=data, names=names_of(given, cohort))
    outcome, names = cohort.choices.outcome, NameIndex(cohort.table.names)
    if outcome and names.find(outcome) in map(names.find, (*given.ignore, *given.keep)):
        raise InputError(
            tr('"{outcome}" is the outcome, so --ignore and --keep cannot name it.').format(
                outcome=outcome
            )
        )
    many = cohort.dataset is not None and len(cohort.dataset.outcome.classes) > 2
    if many and study.operating.miss_cost != 1 and study.method.rebalance != "cost":
        raise InputError(tr("--cost-ratio needs one event: name it after --positive."))
    if many and study.operating.risk_groups.boundaries:
        raise InputError(tr("--risk-groups needs one event: name it after --positive."))
    refuse_idle_steering(study.method, cohort)
    return result_of(train_to_the_end(cohort, study))


def _repeated(arguments: Namespace) -> tuple[Result, list[str]]:
    given = (
        name
        for name, value in vars(arguments).items()
        if value not in (None, []) and value is not False
    )
    if other := next((name for name in given if name not in _GO_WITH_A_STUDY), None):
        option = tr("A file") if other == "file" else "--" + other.replace("_", "-")
        raise InputError(
            tr("{option} cannot go with --study, which repeats a run as it was.").format(
                option=option
            )
        )
    saved = read_model(Path(arguments.study))
    again = retrain(saved, saved_cohort(saved))
    differs = tr("Training again gave a different model from the saved one.")
    return result_again(saved, again), [] if again.same else [differs]


def _study(given: Namespace) -> Study:
    if given.file is None:
        raise InputError(tr("Name a table to learn from, or a saved model after --study."))
    _refuse_idle_options(given)
    data = data_choices(
        given,
        {
            "ignored": given.ignore,
            "predictor": given.keep,
            "weight": [given.weight] if given.weight else [],
            "count": [given.count] if given.count else [],
        },
    )
    method = method_of(
        given.preset or "recommended",
        rule=given.method,
        depth=given.depth,
        rounds=given.rounds,
        learning_rate=given.learning_rate,
        thresholds=given.thresholds,
        criterion=given.criterion,
        target_error=given.target_error,
        resample=given.resample,
        rebalance=given.rebalance,
        calibrate=given.calibrate,
    )
    study = Study(
        data=replace(
            with_missing_codes(data, given),
            guess_missing_codes=given.preset != "textbook",
            test_path=given.test,
            test_reading=Reading(
                decimal=given.test_decimal,
                sheet=given.test_sheet,
                date_order=given.test_date_order,
                mapped=tuple(Mapped(*one) for one in given.test_map or ()),
            ),
        ),
        method=steered(method, given),
        validation=overridden(
            Validation(),
            scheme=_scheme(given),
            folds=given.folds,
            repeats=given.repeats,
            share=given.share,
            column=given.split_by,
        ),
        operating=overridden(
            Operating(),
            miss_cost=given.cost_ratio,
            prevalence=given.prevalence,
            risk_groups=_risk_groups(given),
        ),
    )
    return overridden(study, seed=given.seed)


def _risk_groups(given: Namespace) -> RiskGroups:
    try:
        return RiskGroups(tuple(given.risk_groups or ()), tuple(given.risk_group_names or ()))
    except ValueError as error:
        raise InputError(tr("--risk-groups: {error}").format(error=error)) from error


def _scheme(given: Namespace) -> Scheme | None:
    """An option that belongs to one kind of validation chooses it."""
    if given.validation not in (None, "auto") or given.test:
        scheme: Scheme | None = given.validation
        return scheme
    if given.folds is not None or given.repeats is not None:
        return "cv"
    return "holdout" if given.share is not None else None


def _refuse_idle_options(given: Namespace) -> None:
    """An option is used or refused, never ignored."""
    if given.test and given.validation not in (None, "auto"):
        raise InputError(
            tr("--test cannot go with --validation {validation}.").format(
                validation=given.validation
            )
        )
    scheme = _scheme(given)
    needs = {
        **dict.fromkeys(("folds", "repeats"), (scheme == "cv", "--validation cv")),
        "share": (scheme in ("holdout", "date"), "--validation holdout or date"),
        "split_by": (scheme in ("date", "site"), "--validation date or site"),
        **dict.fromkeys(("test_sheet", "test_decimal"), (given.test, "--test")),
        **dict.fromkeys(("test_date_order", "test_map"), (given.test, "--test")),
    }
    for name, (met, partner) in needs.items():
        if getattr(given, name) is not None and not met:
            raise InputError(
                tr("--{name} only has a use with {partner}.").format(
                    name=name.replace("_", "-"), partner=partner
                )
            )


def _as_json(result: Result, done: Run, notes: list[str]) -> dict[str, Any]:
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


def _as_text(done: Run, data: dict[str, Any], saved_as: str | None) -> str:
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
