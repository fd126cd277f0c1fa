"""A fitted model, as plain records. Model files hold them under these field names."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from ..arrays import Floats
from ..evaluation.logistic import expit
from ..language import tr
from ..names import Named, Naming
from ..study import Kind, RuleName, Share
from ..tables.dataset import Outcome
from ..tables.table import CellRules, value_text
from ..tables.transform import Transform

_WHOLE = re.compile(r"-?[0-9]{1,15}")


class Feature(Struct, Named, frozen=True):
    """A predictor, as training met it."""

    name: str
    kind: Kind  # never "text": text that is kept as a predictor is a category
    rules: CellRules = CellRules()
    levels: tuple[str, ...] = ()  # the common ones; every other is level len(levels)
    has_rare: bool = False  # training had rows of those other levels
    has_missing: bool = False
    low: float | None = None
    high: float | None = None
    pair: tuple[float, float] | None = None  # of a number that had only these two values
    codes: tuple[float, ...] = ()  # of a number that had a few whole values: the common ones
    naming: Naming = Naming()
    direction: int = 0  # +1: it only raises the risk, as its value or its place in `levels` rises
    forced: bool = False  # the user had it chosen, under a limit on the number of predictors

    @property
    def coded(self) -> tuple[float, ...]:
        """Of a number that is shown as a choice, its values: it has two, or each has a label."""
        if self.pair or not (self.codes and self.naming.values):
            return self.pair or ()
        labelled = {float(value) for value, _ in self.naming.values if _WHOLE.fullmatch(value)}
        return tuple(sorted(labelled)) if labelled >= set(self.codes) else ()

    @property
    def choices(self) -> tuple[str, ...]:
        """The values to pick from, in order, as the file spells them. A measurement has none."""
        if self.coded:
            return tuple(value_text("number", value) for value in self.coded)
        return tuple(self.levels[level] for level in self.level_order)

    @property
    def level_order(self) -> list[int]:
        """Positions in `levels`, in the order in which they are shown."""
        ranks = {level: rank for rank, level in enumerate(self.naming.order or ())}
        return sorted(
            range(len(self.levels)), key=lambda at: ranks.get(self.levels[at], len(ranks))
        )

    def value_label(self, value: str) -> str:
        label = Named.value_label(self, value)
        if self.pair == (0, 1) and label == value:
            # The code stays in view, since 1 may as well mean "male".
            return {"0": tr("no (0)"), "1": tr("yes (1)")}.get(value, value)
        return label

    def shown(self, value: float, digits: int = 6) -> str:
        """An encoded value in the user's words; a missing one is empty."""
        levels = (*self.levels, tr("(rare values)"))
        return self.value_label(value_text(self.kind, value + 0.0, levels, digits))

    def with_naming(self, naming: Naming) -> "Feature":
        values = [value for value, _ in naming.values] if self.codes else self.choices
        return structs.replace(self, naming=naming.only(values))


class Split(Struct, frozen=True, gc=False, omit_defaults=True):
    """A stump, or one node of a tree. A branch is a vote or a further split.

    A number goes low when it is at most the threshold, and a category when it is among
    `levels`. With neither, every recorded value goes low.
    """

    feature: int
    low: "float | Split"
    high: "float | Split"
    missing: float
    mean: float  # over the training rows that came here; a level that training never met gets it
    threshold: float | None = None
    levels: tuple[int, ...] | None = None
    # In a pair's tree: the shares of all training rows, whether they come here or not, that would
    # take the missing, low and high branch. They part the main effects from the pair's own.
    shares: tuple[Share, Share, Share] | None = None

    @property
    def is_stump(self) -> bool:
        return not isinstance(self.low, Split) and not isinstance(self.high, Split)

    @property
    def is_pair(self) -> bool:
        """A cut in one predictor, and under it cuts in one other."""
        return self.shares is not None and not self.is_stump

    def nodes(self) -> Iterator["Split"]:
        yield self
        for branch in (self.low, self.high):
            if isinstance(branch, Split):
                yield from branch.nodes()


