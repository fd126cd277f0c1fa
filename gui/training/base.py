"""What the page's panels share: the class on show, and work that keeps up with the round."""

from collections.abc import Callable
from typing import TypeVar

from engine.language import tr
from engine.model.model import Model, boosted_classes
from engine.result import Result
from engine.teaching.lesson import lesson_of
from engine.teaching.round_state import RoundState
from gui.state.needs import Need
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
    def result(self) -> Result:
        assert self.workspace.result is not None
        return self.workspace.result

    @property
    def whole_model(self) -> Model:
        """With the rounds after the one on show, too."""
        return self.result.run.model if self.result.run else self.result.model

    @property
    def number(self) -> int:
        """The round that is asked for, which the result may not have reached yet."""
        return min(self.workspace.round or self.result.round, len(self.whole_model.rounds))

    @property
    def booster(self) -> int:
        return boosted_classes(len(self.result.classes)).index(self.result.focus)

    def work_out(self, work: Callable[[], T], draw: Callable[[T], None]) -> None:
        """Work that is under way is finished and drawn first, so that a drag shows frames."""

        # All the snapshots of one run share its plan.
        source = self.result.run.plan if self.result.run else self.result.model
        if source is not self._drawn_from:
            self._vacate(tr("One moment…"))  # or another run's picture would pass for this one's

        def done(found: T) -> None:
            self._drawn_from = source
            self._faces.setCurrentIndex(1)
            draw(found)
            if self._behind:
                self.redraw()

        self._behind = self.workspace.worker.is_busy(id(self))
        if not self._behind:
            self.compute(lambda _progress: work(), done)


class RoundPanel(TrainingPanel):
    """Shows the round on show, on the rows that it was trained on."""

    needs = Need.RUN

    def __init__(self, workspace: Workspace, title: str, explanation: str) -> None:
        super().__init__(workspace, title, explanation)
        self.caveat = label(look="warning", wrap=True)

    def study_round(
        self, work: Callable[[RoundState], T], draw: Callable[[RoundState, T], None]
    ) -> None:
        run, number, booster = self.result.run, self.result.round, self.booster
        assert run is not None

        def studied() -> tuple[RoundState, T, str]:
            state = lesson_of(run).kept(RoundState, number, booster)
            return state, work(state), state.lesson.caveat

        def done(studied: tuple[RoundState, T, str]) -> None:
            state, found, caveat = studied
            self.caveat.setText(caveat)
            if self.caveat.parent():
                self.caveat.setVisible(bool(caveat))
            draw(state, found)

        self.work_out(studied, done)


def side_colours(state: RoundState) -> tuple[Colour, Colour]:
    """Of the rest, and of the booster's own class."""
    many = len(state.model.outcome.classes) > 2
    return Colour.REFERENCE if many else series_colour(0), series_colour(state.own_class)


def round_title(number: int, text: str) -> str:
    return tr("Round {number:,}: {text}").format(number=number, text=text)
