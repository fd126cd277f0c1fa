"""Adding new columns to a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..language import tr
from ..names import MAX_LABEL_LENGTH
from ..progress import Progress, silent
from ..study import NewColumn
from .formulas.compiler import compile_formula
from .formulas.evaluation import evaluate
from .formulas.tree import MAX_NEW_COLUMNS, Derived
from .limits import check_shape
from .table import Column, Table, level_key
from .transform import Transform


def with_new_columns(
    table: Table, wanted: Sequence[NewColumn], progress: Progress = silent
) -> Table:
    """Check each formula against the table, and work it out."""
    if not wanted:
        return table
    if len(wanted) > MAX_NEW_COLUMNS:
        message = tr("A study may have {limit} new columns.")
        raise InputError(message.format(limit=MAX_NEW_COLUMNS))
    check_shape(len(table), len(table.columns) + len(wanted))
    columns, recipe = list(table.columns), []
    for position, new in enumerate(wanted):
        progress(tr("Working out the new columns"), position / len(wanted))
        check_name(new.name, (column.name for column in columns))
        try:
            recipe.append(compile_formula(new.name, new.formula, columns))
        except InputError as error:
            message = tr('In the formula of "{name}": {cause}')
            raise InputError(message.format(name=new.name, cause=error)) from error
        columns = worked_out(recipe[-1:], columns)
    notes = table.notes + blank_notes(recipe, columns)
    return replace(table, columns=tuple(columns), notes=notes, transform=Transform(tuple(recipe)))


def check_name(name: str, taken: Iterable[str]) -> None:
    if not name.strip() or len(name) > MAX_LABEL_LENGTH:
        message = tr("A new column needs a name, of at most {limit} characters.")
        raise InputError(message.format(limit=MAX_LABEL_LENGTH))
    if level_key(name) in map(level_key, taken):
        message = tr('There is a column "{name}" already. Give the new one another name.')
        raise InputError(message.format(name=name))


def worked_out(recipe: Iterable[Derived], columns: Iterable[Column]) -> list[Column]:
    """With each new column whose sources are there, in place of any column of its name."""
    by_name = {column.name: column for column in columns}
    for one in recipe:
        if all(name in by_name for name in one.sources):
            doubt = next(filter(None, (by_name[name].doubt for name in one.sources)), "")
            by_name[one.name] = replace(evaluate(one, by_name), doubt=doubt)
    return list(by_name.values())


def blank_notes(recipe: Iterable[Derived], columns: Iterable[Column]) -> tuple[str, ...]:
    """Blanks that no blank input explains, as after a division by zero."""
    values, notes = {column.name: column.values for column in columns}, []
    for one in recipe:
        if not values.keys() >= {one.name, *one.sources}:
            continue
        rows = np.flatnonzero(np.isnan(values[one.name]))
        for name in one.sources:
            rows = rows[~np.isnan(values[name][rows])]
        if len(rows):
            note = tr(
                'Rows in which the formula of "{name}" gives no value, though none of its columns '
                "is blank: {count:,}. The first is row {row:,}."
            )
            notes.append(note.format(name=one.name, count=len(rows), row=rows[0] + 1))
    return tuple(notes)
