"""What a report is written from."""

from dataclasses import dataclass
from functools import cached_property

from ..checks import review
from ..evaluation.breakdown import reportable_columns
from ..explain.card_fit import fit_card
from ..explain.card_validation import validate_card
from ..explain.effects import Effects
from ..explain.stability import stability_of
from ..model.file import Check
from ..present.metrics import Metric, all_named
from ..progress import Progress, silent
from ..project import Project
from ..project_validation import check_up
from ..result import Result
from ..updating.checkup import Appraisal, Checkup
from .card import CardSheet


@dataclass(frozen=True, eq=False)
class Material:
    """What several sections share is worked out once, and only if a section asks for it."""

    result: Result
    project: Project | None = None  # with its other runs, baselines and scores
    model_name: str | None = None  # of a file that holds exactly this model and study
    subgroups: tuple[str, ...] = ()  # columns
    progress: Progress = silent

    @property
    def compares(self) -> bool:
        """Whether there is anything to set against the result."""
        project = self.project
        if project is None or project.update or self.result.predictions is None:
            return False
        others = any(kept is not project.shown for kept in project.runs)
        return bool(others or project.baselines or project.scores)

    @cached_property
    def checkup(self) -> Checkup | None:
        """None without new cohorts."""
        project = self.project
        return check_up(project, self.progress) if project and project.cohort_files else None

    @property
    def on_cohorts(self) -> list[Appraisal]:
        """How the model of the report did on each new cohort."""
        update = self.project and self.project.update
        return self.checkup.of(update.position if update else None) if self.checkup else []

    @cached_property
    def metrics(self) -> list[Metric]:
        return all_named(self.result.metrics, self.result.operating, self.result.event)

    @cached_property
    def checks(self) -> list[Check]:
        return review(self.result)

    @cached_property
    def effects(self) -> Effects:
        result, run = self.result, self.result.run
        stability = stability_of(run, result.picked_round)
        return Effects(result.model, result.focus, run.training if run else None, stability)

    @cached_property
    def card(self) -> CardSheet | None:
        """None without the training rows."""
        result, rows = self.result, self.effects.rows
        if result.run is None or rows is None:
            return None
        size, number = result.study.card_size, result.picked_round
        card, validation = fit_card(rows, size), None
        if held_out := result.assessment:
            validation = validate_card(card, size, result.run, number, held_out, self.progress)
        return CardSheet(card, validation, result, self.checks)


def subgroups_of(project: Project, result: Result) -> tuple[str, ...]:
    """Those that were chosen in the project, as far as the rows on show have them."""
    offered = reportable_columns(result.predictions) if result.predictions else []
    return tuple(name for name in project.subgroups if name in offered)
