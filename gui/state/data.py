"""Opening a table, and changing how it is read, with undo. A refusal changes nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from engine.language import tr
from engine.progress import Progress
from engine.study import DataChoices, Study
from gui.state.change import Change
from gui.state.messages import Remedy

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort
    from gui.state.workspace import Workspace

OPENING = "opening"
_CHANGING = "changing the data"


class Data:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._history: list[DataChoices] = []  # accepted choices, the oldest first
        self._position = 0
        self._aim = 0  # the position once the pending choices are accepted
        self._pending: DataChoices | None = None
        self._confirmed: set[object] | None = None  # None: the study came with its outcome

    @property
    def choices(self) -> DataChoices:
        """The newest choices, even if they are still being applied: build further ones on these."""
        return self._pending or self._workspace.study.data

    @property
    def busy(self) -> bool:
        return any(map(self._workspace.worker.is_busy, (OPENING, _CHANGING)))

    @property
    def can_undo(self) -> bool:
        return self._aim > 0

    @property
    def can_redo(self) -> bool:
        return self._aim < len(self._history) - 1

    @property
    def confirmed(self) -> bool:
        """Whether the user has vouched for this outcome, and for the columns that predict it."""
        return self._confirmed is None or self._question() in self._confirmed

    def confirm(self) -> None:
        if self._confirmed is not None:
            self._confirmed.add(self._question())
            self._workspace.changed.emit(Change.STUDY)

    def _question(self) -> object:
        choices = self._workspace.study.data
        return replace(choices.reading, decimal=None), choices.outcome

    def open(
        self,
        study: Study,
        then: Callable[[], None] | None = None,
        pasted: str | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        """Read the study's table, or the `pasted` cells. Only then is the open work dropped."""

        def opened(cohort: "Cohort") -> None:
            self._workspace.begin(replace(study, data=cohort.choices), cohort)
            if study.data.outcome is None:
                self._confirmed = set()
                self._workspace.changed.emit(Change.STUDY)
            self._workspace.page_wanted.emit("data")
            if then:
                then()

        self._read(OPENING, study.data, None, opened, pasted=pasted, remedy=remedy)

    def edit(self, **fields: Any) -> None:
        """Change fields of the data choices, as one step of undo."""
        self.change(replace(self.choices, **fields))

    def change(
        self,
        choices: DataChoices,
        then: Callable[[], None] | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        """Apply new choices, as one step of undo. `then` follows if they are accepted."""

        def record() -> None:
            accepted = self._workspace.study.data
            if accepted != self._history[self._position]:
                self._position += 1
                self._history[self._position :] = [accepted]

        self._apply(choices, self._position + 1, record, then, remedy)

    def undo(self) -> None:
        if self.can_undo:
            self._go_to(self._aim - 1)

    def redo(self) -> None:
        if self.can_redo:
            self._go_to(self._aim + 1)

    def forget(self) -> None:
        self._workspace.worker.cancel(_CHANGING)
        self._history, self._position, self._aim, self._pending = [], 0, 0, None
        self._confirmed = None

    def _go_to(self, position: int) -> None:
        def arrive() -> None:
            self._position = position

        self._apply(self._history[position], position, arrive)

    def _apply(
        self,
        choices: DataChoices,
        aim: int,
        record: Callable[[], None],
        then: Callable[[], None] | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        workspace = self._workspace
        accepted = False

        def accept(cohort: "Cohort") -> None:
            nonlocal accepted
            accepted = True
            workspace.cohort = cohort
            workspace.study = replace(workspace.study, data=cohort.choices)
            record()

        def ended() -> None:
            self._pending, self._aim = None, self._position
            # After a refusal too, so that the controls go back to what holds.
            workspace.changed.emit(Change.STUDY | Change.COHORT)
            if accepted and then:
                then()

        if workspace.cohort is not None:
            self._history = self._history or [workspace.study.data]
            self._pending, self._aim = choices, aim
            self._read(_CHANGING, choices, workspace.cohort, accept, ended, remedy=remedy)

    def _read(
        self,
        key: str,
        choices: DataChoices,
        previous: "Cohort | None",
        done: "Callable[[Cohort], None]",
        ended: Callable[[], None] | None = None,
        pasted: str | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        def work(progress: Progress) -> "Cohort":
            from engine.tables.cohort import open_cohort
            from engine.tables.source import pasted_source

            sources = [] if pasted is None else [pasted_source(choices.path, pasted)]
            return open_cohort(choices, progress, previous, sources)

        doing = tr("Reading {name}").format(name=Path(choices.path).name)
        self._workspace.messages.clear("refusal")
        refused = partial(self._workspace.messages.refuse, remedy=remedy)
        self._workspace.worker.submit(key, work, done, doing=doing, refused=refused, ended=ended)
