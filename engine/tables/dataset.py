"""The rows and columns that a model learns from or is validated on."""

import re
from dataclasses import dataclass, replace

from msgspec import Struct

from ..arrays import Floats, Ints
from ..names import Named, Naming
from .table import CellRules, Column, Table

SAME_PATIENT, COPY = 1, 2
_BARE = re.compile(r"[-+\d.]+|yes|no|true|false|.", re.IGNORECASE)


class Outcome(Struct, Named, frozen=True):
    """What is predicted. Of two classes, the second is the event."""

    name: str
    classes: tuple[str, ...]  # as shown to the user
    values: tuple[tuple[str, ...], ...]  # the file's values that make up each class
    rules: CellRules = CellRules()
    naming: Naming = Naming()

    def title(self, label: int) -> str:
        """A class, for a sentence: "died" speaks for itself, while "1" needs the column's name."""
        name = self.classes[label]
        return f"{self.label} = {name}" if is_bare(name) else name


def is_bare(value: str) -> bool:
    """Whether it means nothing without its column's name."""
    return bool(_BARE.fullmatch(value))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Included rows that have an outcome. Every array has one entry a row."""

    predictors: tuple[Column, ...]
    outcome: Outcome
    labels: Ints  # positions in outcome.classes
    table: Table  # with every column and row, ignored and dropped ones too
    rows: Ints  # positions in the table
    groups: Ints | None = None  # a number for each patient, from 0; None if each has one row
    weights: Floats | None = None
    group: str | None = None  # the column that names the patient, if one does
    identifiers: tuple[str, ...] = ()  # every column that could name a patient
    # Of another file than training's: 0 for a new patient, else SAME_PATIENT or COPY.
    seen: Ints | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "Dataset":
        return replace(
            self,
            predictors=tuple(column.take(rows) for column in self.predictors),
            labels=self.labels[rows],
            rows=self.rows[rows],
            groups=None if self.groups is None else self.groups[rows],
            seen=None if self.seen is None else self.seen[rows],
            weights=None if self.weights is None else self.weights[rows],
        )
