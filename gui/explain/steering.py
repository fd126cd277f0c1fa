"""Changing what the study asks of one predictor. Each change is one step of Undo."""

from msgspec.structs import replace

from engine.language import tr
from engine.present.steering import DIRECTIONS
from engine.tables.table import Column, level_key
from engine.training.steering import direction_obstacle
from gui.state.workspace import Workspace
from gui.widgets.deliberate import ignore_wheel
from gui.widgets.fields import Choice
from gui.widgets.text import describe


def is_among(name: str, names: tuple[str, ...]) -> bool:
    """A study from the command line has the names as they were typed."""
    return level_key(name) in map(level_key, names)


def marked(name: str, names: tuple[str, ...], wanted: bool) -> tuple[str, ...]:
    return (*(one for one in names if not is_among(name, (one,))), *[name] * wanted)


def direction_of(workspace: Workspace, name: str) -> int:
    method = workspace.study.method
    return is_among(name, method.increasing) - is_among(name, method.decreasing)


class DirectionChoice(Choice[int]):
    """The direction that one predictor is held to, from the next run on."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(DIRECTIONS)
        self._workspace, self._name = workspace, ""
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(self._steer)
        ignore_wheel(self)

    def offer(self, name: str) -> None:
        """It is hidden for a name that is no predictor of the table at hand."""
        cohort, self._name = self._workspace.cohort, name
        dataset = cohort.dataset if cohort else None
        columns: tuple[Column, ...] = dataset.predictors if dataset else ()
        column = next((one for one in columns if one.name == name), None)
        self.setVisible(column is not None)
        if column is None or dataset is None:
            return
        self.set_value(direction_of(self._workspace, name))
        obstacle = direction_obstacle(column, len(dataset.outcome.classes))
        self.setEnabled(obstacle is None or self.value() != 0)
        advice = tr(
            "Hold the model to what you know: as this predictor rises, the risk of every case may "
            "only rise, or only fall. It takes effect when you train again."
        )
        describe(self, tr("Direction"), obstacle or advice)

    def _steer(self) -> None:
        method, name, direction = self._workspace.study.method, self._name, self.value()
        if direction != direction_of(self._workspace, name):
            increasing = marked(name, method.increasing, direction > 0)
            decreasing = marked(name, method.decreasing, direction < 0)
            self._workspace.edit(
                method=replace(method, increasing=increasing, decreasing=decreasing)
            )
