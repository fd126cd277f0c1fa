"""The user's words for the study, its columns and their values.

A `name` is the file's, and is the only thing by which a column is matched. A `label` is for people.
Columns, features and outcomes all carry their own words, so whatever shows one asks it directly.
"""

from collections.abc import Iterable

from msgspec import Struct, structs

MAX_LABEL_LENGTH = 300


class Naming(Struct, frozen=True, omit_defaults=True):
    """The words for one column. None leaves a field as the file has it."""

    label: str | None = None
    unit: str | None = None
    values: tuple[tuple[str, str], ...] = ()  # each value, as the file spells it, with its label
    order: tuple[str, ...] | None = None  # of ordered categories, the lowest first
    declared: "Naming | None" = None  # the file's own words, where the user's have replaced them

    def overlaid(self, edits: "Naming | None") -> "Naming":
        """The file's words with these edits, in place of any earlier ones."""
        declared = self.declared or self
        if edits is None:
            return declared
        return Naming(
            declared.label if edits.label is None else edits.label,
            declared.unit if edits.unit is None else edits.unit,
            tuple((dict(declared.values) | dict(edits.values)).items()),
            declared.order if edits.order is None else edits.order,
            declared,
        )

    def only(self, values: Iterable[str]) -> "Naming":
        """Without a trace of any other value, since a rare one could point to a patient."""
        kept = set(values)
        return structs.replace(
            self,
            values=tuple(pair for pair in self.values if pair[0] in kept),
            order=self.order and tuple(value for value in self.order if value in kept),
            declared=self.declared and self.declared.only(kept),
        )


class Names(Struct, frozen=True, omit_defaults=True):
    """What the user typed. It changes no number, so editing it needs no new run."""

    title: str = ""
    population: str = ""
    event: str = ""
    # The outcome column, then the values, that `event` was typed for. It names no other event.
    event_of: tuple[str, ...] = ()
    columns: dict[str, Naming] = {}


class Named:
    """What a column, a feature and an outcome have in common."""

    __slots__ = ()
    name: str
    naming: Naming

    @property
    def label(self) -> str:
        """For a sentence: "Mother's weight"."""
        return self.naming.label or self.name

    @property
    def unit(self) -> str:
        return self.naming.unit or ""

    @property
    def heading(self) -> str:
        """For an axis, a table or a form: "Mother's weight (kg)"."""
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def with_unit(self, amount: str) -> str:
        """From "55" to "55 kg"."""
        return f"{amount} {self.unit}" if amount and self.unit else amount

    def value_label(self, value: str) -> str:
        """The label of a value that is given as the file spells it."""
        return next((label for own, label in self.naming.values if own == value), "") or value
