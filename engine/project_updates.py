"""Keeping and dropping the updates of the model on show."""

from dataclasses import replace

from .project import Project
from .training.relabel import relabelled
from .updating.records import KeptUpdate


def with_update(project: Project, update: KeptUpdate) -> Project:
    """Keep an update and show it. One that repeats a kept update replaces it."""
    updates = list(project.updates)
    position = next((at for at, one in enumerate(updates) if one.repeats(update)), len(updates))
    updates[position : position + 1] = [relabelled(update, project.study.names)]
    return _holding(project.showing_update(None), updates).showing_update(position)


def without_update(project: Project, update: KeptUpdate) -> Project:
    shown, rest = project.shown_update, [one for one in project.updates if one is not update]
    left = _holding(project, rest)
    if project.update and shown in rest:
        return replace(left, update=project.update._replace(position=rest.index(shown)))
    return left.showing_update(None)


def _holding(project: Project, updates: list[KeptUpdate]) -> Project:
    if (kept := project.kept) is None:
        return replace(project, imported_updates=tuple(updates))
    runs = (replace(kept, updates=tuple(updates)) if one is kept else one for one in project.runs)
    return replace(project, runs=tuple(runs))
