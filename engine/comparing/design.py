"""Predictors as a matrix of numbers for scikit-learn, prepared from training rows alone."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats
from ..errors import InputError
from ..language import tr
from ..model.features import describe, encode, matching
from ..model.model import Feature
from ..tables.dataset import Dataset
from ..tables.table import Column

MOST_CELLS = 500_000_000


class Design:
    """Numbers are standardised, with a blank as the median and a flag. Categories are one-hot."""

    def __init__(self, training: Dataset) -> None:
        self._features = [describe(column, training.groups) for column in training.predictors]
        self._scales = [_median_and_spread(column.values) for column in training.predictors]
        self._width = sum(_value_columns(one) + one.has_missing for one in self._features)

    def matrix(self, columns: Sequence[Column]) -> NDArray[np.float32]:
        """[row, column], for any rows. Columns are matched by name, and categories by text."""
        rows = len(columns[0].values)
        if rows * self._width > MOST_CELLS:
            message = tr(
                "This table is too large for the other methods: with a column for each category "
                "it has {cells:,} cells, and the limit is {limit:,}."
            )
            raise InputError(message.format(cells=rows * self._width, limit=MOST_CELLS))
        matrix = np.empty((rows, self._width), dtype=np.float32, order="F")
        for position, values in enumerate(self._prepared(columns)):
            matrix[:, position] = values
        return matrix

    def _prepared(self, columns: Sequence[Column]) -> Iterator[Floats | Bools]:
        found = matching(self._features, columns)
        for feature, column, scale in zip(self._features, found, self._scales, strict=True):
            values, (median, spread) = encode(feature, column), scale
            if feature.kind == "category":
                yield from (values == level for level in range(_value_columns(feature)))
            else:
                # The bounds keep a wild value within what 32 bits can hold.
                yield np.nan_to_num((values - median) / spread).clip(-1e9, 1e9)
            if feature.has_missing:
                yield np.isnan(values)


def _value_columns(feature: Feature) -> int:
    return len(feature.levels) + feature.has_rare if feature.kind == "category" else 1


def _median_and_spread(values: Floats) -> tuple[float, float]:
    known = values[~np.isnan(values)]
    return (float(np.median(known)), float(known.std()) or 1.0) if len(known) else (0.0, np.inf)