class Step(Struct, frozen=True, gc=False):
    """What one round added to one booster."""

    tree: Split
    alpha: float
    weighted_error: float
    normaliser: float | None  # only AdaBoost's own rules have one


class Round(Struct, frozen=True, gc=False):
    steps: tuple[Step, ...]  # one a booster
    train_error: float  # of the vote, before any calibration
    bound: float | None  # on the training error: the product of the normalisers


class PlattScaling(Struct, frozen=True):
    """After this round, a booster's log-odds are its slope x 2 x score + its intercept."""

    round: int
    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]


class Model(Struct, frozen=True):
    """Two classes have one booster, for the event. More have one each, against the rest."""

    features: tuple[Feature, ...]
    outcome: Outcome
    rule: RuleName
    learning_rate: float
    base_rates: tuple[float, ...]  # each class's share of the training rows
    start: tuple[float, ...]  # each booster's score before the first round
    rounds: tuple[Round, ...]
    calibrated: bool  # by its construction, or by `calibration`
    calibration: tuple[PlattScaling, ...] = ()  # at some rounds; between them it is interpolated
    transform: Transform = Transform()  # from a file's own columns to the features
    sources: tuple[Feature, ...] = ()  # the file's columns that the transform reads

    @property
    def columns(self) -> tuple[Named, ...]:
        """Every column that can carry a label: the outcome, the sources and the features."""
        return (self.outcome, *self.sources, *self.features)

    @property
    def inputs(self) -> tuple[Feature, ...]:
        """What a case is asked for: weight and height, where a feature is the BMI."""
        sources = {one.name: one for one in self.sources}
        transform, found = self.transform.of_one_case, dict[str, Feature]()
        new = transform.new_names
        for feature in self.features:
            if feature.name in new:
                used = transform.sources([feature.name])
                found |= {name: one for name, one in sources.items() if name in used}
            else:
                found[feature.name] = sources.get(feature.name, feature)
        return tuple(found.values())

    def at(self, round_number: int) -> "Model":
        """The model as it stood after so many rounds, or after its last."""
        return structs.replace(self, rounds=self.rounds[:round_number])

    def line(self) -> tuple[Floats, Floats]:
        """[booster] twice: the factor and the offset that turn a score into log-odds."""
        if not self.calibration:
            return np.full(len(self.start), 2.0), np.zeros(len(self.start))
        known = [entry.round for entry in self.calibration]

        def interpolated(values: Sequence[tuple[float, ...]]) -> Floats:
            return np.array([np.interp(len(self.rounds), known, v) for v in np.transpose(values)])

        slopes = interpolated([entry.slopes for entry in self.calibration])
        return 2 * slopes, interpolated([entry.intercepts for entry in self.calibration])

    def risks_from(self, scores: Floats) -> Floats:
        """Risks [row, class] from scores [booster, row], with any calibration."""
        factor, offset = self.line()
        return class_risks(scores * factor[:, None] + offset[:, None])


def class_risks(log_odds: Floats) -> Floats:
    """From the boosters' log-odds, [booster, row], to risks that sum to 1, [row, class]."""
    risks = expit(log_odds)
    if len(risks) == 1:
        return np.concatenate([1 - risks, risks]).T
    return np.asarray(risks / risks.sum(axis=0)).T


def voted_classes(scores: Floats) -> NDArray[np.uint8]:
    """The class that the plain vote gives each row. `scores` is [booster, row]."""
    if len(scores) == 1:
        return np.asarray(scores[0] >= 0).view(np.uint8)
    # The first of the highest scores, as argmax gives it, but argmax is slow across rows.
    ranks = np.arange(len(scores), 0, -1, dtype=np.uint8)[:, None]
    return np.asarray(len(scores) - ((scores == scores.max(axis=0)) * ranks).max(axis=0))


def boosted_classes(class_count: int) -> range:
    """The class that each booster speaks for."""
    return range(1, 2) if class_count == 2 else range(class_count)
