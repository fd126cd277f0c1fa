"""Stumps and trees in words."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..boosting.tree import ON_HIGH, ON_LOW, ON_MISSING
from ..language import tr
from ..model.model import Feature, Model, Split, boosted_classes
from ..tables.table import value_text

_LISTED_LEVELS = 4
_DIGITS = 4

Path = tuple[tuple[Split, int], ...]  # each split on the way to a leaf, and the branch taken


class Question(NamedTuple):
    """What is asked of one predictor: "Pulse", "above 55"."""

    predictor: str
    condition: str

    @property
    def text(self) -> str:
        return f"{self.predictor} {self.condition}".strip()


class Leaf(NamedTuple):
    questions: tuple[Question, ...]  # one for each predictor on the path
    vote: float
    path: Path

    @property
    def is_missing(self) -> bool:
        return self.path[-1][1] == ON_MISSING

    @property
    def condition(self) -> str:
        return _joined(self.questions)


class LeafRule(NamedTuple):
    """The cases that a stump speaks most for, and their class. A tree's is its strongest leaf."""

    questions: tuple[Question, ...]
    vote: str

    @property
    def predictor(self) -> str:
        return "; ".join(question.predictor for question in self.questions)

    @property
    def condition(self) -> str:
        return "; ".join(question.condition for question in self.questions)

    @property
    def text(self) -> str:
        return f"{_joined(self.questions)} → {self.vote}"


def rule_of(model: Model, tree: Split, booster: int = 0) -> LeafRule:
    """The class that a rule names is always one that the leaf it describes votes for."""
    every = list(leaves(model, tree, brief=True))
    own, rest = vote_names(model, booster)
    sign, name = (1, own) if any(leaf.vote > 0 for leaf in every) else (-1, rest)
    speaking = [leaf for leaf in every if (leaf.vote > 0) == (sign > 0)]
    recorded = [leaf for leaf in speaking if not leaf.is_missing]
    questions = max(recorded or speaking, key=lambda leaf: sign * leaf.vote).questions
    alike = len(recorded) > 1 and len({leaf.vote for leaf in recorded}) == 1
    if len(every) == 1 or (alike and len(speaking) == len(every)):
        questions = (Question("", tr("every case")),)
    elif tree.is_stump and alike:
        questions = (questions[0]._replace(condition=tr("recorded")),)
    elif tree.is_stump and (len(recorded), len(speaking), len(every)) == (1, 2, 3):
        condition = tr("{condition}, or missing").format(condition=questions[0].condition)
        questions = (questions[0]._replace(condition=condition),)
    return LeafRule(questions, name)


def rule_text(model: Model, tree: Split, booster: int = 0) -> str:
    """Such as "pulse above 55 → died"."""
    return rule_of(model, tree, booster).text


def vote_text(model: Model, vote: float, booster: int = 0) -> str:
    """The class that a vote is for, and its size: died (+0.42)."""
    own, rest = vote_names(model, booster)
    size = f"{vote:+.3g}".replace("-", "−")
    return f"{own if vote > 0 else rest} ({size})" if vote else tr("no vote")


def vote_names(model: Model, booster: int) -> tuple[str, str]:
    """What a booster's positive votes and its negative votes speak for."""
    outcome, count = model.outcome, len(model.outcome.classes)
    own = outcome.title(boosted_classes(count)[booster])
    return own, outcome.title(0) if count == 2 else tr("not {name}").format(name=own)


def leaves(model: Model, tree: Split, brief: bool = False, above: Path = ()) -> Iterator[Leaf]:
    """Those that a case can reach. A missing branch counts if training met missing values.

    If `brief`, a long list of categories is cut short.
    """
    feature = model.features[tree.feature]
    for branch, below in (ON_LOW, tree.low), (ON_HIGH, tree.high), (ON_MISSING, tree.missing):
        path = (*above, (tree, branch))
        questions = _questions(model, path, brief)
        if not questions or (branch == ON_MISSING and not feature.has_missing):
            continue
        if isinstance(below, Split):
            yield from leaves(model, below, brief, path)
        else:
            yield Leaf(questions, below, path)


