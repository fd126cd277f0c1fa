"""A run in words: its name, why it ended, and what was noticed on the way."""

from collections.abc import Sequence
from itertools import count

from ..language import tr
from ..result import Result
from ..training.run import Run
from ..training.stage import StopReason


def result_notes(result: Result) -> tuple[str, ...]:
    """What was noticed about the data and the validation."""
    if result.run is None:
        return result.saved.notes if result.saved else ()
    return *result.run.cohort.notes, *result.run.plan.notes


def stop_text(run: Run) -> str:
    """Why training ended, in words."""
    if run.stop_reason is None:
        return ""
    texts: dict[StopReason, str] = {
        "rounds": tr("Round {rounds:,} was the last that the settings allow."),
        "target": tr("The training error reached its target at round {rounds:,}."),
        "chance": tr("After round {rounds:,} no rule was better than chance."),
        "perfect": tr("The rule of round {rounds:,} made no mistakes."),
        "no gain": tr("Further rounds no longer helped on rows held back from training."),
        "stopped": tr("Stopped by hand after round {rounds:,}."),
    }
    text = texts[run.stop_reason].format(rounds=len(run.model.rounds))
    if run.auto_round < len(run.model.rounds):
        text += " " + tr("Round {best:,} was the best.").format(best=run.auto_round)
    return text


def run_names(runs: Sequence[Run]) -> list[str]:
    """Each run by its method, and by the settings in which it differs from another of the runs."""
    settings = [_settings(run) for run in runs]
    differing = (
        [key for key in settings[0] if len({each[key] for each in settings}) > 1] if runs else []
    )
    names: list[str] = []
    for run, own in zip(runs, settings, strict=True):
        name = ", ".join([run.recipe.rule.title, *(own[key] for key in differing if own[key])])
        names.append(unused_name(name, names))
    return names


def unused_name(name: str, taken: Sequence[str]) -> str:
    return next(one for n in count(1) if (one := f"{name} ({n})" if n > 1 else name) not in taken)


def _settings(run: Run) -> dict[str, str]:
    """Each setting in a few words; empty where its usual value needs no mention."""
    study, method = run.study, run.study.method
    predictors = len(run.model.features)
    return {
        "outcome": run.model.outcome.name,
        "rate": tr("rate {rate:g}").format(rate=run.recipe.learning_rate)
        if method.learning_rate
        else "",
        "rounds": tr("{rounds:,} rounds").format(rounds=method.rounds) if method.rounds else "",
        "depth": tr("depth {depth}").format(depth=method.depth) if method.depth > 1 else "",
        "predictors": tr("{count:,} predictors").format(count=predictors),
        "rows": tr("{count:,} rows").format(count=len(run.training)),
        "seed": tr("seed {seed}").format(seed=study.seed),
    }
