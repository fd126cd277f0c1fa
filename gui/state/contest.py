"""What the Compare page holds: kept runs, other methods and existing scores.

A kept run stays as it was. Methods and scores follow the run on show, onto its rows and folds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Literal

from engine.errors import InputError
from engine.evaluation.judged import Judged
from engine.language import tr
from engine.progress import Progress
from engine.study import Operating
from gui.state.change import Change
from gui.state.viewer import View

if TYPE_CHECKING:
    from engine.comparing.comparison import Comparison
    from engine.comparing.rivals import Rival
    from gui.state.workspace import Workspace

_COMPARING = "comparing"


@dataclass(frozen=True, eq=False)
class Member:
    kind: Literal["current", "kept", "rival", "score"]
    name: str
    judged: Judged | None = None  # None for a score, and for a rival that is yet to be fitted
    origin: tuple[object, ...] = ()  # what `judged` came from
    rival: "Rival | None" = None


def _source(view: View) -> tuple[object, ...]:
    """What was trained, and on which rows it is judged. Both compare by identity."""
    return view.run and view.run.plan, view.judged and view.judged.dataset


class Contest:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.members: list[Member] = []  # as the user added them
        self.shown: list[Member] = []  # one for each standing of `result`, the run on show first
        self.result: Comparison | None = None
        self._asked: tuple[object, ...] = ()

    @property
    def can_keep(self) -> bool:
        workspace = self._workspace
        judged = workspace.point is not None and not workspace.training.running
        return judged and self._current().kind == "current"

    def keep(self) -> None:
        if self.can_keep:
            self._add(replace(self._current(), kind="kept", name=self._free(self._run_name())))

    def add_rival(self, rival: "Rival", name: str) -> None:
        self._add(Member("rival", self._free(name), rival=rival))

    def add_score(self, column: str) -> None:
        if not any(each.kind == "score" and each.name == column for each in self.members):
            self._add(Member("score", column))

    def rename(self, member: Member, name: str) -> None:
        if member in self.members and name.strip() not in ("", member.name):
            renamed = replace(member, name=self._free(name.strip()))
            self._set([renamed if each is member else each for each in self.members])

    def remove(self, member: Member) -> None:
        self._set([each for each in self.members if each is not member])

    def forget(self) -> None:
        self._workspace.worker.cancel(_COMPARING)
        self.members, self.shown, self.result, self._asked = [], [], None, ()

    def update(self) -> None:
        """Bring `result` up to date. The page asks for this while it is visible."""
        workspace, view = self._workspace, self._workspace.view
        if view is None or view.judged is None or self._asked == self._question():
            return
        if self.shown and self.shown[0].origin[:-1] != _source(view):
            self.result = None  # an earlier run's figures must not pass for this one's
        self._asked = self._question()
        operating, cutoff = workspace.study.operating, workspace.viewer.cutoff
        current = self._current()
        members = [current, *(each for each in self.members if each is not current)]
        fitting = any(each.rival and each.origin != _source(view) for each in members)
        answered = False

        def work(progress: Progress) -> "tuple[list[Member], Comparison]":
            from engine.model.applying.external import frozen

            at = frozen(operating, cutoff) if view.external else operating
            return _compare(members, view, at, progress)

        def done(found: "tuple[list[Member], Comparison]") -> None:
            nonlocal answered
            answered, (self.shown, self.result) = True, found
            fitted = dict(zip(members, self.shown, strict=True))
            self.members = [fitted[each] for each in self.members]
            self._asked = view, operating, *self.members

        def ended() -> None:
            if not answered:
                self._drop_unanswered(view)
            workspace.changed.emit(Change.COMPARISON)

        doing = tr("Comparing") if fitting else ""
        workspace.worker.submit(_COMPARING, work, done, doing=doing, ended=ended)
        workspace.changed.emit(Change.COMPARISON)

    def _drop_unanswered(self, view: View) -> None:
        """After a Stop or a refusal, go on without the likeliest cause. Kept runs always stay."""
        added = [each for each in self.members if each.kind != "kept"]
        dropped = (
            [each for each in added if each not in self.shown]
            or [each for each in added if each.rival and each.origin != _source(view)]
            or [each for each in added if each.kind == "score"]
        )
        self.members = [each for each in self.members if each not in dropped]

    def _question(self) -> tuple[object, ...]:
        return self._workspace.view, self._workspace.study.operating, *self.members

    def _current(self) -> Member:
        view = self._workspace.view
        assert view is not None
        origin = (*_source(view), view.chosen_round)
        name = tr("This run, round {number:,}").format(number=view.round)
        kept = (each for each in self.members if each.kind == "kept" and each.origin == origin)
        return next(kept, Member("current", name, view.judged, origin))

    def _run_name(self) -> str:
        view = self._workspace.view
        assert view is not None
        method = (view.run.study if view.run else self._workspace.study).method
        preset = tr("Textbook") if method.preset == "textbook" else tr("Recommended")
        return tr("{preset}, round {number:,}").format(preset=preset, number=view.round)

    def _free(self, name: str) -> str:
        names: Iterator[str] = (f"{name} ({n})" if n > 1 else name for n in count(1))
        return next(one for one in names if all(one != each.name for each in self.members))

    def _add(self, member: Member) -> None:
        self._workspace.messages.clear("refusal")
        self._set([*self.members, member])

    def _set(self, members: list[Member]) -> None:
        self._workspace.worker.cancel(_COMPARING)
        self.members, self._asked = members, ()
        self._workspace.changed.emit(Change.COMPARISON)


def _compare(
    members: list[Member], view: View, operating: Operating, progress: Progress
) -> "tuple[list[Member], Comparison]":
    from engine.comparing.comparison import compare
    from engine.comparing.entries import Entry, score_entry
    from engine.comparing.rivals import judge_rival

    like = view.judged
    assert like is not None
    fitted, entries = [], []
    for member in members:
        if member.rival and member.origin != _source(view):
            if view.run is None:
                raise InputError(tr("Other methods need the training rows, which are not open."))
            judged = judge_rival(member.rival, view.run, like, progress)
            member = replace(member, judged=judged, origin=_source(view))
        fitted.append(member)
        if member.judged:
            entries.append(Entry(member.name, member.judged))
        else:
            entries.append(score_entry(member.name, like.dataset, like))
    return fitted, compare(entries, operating, progress)
