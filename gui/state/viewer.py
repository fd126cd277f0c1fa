"""The model as it stands at the chosen round, the rows that judge it, and the operating point."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from msgspec import structs

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.costs import cost_cutoff
from engine.evaluation.judged import Judged
from engine.model.file import SavedModel
from engine.progress import Progress
from engine.study import Operating
from gui.state.change import Change

if TYPE_CHECKING:
    from engine.model.model import Model
    from engine.training.run import Run
    from gui.state.workspace import Workspace

_VIEWING = "viewing"


@dataclass(frozen=True, eq=False)
class View:
    """Everything here belongs together, so a panel that reads only the view is never torn."""

    run: "Run | None"  # None for a model that was opened without its data
    model: "Model"  # as it stood at the round
    chosen_round: int | None  # as it was asked for; None is Auto
    judged: Judged | None
    assessment: Assessment | None
    external: bool  # `judged` is another file, on which the frozen model is being validated
    fallback: Assessment | None  # the training rows, if a rule needs rows and none are judged

    @property
    def round(self) -> int:
        return len(self.model.rounds)


def _cutoff_rule(operating: Operating) -> tuple[object, ...]:
    return operating.source, operating.required, operating.cutoff, operating.prevalence


class Viewer:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._saved_model: Model | None = None
        self._external: Judged | None = None
        # Away from the rows that it was picked on, a cut-off stays put until its rule is changed.
        self._frozen: tuple[tuple[object, ...], float] | None = None
        self._outdated = False

    @property
    def busy(self) -> bool:
        return self._workspace.worker.is_busy(_VIEWING)

    @property
    def last_round(self) -> int:
        """How far the round can go; 0 when it cannot be moved."""
        run = self._workspace.run
        return len(run.model.rounds) if run else 0

    @property
    def cutoff(self) -> float:
        """The risk from which a case is called, with or without judged rows."""
        point, operating = self._workspace.point, self._workspace.study.operating
        if point:
            return point.cutoff
        if (frozen := self._frozen_cutoff()) is not None:
            return frozen
        if (view := self._workspace.view) and view.fallback:
            return view.fallback.point(operating).cutoff
        return operating.cutoff if operating.source == "hand" else cost_cutoff(operating)

    def set_round(self, number: int | None) -> None:
        """Ask for a round, counted from 1, or for Auto. The view follows in a moment."""
        if not self.last_round:
            return
        number = None if number is None else max(1, min(int(number), self.last_round))
        if number != self._workspace.round:
            self._workspace.round = number
            self.judge_on(None)
            self._workspace.changed.emit(Change.ROUND)

    def show_saved(self, saved: SavedModel) -> None:
        """Show a model that has no run behind it."""
        self._saved_model = saved.model
        self._frozen = _cutoff_rule(saved.study.operating), saved.cutoff
        self.update()

    def rejoin(self) -> None:
        """The saved model has its run again."""
        self._saved_model = None
        if self._external is None:
            self._frozen = None

    def judge_on(self, external: Judged | None) -> None:
        """Show how the model on show does on another file; None goes back to its own rows."""
        if self._saved_model is None:
            rule = _cutoff_rule(self._workspace.study.operating)
            self._frozen = None if external is None else (rule, self.cutoff)
        if external is not self._external:
            self._workspace.worker.cancel(_VIEWING)
        self._external = external
        self.update()

    def follow_operating(self, refocus: bool) -> None:
        if refocus:
            self.update()
        self._workspace.point = self._point()
        self._workspace.changed.emit(Change.POINT)

    def update(self) -> None:
        """Work out the view anew. One under way is finished first, so that a drag shows frames."""
        self._outdated = self.busy
        workspace = self._workspace
        run, number, external = workspace.run, workspace.round, self._external
        saved, operating = self._saved_model, workspace.study.operating
        if self._outdated or (run is None and saved is None):
            return

        def work(_progress: Progress) -> View:
            model = run.model_at(number) if run else saved
            assert model is not None
            # Judging every snapshot of a growing run would take the processor from training.
            judged = external or (run.judged_at(number) if run and run.finished else None)
            assessment = Assessment(judged, operating.focus) if judged else None
            if assessment:  # or else the first panel to ask would work these out on the GUI thread
                _ = assessment.table.hull, assessment.table.drawn, assessment.table.auc
            fallback = None
            if run and run.finished and not judged and operating.source not in ("costs", "hand"):
                fallback = Assessment(run.training_at(number), operating.focus)
            return View(run, model, number, judged, assessment, external is not None, fallback)

        workspace.worker.submit(_VIEWING, work, self._show, ended=self._catch_up)

    def forget(self) -> None:
        workspace = self._workspace
        workspace.worker.cancel(_VIEWING)
        workspace.round = workspace.view = workspace.point = None
        self._saved_model = self._external = self._frozen = None

    def _show(self, view: View) -> None:
        self._workspace.view = view
        self._workspace.point = self._point()
        self._workspace.changed.emit(Change.VIEW | Change.POINT)

    def _catch_up(self) -> None:
        if self._outdated:
            self.update()

    def _point(self) -> Point | None:
        view, operating = self._workspace.view, self._workspace.study.operating
        if view is None or view.assessment is None:
            return None
        frozen = self._frozen_cutoff()
        if frozen is None:
            return view.assessment.point(operating)
        point = view.assessment.point(structs.replace(operating, source="hand", cutoff=frozen))
        return replace(point, operating=operating, exploratory=False)

    def _frozen_cutoff(self) -> float | None:
        operating = self._workspace.study.operating
        if self._frozen is None or operating.source == "costs":
            return None
        rule, cutoff = self._frozen
        return cutoff if rule == _cutoff_rule(operating) else None