def branch_texts(feature: Feature, split: Split) -> tuple[str, str, str]:
    """The conditions of the missing, low and high branch. One that no value meets is empty."""
    conditions = (_condition(feature, ((split, branch),), True) for branch in range(3))
    missing, low, high = (one and Question(feature.label, one).text for one in conditions)
    return missing, low, high


def shown_levels(feature: Feature) -> tuple[str, ...]:
    """The levels that a split can name: the common ones, then the pool of rare ones."""
    return tuple(map(feature.shown, range(len(feature.levels) + feature.has_rare)))


def _questions(model: Model, path: Path, brief: bool) -> tuple[Question, ...]:
    """One a predictor, however often the path asks about it. None if no case can take the path."""
    questions = []
    for position in dict.fromkeys(split.feature for split, _ in path):
        feature = model.features[position]
        asked = tuple(turn for turn in path if turn[0].feature == position)
        questions.append(Question(feature.label, _condition(feature, asked, brief)))
    return tuple(questions) if all(question.condition for question in questions) else ()


def _joined(questions: Sequence[Question]) -> str:
    return tr(" and ").join(
        f"({one.text})" if tr(" or ") in one.condition and len(questions) > 1 else one.text
        for one in questions
    )


def _condition(feature: Feature, path: Path, brief: bool) -> str:
    """What these splits on one predictor ask together; empty if no value meets them all."""
    if any(branch == ON_MISSING for _, branch in path):
        return tr("missing") if len(path) == 1 else ""
    everyone = levels = set(range(len(shown_levels(feature))))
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
        return _levels_text(feature, levels, brief)
    within = [feature.shown(value) for value in feature.coded if above < value <= up_to]
    if feature.pair and len(within) < 2:
        return "".join(f"= {name}" for name in within)
    if within:
        named = tr("is {levels}").format(levels=tr(" or ").join(_shortened(within, brief)))
        return named if len(within) < len(feature.coded) else tr("recorded")
    return _range_text(feature, above, up_to)


def _range_text(feature: Feature, above: float, up_to: float) -> str:
    lower = tr("after {value}") if feature.kind == "date" else tr("above {value}")
    limits = [
        text.format(value=threshold_text(feature, value))
        for text, value in ((lower, above), (tr("up to {value}"), up_to))
        if math.isfinite(value)
    ]
    return feature.with_unit(" ".join(limits)) or tr("recorded")


def threshold_text(feature: Feature, threshold: float, digits: int = _DIGITS) -> str:
    """Rounded for reading, the same way in a rule and in an effect."""
    low, high = feature.low or 0.0, feature.high or 0.0
    if feature.kind == "date" and low % 1 == high % 1 == 0:
        threshold = math.floor(threshold)  # a cut at noon says no more about whole days
    # Enough digits to show every whole number, and to tell values in a narrow range apart.
    unit = min((high - low) / 100 or 1, 0.1)
    needed = math.ceil(math.log10(abs(threshold)) - math.log10(unit)) if threshold else 0
    return value_text(feature.kind, threshold, digits=min(max(digits, needed), 17))


def _levels_text(feature: Feature, levels: set[int], brief: bool) -> str:
    """By the levels that meet it, or by those that do not, whichever are fewer."""
    known = shown_levels(feature)
    order = [*feature.level_order, *range(len(feature.levels), len(known))]
    names = [known[level] for level in order if level in levels]
    others = [known[level] for level in order if level not in levels]
    if not names:
        return ""
    if len(known) == 2:
        return f"= {names[0]}"
    if len(others) >= len(names):
        return tr("is {levels}").format(levels=tr(" or ").join(_shortened(names, brief)))
    if len(others) == 1:
        return tr("is not {level}").format(level=others[0])
    return tr("is neither {levels}").format(levels=tr(" nor ").join(_shortened(others, brief)))


def _shortened(names: list[str], brief: bool) -> list[str]:
    if not brief or len(names) <= _LISTED_LEVELS:
        return names
    more = tr("{count} more").format(count=len(names) - _LISTED_LEVELS + 1)
    return [*names[: _LISTED_LEVELS - 1], more]
