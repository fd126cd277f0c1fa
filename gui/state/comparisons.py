"""Working out the comparison of the project's runs, baselines and scores, while it is wanted."""

from engine.comparing.baselines import Baseline
from engine.comparing.comparison import Comparison
from engine.comparing.entries import Score
from engine.language import tr
from engine.progress import Progress
from engine.project import KeptRun
from engine.project_comparison import Compared, Member, compare_project
from gui.state.change import Change
from gui.state.store import Store

_COMPARING = "comparing"


class Comparisons:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.comparison: Comparison | None = None
        self.members: list[Member] = []  # one for each of its entries, the one on show first
        self.every_pair = False
        self._asked: tuple[object, ...] = ()
        store.changed.connect(self._forget)

    def add(self, member: Baseline | Score) -> None:
        """A score takes the place of another reading of its column."""
        project = self._store.project
        baselines, scores = project.baselines, project.scores
        if isinstance(member, Score):
            scores = tuple({one.column: one for one in (*scores, member)}.values())
        elif member not in baselines:
            baselines += (member,)
        self._store.messages.clear("refusal")
        self._store.apply(project.comparing(baselines, scores))

    def remove(self, *members: Member) -> None:
        project = self._store.project
        for kept in (one for one in members if isinstance(one, KeptRun)):
            project = project.without_run(kept)
        baselines = tuple(one for one in project.baselines if one not in members)
        scores = tuple(one for one in project.scores if one not in members)
        self._store.apply(project.comparing(baselines, scores))

    def rename(self, kept: KeptRun, name: str) -> None:
        self._store.apply(self._store.project.renamed(kept, name.strip()))

    def test_every_pair(self, wanted: bool) -> None:
        self.every_pair = wanted
        self._store.changed.emit(Change.COMPARISON)

    def update(self) -> None:
        """Bring `comparison` up to date. The page asks for this while it is visible."""
        store = self._store
        project, result, every_pair = store.project, store.result, self.every_pair
        if result is None or result.predictions is None or store.evaluating:
            return
        asked = (
            result.predictions,
            result.operating,
            result.frozen_cutoff,
            project.runs,
            project.baselines,
            project.scores,
            every_pair,
        )
        if asked == self._asked:
            return
        self._asked, answered = asked, list[Compared]()

        def work(progress: Progress) -> Compared:
            return compare_project(project, result, every_pair, progress)

        def ended() -> None:
            if answered:
                self.comparison, self.members, risks = answered[0]
                if (store.run, store.project.external) == (result.run, project.external):
                    store.apply(store.project.with_baseline_risks(risks))
            else:
                self._drop_unanswered()
            store.changed.emit(Change.COMPARISON)

        fitting = not set(project.baselines) <= set(project.baseline_risks)
        doing = tr("Comparing") if fitting else ""
        store.worker.submit(_COMPARING, work, answered.append, doing=doing, ended=ended)

    def _drop_unanswered(self) -> None:
        """After a Stop or a refusal, go on without the likeliest cause. Runs always stay."""
        project = self._store.project
        added = [*project.baselines, *project.scores]
        self.remove(
            *(
                [each for each in added if each not in self.members]
                or [each for each in project.baselines if each not in project.baseline_risks]
                or project.scores
            )
        )

    def _forget(self, changes: Change) -> None:
        """Another run's metrics, or another file's, must not pass for those on show."""
        result = self._store.result
        rows = result and result.predictions and result.predictions.dataset
        shown = self.comparison and self.comparison.performances[0].entry.predictions.dataset
        if Change.RESULT in changes and (rows is None or rows is not shown):
            self._store.worker.cancel(_COMPARING)
            self.comparison, self._asked = None, ()
        if Change.OPENED in changes:
            self.members = []
