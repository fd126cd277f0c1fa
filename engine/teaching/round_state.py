"""One round of one booster: the training rows' weights before it and after it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boosting.lanes import Lanes
from ..model.model import boosted_classes
from ..present.rules import Leaf, leaves
from ..training.run import recipe_at
from .lesson import Lesson


@dataclass(frozen=True)
class WeighedLeaf:
    """A leaf of the round's rule, with the weight that reached it before the round."""

    leaf: Leaf
    rows: int
    own: float  # of the booster's class
    other: float
    hessian: float  # of the log-loss, under the rules that vote by it


class RoundState:
    """Arrays have one entry a training row. Rounds are counted from 1."""

    def __init__(self, lesson: Lesson, number: int, booster: int) -> None:
        self.lesson, self.number, self.booster = lesson, number, booster
        self.model = lesson.model.at(number)
        self.recipe = recipe_at(number, lesson.recipe, lesson.pairs)
        self.step = self.model.rounds[-1].steps[booster]
        self.own_class = boosted_classes(len(self.model.outcome.classes))[booster]
        self.is_own: Bools = lesson.training.labels == self.own_class
        self.scores = lesson.scorer.scores(number)  # [booster, row], after the round

    @cached_property
    def votes(self) -> Floats:
        """What the round's rule added to the score."""
        return self.lesson.scorer.votes(self.step.tree)

    @property
    def rule_is_wrong(self) -> Bools:
        return np.asarray((self.votes > 0) != self.is_own)

    @property
    def before(self) -> Floats:
        """The weights that the rule was fitted to. They sum to 1."""
        return np.asarray(np.abs(self._statistics_before[0]))

    @cached_property
    def after(self) -> Floats:
        """The weights that the next rule is fitted to."""
        return np.asarray(np.abs(self._statistics(self.scores[self.booster])[0]))

    def heaviest(self, most: int) -> Ints:
        """The rows that weigh most after the round. Of equal weights, the earlier row is first."""
        # Rounded, so that the last digits of a sum do not shuffle rows that weigh the same.
        weights = (self.after / self.after.max()).round(9)
        least = np.partition(weights, -min(most, len(weights)))[-min(most, len(weights))]
        heavy = np.flatnonzero(weights >= least)
        return heavy[np.argsort(-weights[heavy], kind="stable")[:most]]

    @cached_property
    def leaves(self) -> list[WeighedLeaf]:
        """Those that some training row reaches."""
        tree, statistics = self.step.tree, self._statistics_before
        branches = {id(node): self.lesson.scorer.branches(node) for node in tree.nodes()}
        weighed = []
        for leaf in leaves(self.model, tree):
            here = np.all([branches[id(node)] == branch for node, branch in leaf.path], axis=0)
            if rows := int(np.count_nonzero(here)):
                own, other = (self.before @ (here & side) for side in (self.is_own, ~self.is_own))
                hessian = statistics[1] @ here
                weighed.append(WeighedLeaf(leaf, rows, float(own), float(other), float(hessian)))
        return weighed

    @cached_property
    def _statistics_before(self) -> Floats:
        return self._statistics(self.scores[self.booster] - self.votes)

    def _statistics(self, scores: Floats) -> Floats:
        """[gradient and hessian, row], as the update rule itself weighs the rows."""
        weights = self.lesson.training.weights
        lanes = Lanes(
            signs=(2.0 * self.is_own - 1)[None],
            case_weights=(np.ones(len(scores)) if weights is None else weights)[None],
            start=np.zeros(1),
            kept=1,
        )
        return self.lesson.recipe.rule.statistics(lanes, scores[None])[:, 0]
