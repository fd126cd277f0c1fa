"""A table, a study, its runs and its comparisons. Every change of state is a method here.

A project is immutable: each method gives a new one. Only `result` is slow.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from .arrays import Floats
from .comparing.baselines import Baseline
from .comparing.entries import Score
from .evaluation.predictions import Predictions
from .history import Choices, History
from .model.file import SavedModel
from .result import Result, result_of
from .study import Operating, Reading, Study
from .tables.cohort import Cohort
from .tables.source import Source
from .training.packing import packed, packed_dataset, unpacked
from .training.relabel import relabelled
from .training.repeats import is_out_of_date, repeats, repeats_but_for_size
from .training.run import Run
from .updating.records import CohortFile, KeptUpdate


@dataclass(frozen=True, eq=False)
class KeptRun:
    """Every run is kept. All but the one on show are packed, so that they take little memory."""

    run: Run
    round: int | None = None  # None is Auto
    name: str = ""  # the user's; without one, it is named by its settings
    updates: tuple[KeptUpdate, ...] = ()

    @cached_property
    def validation(self) -> Predictions | None:
        rows = unpacked(self.run).validation_at(self.round)
        return rows and replace(rows, dataset=packed_dataset(rows.dataset))


class FrozenCutoff(NamedTuple):
    """A cut-off from other rows than those on show. It stays put until its rule is changed."""

    operating: Operating
    cutoff: float


class UpdateOnShow(NamedTuple):
    """With what the frozen model gets back when it is shown again."""

    position: int
    prevalence: float | None
    frozen: FrozenCutoff | None


@dataclass(frozen=True, eq=False)
class Project:
    study: Study = field(default_factory=Study)  # as the user wants it; `cohort` follows
    sources: tuple[Source, ...] = ()  # the bytes of its files
    cohort: Cohort | None = None
    # The readings and outcomes that the user has vouched for. None: the study came with its own.
    confirmations: tuple[tuple[Reading, str | None], ...] | None = None
    runs: tuple[KeptRun, ...] = ()
    current: int | None = None  # the run on show; None shows `imported`
    imported: SavedModel | None = None  # a model file whose run is not at hand
    imported_updates: tuple[KeptUpdate, ...] = ()
    update: UpdateOnShow | None = None  # one of `updates`, in place of the model that it came from
    cohort_files: tuple[CohortFile, ...] = ()  # of new patients
    external: Predictions | None = None  # one of those cohorts, in place of the validation rows
    frozen: FrozenCutoff | None = None
    baselines: tuple[Baseline, ...] = ()
    baseline_risks: dict[Baseline, Floats] = field(default_factory=dict)  # for the rows on show
    scores: tuple[Score, ...] = ()
    subgroups: tuple[str, ...] = ()  # the columns by which the report breaks performance down
    # The rest is not saved. While a run grows, it hides the one on show and replaces nothing.
    training: bool = False
    growing: KeptRun | None = None
    history: History = field(default_factory=History)

    @classmethod
    def of_table(cls, study: Study, cohort: Cohort) -> "Project":
        asks = study.data.outcome is None
        study = structs.replace(study, data=cohort.choices)
        return cls(study, cohort.sources, cohort, confirmations=() if asks else None)

    @classmethod
    def of_model(cls, saved: SavedModel, cohort: Cohort | None) -> "Project":
        project = cls.of_table(saved.study, cohort) if cohort else cls(saved.study)
        return replace(
            project, imported=saved, frozen=FrozenCutoff(saved.study.operating, saved.cutoff)
        )

    @property
    def kept(self) -> KeptRun | None:
        """The run that is on show, or whose update is."""
        return None if self.current is None else self.runs[self.current]

    @property
    def shown(self) -> KeptRun | None:
        if self.training:
            return self.growing
        return None if self.update else self.kept

    @property
    def updates(self) -> tuple[KeptUpdate, ...]:
        """Those of the current run, or else of the imported model."""
        return self.kept.updates if self.kept else self.imported_updates

    @property
    def shown_update(self) -> KeptUpdate | None:
        return self.updates[self.update.position] if self.update and not self.training else None

    @property
    def round(self) -> int | None:
        """As it was asked for; None is Auto."""
        return self.shown.round if self.shown else None

    @property
    def source(self) -> Run | SavedModel | None:
        """What the model on show comes from."""
        if self.shown_update:
            return self.shown_update.saved
        return self.shown.run if self.shown else None if self.training else self.imported

    @property
    def frozen_cutoff(self) -> float | None:
        if self.training or self.frozen is None:
            return None
        rule, then = map(_cutoff_rule, (self.study.operating, self.frozen.operating))
        return self.frozen.cutoff if rule == then else None

    @property
    def cohort_is_due(self) -> bool:
        """Whether the data choices have changed since the cohort was made."""
        cohort = self.cohort
        return cohort is not None and (cohort.choices, cohort.sources) != (
            self.study.data,
            self.sources,
        )

    @property
    def confirmed(self) -> bool:
        return self.confirmations is None or self._question in self.confirmations

    @property
    def stale(self) -> bool:
        """Whether training again would give another run than the one on show."""
        return self.shown is not None and is_out_of_date(self.shown.run, self.study, self.sources)

    @property
    def work(self) -> tuple[object, ...]:
        """Equal for two projects if saving the one leaves nothing of the other unsaved."""
        runs = [(kept.run.model, kept.round, kept.name, kept.updates) for kept in self.runs]
        findings = [(kept.run.refits, kept.run.size_curve) for kept in self.runs]
        evidence = self.current, self.imported, self.external, self.baselines, self.scores
        later = self.cohort_files, self.imported_updates, self.update
        return self.study, self.sources, runs, findings, *evidence, *later, self.subgroups

    def result(self) -> Result | None:
        """The model on show, with its evidence and cut-off. This is slow."""
        if (source := self.source) is None:
            return None
        external = None if self.training else self.external
        own = self.shown_update.validation if self.shown_update else None
        return self.applied_to(result_of(source, self.round, external, self.study.operating, own))

    def applied_to(self, result: Result) -> Result:
        result = result.at(self.study.operating, self.study.card_size, self.frozen_cutoff)
        runs, outcome = (kept.run for kept in self.runs), result.model.outcome.name
        tried = sum(len(run.test_errors) > 0 and run.model.outcome.name == outcome for run in runs)
        tried = max(tried, 1) if result.run else 1
        return result if tried == result.tried else replace(result, tried=tried)

    # The study

    def edited(self, study: Study, continues: bool = False) -> "Project":
        """One step of Undo, or more of the last step if it `continues` a drag."""
        data, before = study.data, self.study
        if not data.guarded and data != before.data:  # it is no longer the study that was stated
            data = structs.replace(
                data, guarded=True, guess_missing_codes=study.method.preset != "textbook"
            )
        if study.method.preset != before.method.preset:
            data = structs.replace(data, guess_missing_codes=study.method.preset != "textbook")
        study = structs.replace(study, data=data)
        if study == before:
            return self
        return replace(
            self,
            study=study,
            history=self.history if continues else self.history.after(self._choices),
        )

    def labelled(self) -> "Project":
        """With the study's names on every table, run and model, whenever those were made."""
        names, runs = self.study.names, (*self.runs, self.growing)
        held = [kept.run.study.names for kept in runs if kept]
        held += [self.cohort.names] if self.cohort else []
        held += [self.imported.study.names] if self.imported else []
        held += [update.saved.study.names for update in self.updates]
        return self if all(each == names for each in held) else relabelled(self, names)

    def undone(self) -> "Project":
        return self._at(*self.history.back(self._choices)) if self.history.past else self

    def redone(self) -> "Project":
        return self._at(*self.history.forward(self._choices)) if self.history.future else self

    def with_cohort(self, cohort: Cohort) -> "Project":
        """The data choices become the cohort's. Given the cohort it has, it drops refused ones."""
        choices = Choices(structs.replace(self.study, data=cohort.choices), cohort.sources)
        return replace(self._at(choices, self.history.without_repeat(choices)), cohort=cohort)

    def reloaded(self, cohort: Cohort) -> "Project":
        """With the files as they are now, as one step of Undo."""
        return replace(self, history=self.history.after(self._choices)).with_cohort(cohort)

    def with_confirmation(self) -> "Project":
        return (
            self
            if self.confirmed
            else replace(self, confirmations=(*(self.confirmations or ()), self._question))
        )

    # Runs

    def begun_training(self) -> "Project":
        return replace(self, training=True, growing=None)

    def grown(self, run: Run) -> "Project":
        return replace(self, growing=KeptRun(run, self.round))

    def ended_training(self) -> "Project":
        """An unfinished run leaves all as it was. One that repeats a kept run replaces it."""
        project, new = replace(self, training=False, growing=None), self.growing
        if new is None or not new.run.finished:
            return project
        for kept in self.runs:  # a curve over all limits holds whichever is set
            if kept.run.size_curve and repeats_but_for_size(new.run, kept.run):
                new = replace(new, run=replace(new.run, size_curve=kept.run.size_curve))
        same = (at for at, kept in enumerate(self.runs) if repeats(new.run, kept.run))
        if (position := next(same, None)) is not None:
            old = self.runs[position]
            new = replace(new, run=replace(new.run, refits=old.run.refits))
            return project._showing(position, replace(new, name=old.name, updates=old.updates))
        return project._showing(len(self.runs), new)

    def rejoined(self, run: Run, round_number: int | None, cutoff: float | None) -> "Project":
        """The imported model has its run again. Give the saved `cutoff` if the run's differs."""
        kept = KeptRun(run, round_number, updates=self.imported_updates)
        project = replace(self, imported=None, imported_updates=())._showing(len(self.runs), kept)
        if self.imported and self.imported.study.data == self.study.data:
            project = project.with_cohort(run.cohort)
        frozen = self.frozen if cutoff is not None or self.external else None
        return replace(project, external=self.external, frozen=frozen)

    def brought_back(self, kept: KeptRun, run: Run) -> "Project":
        """Show a kept run, given unpacked, with the settings and the data that made it."""
        now = self.study
        study = structs.replace(
            run.study, operating=now.operating, card_size=now.card_size, names=now.names
        )
        project = replace(self, study=study, history=self.history.after(self._choices))
        return project._showing(self.runs.index(kept), replace(kept, run=run)).with_cohort(
            run.cohort
        )

    def showing_imported(self) -> "Project":
        assert self.imported is not None
        frozen = FrozenCutoff(self.imported.study.operating, self.imported.cutoff)
        return replace(self._showing(None), frozen=frozen)

    def at_round(self, number: int | None) -> "Project":
        """Counted from 1; None is Auto. Another file's risks were those of the earlier round."""
        if (shown := self.shown) is None:
            return self
        number = None if number is None else max(1, min(int(number), len(shown.run.model.rounds)))
        if number == shown.round:
            return self
        if self.training:
            return replace(self, growing=replace(shown, round=number))
        project = self._showing(self.current, replace(shown, round=number))
        return project if self.external else replace(project, baseline_risks=self.baseline_risks)

    def renamed(self, kept: KeptRun, name: str) -> "Project":
        return replace(
            self, runs=tuple(replace(kept, name=name) if one is kept else one for one in self.runs)
        )

    def without_run(self, kept: KeptRun) -> "Project":
        """Any run but the one on show."""
        shown = self.kept
        runs = tuple(one for one in self.runs if one is not kept or one is shown)
        return replace(self, runs=runs, current=None if shown is None else runs.index(shown))

    # New cohorts and updates

    def with_cohort_files(self, files: tuple[CohortFile, ...]) -> "Project":
        return replace(self, cohort_files=files)

    def showing_update(self, position: int | None) -> "Project":
        """None goes back to the frozen model. An update has its own level, and no prevalence."""
        if position == (self.update.position if self.update else None):
            return self
        operating = self.study.operating
        aside = self.update or UpdateOnShow(0, operating.prevalence, self.frozen)
        back = position is None
        operating = structs.replace(operating, prevalence=aside.prevalence if back else None)
        return replace(
            self,
            study=structs.replace(self.study, operating=operating),
            # An earlier step would bring the other model's prevalence to this one.
            history=self.history if operating == self.study.operating else History(),
            update=None if position is None else aside._replace(position=position),
            frozen=aside.frozen if back else None,
            external=None,
            baseline_risks={},
        )

    # Other evidence

    def validated_on(self, external: Predictions | None, result: Result) -> "Project":
        """Set another file in place of the validation rows, or leave it. The cut-off stays."""
        operating = result.portable_operating
        without_rows = self.source is self.imported  # so its rule could not pick it again
        frozen = FrozenCutoff(operating, result.cutoff) if external or without_rows else None
        project = self.edited(structs.replace(self.study, operating=operating))
        external = relabelled(external, self.study.names)
        return replace(project, external=external, frozen=frozen, baseline_risks={})

    def comparing(self, baselines: tuple[Baseline, ...], scores: tuple[Score, ...]) -> "Project":
        return replace(self, baselines=baselines, scores=scores)

    def with_subgroups(self, columns: tuple[str, ...]) -> "Project":
        return replace(self, subgroups=columns)

    def with_baseline_risks(self, risks: dict[Baseline, Floats]) -> "Project":
        return replace(self, baseline_risks=risks)

    @property
    def _choices(self) -> Choices:
        return Choices(self.study, self.sources)

    @property
    def _question(self) -> tuple[Reading, str | None]:
        data = self.cohort.choices if self.cohort else self.study.data
        return structs.replace(data.reading, decimal=None), data.outcome

    def _at(self, choices: Choices, history: History) -> "Project":
        return replace(self, study=choices.study, sources=choices.sources, history=history)

    def _showing(self, position: int | None, kept: KeptRun | None = None) -> "Project":
        """Put `kept` at a position, and pack the run that was on show."""
        runs = list(self.runs)
        if self.current not in (None, position):
            assert self.current is not None
            runs[self.current] = replace(runs[self.current], run=packed(runs[self.current].run))
        if position is not None and kept:
            runs[position : position + 1] = [kept]
        project = replace(self.showing_update(None), runs=tuple(runs), current=position)
        return replace(project, external=None, frozen=None, baseline_risks={})


def _cutoff_rule(operating: Operating) -> tuple[object, ...]:
    return (
        operating.source,
        operating.required,
        operating.cutoff,
        operating.prevalence,
        operating.focus,
    )
