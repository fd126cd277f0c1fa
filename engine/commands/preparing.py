"""The options for new columns, one row a patient, and the user's own words."""

from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from msgspec.structs import replace

from ..errors import InputError
from ..language import tr
from ..names import Names
from ..study import Combining, DataChoices, NewColumn, VisitSummary
from ..tables.cohort import Cohort
from ..tables.formulas.syntax import split_definition
from ..tables.labelling import (
    check_words,
    labelled_values,
    spelt_value,
    tidy_text,
    with_value_labels,
    with_words,
)
from ..tables.outcomes import event_key

_WITH_COMBINE = ("order_by", "file_order", "visits", "summary")


def add_preparing_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("preparing the table"))
    _repeated(
        group, "--derive", '"NAME = FORMULA"', tr("a new column, as BMI = kg / (cm / 100) ^ 2")
    )
    group.add_argument(
        "--combine", metavar="COL", help=tr("make one row for each of these patients")
    )
    group.add_argument("--order-by", metavar="COL", help=tr("the visit or date, for --combine"))
    group.add_argument("--file-order", action="store_true", help=tr("in place of --order-by"))
    group.add_argument("--visits", nargs="+", metavar="VALUE", help=tr("named visits, in order"))
    summary = tr("last, mean, lowest or highest before the event, in place of the first visit")
    _repeated(group, "--summary", ("COL", "HOW"), summary)


def add_naming_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("names (they change no number)"))
    _repeated(group, "--label", ("COL", "TEXT"), tr("what to call a column"))
    _repeated(group, "--unit", ("COL", "TEXT"), tr("its unit; nothing is converted"))
    _repeated(
        group, "--value-label", ("COL", "VALUE", "TEXT"), tr("what to call one of its values")
    )
    group.add_argument(
        "--ordered",
        nargs="+",
        action="append",
        default=[],
        metavar=("COL", "VALUE"),
        help=tr("its categories, the lowest first"),
    )
    group.add_argument("--title", metavar="TEXT", help=tr("of the study"))
    group.add_argument("--population", metavar="TEXT", help=tr("who the model is for"))
    group.add_argument("--event-name", metavar="TEXT", help=tr("what to call the event"))


def _repeated(group: Any, option: str, metavar: str | tuple[str, ...], summary: str) -> None:
    count = None if isinstance(metavar, str) else len(metavar)
    group.add_argument(
        option, nargs=count, action="append", default=[], metavar=metavar, help=summary
    )


def preparing_options_given(given: Namespace) -> list[str]:
    used = (name for name in ("derive", "combine", *_WITH_COMBINE) if getattr(given, name))
    return ["--" + name.replace("_", "-") for name in used]


def with_preparation(data: DataChoices, given: Namespace) -> DataChoices:
    derived = tuple(NewColumn(*split_definition(one)) for one in given.derive)
    return replace(data, derived=derived, combining=_combining(given))


def _combining(given: Namespace) -> Combining | None:
    if given.combine is None:
        if idle := [one for one in preparing_options_given(given) if one != "--derive"]:
            raise InputError(tr("{idle} only has a use with --combine.").format(idle=idle[0]))
        return None
    if given.file_order and (given.order_by or given.visits):
        raise InputError(tr("--file-order cannot go with --order-by or --visits."))
    for name, how in given.summary:
        if how not in get_args(VisitSummary):
            raise InputError(
                tr('--summary takes {choices}, not "{how}".').format(
                    choices=", ".join(get_args(VisitSummary)), how=how
                )
            )
        if dict(given.summary)[name] != how:
            raise InputError(
                tr('"{name}" was given two summaries. Copy it with --derive for both.').format(
                    name=name
                )
            )
    visits = tuple(given.visits or ())
    return Combining(given.combine, given.order_by, given.file_order, visits, dict(given.summary))


def names_of(given: Namespace, cohort: Cohort) -> Names:
    """Checked against the table, so that a mistyped column is refused."""
    table = cohort.table
    names = Names(tidy_text(given.title or ""), tidy_text(given.population or ""))
    for field in ("label", "unit"):
        for name, text in getattr(given, field):
            names = with_words(names, table.column(name).name, **{field: text})
    for name, value, text in given.value_label:
        column = table.column(name)
        names = with_value_labels(names, column.name, {spelt_value(column, value): text})
    for name, *values in given.ordered:
        column = table.column(name)
        order = tuple(spelt_value(column, value) for value in values)
        if column.kind != "category" or sorted(order) != sorted(labelled_values(column)):
            raise InputError(
                tr('--ordered needs categories, and each value of "{name}" once.').format(name=name)
            )
        names = with_words(names, column.name, order=order)
    check_words(names, table, names.columns)
    if given.event_name and cohort.dataset:
        key = event_key(cohort.dataset.outcome)
        if key is None:
            raise InputError(tr("--event-name needs one event: name it after --positive."))
        names = replace(names, event=tidy_text(given.event_name), event_of=key)
    return names
