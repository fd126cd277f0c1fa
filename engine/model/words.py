"""Stumps and trees in words."""

from collections.abc import Iterator

from ..language import tr
from ..tables.table import value_text
from .model import Feature, Model, Split, boosted_classes

_LISTED_LEVELS = 4
_DIGITS = 6


def rule_text(model: Model, tree: Split, booster: int = 0) -> str:
    """ "pulse above 55 → died". A deeper tree is told by its leaf that most favours the class."""
    low, high = (side.mean if isinstance(side, Split) else side for side in (tree.low, tree.high))
    feature = model.features[tree.feature]
    own, rest = class_names(model, booster)
    all_recorded_go_low = tree.threshold is None and tree.levels is None
    if tree.is_stump and low == high and not (all_recorded_go_low and tree.missing != low):
        return tr("every case → {name}").format(name=own if low > 0 else rest)
    if tree.is_stump and all_recorded_go_low:
        condition = branch_texts(feature, tree)[0 if tree.missing > low else 1]
    else:
        recorded = (leaf for leaf in leaves(model, tree) if not leaf[2])
        condition = tr(" and ").join(max(recorded, key=lambda leaf: leaf[1])[0])
    return f"{condition} → {own}"


def class_names(model: Model, booster: int) -> tuple[str, str]:
    """What a booster's positive votes and its negative votes speak for."""
    classes = model.outcome.classes
    own = classes[boosted_classes(len(classes))[booster]]
    return own, classes[0] if len(classes) == 2 else tr("not {name}").format(name=own)


def leaves(model: Model, tree: Split) -> Iterator[tuple[tuple[str, ...], float, bool]]:
    """Each leaf's conditions, its vote, and whether it is a missing branch."""
    feature = model.features[tree.feature]
    missing, *sides = branch_texts(feature, tree)
    for text, branch in zip(sides, (tree.low, tree.high), strict=True):
        if text and isinstance(branch, Split):
            for conditions, vote, is_missing in leaves(model, branch):
                yield (text, *conditions), vote, is_missing
        elif text and not isinstance(branch, Split):
            yield (text,), branch, False
    if feature.has_missing:
        yield (missing,), tree.missing, True


def branch_texts(feature: Feature, split: Split) -> tuple[str, str, str]:
    """The conditions of the missing, low and high branch. One that no value meets is empty."""
    name = feature.name
    missing = tr("{name} missing").format(name=name)
    if split.levels is not None:
        others = set(range(len(feature.levels) + feature.has_rare)) - set(split.levels)
        return missing, _levels_text(feature, split.levels), _levels_text(feature, sorted(others))
    if split.threshold is None:
        return missing, tr("{name} recorded").format(name=name), ""
    value = value_text(feature.kind, split.threshold, digits=_DIGITS)
    low, high = tr("{name} up to {value}"), tr("{name} above {value}")
    if feature.kind == "date":
        high = tr("{name} after {value}")
    return missing, low.format(name=name, value=value), high.format(name=name, value=value)


def level_names(feature: Feature) -> tuple[str, ...]:
    """The levels that a split can name: the common ones, then the pool of rare ones."""
    return (*feature.levels, tr("(rare values)")) if feature.has_rare else feature.levels


def _levels_text(feature: Feature, levels: tuple[int, ...] | list[int]) -> str:
    known = level_names(feature)
    names = [known[level] for level in levels if level < len(known)]
    if len(names) > _LISTED_LEVELS:
        more = tr("{count} more").format(count=len(names) - _LISTED_LEVELS + 1)
        names[_LISTED_LEVELS - 1 :] = [more]
    if not names:
        return ""
    return tr("{name} is {levels}").format(name=feature.name, levels=tr(" or ").join(names))
