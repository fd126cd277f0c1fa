"""Naming runs by what sets each apart from the others."""

from collections.abc import Callable, Sequence

from ..language import tr
from ..training.run import Run
from .methods import IN_VIEW, adjustments, rule_title, setting_text
from .runs import unused_name

_NAMED_PREDICTORS = 2  # more that are left out are only counted


def run_names(runs: Sequence[Run]) -> list[str]:
    """Such as "AdaBoost, rate 0.5" and "LogitBoost, without pulse"."""
    differing = [fact for fact in _facts(runs) if len(set(map(fact, runs))) > 1]
    names: list[str] = []
    for run in runs:
        parts = rule_title(run.study.method.rule), *_settings(run, runs)
        said = dict.fromkeys([*parts, *(fact(run) for fact in differing)])
        name = ", ".join(filter(None, said))
        names.append(unused_name(name, names))
    return names


def _settings(run: Run, runs: Sequence[Run]) -> list[str]:
    """Those in which it differs from another run of its method. A usual one mostly goes unsaid."""
    method = run.study.method
    others = [other.study.method for other in runs if other.study.method.rule == method.rule]
    own = {field: setting_text(method, field) for field in IN_VIEW if getattr(method, field)}
    return [
        text
        for field, text in (own | adjustments(method)).items()
        if any(getattr(other, field) != getattr(method, field) for other in others)
    ]


def _facts(runs: Sequence[Run]) -> list[Callable[[Run], str]]:
    """What is worth saying of a run's data and validation, if the runs differ in it."""
    every = {feature.name: feature.label for run in runs for feature in run.model.features}

    def predictors(run: Run) -> str:
        lacking = sorted(every.keys() - {feature.name for feature in run.model.features})
        if len(lacking) > _NAMED_PREDICTORS:
            limits = {other.study.method.max_predictors for other in runs}
            if len(limits) > 1 and run.study.method.max_predictors == len(run.model.features):
                return ""  # its limit has said so
            return tr("{count:,} predictors").format(count=len(run.model.features))
        labels = tr(" and ").join(every[name] for name in lacking)
        return labels and tr("without {names}").format(names=labels)

    def outcome(run: Run) -> str:
        outcome = run.model.outcome
        return outcome.title(1) if len(outcome.classes) == 2 else outcome.label

    def validation(run: Run) -> str:
        plan = run.plan
        if plan.folds:
            return tr("{count} folds").format(count=len(plan.folds))
        return tr("held out") if plan.validation_set else tr("not validated")

    return [
        outcome,
        predictors,
        lambda run: tr("{count:,} rows").format(count=len(run.training)),
        validation,
        lambda run: tr("seed {seed}").format(seed=run.study.seed),
        lambda run: tr("stopped") if run.stop_reason == "stopped" else "",
    ]
