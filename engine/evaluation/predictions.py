"""Risks for rows whose outcome is known: the input of all evaluation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ..arrays import Floats, Ints
from ..tables.dataset import Dataset
from ..tables.follow_up.times import FollowUpTimes


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each validation row, and as many again for each further repeat."""

    dataset: Dataset
    rows: Ints  # positions in the dataset, in order, the same in every repeat
    risks: Floats  # [repeat, row, class]; each row sums to 1
    folds: Ints  # [repeat, row]: which fold held the row out, from 0
    base_rates: Floats  # [class]: the shares that the risks were calibrated to
    description: str  # "5-fold cross-validation, 299 rows"
    refitted: bool = False  # the risks come from several models that share training rows
    held_out: bool = True  # false for training rows, which never supply a headline
    calibrated: bool = True
    exploratory: bool = False  # the round was picked by hand
    # Of another file: whether it could still hold rows that trained the model.
    overlap: Literal["checked", "unchecked", "likely"] = "checked"

    @property
    def labels(self) -> Ints:
        return self.dataset.labels[self.rows]

    @property
    def groups(self) -> Ints | None:
        return None if self.dataset.groups is None else self.dataset.groups[self.rows]

    @cached_property
    def follow_up(self) -> FollowUpTimes | None:
        whole = self.dataset.follow_up
        return None if whole is None else whole.take(self.rows)

    @cached_property
    def weights(self) -> Floats | None:
        """[row]: with a mean of 1, so that their scale changes nothing."""
        weights = self.dataset.weights_of(self.rows)
        return (
            None if weights is None or weights.min() == weights.max() else weights / weights.mean()
        )

    def take(self, entries: Ints) -> "Predictions":
        """Some of the rows, by their positions in `rows`."""
        return replace(
            self,
            rows=self.rows[entries],
            risks=self.risks[:, entries],
            folds=self.folds[:, entries],
        )
