"""The options that say which numbers stand for a missing value."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from ..errors import InputError
from ..language import tr
from ..study import ColumnChoice, DataChoices
from ..tables.table import NameIndex
from .options import add_list


def add_missing_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("missing codes"))
    group.add_argument(
        "--missing",
        nargs="+",
        action="append",
        default=[],
        metavar=("COL", "VALUE"),
        help=tr("values that mean missing in this column; may be repeated"),
    )
    add_list(group, "--keep-codes", "COL", tr("columns in which a value such as 9999 is real"))


def with_missing_codes(choices: DataChoices, arguments: Namespace) -> DataChoices:
    columns = dict(choices.columns)

    def choice_of(name: str) -> tuple[str, ColumnChoice]:
        """Another option may have named the column already, in another letter case."""
        position = NameIndex(names := list(columns)).find(name)
        name = name if position is None else names[position]
        return name, columns.get(name, ColumnChoice())

    for given, *codes in arguments.missing:
        if not codes:
            raise InputError(
                tr('--missing needs a column and its codes, as in "{given}" -99 9999.').format(
                    given=given
                )
            )
        name, choice = choice_of(given)
        columns[name] = replace(choice, missing_codes=(*choice.missing_codes, *codes))
    for name, choice in map(choice_of, arguments.keep_codes):
        columns[name] = replace(choice, keep_codes=True)
    return replace(choices, columns=columns)
