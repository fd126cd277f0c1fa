"""A model with its evidence and its cut-off: what the window, commands and exports all read."""

from dataclasses import dataclass, replace
from functools import cached_property

from msgspec import structs

from .evaluation.assessment import Assessment, Point, focus_class
from .evaluation.costs import cost_cutoff
from .evaluation.estimate import Estimates
from .evaluation.metrics import headline
from .evaluation.predictions import Predictions
from .model.file import SavedModel, Update
from .model.model import Model
from .study import Operating, Role, Study
from .tables.labelling import names_of_held_values, shareable_names
from .tables.sharing import with_hidden_values
from .training.rebalance import training_cost
from .training.run import Run

_OF_THE_RISKS = ("auc", "average_precision", "cost_area", "log_loss", "brier")


@dataclass(frozen=True, eq=False)
class Result:
    """It has a `run` or, for a model file whose data is not at hand, only what was `saved`."""

    study: Study  # as it was trained, with the operating point and card size of now
    model: Model  # as it stood at the round
    picked_round: int | None  # None is Auto
    run: Run | None = None
    saved: SavedModel | None = None
    assessment: Assessment | None = None  # of the validation rows, or of another file
    external: bool = False  # it is of another file
    training: Assessment | None = None  # of the training rows, where they stand in for it
    frozen_cutoff: float | None = None  # picked on other rows than these; it overrides the rule
    validation: Predictions | None = None  # an updated model's own rows, whichever are on show
    tried: int = 1  # how many runs were validated on this outcome, this one among them

    def at(self, operating: Operating, card_size: int, frozen_cutoff: float | None) -> "Result":
        """The same evidence at another operating point of the same focus class. This is quick."""
        study = structs.replace(self.study, operating=operating, card_size=card_size)
        if (study, frozen_cutoff) == (self.study, self.frozen_cutoff):
            return self  # with the metrics that it has worked out
        return replace(self, study=study, frozen_cutoff=frozen_cutoff)

    @property
    def operating(self) -> Operating:
        return self.study.operating

    @property
    def round(self) -> int:
        return len(self.model.rounds)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.outcome.classes

    @property
    def focus(self) -> int:
        return focus_class(len(self.classes), self.operating.focus)

    @property
    def event(self) -> str:
        return self.classes[self.focus]

    @property
    def predictions(self) -> Predictions | None:
        return self.assessment.predictions if self.assessment else None

    @cached_property
    def cutoff(self) -> float:
        """The risk from which a case is predicted positive, for every page and file."""
        operating, rows = self.operating, self.assessment or self.training
        if self._frozen is not None:
            return self._frozen
        if rows:
            return rows.point(operating).cutoff
        return operating.cutoff if operating.source == "hand" else cost_cutoff(operating)

    @cached_property
    def point(self) -> Point | None:
        return self.assessment.point(self.operating, self._frozen) if self.assessment else None

    def point_on(self, rows: Assessment) -> Point:
        """The result's own cut-off, on any rows."""
        return (
            self.point
            if self.point and rows is self.assessment
            else rows.point(self.operating, self.cutoff)
        )

    @property
    def portable_operating(self) -> Operating:
        """What keeps this cut-off once another file is left. One picked there becomes "by hand"."""
        if not self.external or self.operating.source == "costs" or self._frozen is not None:
            return self.operating
        return structs.replace(self.operating, source="hand", cutoff=self.cutoff)

    @property
    def _frozen(self) -> float | None:
        return None if self.operating.source == "costs" else self.frozen_cutoff

    @property
    def exploratory(self) -> bool:
        """Whether the round or the cut-off was picked with results in view."""
        if self.operating.source != "costs":
            return True
        if self.run:
            return self.run.is_exploratory(self.picked_round)
        return bool(self.saved and self.saved.exploratory)

    @property
    def updates(self) -> tuple[Update, ...]:
        """The steps from the model that was developed to this one."""
        return self.saved.updates if self.saved else ()

    @property
    def training_rows(self) -> int:
        return self.saved.training_rows if self.saved else len(self.run.training) if self.run else 0

    @property
    def validated_on(self) -> str | None:
        if self.predictions:
            return self.predictions.description
        return self.saved.validation.description if self.saved and self.saved.validation else None

    @cached_property
    def public_study(self) -> Study:
        """As it may be shared: with no filter, label or mapped value that could name a patient."""
        study = structs.replace(
            self.study, operating=structs.replace(self.operating, focus=self.focus)
        )
        if self.run is None:
            names = names_of_held_values(study.names, self.model.columns)
            return structs.replace(study, names=names)
        names = shareable_names(study.names, self.run.training, self.model.columns)
        data = with_hidden_values(self.run.cohort.shareable_choices(), self.run.cohort)
        return structs.replace(study, data=data, names=names)

    @property
    def roles(self) -> dict[str, Role]:
        """The columns that are the group, the weight and the count."""
        if self.run:
            roles = {name: one.role for name, one in self.run.cohort.roles.items()}
        else:
            chosen = {name: one.role for name, one in self.study.data.columns.items() if one.role}
            roles = chosen | ((self.saved and self.saved.roles) or {})
        return {name: role for name, role in roles.items() if role in ("group", "weight", "count")}

    @property
    def hashes(self) -> tuple[str | None, str | None]:
        """Of the data and the test file, as they were read. Pasted cells came from no file."""
        if self.saved:
            return self.saved.data_sha256, self.saved.test_sha256
        sources = self.run.cohort.sources if self.run else ()
        data, test, *_ = *(None if one.pasted else one.sha256 for one in sources), None, None
        return data, test

    @cached_property
    def metrics(self) -> Estimates:
        """With intervals, so it is slow. Without rows, those of the saved ones that still hold."""
        if self.assessment and self.point:
            return headline(self.assessment, self.point)
        if not (self.saved and self.saved.validation):
            return {}
        stored, then = self.saved.validation.metrics, self.saved.study.operating
        if (then.ungrouped, self.saved.cutoff) == (self.operating.ungrouped, self.cutoff):
            return stored
        lasting = _OF_THE_RISKS if then.focus == self.operating.focus else ()
        return {key: one for key, one in stored.items() if key.removeprefix("class_") in lasting}

    @cached_property
    def withheld(self) -> frozenset[str]:
        """The predictors whose values no effect, card or report shows.

        A median or a cut of a date can be one patient's birthday.
        """
        if self.run is None:
            return frozenset(self.saved.withheld if self.saved else ())
        roles = self.run.cohort.roles
        return frozenset(
            column.name
            for column in self.run.training.predictors
            if column.kind in ("date", "text")
            or (column.name in roles and roles[column.name].identifies)
        )


