"""The columns as the page's panels share them: which one is picked, and their profiles."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from engine.progress import Progress
from gui.state.change import Change
from gui.state.workspace import Workspace

if TYPE_CHECKING:
    from engine.tables.profile import Profile

BATCH = 40  # columns; about a screenful


class Profiles(QObject):
    """Works out only the profiles that are asked for, which are those on screen."""

    arrived = Signal()
    picked = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._picked: str | None = None
        self._several: list[str] = []
        self._known: dict[int, Profile] = {}
        self._wanted: list[int] = []  # the latest last
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        workspace.changed.connect(self._forget)

    @property
    def current(self) -> int:
        """The position of the picked column; at first, of the outcome."""
        cohort = self._workspace.cohort
        assert cohort is not None
        name = self._picked if self._picked in cohort.roles else cohort.choices.outcome
        return cohort.table.names.index(name) if name else 0

    @property
    def selected(self) -> list[str]:
        """The names of the picked column and of any that were picked along with it."""
        cohort = self._workspace.cohort
        assert cohort is not None
        several = [name for name in self._several if name in cohort.roles]
        return several if self._picked in several else [cohort.table.columns[self.current].name]

    def pick(self, position: int) -> None:
        if position >= 0:
            self.pick_several([position])

    def pick_several(self, positions: list[int]) -> None:
        """The first is the one on show."""
        if cohort := self._workspace.cohort:
            self._several = [cohort.table.columns[position].name for position in positions]
            self._picked = self._several[0]
            self.picked.emit()

    def get(self, position: int) -> "Profile | None":
        """None until it is worked out; `arrived` then follows."""
        if position not in self._known:
            others = [each for each in self._wanted[1 - BATCH :] if each != position]
            self._wanted = [*others, position]
            self._soon.start()
        return self._known.get(position)

    def _fetch(self) -> None:
        cohort, worker = self._workspace.cohort, self._workspace.worker
        if cohort is None or worker.is_busy(id(self)):
            return  # those who still want one ask again when that batch arrives
        wanted, self._wanted = set(self._wanted).difference(self._known), []

        def work(progress: Progress) -> "dict[int, Profile]":
            from engine.tables.profile import profile

            found = {}
            for position in wanted:
                progress("", 0)
                found[position] = profile(cohort, cohort.table.columns[position])
            return found

        def done(found: "dict[int, Profile]") -> None:
            if cohort is self._workspace.cohort:
                self._known |= found
                self.arrived.emit()

        if wanted := {each for each in wanted if each < len(cohort.table.columns)}:
            worker.submit(id(self), work, done)

    def _forget(self, changes: Change) -> None:
        if Change.OPENED in changes:
            self._picked = None
        if Change.COHORT in changes:
            self._workspace.worker.cancel(id(self))
            self._known, self._wanted = {}, []
