"""What panels know: the store, quick changes to its project, and the jobs that make slow ones."""

import time
from typing import Any

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QObject

from engine.evaluation.predictions import Predictions
from engine.language import tr
from engine.study import Operating
from gui.state.change import Change
from gui.state.checkups import Checkups
from gui.state.comparisons import Comparisons
from gui.state.data import Data
from gui.state.files import Files
from gui.state.store import Store
from gui.state.training import Training

DRAG_SECONDS = 0.6  # changes to the same fields that follow so closely are one step of Undo


class Workspace(Store):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.data = Data(self)
        self.training = Training(self, self.data)
        self.files = Files(self, self.data, self.training)
        self.comparisons = Comparisons(self)
        self.checkups = Checkups(self)
        self._last_move: tuple[object, float] = None, 0.0

    @property
    def can_undo(self) -> bool:
        return bool(self.project.history.past)

    @property
    def can_redo(self) -> bool:
        return bool(self.project.history.future)

    def edit(self, **fields: Any) -> None:
        """Change the study's method, validation, seed or card size."""
        self.apply(self.project.edited(replace(self.study, **fields)))

    def set_operating(self, **fields: Any) -> None:
        """Change fields of the operating point. `point` is up to date on return."""
        # Values that come from a plot are numpy's, which a file cannot hold.
        plain = msgspec.to_builtins(
            replace(self.study.operating, **fields), enc_hook=lambda value: value.item()
        )
        try:
            operating = msgspec.convert(plain, Operating)
        except msgspec.ValidationError:
            self.messages.refuse(tr("That value is out of range, so the earlier one stays."))
            operating = self.study.operating
        (last, then), now = self._last_move, time.monotonic()
        continues = last == (set(fields), id(self.project.history)) and now - then < DRAG_SECONDS
        before, project = (
            self.project,
            self.project.edited(replace(self.study, operating=operating), continues),
        )
        if continues or project is not before:
            self._last_move = (set(fields), id(project.history)), now
        self.apply(project, Change.POINT)

    def set_round(self, number: int | None) -> None:
        """Ask for a round, counted from 1, or for Auto. The result follows in a moment."""
        self.apply(self.project.at_round(number))

    def validate_on(self, external: Predictions | None) -> None:
        """Show how the model on show does on another file; None goes back to its own rows."""
        if self.result:
            self.apply(self.project.validated_on(external, self.result))

    def undo(self) -> None:
        self.apply(self.project.undone())

    def redo(self) -> None:
        self.apply(self.project.redone())
