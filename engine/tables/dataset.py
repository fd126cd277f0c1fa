"""The rows and columns that a model learns from or is validated on."""

import re
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from ..arrays import Bools, Floats, Ints
from ..language import tr
from ..names import Named, Naming
from ..study import FollowUp
from .follow_up.times import FollowUpTimes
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
    follow_up: FollowUp | None = None  # with it, the event counts only up to the horizon
    time_naming: Naming = Naming()  # of the follow-up time
    time_rules: CellRules = CellRules()

    def title(self, label: int) -> str:
        """A class, for a sentence: "died" speaks for itself, while "1" needs the column's name."""
        name = self.classes[label]
        return f"{self.label} = {name}" if is_bare(name) else name

    def time_text(self, time: float) -> str:
        """A length of follow-up: "182 days" or, with no unit to go by, "time 182"."""
        amount, unit = f"{time:,.6g}", self.time_naming.unit
        if not unit:
            return f"{self.time_naming.label} {amount}"
        text = with_time_unit(amount, unit)
        return text.removesuffix("s") if time == 1 and len(unit) > 3 else text

    def by_horizon(self, event: str) -> str:
        """From "died" to "died within 182 days"."""
        if self.follow_up is None:
            return event
        text = tr("{event} within {time}") if self.time_naming.unit else tr("{event} by {time}")
        return text.format(event=event, time=self.time_text(self.follow_up.horizon))


def with_time_unit(amount: str, unit: str) -> str:
    """The usual units are stored in English, and shown in the reader's language."""
    usual = {
        "hours": tr("{amount} hours"),
        "days": tr("{amount} days"),
        "weeks": tr("{amount} weeks"),
        "months": tr("{amount} months"),
        "years": tr("{amount} years"),
    }
    return usual[unit].format(amount=amount) if unit in usual else f"{amount} {unit}"


def is_bare(value: str) -> bool:
    """Whether it means nothing without its column's name."""
    return bool(_BARE.fullmatch(value))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Included rows that have an outcome. Every array has one entry a row.

    Patients who were lost before a horizon are among them, with a label of 0 and no weight.
    """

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
    follow_up: FollowUpTimes | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def sampling_weights(self) -> Floats | None:
        """The user's own weights, without those for loss to follow-up."""
        return self.weights if self.follow_up is None else self.follow_up.sampling_weights

    @property
    def lost(self) -> Bools:
        """The rows whose follow-up ended before the horizon, so that their label means nothing."""
        return np.zeros(len(self), bool) if self.follow_up is None else self.follow_up.lost

    @property
    def strata(self) -> Ints:
        """What a split deals out evenly: each class, and the lost after them."""
        return np.where(self.lost, len(self.outcome.classes), self.labels)

    def weights_of(self, rows: Ints) -> Floats | None:
        """For the rising `rows` on their own: a lost patient's weight passes to others of them.

        A hold-out or a subgroup so has its own observed risk.
        """
        if self.follow_up is not None and len(rows) < len(self):
            return self.follow_up.take(rows).weights()
        return None if self.weights is None else self.weights[rows]

    def take(self, rows: Ints) -> "Dataset":
        return replace(
            self,
            predictors=tuple(column.take(rows) for column in self.predictors),
            labels=self.labels[rows],
            rows=self.rows[rows],
            groups=None if self.groups is None else self.groups[rows],
            seen=None if self.seen is None else self.seen[rows],
            follow_up=None if self.follow_up is None else self.follow_up.take(rows),
            weights=None if self.weights is None else self.weights[rows],
        )
