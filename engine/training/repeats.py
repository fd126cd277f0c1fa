"""Whether training again would give a run that there already is."""

from dataclasses import replace

from msgspec import structs

from ..names import Naming
from ..study import Study
from ..tables.source import Source
from .rebalance import training_cost
from .run import Run


def is_out_of_date(run: Run, study: Study, sources: tuple[Source, ...]) -> bool:
    # The one name that changes a number: the order of categories that are held to a direction.
    orders = (feature.level_order for feature in run.model.features if feature.direction)
    if any(order != sorted(order) for order in orders):
        return True
    return (_inputs(run.study), run.cohort.sources) != (_inputs(study), sources)


def repeats(new: Run, old: Run) -> bool:
    whole = new.stop_reason != "stopped" and len(new.folds) == len(new.plan.folds)
    same_data = new.cohort.sources == old.cohort.sources
    return whole and same_data and _inputs(new.study) == _inputs(old.study)


def repeats_but_for_size(new: Run, old: Run) -> bool:
    """Whether `new` repeats `old` in all but its limit on the number of predictors."""
    method = structs.replace(new.study.method, max_predictors=old.study.method.max_predictors)
    return repeats(replace(new, study=structs.replace(new.study, method=method)), old)


def _inputs(study: Study) -> tuple[object, ...]:
    """What a run depends on."""
    weighted_by = training_cost(study) if study.method.rebalance == "cost" else None
    held = study.method.increasing + study.method.decreasing  # a category's order then matters
    orders = [study.names.columns.get(name, Naming()).order for name in held]
    return study.data, study.method, study.validation, study.seed, weighted_by, orders
