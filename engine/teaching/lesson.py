"""A run's kept model on its own training rows, ready to be looked at round by round."""

from collections.abc import Callable, Hashable
from functools import cached_property
from threading import Lock
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Ints
from ..language import tr
from ..model.model import Split
from ..training.run import Run

T = TypeVar("T")


class Lesson:
    """It holds parts of the run and never the run itself, so that it is dropped with the run."""

    def __init__(self, run: Run) -> None:
        self.model, self.training, self.study = run.model, run.training, run.study
        self.scorer = run.training_scorer
        self.recipe, self._set_aside = run.recipe, bool(run.inner_folds[0].any())
        self.pairs = run.pairs
        self._kept: dict[object, tuple[tuple[Hashable, ...], object]] = {}
        self._locks: dict[object, Lock] = {}

    def kept(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(self, *arguments)`, worked out again only when the arguments are new."""
        with self._locks.setdefault(make, Lock()):  # views side by side ask at the same time
            entry = self._kept.get(make)
            if entry is None or entry[0] != arguments:
                entry = self._kept[make] = arguments, make(self, *arguments)
        return cast(T, entry[1])

    def sample(self, most: int) -> Ints:
        """Rows to draw: all of them, or the same seeded choice at every round."""
        rows = len(self.training)
        return np.sort(self.random().choice(rows, min(most, rows), replace=False))

    def random(self) -> np.random.Generator:
        return np.random.default_rng([self.study.seed, 3])

    def full_vote(self, number: int) -> Floats:
        """[booster]: the size of the score if every rule so far cast its largest vote one way."""
        return np.asarray(self._full_votes[number])

    @cached_property
    def caveat(self) -> str:
        """Why the weights shown are not the very ones that training used; empty if they are."""
        if self.study.method.rebalance != "none":
            return tr(
                "Training rebalanced the classes. The weights here are those of the rows as they "
                "are in the table, so they are not the very ones that it used."
            )
        if self._set_aside:
            return tr(
                "Training set a few rows of this large table aside, to choose its rounds. The "
                "weights here count those rows too, so they differ a little from the ones it used."
            )
        return ""

    @cached_property
    def _full_votes(self) -> Floats:
        rounds = [[_largest_vote(step.tree) for step in done.steps] for done in self.model.rounds]
        # A booster whose rules all abstain has a score of 0, and that must be divisible.
        return np.asarray(np.abs([self.model.start, *rounds]).cumsum(axis=0).clip(min=1e-300))


_LESSONS: WeakKeyDictionary[Run, Lesson] = WeakKeyDictionary()


def lesson_of(run: Run) -> Lesson:
    """Every view of one run shares one lesson."""
    if run not in _LESSONS:
        _LESSONS[run] = Lesson(run)
    return _LESSONS[run]


def _largest_vote(branch: float | Split) -> float:
    if not isinstance(branch, Split):
        return abs(branch)
    return max(abs(branch.missing), _largest_vote(branch.low), _largest_vote(branch.high))
