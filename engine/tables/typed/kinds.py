"""The one step that turns cells into typed columns, for every format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from msgspec import structs

from ...errors import InputError
from ...language import tr
from ...progress import Progress, silent
from ...study import ColumnChoice, Kind
from ..cells import Cells, RawColumn
from ..codes import are_codes
from ..durations import with_durations
from ..guards.identifiers import names_a_patient
from ..missing_codes import impossible_codes
from ..table import CellRules, Column, Table, listed
from .categories import as_levels, uses_labels
from .date_columns import as_dates, holds_numbered_dates
from .habits import Habits, file_habits
from .number_columns import as_numbers
from .remarks import Typed, remark_notes


class Expected(Protocol):
    """A column as it was in training. A Column fits, and so does a model's feature."""

    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def rules(self) -> CellRules: ...
    @property
    def levels(self) -> tuple[str, ...]: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


class TypeInference:
    """Types one file's columns, and remembers them, so that a change to one column is cheap."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._habits = file_habits(cells)
        self._latest: dict[int, tuple[object, Typed]] = {}

    @property
    def names(self) -> list[str]:
        return [raw.name for raw in self.cells.columns]

    def table(
        self,
        choices: Mapping[int, ColumnChoice],
        expected: Mapping[int, Expected],
        progress: Progress = silent,
        only: Sequence[int] | None = None,
        guess_codes: bool = False,
    ) -> tuple[Table, Sequence[Typed]]:
        """Type each column as in training, or else as the user chose, or else as it looks.

        With `guess_codes`, an impossible value such as a blood pressure of 9999 is missing.
        """
        typed = []
        for position in range(len(self.cells.columns)) if only is None else only:
            progress(tr("Working out the columns"), position / len(self.cells.columns))
            choice = choices.get(position, ColumnChoice())
            guess = guess_codes and _may_hold_codes(self.cells.columns[position], choice)
            typed.append(self._typed(position, choice, expected.get(position), guess, progress))
        cells = self.cells
        reading = structs.replace(cells.reading, decimal=self._habits.usual_decimal)
        columns = tuple(one.column for one in typed)
        notes = cells.notes + remark_notes(typed) + _guess_notes(columns)
        table = Table(
            columns,
            reading,
            cells.sheets,
            notes,
            cells.hidden_rows,
            cells.encodings,
            cells.mapped_counts,
        )
        return table, typed

    def _typed(
        self,
        position: int,
        choice: ColumnChoice,
        like: Expected | None,
        guess: bool,
        progress: Progress,
    ) -> Typed:
        raw, kind = self.cells.columns[position], choice.kind
        # The file's own codes are kept too: an export of it will hold them as ordinary values.
        rules = CellRules(missing_codes=choice.missing_codes + raw.missing_codes)
        if like:
            raw, kind, rules = replace(raw, name=like.name), like.kind, like.rules
        habits = _as_trained(self._habits, like) if like else self._habits
        asked = raw.name, kind, rules, habits, guess
        latest = self._latest.get(position)
        if latest is None or latest[0] != asked:
            habits = replace(habits, progress=progress)
            typed = _type_column(raw, kind, rules, habits)
            codes = impossible_codes(typed.column) if guess else ()
            if codes and not names_a_patient(raw.name):
                rules = CellRules(missing_codes=(*rules.missing_codes, *codes))
                column = _type_column(raw, "number", rules, habits).column
                typed = replace(typed, column=replace(column, guessed_codes=codes))
            latest = self._latest[position] = asked, typed
        return latest[1]


def _may_hold_codes(raw: RawColumn, choice: ColumnChoice) -> bool:
    measured = choice.role not in ("group", "weight", "count") and raw.role != "weight"
    return measured and not choice.keep_codes


def _guess_notes(columns: Sequence[Column]) -> tuple[str, ...]:
    coded = [one for one in columns if one.guessed_codes]
    places = [f"{one.name} ({listed(one.guessed_codes)})" for one in coded]
    note = tr(
        "Impossible values were taken for missing codes: {places}. If one is real, untick it "
        "when you confirm the outcome (--keep-codes COL on the command line)."
    )
    return (note.format(places=listed(places, 12)),) if places else ()


def _as_trained(habits: Habits, like: Expected) -> Habits:
    low, high = like.low, like.high
    span = None if low is None or high is None else (low, high)
    return replace(habits, training=like.rules, span=span, levels=like.levels)


def _type_column(raw: RawColumn, kind: Kind | None, rules: CellRules, habits: Habits) -> Typed:
    """Give a column the kind that is asked for, or else the one that fits all of its cells."""
    chosen = kind or raw.kind
    if chosen is None:
        chosen = "category" if uses_labels(raw) else "date" if holds_numbered_dates(raw) else None
    if chosen is None and raw.numbers is None and are_codes(raw, habits.separator):
        return as_levels(raw, None, rules, habits)
    typed = None
    if chosen in (None, "number"):
        typed = as_numbers(
            with_durations(raw, rules.unit), rules, habits, insist=chosen is not None
        )
        # 1005b among numbered patients is one of them, not a slip.
        if typed and typed.unreadable and chosen is None and names_a_patient(raw.name):
            typed = None
    if typed is None and chosen in (None, "date"):
        typed = as_dates(raw, rules, habits, insist=chosen is not None)
    return typed or as_levels(raw, chosen, rules, habits)


def typed_value(like: Expected, text: str) -> Column:
    """One value entered in a form, as a column of one row. An empty text is missing."""
    raw = RawColumn(like.name, codes=np.zeros(1, np.int32), texts=(text,))
    habits = _as_trained(Habits(typed_in=True), like)
    typed = _type_column(raw, like.kind, like.rules, habits)
    if typed.unreadable:
        message = (
            tr('"{name}" needs a date such as 2024-03-31, and "{text}" is not one.')
            if like.kind == "date"
            else tr('"{name}" needs a number, and "{text}" is not one.')
        )
        raise InputError(message.format(name=like.name, text=text))
    return typed.column.settled()
