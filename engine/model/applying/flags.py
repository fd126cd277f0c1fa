"""Values unlike any that the model learnt from. Such a case is still scored, and is flagged."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Bools
from ...language import tr
from ...tables.table import Column, value_text
from ..features import encode, matching
from ..model import Feature, Model

if TYPE_CHECKING:
    import polars as pl

MOST_LISTED = 10  # flags of one row; the rest are counted


def checked_features(model: Model, columns: Sequence[Column]) -> list[Feature]:
    """The predictors, and the inputs of new ones: a height in metres is best flagged as such."""
    present = {column.name for column in columns} - {one.name for one in model.features}
    described = (one for one in model.inputs if one.levels or one.low is not None)
    return [*model.features, *(one for one in described if one.name in present)]


def feature_flags(feature: Feature, column: Column) -> Iterator[tuple[str, Bools]]:
    """Each flag that some row earns, with those rows. A row earns at most one."""
    values = encode(feature, column)
    if not feature.has_missing and (blank := np.isnan(values)).any():
        yield tr("blank, which it never was in training"), blank
    if feature.kind == "category":
        if (other := values == len(feature.levels)).any():
            yield tr("a new or rare category") if feature.has_rare else tr("a new category"), other
    elif feature.low is None or feature.high is None:
        if (filled := ~np.isnan(values)).any():
            yield tr("always blank in training"), filled
    elif (outside := (values < feature.low) | (values > feature.high)).any():
        yield tr("outside the training range, {range}").format(range=range_text(feature)), outside


def range_text(feature: Feature) -> str:
    """The lowest and the highest value in training; empty if there are none."""
    if feature.low is None or feature.high is None:
        return ""
    low, high = (value_text(feature.kind, end, digits=7) for end in (feature.low, feature.high))
    return tr("{low} to {high}").format(low=low, high=high)


def row_flags(features: Sequence[Feature], columns: Sequence[Column]) -> "pl.Series":
    """[row]: all of its flags in one text, or null."""
    import polars as pl

    counts = np.zeros(len(columns[0].values), dtype=np.intp)
    slots = np.zeros((MOST_LISTED, len(counts)), dtype=np.int32)  # positions in `texts`
    texts: list[str | None] = [None]
    for feature, column in zip(features, matching(features, columns), strict=True):
        for text, flagged in feature_flags(feature, column):
            rows = np.flatnonzero(flagged & (counts < MOST_LISTED))
            slots[counts[rows], rows] = len(texts)
            texts.append(f"{feature.label}: {text}")
            counts += flagged
    most = int(counts.max(initial=1))
    known = pl.Series(texts, dtype=pl.String)
    parts = [known.gather(slot) for slot in slots[:most]]
    rest = [tr("{count:,} more").format(count=n + 1) for n in range(most - MOST_LISTED)]
    parts.append(pl.Series([None, *rest], dtype=pl.String).gather((counts - MOST_LISTED).clip(0)))
    joined = pl.concat_str(map(pl.lit, parts), separator="; ", ignore_nulls=True)
    return pl.select(joined.replace("", None)).to_series()
