"""Telling a column that is known only after the outcome from an honest sign of it."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...language import tr
from ..values import name_words

_AFTERWARDS = re.compile(
    r"\b(?:follow ?up|fu|futime|fup|survival|surv|survtime|os|pfs|dfs|rfs|tte|censor\w*"
    r"|(?:time|days|months|years) (?:to|until|till)|length of stay|los|discharge\w*|death|died|dead"
    r"|deceased|alive|vital(?! (?:signs?|capacity))|mortality|autopsy|outcome|relapse|recurrence"
    r"|readmi\w+|expire(?:d(?! (?:air|co|tidal|volume|minute)))?|lengthofstay|disposition"
    r"|(?:hospital|icu) stay|(?:time|days) in (?:hospital|icu)|(?:icu|vent|ventilator) days"
    r"|last contact|time 2 event)\b"
    r"|^(?:status|event)$"
)
# The past, and what only sounds like the future: a symptom, a drug, the left eye, a delay in care.
_BEFORE = re.compile(
    r"\b(?:family|history|hx|previous|past|father|mother|dead space|5 fu"
    r"|(?:prior|baseline)(?! to (?:death|discharge|relapse|recurrence|event|last))"
    r"|(?:vaginal|nipple|nasal|urethral|ear|eye|wound|purulent) discharge|(?:iop|va|bcva) os"
    r"|to (?:presentation|arrival|admission|diagnosis|treatment(?! failure)|surgery|antibiotics?"
    r"|peak))\b"
)
_SPANS = ("time", "days", "months")  # of follow-up, or of anything else
_TELLING_AUC = 0.6
_PLAIN_AUC = 0.85


def by_name(name: str, description: str, values: Floats, labels: Ints) -> str:
    """Why the column's name or label makes it a suspect, if it does."""
    if _sounds_later(name, values, labels):
        return tr("Its name suggests a follow-up time, or something known only later.")
    if description and _sounds_later(description, values, labels):
        return tr("Its label suggests a follow-up time, or something known only later.")
    return ""


def _sounds_later(text: str, values: Floats, labels: Ints) -> bool:
    words = " ".join(name_words(text))
    if words in _SPANS:
        return any(
            _aucs(values, labels != label, (labels == label)[np.newaxis])[0] >= _TELLING_AUC
            for label in np.unique(labels)
        )
    return bool(_AFTERWARDS.search(words)) and not _BEFORE.search(words)


def plainly_ill(signs: Mapping[str, Bools], measured: Iterable[Floats], labels: Ints) -> set[str]:
    """Of sets of rows that hold only events, those that some measurement sets apart as well.

    A symptom that no control has marks patients whose other findings are bad too. A value that is
    entered afterwards, such as a ward called "morgue", marks patients who looked like the rest.
    """
    if not signs:
        return set()
    sets, best = np.array(list(signs.values())), np.zeros(len(signs))
    for values in measured:
        best = np.maximum(best, _aucs(values, labels == 0, sets))
    return {name for name, auc in zip(signs, best, strict=True) if auc >= _PLAIN_AUC}


def _aucs(values: Floats, others: Bools, sets: Bools) -> Floats:
    """[set]: how well the values tell its rows from the others, either way. A blank is a tie."""
    known = ~np.isnan(values)
    ordered = np.sort(values[others & known])
    below, above = (
        ordered.searchsorted(values),
        len(ordered) - ordered.searchsorted(values, "right"),
    )
    leads = np.where(known, below - above, 0) / np.count_nonzero(others)
    return np.asarray(0.5 + np.abs(sets @ leads) / sets.sum(axis=1) / 2)
