"""A predictor's values in training and in a new file, each in a few words."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..explain.shift import Shift
from ..language import tr
from ..model.applying.flags import range_text
from ..model.model import Feature
from ..tables.table import listed, value_text
from .formats import percent_text


def before_text(shift: Shift) -> str:
    return (
        _as_held(shift.feature) if shift.before is None else _summary(shift.feature, shift.before)
    )


def now_text(shift: Shift) -> str:
    return _summary(shift.feature, shift.now)


def _as_held(feature: Feature) -> str:
    values = listed(list(map(feature.value_label, feature.choices)), 3)
    values = values or feature.with_unit(range_text(feature))
    blanks = tr("some blank") if feature.has_missing else tr("none blank")
    return f"{values}; {blanks}" if values else blanks


def _summary(feature: Feature, values: Floats) -> str:
    known, parts = values[~np.isnan(values)], []
    if len(known) and feature.coded and np.isin(known, feature.coded).all():
        shares = np.array([np.mean(values == one) for one in feature.coded])
        parts += [
            ", ".join(
                f"{feature.shown(one)} {percent_text(share, 0)}"
                for one, share in zip(feature.coded, shares, strict=True)
            )
        ]
    elif len(known) and feature.kind == "category":
        shares = np.bincount(known.astype(np.intp)) / len(values)
        names = (*map(feature.value_label, feature.levels), tr("other values"))
        commonest = np.argsort(-shares, kind="stable")[: min(3, np.count_nonzero(shares))]
        parts.append(", ".join(f"{names[at]} {percent_text(shares[at], 0)}" for at in commonest))
    elif len(known):
        quartiles = np.quantile(known, (0.25, 0.5, 0.75), method="nearest")
        low, median, high = (value_text(feature.kind, each, digits=4) for each in quartiles)
        text = tr("median {median}, IQR {low} to {high}")
        parts.append(text.format(median=median, low=low, high=high))
    if len(known) < len(values):
        blank = percent_text(1 - len(known) / len(values), 0)
        parts.append(tr("{share} blank").format(share=blank))
    return "; ".join(parts)


def shifted_text(shifts: Sequence[Shift]) -> str:
    if names := listed([shift.feature.label for shift in shifts if shift.notable], 5):
        return tr("Shifted since training: {names}.").format(names=names)
    return tr("No predictor has clearly shifted.")
