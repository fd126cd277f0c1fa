"""Options that several subcommands share, and the part of a study that they describe."""

from argparse import ArgumentParser, Namespace
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np
from msgspec import Struct

from ..errors import InputError
from ..language import tr
from ..study import PRESETS, ColumnChoice, DataChoices, DateOrder, Mapped, Method, Reading, Role
from .follow_up import add_follow_up_options, follow_up_of

Record = TypeVar("Record", bound=Struct)


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("reading the file (worked out unless given)"))
    group.add_argument("--sheet", metavar="NAME")
    group.add_argument("--separator", metavar="CHARACTER")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK")
    group.add_argument("--date-order", choices=get_args(DateOrder), help=tr("first in 01/02/2024"))
    group.add_argument("--encoding", metavar="NAME")
    group.add_argument("--header-row", type=int, metavar="N", help=tr("from 1; 0 for no header"))
    group.add_argument(
        "--header-rows", type=int, metavar="N", help=tr("how many join into the names")
    )
    group.add_argument(
        "--first-row", type=int, metavar="N", help=tr("of data; the file's top is 1")
    )
    group.add_argument("--last-row", type=int, metavar="N", help=tr("of data; the file's top is 1"))
    group.add_argument(
        "--skip-hidden", action="store_true", help=tr("leave out a sheet's hidden rows")
    )
    group.add_argument(
        "--map",
        nargs=3,
        action="append",
        default=[],
        metavar=("COL", "VALUE", "AS"),
        help=tr('read one value as another; as "" it is missing, and as itself it is no slip'),
    )


def add_outcome_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("the outcome"))
    group.add_argument("--target", metavar="COL", help=tr("the column to predict"))
    add_list(group, "--positive", "VALUE", tr("the values that count as the event"))
    group.add_argument("--group", metavar="COL", help=tr("the column that names the patient"))
    add_follow_up_options(parser)


def add_list(group: Any, option: str, metavar: str, summary: str) -> None:
    """An option that takes several values, and may be repeated."""
    group.add_argument(
        option, nargs="+", action="extend", default=[], metavar=metavar, help=summary
    )


def reading_of(arguments: Namespace) -> Reading:
    given = {name: getattr(arguments, name, None) for name in Reading.__struct_fields__}
    return overridden(Reading(mapped=tuple(Mapped(*one) for one in arguments.map)), **given)


def data_choices(arguments: Namespace, roles: dict[Role, list[str]] | None = None) -> DataChoices:
    """From `file` and the reading and outcome options, with further columns in `roles`."""
    columns: dict[str, ColumnChoice] = {}
    given: dict[Role, list[str]] = {"group": [arguments.group] if arguments.group else []}
    for role, names in (given | (roles or {})).items():
        for name in names:
            # A group column is never a predictor, so ignoring it as well is no contradiction.
            earlier = columns.setdefault(name, ColumnChoice(role=role)).role
            if earlier != role and (earlier, role) != ("group", "ignored"):
                raise InputError(
                    tr('"{name}" was given two roles: {earlier} and {role}.').format(
                        name=name, earlier=earlier, role=role
                    )
                )
    return DataChoices(
        path=arguments.file,
        reading=reading_of(arguments),
        outcome=arguments.target,
        events=tuple(arguments.positive),
        columns=columns,
        follow_up=follow_up_of(arguments),
    )


def overridden(record: Record, **options: object) -> Record:
    """The record with every option that was given, checked against the limits of its field."""
    for field, value in options.items():
        if value is not None:
            value = value.item() if isinstance(value, np.generic) else value
            try:
                record = msgspec.convert(msgspec.to_builtins(record) | {field: value}, type(record))
            except msgspec.ValidationError as error:
                limit = str(error).split(" - at ")[0].replace("`", "").lower()
                name = field.replace("_", " ")
                raise InputError(
                    tr("The {name} cannot be {value}: {limit}.").format(
                        name=name, value=value, limit=limit
                    )
                ) from error
    return record


def method_of(preset: str, rule: str | None, criterion: str | None, **options: object) -> Method:
    """A preset with every option that was given."""
    # Every rule but the discrete one is defined by least squares, which Gini is.
    criterion = criterion or (None if rule in (None, "discrete") else "gini")
    start = PRESETS[overridden(Method(), preset=preset).preset]
    return overridden(start, rule=rule, criterion=criterion, **options)
