"""Stumps and trees in words."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..boosting.tree import ON_HIGH, ON_LOW, ON_MISSING
from ..language import tr
from ..model.model import Feature, Model, Split, boosted_classes
from ..tables.table import value_text

_LISTED_LEVELS = 4
_DIGITS = 6

Path = tuple[tuple[Split, int], ...]  # each split on the way to a leaf, and the branch taken


class Leaf(NamedTuple):
    condition: str
    vote: float
    path: Path

    @property
    def is_missing(self) -> bool:
        return self.path[-1][1] == ON_MISSING


def rule_text(model: Model, tree: Split, booster: int = 0) -> str:
    """Such as "pulse above 55 → died". A deeper tree is told by its most telling leaf.

    The class that a rule names is always one that the leaf it describes votes for.
    """
    every = list(leaves(model, tree, brief=True))
    own, rest = class_names(model, booster)
    sign, name = (1, own) if any(leaf.vote > 0 for leaf in every) else (-1, rest)
    speaking = [leaf for leaf in every if (leaf.vote > 0) == (sign > 0)]
    recorded = [leaf for leaf in speaking if not leaf.is_missing]
    condition = max(recorded or speaking, key=lambda leaf: sign * leaf.vote).condition
    alike = len(recorded) > 1 and len({leaf.vote for leaf in recorded}) == 1
    if len(every) == 1 or (alike and len(speaking) == len(every)):
        condition = tr("every case")
    elif tree.is_stump and alike:
        condition = tr("{name} recorded").format(name=model.features[tree.feature].name)
    elif tree.is_stump and (len(recorded), len(speaking), len(every)) == (1, 2, 3):
        condition = tr("{condition} or missing").format(condition=condition)
    return f"{condition} → {name}"


def vote_text(model: Model, vote: float, booster: int = 0) -> str:
    """The class that a vote is for, and its size: died (+0.42)."""
    own, rest = class_names(model, booster)
    size = f"{vote:+.3g}".replace("-", "−")
    return f"{own if vote > 0 else rest} ({size})" if vote else tr("no vote")


def class_names(model: Model, booster: int) -> tuple[str, str]:
    """What a booster's positive votes and its negative votes speak for."""
    classes = model.outcome.classes
    own = classes[boosted_classes(len(classes))[booster]]
    return own, classes[0] if len(classes) == 2 else tr("not {name}").format(name=own)


def leaves(model: Model, tree: Split, brief: bool = False, above: Path = ()) -> Iterator[Leaf]:
    """Those that a case can reach. A missing branch counts if training met missing values.

    If `brief`, a long list of categories is cut short.
    """
    feature = model.features[tree.feature]
    for branch, below in (ON_LOW, tree.low), (ON_HIGH, tree.high), (ON_MISSING, tree.missing):
        path = (*above, (tree, branch))
        text = _way(model, path, brief)
        if not text or (branch == ON_MISSING and not feature.has_missing):
            continue
        if isinstance(below, Split):
            yield from leaves(model, below, brief, path)
        else:
            yield Leaf(text, below, path)


def branch_texts(feature: Feature, split: Split) -> tuple[str, str, str]:
    """The conditions of the missing, low and high branch. One that no value meets is empty."""
    missing, low, high = (_condition(feature, ((split, branch),), True) for branch in range(3))
    return missing, low, high


def level_names(feature: Feature) -> tuple[str, ...]:
    """The levels that a split can name: the common ones, then the pool of rare ones."""
    return (*feature.levels, tr("(rare values)")) if feature.has_rare else feature.levels


def _way(model: Model, path: Path, brief: bool) -> str:
    """One condition a predictor, however often the path asks about it."""
    conditions = []
    for feature in dict.fromkeys(split.feature for split, _ in path):
        asked = tuple(turn for turn in path if turn[0].feature == feature)
        text = _condition(model.features[feature], asked, brief)
        conditions.append(f"({text})" if tr(" or ") in text and len(asked) < len(path) else text)
    return tr(" and ").join(conditions) if all(conditions) else ""


def _condition(feature: Feature, path: Path, brief: bool) -> str:
    """What these splits on one predictor ask together; empty if no value meets them all."""
    if any(branch == ON_MISSING for _, branch in path):
        return tr("{name} missing").format(name=feature.name) if len(path) == 1 else ""
    everyone = levels = set(range(len(level_names(feature))))
    above, up_to = -math.inf, math.inf
    for split, branch in path:
        threshold = math.inf if split.threshold is None else split.threshold
        if split.levels is not None:
            levels = levels & set(split.levels) if branch == ON_LOW else levels - set(split.levels)
        elif branch == ON_LOW:
            up_to = min(up_to, threshold)
        else:
            above = max(above, threshold)
    if above >= up_to:
        return ""
    if levels != everyone:
        return _levels_text(feature, sorted(levels), brief)
    return _range_text(feature, above, up_to)


def _range_text(feature: Feature, above: float, up_to: float) -> str:
    lower = tr("after {value}") if feature.kind == "date" else tr("above {value}")
    limits = [
        text.format(value=_threshold_text(feature, value))
        for text, value in ((lower, above), (tr("up to {value}"), up_to))
        if math.isfinite(value)
    ]
    if not limits:
        return tr("{name} recorded").format(name=feature.name)
    return f"{feature.name} {' '.join(limits)}"


def _threshold_text(feature: Feature, threshold: float) -> str:
    low, high = feature.low or 0.0, feature.high or 0.0
    if feature.kind == "date" and low % 1 == high % 1 == 0:
        threshold = math.floor(threshold)  # a cut at noon says no more about whole days
    # Enough digits to show every whole number, and to tell values in a narrow range apart.
    unit = min((high - low) / 100 or 1, 0.1)
    needed = math.ceil(math.log10(abs(threshold)) - math.log10(unit)) if threshold else 0
    return value_text(feature.kind, threshold, digits=min(max(_DIGITS, needed), 17))


def _levels_text(feature: Feature, levels: Sequence[int], brief: bool) -> str:
    known = level_names(feature)
    names = [known[level] for level in levels]
    if brief and len(names) > _LISTED_LEVELS:
        more = tr("{count} more").format(count=len(names) - _LISTED_LEVELS + 1)
        names[_LISTED_LEVELS - 1 :] = [more]
    if not names:
        return ""
    return tr("{name} is {levels}").format(name=feature.name, levels=tr(" or ").join(names))
