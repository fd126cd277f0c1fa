"""The steps that Undo goes back through."""

from dataclasses import dataclass
from typing import NamedTuple

from .study import Study
from .tables.source import Source


class Choices(NamedTuple):
    """All that the user has chosen at one moment, with the bytes of the study's files."""

    study: Study
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class History:
    past: tuple[Choices, ...] = ()  # the oldest first
    future: tuple[Choices, ...] = ()  # the next first

    def after(self, left: Choices) -> "History":
        return History((*self.past, left))

    def back(self, left: Choices) -> tuple[Choices, "History"]:
        return self.past[-1], History(self.past[:-1], (left, *self.future))

    def forward(self, left: Choices) -> tuple[Choices, "History"]:
        return self.future[0], History((*self.past, left), self.future[1:])

    def without_repeat(self, now: Choices) -> "History":
        """A step that came to nothing is no step."""
        return History(self.past[:-1], self.future) if self.past[-1:] == (now,) else self
