"""What the page's panels share: the class on show, and work that keeps up with the round."""

from collections.abc import Callable
from typing import TypeVar

from engine.evaluation.assessment import focus_class
from engine.language import tr
from engine.model.model import Model, boosted_classes
from engine.teaching.lesson import lesson_of
from engine.teaching.moment import Moment
from gui.state.needs import Need
from gui.state.viewer import View
from gui.state.workspace import Workspace
from gui.theme import Colour, series_colour
from gui.widgets.panel import Panel
from gui.widgets.text import label

T = TypeVar("T")


class TrainingPanel(Panel):
    needs = Need.MODEL

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self._behind = False
        self._drawn_from: object = None

    @property
    def view(self) -> View:
        assert self.workspace.view is not None
        return self.workspace.view

    @property
    def whole_model(self) -> Model:
        """With the rounds after the one on show, too."""
        return self.view.run.model if self.view.run else self.view.model

    @property
    def booster(self) -> int:
        classes = len(self.view.model.outcome.classes)
        focus = focus_class(classes, self.workspace.study.operating.focus)
        return boosted_classes(classes).index(focus)

    def work_out(self, work: Callable[[], T], draw: Callable[[T], None]) -> None:
        """Work that is under way is finished and drawn first, so that a drag shows frames."""

        # All the snapshots of one run share its plan.
        source = self.view.run.plan if self.view.run else self.view.model
        if source is not self._drawn_from:
            self._vacate(tr("One moment…"))  # or another run's picture would pass for this one's

        def done(result: T) -> None:
            self._drawn_from = source
            self._faces.setCurrentIndex(1)
            draw(result)
            if self._behind:
                self.redraw()

        self._behind = self.workspace.worker.is_busy(id(self))
        if not self._behind:
            self.compute(lambda _progress: work(), done)


class MomentPanel(TrainingPanel):
    """Shows the round on show, on the rows that it was trained on."""

    needs = Need.RUN

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self.caveat = label(look="warning", wrap=True)

    def study_moment(self, work: Callable[[Moment], T], draw: Callable[[Moment, T], None]) -> None:
        run, number, booster = self.view.run, self.view.round, self.booster
        assert run is not None

        def studied() -> tuple[Moment, T, str]:
            moment = lesson_of(run).kept(Moment, number, booster)
            return moment, work(moment), moment.lesson.caveat

        def done(result: tuple[Moment, T, str]) -> None:
            moment, found, caveat = result
            self.caveat.setText(caveat)
            if self.caveat.parent():
                self.caveat.setVisible(bool(caveat))
            draw(moment, found)

        self.work_out(studied, done)


def side_colours(moment: Moment) -> tuple[Colour, Colour]:
    """Of the rest, and of the booster's own class."""
    many = len(moment.model.outcome.classes) > 2
    return Colour.REFERENCE if many else series_colour(0), series_colour(moment.own_class)


def round_title(number: int, text: str) -> str:
    return tr("Round {number:,}: {text}").format(number=number, text=text)
