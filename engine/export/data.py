"""The report's sections on the data: where it came from, who is in it, and what is missing."""

from collections import defaultdict

import numpy as np

from ..arrays import Bools, Floats
from ..explain.effects import Effects
from ..language import tr
from ..links import file_name
from ..model.features import encode, matching
from ..model.model import Feature
from ..present.formats import percent_text
from ..present.runs import result_notes
from ..progress import Progress
from ..result import Result
from ..study import RowFilter
from ..tables.dataset import Dataset
from ..tables.filters import RARE
from ..tables.table import listed, value_text
from ..training.run import Run
from .document import Block, Bullets, Grid, Paragraph

MOST_PREDICTORS = 40
MOST_LEVELS = 8
MOST_CLASSES = 4  # side by side; of more, the focus class stands against the rest
_WITHHELD = "–"


def data_blocks(result: Result) -> list[Block]:
    blocks: list[Block] = [Grid((), _facts(result))]
    if result.run and (left_out := _left_out(result.run)):
        header = tr("Columns left out"), tr("Why")
        blocks.append(Grid(header, left_out))
    if result_notes(result):
        blocks += [Paragraph(tr("Noticed in reading and preparing the data:"))]
        blocks += [Bullets(result_notes(result))]
    return blocks


def _facts(result: Result) -> list[tuple[str, str]]:
    run = result.run
    data, outcome = result.public_study.data, result.model.outcome
    conditions = [tr("the outcome is known"), *map(_condition, data.filters)]
    if data.dropped_rows:
        conditions.append(
            tr("the row is not one of {count:,} that the analyst left out").format(
                count=len(data.dropped_rows)
            )
        )
    classes = [
        name if values == (name,) else f"{name} ({listed(values)})"
        for name, values in zip(outcome.classes, outcome.values, strict=True)
    ]
    meaning = tr("{name}; the event is {event}, against {other}")
    if len(classes) > 2:
        meaning = tr("{name}, with the classes {classes}")
    names = [feature.name for feature in result.model.features]
    facts = {
        tr("Data file"): file_name(data.path),
        tr("Sheet"): data.reading.sheet,
        tr("Its SHA-256"): result.hashes[0],
        tr("Test file"): data.test_path and file_name(data.test_path),
        tr("Included if"): "; ".join(conditions),
        **(_flow(run) if run else {}),
        tr("Rows that trained the model"): f"{result.training_rows:,}",
        tr("Outcome"): meaning.format(
            name=outcome.name, event=classes[1], other=classes[0], classes=listed(classes, 20)
        ),
        tr("Candidate predictors"): f"{len(names):,}: {listed(names, MOST_PREDICTORS)}",
    }
    return [(term, value) for term, value in facts.items() if value]


def _condition(condition: RowFilter) -> str:
    texts = {
        "is": tr("{name} is {value}"),
        "is not": tr("{name} is not {value}"),
        "at least": tr("{name} is at least {value}"),
        "at most": tr("{name} is at most {value}"),
        "is known": tr("{name} is known"),
    }
    return texts[condition.comparison].format(name=condition.column, value=condition.value)


def _flow(run: Run) -> dict[str, str]:
    dataset = run.cohort.dataset or run.training
    counts = np.bincount(dataset.labels, minlength=len(dataset.outcome.classes))
    classes = zip(dataset.outcome.classes, counts.tolist(), strict=True)
    shares = [f"“{name}” {_count(count, len(dataset))}" for name, count in classes]
    per_predictor = counts.min() / len(dataset.predictors)
    return {
        tr("Rows in the file"): f"{len(dataset.table):,}",
        tr("Rows excluded"): f"{len(dataset.table) - len(dataset):,}",
        tr("Rows analysed"): f"{len(dataset):,}",
        tr("Patients"): "" if dataset.groups is None else f"{len(np.unique(dataset.groups)):,}",
        tr("Rows by outcome"): listed(shares, 20),
        tr("Rows per predictor"): tr("{count:,.1f} of the rarest class").format(
            count=per_predictor
        ),
    }


def _left_out(run: Run) -> list[tuple[str, str]]:
    by_reason = defaultdict(list)
    own = {
        "group": tr("It groups a patient's rows."),
        "weight": tr("It holds the sampling weights."),
        "count": tr("It says how many patients each row stands for."),
    }
    for name, role in run.cohort.roles.items():
        if role.role not in ("predictor", "outcome"):
            reason = tr("The analyst's choice.") if role.chosen else role.reason
            by_reason[own.get(role.role, reason)].append(name)
    return [(listed(names, 25), reason) for reason, names in by_reason.items()]


