"""What a model keeps of the columns that its new ones are made from."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec.structs import replace

from ..tables.dataset import Dataset
from ..tables.formulas.evaluation import evaluate
from ..tables.table import Column
from ..tables.transform import Transform
from .features import describe
from .model import Feature, Model


def describe_sources(dataset: Dataset) -> tuple[Feature, ...]:
    """Of a date, a text or an identifier only how to read it: none of its values, and no range."""
    transform = dataset.table.transform
    combining, wanted = transform.combining, transform.sources(transform.new_names)
    wanted |= transform.of_one_case.sources(transform.new_names)
    keys = {combining.patient, combining.order} if combining else set()
    nodes = [node for one in transform.derived for node in one.tree.walk()]
    readings = {node.args[0].value for node in nodes if node.op == "part"}
    sources = []
    for column in (one for one in dataset.table.columns if one.name in wanted | keys):
        name, kind = column.name, column.kind
        if name in readings or (combining and name == combining.patient and name not in wanted):
            kind = "text"
        if kind in ("date", "text") or name in dataset.identifiers or name not in wanted:
            private = kind == "text" or name in dataset.identifiers
            rules = replace(column.rules, labels=()) if private else column.rules
            kind = "text" if kind == "category" else kind
            sources.append(Feature(name, kind, rules, has_missing=True).with_naming(column.naming))
            continue
        # A rare value that a formula names must stay on offer, since it gives another result.
        quoted = {
            part.value
            for node in nodes
            if node.op == "equal" and node.args[0].value == name
            for part in node.args[1:]
        }
        feature = describe(column.take(dataset.rows), dataset.groups)
        shown = quoted | set(feature.levels)
        levels = tuple(level for level in column.levels if level in shown)
        labels = tuple(pair for pair in column.rules.labels if pair[1] in shown)
        feature = replace(feature, levels=levels, rules=replace(feature.rules, labels=labels))
        sources.append(feature.with_naming(column.naming))
    return tuple(sources)


def transform_works(model: Model) -> bool:
    """Whether the transform of a model file can be carried out, as a damaged one cannot."""
    try:
        columns = {one.name: one for one in _trial(model.transform, model.sources)}
        return all(
            columns[one.name].has_levels == (one.kind == "category")
            for one in model.features
            if one.name in model.transform.new_names
        )
    except (LookupError, TypeError, ValueError, StopIteration, RuntimeError, OverflowError):
        return False


def _trial(transform: Transform, sources: Sequence[Feature]) -> list[Column]:
    columns = {one.name: Column(one.name, one.kind, np.full(1, np.nan)) for one in sources}
    for one in transform.derived:
        columns[one.name] = evaluate(one, columns)
    return list(columns.values())


def known_columns(model: Model) -> dict[str, Feature]:
    """By name: every column of another file that the model has rules for reading."""
    outcome = model.outcome
    levels = tuple(chain(*outcome.values))
    known = [Feature(outcome.name, "category", outcome.rules, levels, naming=outcome.naming)]
    if outcome.follow_up and outcome.follow_up.start is None:
        known.append(Feature(outcome.follow_up.time, "number", outcome.time_rules))
    return {one.name: one for one in (*model.features, *known, *model.sources)}
