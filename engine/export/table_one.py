"""Table 1: what the patients were like."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..language import tr
from ..model.features import encode, matching
from ..model.model import Feature
from ..present.follow_up import stratum_names
from ..present.formats import percent_text
from ..present.risk_groups import WITHHELD
from ..tables.dataset import Dataset
from ..tables.filters import RARE
from .document import INDENT, Block, Grid, Paragraph
from .material import Material

MOST_PREDICTORS = 40
MOST_LEVELS = 8
MOST_CLASSES = 4  # side by side; of more, the focus class stands against the rest
_DIGITS = 3
_MOST_DECIMALS = 12


class Patients(NamedTuple):
    """One column of the table."""

    title: str
    dataset: Dataset
    among: Bools  # [row]


def patient_blocks(material: Material) -> list[Block]:
    result, features = material.result, material.result.model.features
    handling = tr(
        "{gappy:,} of {count:,} predictors had missing values in training. No row was dropped for "
        "a missing predictor and nothing was imputed: at each split, missing values take a branch "
        "of their own. A value that is missing in a predictor that was complete in training gets "
        "that predictor's mean contribution. So does a category that training never met, unless "
        "the predictor has a pool of rare categories, which it then joins."
    ).format(gappy=sum(feature.has_missing for feature in features), count=len(features))
    cohorts = material.checkup.cohorts if material.checkup else ()
    apart = [Patients(title, rows, np.ones(len(rows), bool)) for title, rows in cohorts]
    tables = [table_one(material, apart, tr("The patients of each cohort"))] if apart else []
    if result.run is None:
        return [*tables, Paragraph(handling)]
    dataset, test = result.run.cohort.dataset or result.run.training, result.run.cohort.test
    strata, names = dataset.strata, stratum_names(dataset)
    if len(result.classes) > MOST_CLASSES:
        names = tr("not {name}").format(name=result.event), result.event
        strata = (strata == result.focus).astype(np.intp)
    test = test if result.run.plan.scheme == "test" else None
    everyone = tr("Training file") if test else tr("All")
    columns = [Patients(everyone, dataset, np.ones(len(dataset), bool))]
    columns += [Patients(name, dataset, strata == at) for at, name in enumerate(names)]
    if test:
        columns.append(Patients(tr("Test file"), test, np.ones(len(test), bool)))
    caption = tr("The patients, by {outcome}").format(outcome=dataset.outcome.label)
    return [*tables, table_one(material, columns, caption), Paragraph(handling)]


def table_one(material: Material, columns: Sequence[Patients], caption: str) -> Grid:
    """The first column decides which categories are named, and the digits."""
    features, withheld = material.result.model.features, material.result.withheld
    ranked = list(dict.fromkeys([*material.effects.importances, *range(len(features))]))
    shown = [features[position] for position in sorted(ranked[:MOST_PREDICTORS])]
    matched = [matching(shown, one.dataset.predictors) for one in columns]
    rows = []
    for at, feature in enumerate(shown):
        material.progress(tr("Describing the predictors"), at / len(shown))
        values = [
            encode(feature, own[at])[one.among] for one, own in zip(columns, matched, strict=True)
        ]
        own, lines = [""] * len(columns), []
        if feature.name in withheld:
            own = [tr("withheld")] * len(columns)
        elif feature.kind == "category" or feature.coded:
            lines = _choices(feature, values)
        else:
            own = _medians(values)
        if any(np.isnan(each).any() for each in values):
            lines.append([tr("missing"), *(_count(np.isnan(each)) for each in values)])
        rows += [[feature.heading, *own], *([INDENT + name, *cells] for name, *cells in lines)]
    notes = (
        tr(
            "Values are n (%), or median (first to third quartile). Rare categories "
            "are pooled, and no median is given of fewer than {rare} values."
        ).format(rare=RARE),
        any(one.dataset.groups is not None for one in columns)
        and tr("A patient counts once for each row."),
        any(one.dataset.weights is not None for one in columns) and tr("Nothing is weighted here."),
        len(features) < len(columns[0].dataset.predictors)
        and tr("Candidates that the model did not keep are not shown."),
        len(shown) < len(features)
        and tr("The {count} most important predictors are shown.").format(count=len(shown)),
    )
    titles = [f"{one.title}\nn = {np.count_nonzero(one.among):,}" for one in columns]
    note = " ".join(note for note in notes if note)
    return Grid([tr("Predictor"), *titles], rows, range(1, 1 + len(columns)), caption, note=note)


def _choices(feature: Feature, values: list[Floats]) -> list[list[str]]:
    codes: list[float] = [*(feature.coded or feature.level_order)]
    sizes = {code: np.count_nonzero(values[0] == code) for code in codes}
    commonest = sorted(codes, key=lambda code: -sizes[code])[:MOST_LEVELS]
    named = [code for code in codes if code in commonest and sizes[code] >= RARE]
    lines = [[feature.shown(code), *(_count(each == code) for each in values)] for code in named]
    others = [~np.isnan(each) & ~np.isin(each, named) for each in values]
    pool = [*map(_count, others)]
    if np.count_nonzero(others[0]) < RARE:
        pool[1:] = [WITHHELD] * len(pool[1:])
    return lines + [[tr("any other"), *pool]] * any(each.any() for each in others)


def _medians(values: list[Floats]) -> list[str]:
    recorded = [each[~np.isnan(each)] for each in values]
    style = f"z,.{_decimals(recorded[0])}f"

    def cell(each: Floats) -> str:
        if len(each) < RARE:
            return WITHHELD
        low, middle, high = (format(one, style) for one in np.quantile(each, [0.25, 0.5, 0.75]))
        return tr("{middle} ({low} to {high})").format(middle=middle, low=low, high=high)

    return [*map(cell, recorded)]


def _decimals(values: Floats) -> int:
    """Three digits, or more to tell the quartiles apart, but never more than were recorded."""
    if not len(values):
        return 0
    low, high = np.quantile(values, [0.25, 0.75])
    size = max(abs(low), abs(high)) or 1
    wanted = max(_DIGITS - 1 - math.floor(math.log10(size)), 0)
    if high > low:
        wanted = max(wanted, -math.floor(math.log10(high - low) + 1e-9))
    tries = range(min(wanted, _MOST_DECIMALS))
    exact = (n for n in tries if np.allclose(values, values.round(n), rtol=1e-6, atol=0))
    return next(exact, len(tries))


def _count(having: Bools) -> str:
    count = np.count_nonzero(having)
    return f"{count:,} ({percent_text(count / len(having), 0)})" if len(having) else WITHHELD