def result_of(
    source: Run | SavedModel,
    picked_round: int | None = None,
    external: Predictions | None = None,
    operating: Operating | None = None,
    validation: Predictions | None = None,
) -> Result:
    """At the source's own operating point, unless another is given. Slow: it scores rows.

    `validation` holds an updated model's own validation rows, which it has in place of a run.
    """
    study = source.study
    if study.method.rebalance == "cost":
        # The costs may move, but those that weighted the training are part of the method.
        method = structs.replace(study.method, training_cost=training_cost(study))
        study = structs.replace(study, method=method)
    study = structs.replace(study, operating=operating or study.operating)
    focus = study.operating.focus
    if isinstance(source, SavedModel):
        frozen = None if validation else source.cutoff
        result = Result(
            study, source.model, source.picked_round, saved=source, frozen_cutoff=frozen
        )
        rows = external or validation
    else:
        result = Result(study, source.model_at(picked_round), picked_round, source)
        # Validating every snapshot of a growing run would take the processor from training.
        rows = external or (source.validation_at(picked_round) if source.finished else None)
        if source.finished and rows is None:
            result = replace(result, training=Assessment(source.training_at(picked_round), focus))
    assessment = Assessment(rows, focus) if rows else None
    return replace(
        result, assessment=assessment, external=external is not None, validation=validation
    )
