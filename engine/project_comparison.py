"""A project's runs, baselines and scores, set against the result on show."""

from dataclasses import replace
from typing import NamedTuple

from .arrays import Floats
from .comparing.baselines import Baseline, baseline_names, baseline_risks
from .comparing.comparison import Comparison, compare
from .comparing.entries import Entry, Score, score_entry
from .errors import InputError
from .language import tr
from .present.run_names import run_names
from .present.updates import update_names
from .progress import Progress, silent
from .project import KeptRun, Project
from .result import Result

# None is an imported model.
Member = KeptRun | Baseline | Score | None


class Compared(NamedTuple):
    comparison: Comparison
    members: list[Member]  # one for each entry, the one on show first
    baseline_risks: dict[Baseline, Floats]  # to keep, so that they are fitted only once


def kept_names(project: Project) -> list[str]:
    """One for each of the project's runs."""
    automatic = run_names([kept.run for kept in project.runs])
    picked = tr("{name}, at round {round:,}")
    return [
        kept.name or (picked.format(name=name, round=kept.round) if kept.round else name)
        for kept, name in zip(project.runs, automatic, strict=True)
    ]


def saved_name(project: Project) -> str:
    """Of the model on show, where it has no run."""
    return (
        update_names(project.updates)[project.update.position]
        if project.update
        else tr("Saved model")
    )


def compare_project(
    project: Project, result: Result, every_pair: bool, progress: Progress = silent
) -> Compared:
    """Baselines and scores follow the result onto its rows and folds. Other runs keep their own."""
    like, names = result.predictions, dict(zip(project.runs, kept_names(project), strict=True))
    assert like is not None
    shown = project.shown
    entries: dict[Member, Entry] = {
        shown: Entry(names[shown], like, run=shown.run, round=shown.round)
        if shown
        else Entry(saved_name(project), like)
    }
    for kept, name in names.items():
        progress(tr("Comparing"), 0)
        if kept is not shown and kept.validation:
            entries[kept] = Entry(name, kept.validation, run=kept.run, round=kept.round)
    risks, unsteered = dict(project.baseline_risks), _unsteered(result)
    for baseline in project.baselines:
        if baseline not in risks:
            if result.run is None:
                raise InputError(tr("Other methods need the training rows, which are not open."))
            risks[baseline] = baseline_risks(baseline, result.run, like, progress)
        predictions = replace(like, risks=risks[baseline], calibrated=True, exploratory=False)
        entries[baseline] = Entry(baseline_names()[baseline], predictions, notes=unsteered)
    for score in project.scores:
        label = like.dataset.table.column(score.column).label
        entries[score] = replace(score_entry(score, like.dataset, like), name=label)
    frozen = None if result.operating.source == "costs" else result.frozen_cutoff
    comparison = compare(
        list(entries.values()),
        result.operating,
        progress,
        frozen_cutoff=frozen,
        every_pair=every_pair,
    )
    return Compared(comparison, list(entries), risks)


def _unsteered(result: Result) -> tuple[str, ...]:
    """A reader would otherwise take a baseline to have the model's few predictors."""
    method = result.study.method
    if result.run is None or not (method.max_predictors or method.increasing or method.decreasing):
        return ()
    note = tr("It was given all {count:,} candidate predictors, with no directions.")
    return (note.format(count=len(result.run.training.predictors)),)
