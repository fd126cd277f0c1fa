"""The options of `stumpwise train` that steer the model."""

from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from ..errors import InputError
from ..language import tr
from ..model.model import Model
from ..model.terms import Terms
from ..study import Interactions, Method
from ..tables.cohort import Cohort
from ..tables.table import NameIndex, listed
from ..training.recipe import chooses_for_itself
from .options import add_list, overridden


def add_steering_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("steering"))
    group.add_argument(
        "--interactions",
        choices=get_args(Interactions),
        help=tr("auto adds pairs of predictors where they clearly help"),
    )
    add_list(group, "--increasing", "COL", tr("a higher value only raises the risk"))
    add_list(group, "--decreasing", "COL", tr("a higher value only lowers the risk"))
    group.add_argument(
        "--max-predictors", type=int, metavar="N", help=tr("chosen inside each fold")
    )
    add_list(group, "--force", "COL", tr("predictors that must be among those N"))


def steered(method: Method, given: Namespace) -> Method:
    if given.force and given.max_predictors is None:
        raise InputError(tr("--force only has a use with --max-predictors."))
    if given.interactions == "auto" and not chooses_for_itself(method):
        raise InputError(
            tr(
                "--interactions auto leaves the rounds and the depth to the program. It cannot go "
                "with Textbook, the discrete rule, --rounds, --depth, --target-error, --resample "
                "or --criterion error."
            )
        )
    if given.interactions == "off" and method.depth > 1:
        raise InputError(tr("--interactions off gives stumps only, so it cannot go with --depth."))
    return overridden(
        method,
        interactions=given.interactions,
        increasing=given.increasing,
        decreasing=given.decreasing,
        max_predictors=given.max_predictors,
        forced=given.force,
    )


def refuse_idle_steering(method: Method, cohort: Cohort) -> None:
    if cohort.dataset is None:
        return
    predictors = NameIndex([column.name for column in cohort.dataset.predictors])
    for name in method.increasing + method.decreasing + method.forced:
        if predictors.find(name) is None:
            name = cohort.table.column(name).name
            raise InputError(
                tr('"{name}" cannot be steered: it is no predictor. See --keep.').format(name=name)
            )


def pairs_json(model: Model) -> list[list[str]]:
    return [[model.features[at].name for at in pair] for pair in Terms(model).pairs_at()]


def pair_lines(data: dict[str, Any]) -> list[str]:
    names = [" × ".join(pair) for pair in data["pairs"]]
    return [tr("Pairs: {names}").format(names=listed(names))] if names else []