def predictor_blocks(result: Result, effects: Effects, progress: Progress) -> list[Block]:
    features = result.model.features
    gappy = sum(feature.has_missing for feature in features)
    handling = tr(
        "{gappy:,} of {count:,} predictors had missing values in training. No row was dropped for "
        "a missing predictor and nothing was imputed: at each split, missing values take a branch "
        "of their own. A value that is missing in a predictor that was complete in training gets "
        "that predictor's mean contribution. So does a category that training never met, unless "
        "the predictor has a pool of rare categories, which it then joins."
    )
    blocks: list[Block] = [Paragraph(handling.format(gappy=gappy, count=len(features)))]
    if result.run:
        blocks += _by_outcome(result, result.run, effects, progress)
    return blocks


def _by_outcome(result: Result, run: Run, effects: Effects, progress: Progress) -> list[Block]:
    dataset, features = run.cohort.dataset or run.training, result.model.features
    ranked = list(dict.fromkeys([*effects.importances, *range(len(features))]))
    shown = [features[position] for position in sorted(ranked[:MOST_PREDICTORS])]
    groups = _groups(result, dataset)
    members = [among for _, among in groups]
    rows = []
    for done, column in enumerate(matching(shown, dataset.predictors)):
        progress(tr("Describing the predictors"), done / len(shown))
        values = encode(shown[done], column)
        lines = [[tr("withheld"), *[_WITHHELD] * len(groups)]]
        if column.name not in result.withheld:
            lines = _described(shown[done], values, members)
        if (missing := np.isnan(values)).any():
            lines.append([tr("missing"), *_counts(missing, members)])
        rows += [[column.name if not place else "", *line] for place, line in enumerate(lines)]
    titles = [f"{name}\nn = {np.count_nonzero(among):,}" for name, among in groups]
    notes = [
        tr(
            "Numbers are given as median (first to third quartile), and categories as rows (share "
            "of the column). Rare categories are pooled, and no median is given of fewer than "
            "{rare} values."
        ).format(rare=RARE)
    ]
    if len(shown) < len(features):
        notes.append(
            tr("The {count} most important predictors are shown.").format(count=len(shown))
        )
    numeric = range(2, 2 + len(groups))
    grid = Grid([tr("Predictor"), "", *titles], rows, numeric, tr("Predictors by outcome"))
    return [grid, Paragraph(" ".join(notes), "note")]


def _groups(result: Result, dataset: Dataset) -> list[tuple[str, Bools]]:
    labels = dataset.labels
    if len(result.classes) > MOST_CLASSES:
        rest = tr("not {name}").format(name=result.event)
        classes = [(rest, labels != result.focus), (result.event, labels == result.focus)]
    else:
        classes = [(name, labels == label) for label, name in enumerate(result.classes)]
    return [(tr("All"), np.ones(len(labels), dtype=bool)), *classes]


def _described(feature: Feature, values: Floats, groups: list[Bools]) -> list[list[str]]:
    recorded = ~np.isnan(values)
    if feature.kind == "category":
        sizes = np.bincount(values[recorded].astype(np.intp), minlength=len(feature.levels) + 1)
        commonest = np.argsort(-sizes[:-1], kind="stable")[:MOST_LEVELS]
        named = np.sort(commonest[sizes[commonest] >= RARE])
        lines = [[feature.levels[level], *_counts(values == level, groups)] for level in named]
        if (others := recorded & ~np.isin(values, named)).any():
            lines.append([tr("any other"), *_counts(others, groups)])
        return lines
    two_valued = ((values == feature.low) | (values == feature.high) | ~recorded).all()
    if two_valued and feature.kind == "number" and (feature.high or 0) - (feature.low or 0) == 1:
        return [[f"{feature.high:g}", *_counts(values == feature.high, groups)]]
    return [[tr("median"), *(_quartiles(values[among & recorded]) for among in groups)]]


def _quartiles(values: Floats) -> str:
    if len(values) < RARE:
        return _WITHHELD
    low, middle, high = (
        value_text("number", float(f"{value:.4g}"))
        for value in np.quantile(values, [0.25, 0.5, 0.75])
    )
    return tr("{middle} ({low} to {high})").format(middle=middle, low=low, high=high)


def _counts(having: Bools, groups: list[Bools]) -> list[str]:
    return [_count(int((having & among).sum()), int(among.sum())) for among in groups]


def _count(count: int, rows: int) -> str:
    return f"{count:,} ({percent_text(count / rows, 0)})" if rows else _WITHHELD
