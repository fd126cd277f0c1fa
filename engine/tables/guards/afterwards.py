"""Telling a column that is known only after the outcome from an honest sign of it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..values import name_words
from .alone import signed_aucs

# When a value was recorded leaves no trace in it, so here a heading may be the only evidence.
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
_PLAIN_AUC = 0.85


def sounds_later(text: str) -> bool:
    return bool(_AFTERWARDS.search(" ".join(name_words(text)))) and not sounds_earlier(text)


def sounds_earlier(text: str) -> bool:
    return bool(_BEFORE.search(" ".join(name_words(text))))


def plainly_ill(signs: Mapping[str, Bools], witnesses: Sequence[Floats], labels: Ints) -> set[str]:
    """Of sets of rows that hold only events, those that the other columns set apart as well.

    A symptom that no control has marks patients whose other findings are bad too. A value that is
    entered afterwards, such as a ward called "morgue", marks patients who looked like the rest.
    """
    if not witnesses:
        return set()
    cells = np.array(witnesses)
    plain = set()
    for name, marked in signs.items():
        rows = marked | (labels == 0)
        aucs = signed_aucs(cells[:, rows], marked[None, rows])
        if np.abs(aucs - 0.5).max() >= _PLAIN_AUC - 0.5:
            plain.add(name)
    return plain
