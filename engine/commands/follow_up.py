"""The options and the output of an outcome with follow-up."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import InputError
from ..language import tr
from ..present.follow_up import follow_up_summary
from ..study import FollowUp
from ..tables.dataset import Outcome
from ..tables.follow_up.times import FollowUpTimes

_LONGEST = 1e12


def add_follow_up_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("the risk within a time"))
    group.add_argument("--time", metavar="COL", help=tr("how long each patient was followed"))
    group.add_argument(
        "--start", metavar="COL", help=tr("if --time is a date: the date to count from")
    )
    group.add_argument(
        "--horizon", type=float, metavar="T", help=tr("in its unit; of dates, in days")
    )
    group.add_argument(
        "--competing",
        nargs="+",
        action="extend",
        default=[],
        metavar="VALUE",
        help=tr("values of the outcome after which the event cannot happen"),
    )


def follow_up_of(given: Namespace, trained: FollowUp | None = None) -> FollowUp | None:
    """From the options. What they leave out is as a model was `trained`."""
    if given.time is None and given.horizon is None and not (given.start or given.competing):
        return trained
    if given.horizon is not None and not 0 < given.horizon <= _LONGEST:
        raise InputError(
            tr("The horizon cannot be {horizon:g}: it is a time above 0.").format(
                horizon=given.horizon
            )
        )
    if trained is None:
        if given.time is None or given.horizon is None:
            raise InputError(tr("A risk within a time needs both --time and --horizon."))
        return FollowUp(given.time, given.horizon, given.start, tuple(given.competing))
    if given.horizon not in (None, trained.horizon):
        raise InputError(
            tr(
                "The model gives the risk at a horizon of {horizon:g}, so it cannot be "
                "validated "
                "at {asked:g}."
            ).format(horizon=trained.horizon, asked=given.horizon)
        )
    start = given.start or (None if given.time else trained.start)
    competing = tuple(given.competing) or trained.competing
    return FollowUp(given.time or trained.time, trained.horizon, start, competing)


def follow_up_json(follow_up: FollowUpTimes | None, outcome: Outcome) -> dict[str, Any] | None:
    if follow_up is None or outcome.follow_up is None:
        return None
    return {
        "time": outcome.follow_up.time,
        "horizon": follow_up.horizon,
        "events": int(follow_up.events.sum()),
        "competing": int(follow_up.competing.sum()),
        "event_free": int(follow_up.reached.sum()),
        "lost": int(follow_up.lost.sum()),
        "observed_risk": follow_up.observed_risk,
        "loss_depends_on": follow_up.loss_predictors,
        "summary": follow_up_summary(follow_up, outcome),
    }


def follow_up_lines(data: dict[str, Any]) -> list[str]:
    return [data["follow_up"]["summary"]] if data["follow_up"] else []
