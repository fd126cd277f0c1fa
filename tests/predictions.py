"""Predictions made from bare arrays, for the tests of evaluation and of its page."""

import numpy as np
from hypothesis import strategies as st

from engine.evaluation.assessment import Assessment
from engine.evaluation.logistic import expit
from engine.evaluation.predictions import Predictions
from engine.study import Operating
from engine.tables.dataset import Dataset, Outcome
from engine.tables.table import Column, Table


def predictions_of(risks, labels, *, classes=("lived", "died"), groups=None, columns=(), **fields):
    """Risks are the event's, [row] or [repeat, row]; of many classes they are [row, class]."""
    risks, labels = np.asarray(risks, dtype=float), np.asarray(labels, dtype=np.intp)
    if len(classes) == 2:
        risks = np.stack([1 - risks, risks], axis=-1)
    risks = risks.reshape(-1, len(labels), len(classes))
    rows = np.arange(len(labels))
    table = Table((*columns, Column("outcome", "category", labels.astype(float), classes)))
    outcome = Outcome("outcome", classes, tuple((name,) for name in classes))
    defaults = {
        "folds": np.tile(rows % 5 if fields.get("refitted") else 0 * rows, (len(risks), 1)),
        "base_rates": np.bincount(labels, minlength=len(classes)) / len(labels),
        "description": f"a test file, {len(labels)} rows",
    }
    dataset = Dataset((), outcome, labels, table, rows, groups)
    return Predictions(dataset, rows, risks, **defaults | fields)


def true_risks(rows, seed=0, spread=1.5, centre=-0.7):
    """Perfectly calibrated risks, and outcomes drawn from them."""
    generator = np.random.default_rng(seed)
    risks = expit(centre + spread * generator.normal(size=rows))
    return risks, generator.random(rows) < risks


@st.composite
def scored_rows(draw):
    """Risks with many ties, 0 and 1 among them, and at least two rows of each class."""
    events = [True, True, False, False, *draw(st.lists(st.booleans(), max_size=40))]
    steps = draw(st.lists(st.integers(0, 20), min_size=len(events), max_size=len(events)))
    return np.array(steps) / 20, np.array(events)


def assessed(predictions, operating=None):
    """An assessment, and the operating point on it: what most of evaluation takes."""
    operating = operating or Operating()
    assessment = Assessment(predictions, operating.focus)
    return assessment, assessment.point(operating)
