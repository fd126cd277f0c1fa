"""The options of `stumpwise train`, and the study that they describe."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from msgspec.structs import replace

from ..errors import InputError
from ..language import tr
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
from .missing import add_missing_options, with_missing_codes
from .options import (
    add_list,
    add_outcome_options,
    add_reading_options,
    data_choices,
    method_of,
    overridden,
)
from .preparing import add_naming_options, add_preparing_options
from .steering import add_steering_options, steered


def add_train_options(parser: ArgumentParser) -> None:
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


def study_of(given: Namespace) -> Study:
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
        "share": (scheme in ("holdout", "date"), "--validation holdout|date"),
        "split_by": (scheme in ("date", "site"), "--validation date|site"),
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
