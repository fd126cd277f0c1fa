"""A table with the user's data choices applied."""

from dataclasses import dataclass, field

import numpy as np
from msgspec import structs

from ...names import Names
from ...study import DataChoices, Role
from ..cells import Cells
from ..dataset import Dataset
from ..filters import could_name_a_patient, included
from ..guards.roles import ColumnRole, with_role
from ..preparation import with_stand_ins
from ..source import Source
from ..strays import Stray
from ..table import Table
from .parsing import Parsed


@dataclass(frozen=True, eq=False)
class Cohort:
    choices: DataChoices  # as given, with the outcome and events that were proposed
    table: Table
    roles: dict[str, ColumnRole]  # by column name, in the table's order
    test_table: Table | None = None
    dataset: Dataset | None = None
    test: Dataset | None = None
    problem: str = ""  # why there is no dataset
    strays: tuple[Stray, ...] = ()  # values of the outcome that are the problem, if any are
    notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()  # of the table, then of the test table
    names: Names = field(default_factory=Names)  # the user's words that its columns carry
    _parsed: tuple[Parsed, ...] = field(default=(), repr=False)

    @property
    def _cells(self) -> Cells:
        return with_stand_ins(self._parsed[0].inference.cells, self.table)

    @property
    def suspects(self) -> tuple[str, ...]:
        """Predictors that the user kept, though they may be known only after the outcome."""
        roles = self.roles.items()
        kept = ((name, one) for name, one in roles if one.role == "predictor")
        return tuple(name for name, one in kept if one.suspicion and not one.stops_short)

    def shareable_choices(self) -> DataChoices:
        """The same rows, with positions in place of any filter that could name a patient."""
        private = []
        for condition in self.choices.filters:
            role = self.roles[self.table.column(condition.column).name]
            if could_name_a_patient(self.table, condition, role.identifies):
                private.append(condition)
        if not private:
            return self.choices
        tables = [self.table] if self.test_table is None else [self.table, self.test_table]
        kept = np.concatenate([included(table, private) for table in tables])
        dropped = np.union1d(np.flatnonzero(~kept), self.choices.dropped_rows).astype(int)
        filters = tuple(one for one in self.choices.filters if one not in private)
        return structs.replace(self.choices, filters=filters, dropped_rows=tuple(dropped.tolist()))


def column_with_role(cohort: Cohort, role: Role) -> str | None:
    return next(iter(with_role(cohort.roles, role)), None)
