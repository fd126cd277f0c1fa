"""What each predictor adds to the log-odds of one class, on a bounded sample of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from ..arrays import Bools, Floats, Ints
from ..evaluation.assessment import focus_class
from ..model.features import encode, matching
from ..model.model import Model, boosted_classes
from ..model.scoring import Scorer
from ..model.terms import Pair
from ..tables.dataset import Dataset

MOST_ROWS = 10_000
_MOST_CELLS = 10_000_000  # rows x predictors


@dataclass(frozen=True, eq=False)
class Booster:
    """The part of a model that speaks for one class."""

    whole: Model
    focus: int  # the class

    @classmethod
    def of(cls, model: Model, focus: int) -> "Booster":
        return cls(model, focus_class(len(model.outcome.classes), focus))

    @property
    def position(self) -> int:
        return boosted_classes(len(self.whole.outcome.classes)).index(self.focus)

    @property
    def event(self) -> str:
        return self.whole.outcome.title(self.focus)

    @property
    def factor(self) -> float:
        """From a score to log-odds."""
        return float(self.whole.line()[0][self.position])

    @cached_property
    def alone(self) -> Model:
        """Without the other boosters. Its scores hold; its risks do not."""
        own = slice(self.position, self.position + 1)
        rounds = tuple(replace(done, steps=done.steps[own]) for done in self.whole.rounds)
        return replace(self.whole, start=self.whole.start[own], rounds=rounds)

    @cached_property
    def used(self) -> list[int]:
        """The features that some split is on."""
        trees = (done.steps[0].tree for done in self.alone.rounds)
        return sorted({split.feature for tree in trees for split in tree.nodes()})


class Contributions:
    def __init__(self, booster: Booster, dataset: Dataset, rows: Ints | None = None) -> None:
        """`rows` are the positions in the dataset that the model learnt from; None is all."""
        rows = np.arange(len(dataset)) if rows is None else rows
        if dataset.weights is not None:
            rows = rows[dataset.weights[rows] > 0]
        features = booster.whole.features
        most = min(MOST_ROWS, max(_MOST_CELLS // len(features), 500))
        drawn, weights = _draw(dataset.labels[rows] == booster.focus, most)
        sample = dataset if len(drawn) == len(dataset) else dataset.take(rows[drawn])
        weights = weights if sample.weights is None else weights * sample.weights

        self.booster = booster
        self.sampled = len(drawn) < len(rows)
        self.columns = matching(features, sample.predictors)
        self.shares: Floats = weights / weights.sum()  # [row]: of all the rows that it stands for
        scorer = Scorer(booster.alone, self.columns)
        parts = scorer.contributions()[1][0]
        # By feature, for those that are used: [row] log-odds, whose mean in training is 0.
        self.parts = {used: parts[:, used] * booster.factor for used in booster.used}
        self.pair_parts = {
            pair: parts[:, place] * booster.factor
            for place, pair in enumerate(scorer.pairs, start=len(features))
        }

    def values(self, feature: int) -> Floats:
        return encode(self.booster.whole.features[feature], self.columns[feature])

    def importances(self) -> dict[int, float]:
        """By feature: how far it moves a row's log-odds on average, up or down."""
        return {used: float(self.shares @ np.abs(part)) for used, part in self.parts.items()}

    def pair_importances(self) -> dict[Pair, float]:
        return {pair: float(self.shares @ np.abs(part)) for pair, part in self.pair_parts.items()}


def _draw(events: Bools, most: int) -> tuple[Ints, Floats]:
    """Positions, and how many rows each stands for. A rare class keeps up to half of the room."""
    stands_for = np.zeros(len(events))
    rng = np.random.default_rng(0)
    rarer, commoner = sorted((np.flatnonzero(events), np.flatnonzero(~events)), key=len)
    first = min(len(rarer), most // 2)
    for members, count in (rarer, first), (commoner, min(len(commoner), most - first)):
        if count:
            stands_for[rng.choice(members, count, replace=False)] = len(members) / count
    drawn = np.flatnonzero(stands_for)
    return drawn, stands_for[drawn]
