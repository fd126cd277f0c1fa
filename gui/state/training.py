"""Starting a run, finding a saved model's run again, and bringing an earlier run back."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from engine.language import tr
from engine.progress import Progress
from engine.project import KeptRun
from engine.reopening import Retrained, result_again, retrain
from engine.study import Method
from engine.training.packing import unpacked
from engine.training.run import Run
from engine.training.trainer import train
from gui.state.change import Change
from gui.state.data import OPENING, Data
from gui.state.store import Store

_TRAINING, _UNPACKING = "training", "bringing a run back"


class Training:
    def __init__(self, store: Store, data: Data) -> None:
        self._store, self._data = store, data
        store.changed.connect(self._forget)

    @property
    def running(self) -> bool:
        return self._store.project.training or self._store.worker.is_busy(_TRAINING)

    @property
    def can_start(self) -> bool:
        return (
            self._store.cohort is not None
            and not self.running
            and not self._store.worker.is_busy(OPENING)
        )

    @property
    def stale(self) -> bool:
        return self._store.project.stale

    def start(self) -> None:
        """Train the study as it stands. If that comes to nothing, the earlier run returns."""
        self._data.when_ready(self._start)

    def start_each(self, methods: Sequence[Method], continues: bool = False) -> None:
        """Train them in turn, as one step of Undo. A Stop or a refusal ends the list."""
        if methods:
            store, before = self._store, self._store.project
            store.apply(before.edited(replace(store.study, method=methods[0]), continues))
            continues |= store.project.history is not before.history
            rest = partial(self.start_each, methods[1:], continues)
            self._data.when_ready(partial(self._start, rest))

    def _start(self, then: Callable[[], None] | None = None) -> None:
        store = self._store
        cohort, study = store.cohort, store.study
        if cohort is None or not self.can_start:
            return
        if cohort.dataset is None:
            store.messages.refuse(cohort.problem or tr("Choose the outcome first."))
            store.page_wanted.emit("data")
            return
        if not store.project.confirmed:
            store.confirmation_wanted.emit()
            return

        def work(progress: Progress) -> Iterator[Run]:
            return train(cohort, study, progress)

        def grown(run: Run) -> None:
            store.apply(store.project.grown(run))

        def ended() -> None:
            new = store.project.growing
            store.apply(store.project.ended_training())
            whole = new and new.run.finished and len(new.run.folds) == len(new.run.plan.folds)
            if then and new and whole and new.run.stop_reason != "stopped":
                then()

        store.messages.clear("refusal", "reopened")
        store.worker.cancel(_UNPACKING)
        store.worker.submit(
            _TRAINING,
            work,
            grown,
            doing=tr("Training"),
            ended=ended,
        )
        store.apply(store.project.begun_training())

    def repeat_imported(self, around: Callable[[Callable[[], None]], None]) -> None:
        """Train a saved study again. The run is taken, inside `around`, if it gives that model."""
        store = self._store
        saved, cohort = store.project.imported, store.cohort
        assert saved is not None and cohort is not None

        def work(progress: Progress) -> tuple[Retrained, float | None]:
            again = retrain(saved, cohort, progress)
            return again, result_again(saved, again).frozen_cutoff

        def done(found: tuple[Retrained, float | None]) -> None:
            again, cutoff = found
            if again.same:
                around(lambda: store.apply(store.project.rejoined(again.run, again.round, cutoff)))
            else:
                refused(tr("Training again gives a different model from the saved one."))

        def refused(cause: str) -> None:
            text = tr("{cause} The saved model and its metrics are on show. Train makes a new one.")
            store.messages.show("reopened", text.format(cause=cause), "warning")

        ended = partial(store.changed.emit, Change.RUN)
        store.worker.submit(
            _TRAINING, work, done, doing=tr("Training"), refused=refused, ended=ended
        )

    def bring_back(self, kept: KeptRun) -> None:
        """Show an earlier run, with the settings that made it."""
        store = self._store

        def done(run: Run) -> None:
            if kept in store.project.runs:
                store.apply(store.project.brought_back(kept, run))

        if not self.running:
            store.worker.submit(_UNPACKING, lambda _progress: unpacked(kept.run), done)

    def _forget(self, changes: Change) -> None:
        if Change.OPENED in changes:
            self._store.worker.cancel(_TRAINING)
            self._store.worker.cancel(_UNPACKING)
