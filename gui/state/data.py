"""Opening a table, and keeping the cohort in step with the choices. A refusal changes nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from engine.language import tr
from engine.progress import Progress
from engine.project import Project
from engine.reloading import Reloaded, changed_sources, reload
from engine.study import DataChoices, Study
from engine.tables.cohort import Cohort, open_cohort
from engine.tables.source import Source, pasted_source
from engine.tables.table import listed
from gui.state.change import Change
from gui.state.messages import Remedy
from gui.state.store import Store

OPENING = "opening"
_CHANGING, _WATCHING = "changing the data", "looking at the source files"


class Data:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._asked: tuple[object, ...] = ()
        self._remedy: Remedy | None = None
        self._waiting: list[Callable[[], object]] = []
        store.changed.connect(self._follow)

    @property
    def choices(self) -> DataChoices:
        """The newest choices, even if they are still being applied: build further ones on these."""
        return self._store.study.data

    @property
    def busy(self) -> bool:
        return any(map(self._store.worker.is_busy, (OPENING, _CHANGING)))

    @property
    def confirmed(self) -> bool:
        """Whether the user has vouched for this outcome, and for the columns that predict it."""
        return self._store.project.confirmed

    def confirm(self) -> None:
        self._store.apply(self._store.project.with_confirmation())

    def open(
        self,
        study: Study,
        then: Callable[[], None] | None = None,
        pasted: str | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        """Read the study's table, or the `pasted` cells. Only then is the open work dropped."""
        store = self._store

        def work(progress: Progress) -> Cohort:
            sources = [] if pasted is None else [pasted_source(study.data.path, pasted)]
            return open_cohort(study.data, progress, sources=sources)

        def opened(cohort: Cohort) -> None:
            store.begin(Project.of_table(study, cohort))
            store.page_wanted.emit("data")
            if then:
                then()

        store.messages.clear("refusal")
        refused = partial(store.messages.refuse, remedy=remedy)
        store.worker.submit(
            OPENING, work, opened, doing=reading_text(study.data.path), refused=refused
        )

    def edit(self, **fields: Any) -> None:
        """Change fields of the data choices, as one step of undo."""
        self.change(replace(self.choices, **fields))

    def change(
        self,
        choices: DataChoices,
        then: Callable[[], object] | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        """Apply new choices, as one step of undo. `then` follows if they are accepted."""
        store = self._store
        if store.cohort is not None:
            self._remedy = remedy
            store.apply(store.project.edited(replace(store.study, data=choices)))
            if then:
                self.when_ready(then)

    def when_ready(self, then: Callable[[], object]) -> None:
        """Call `then` once the cohort is that of the newest choices, unless they are refused."""
        if self._store.project.cohort_is_due:
            self._waiting.append(then)
        else:
            then()

    def offer_reload(self, say_if_unchanged: bool = False) -> None:
        """Look whether the files that the project was read from have changed since."""
        store, sources = self._store, self._store.project.sources

        def done(changed: list[Source]) -> None:
            if changed:
                text = tr(
                    "{names} has changed since it was read. The project still holds the "
                    "earlier rows."
                )
                text = text.format(names=listed([one.path.name for one in changed]))
                remedy = Remedy(tr("Reload with the same choices"), partial(self._reload, changed))
                store.messages.show("source", text, "warning", remedy)
            elif say_if_unchanged:
                store.messages.show("source", tr("No newer version of the table was found."))

        store.worker.submit(_WATCHING, lambda _progress: changed_sources(sources), done)

    def _reload(self, changed: list[Source]) -> None:
        store, cohort = self._store, self._store.cohort
        assert cohort is not None

        def done(found: Reloaded) -> None:
            store.messages.clear("source")
            store.apply(store.project.reloaded(found.cohort))
            if found.lost:
                text = tr(
                    "Rows that were left out, and are no longer in the file as they were: "
                    "{count:,}."
                )
                store.messages.show("source", text.format(count=found.lost), "warning")

        store.messages.clear("refusal")
        store.worker.submit(
            OPENING, partial(reload, cohort, changed), done, doing=reading_text(changed[0].path)
        )

    def _follow(self, changes: Change) -> None:
        store, project = self._store, self._store.project
        if Change.OPENED in changes:
            store.worker.cancel(_WATCHING)
            self._waiting = []
        wanted = (project.study.data, project.sources) if project.cohort_is_due else ()
        if wanted == self._asked:
            return
        self._asked = wanted
        store.worker.cancel(_CHANGING)
        if wanted:
            self._catch_up(project)
        else:
            self._waiting = []

    def _catch_up(self, project: Project) -> None:
        store, accepted = self._store, list[Cohort]()

        def work(progress: Progress) -> Cohort:
            return open_cohort(project.study.data, progress, project.cohort, project.sources)

        def ended() -> None:
            waiting, cohort = self._waiting, accepted[0] if accepted else store.cohort
            assert cohort is not None
            # After a refusal too, so that the controls go back to what holds.
            store.apply(store.project.with_cohort(cohort), Change.STUDY | Change.COHORT)
            for then in waiting if accepted else ():
                then()

        refused, self._remedy = partial(store.messages.refuse, remedy=self._remedy), None
        store.messages.clear("refusal")
        doing = reading_text(project.study.data.path)
        store.worker.submit(
            _CHANGING, work, accepted.append, doing=doing, refused=refused, ended=ended
        )


def reading_text(path: str | Path) -> str:
    return tr("Reading {name}").format(name=Path(path).name)
