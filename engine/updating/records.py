"""What a project keeps of new cohorts, and of the models that were updated on them."""

from dataclasses import dataclass, replace

from ..evaluation.predictions import Predictions
from ..model.file import SavedModel
from ..study import Reading
from ..tables.dataset import Dataset
from ..tables.source import Source
from ..training.packing import unpacked_dataset

_IDENTITY = "remedy", "parent", "sha256", "rows"


@dataclass(frozen=True, eq=False)
class CohortFile:
    """New patients. They are kept as bytes, since each model reads a file by its own rules."""

    source: Source
    reading: Reading
    name: str  # the file's, with a number if an earlier cohort has it too


@dataclass(frozen=True, eq=False)
class KeptUpdate:
    saved: SavedModel
    validation: Predictions  # of the cohort that it was updated on, cross-validated
    learnt: tuple[Dataset, ...]  # the rows of new cohorts that fitted it, or a model it came from

    def repeats(self, other: "KeptUpdate") -> bool:
        """Whether both are the same remedy, from the same model, on the same file."""
        ours, theirs = self.saved.updates[-1], other.saved.updates[-1]
        return all(getattr(ours, key) == getattr(theirs, key) for key in _IDENTITY)

    def unpacked(self) -> "KeptUpdate":
        """With the predictors' values, which a project file leaves out."""
        validation = replace(self.validation, dataset=unpacked_dataset(self.validation.dataset))
        return KeptUpdate(self.saved, validation, tuple(map(unpacked_dataset, self.learnt)))
