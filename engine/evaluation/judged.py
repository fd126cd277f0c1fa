"""Risks for rows whose outcome is known: the input of all evaluation."""

from dataclasses import dataclass, replace

from ..arrays import Floats, Ints
from ..tables.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Judged:
    """One entry for each judged row, and as many again for each further repeat."""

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

    @property
    def labels(self) -> Ints:
        return self.dataset.labels[self.rows]

    @property
    def groups(self) -> Ints | None:
        return None if self.dataset.groups is None else self.dataset.groups[self.rows]

    def take(self, entries: Ints) -> "Judged":
        """Some of the judged rows, by their positions in `rows`."""
        return replace(
            self,
            rows=self.rows[entries],
            risks=self.risks[:, entries],
            folds=self.folds[:, entries],
        )
