"""The one recipe that leads from a file's own columns to a model's, wherever it is applied."""

from collections.abc import Iterable

from msgspec import Struct

from ..study import Combining
from .formulas.tree import Derived, made_from


class Transform(Struct, frozen=True, omit_defaults=True):
    derived: tuple[Derived, ...] = ()  # each may use those before it
    combining: Combining | None = None  # with the order of the visits worked out
    # Combining treats these apart from the predictors.
    outcome: str | None = None
    events: tuple[str, ...] = ()
    time: str | None = None  # of follow-up

    @property
    def new_names(self) -> set[str]:
        return {one.name for one in self.derived}

    @property
    def of_one_case(self) -> "Transform":
        """For a form, which asks for a summary of visits as it is, such as the mean BMI."""
        summaries = self.combining.summaries if self.combining else {}
        return Transform(tuple(one for one in self.derived if one.name not in summaries))

    def sources(self, names: Iterable[str]) -> set[str]:
        """The file's own columns that these are, or are made from."""
        wanted = set(names)
        return (wanted | made_from(self.derived, wanted)) - self.new_names
