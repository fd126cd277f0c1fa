"""What a report is about."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from msgspec import structs

from ..evaluation.assessment import Assessment, Point, focus_class
from ..evaluation.judged import Judged
from ..model.explaining.effect_words import identifiers
from ..model.explaining.effects import Effects
from ..model.file import SavedModel
from ..training.run import Run


@dataclass(frozen=True, eq=False)
class Subject:
    saved: SavedModel  # the model at its round, with the study and the cut-off
    run: Run | None = None  # None: there is only what the model file holds
    external: Judged | None = None  # another file, which takes the place of the held-out rows
    model_name: str | None = None  # of a file that holds exactly this model and study

    @property
    def classes(self) -> tuple[str, ...]:
        return self.saved.model.outcome.classes

    @property
    def focus(self) -> int:
        return focus_class(len(self.classes), self.saved.study.operating.focus)

    @property
    def event(self) -> str:
        return self.classes[self.focus]

    @cached_property
    def assessment(self) -> Assessment | None:
        judged = self.external or (self.run and self.run.judged_at(self.saved.picked_round))
        return Assessment(judged, self.focus) if judged else None

    @cached_property
    def point(self) -> Point | None:
        """The model's own cut-off on the judged rows, whichever rows it was picked on."""
        if self.assessment is None:
            return None
        operating = self.saved.study.operating
        if self.external is None or operating.source == "costs":
            return self.assessment.point(operating)
        pinned = structs.replace(operating, source="hand", cutoff=self.saved.cutoff)
        return replace(self.assessment.point(pinned), operating=operating)

    @cached_property
    def effects(self) -> Effects:
        return Effects(self.saved.model, self.focus, self.run.training if self.run else None)

    @cached_property
    def identifiers(self) -> set[str]:
        """Without the data, any column that the analyst forced in could be one."""
        if self.run:
            return identifiers(self.run.cohort)
        choices = self.saved.study.data.columns
        return {name for name, choice in choices.items() if choice.role == "predictor"}

    @property
    def judged_on(self) -> str | None:
        if self.assessment:
            return self.assessment.judged.description
        return self.saved.validation.description if self.saved.validation else None


def file_name(path: str) -> str:
    """Without its folders, which could name the user or a patient."""
    return PurePath(path).name
