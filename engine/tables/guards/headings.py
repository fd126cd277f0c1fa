"""What a heading hints about a column that its values leave in doubt."""

import re
from typing import Literal

from ..values import name_words

Hint = Literal["patient", "name", "record", "counter", ""]

_PERSON = "patient|pat|pt|subject|subj|usubj|participant|person|paciente|study|record|case"
_NUMBER = "id|no|nr|nbr|num|number|nummer|code|key"
# Patterns over the heading's words, so that patient_id, PatientID and "Patient ID" are alike.
_PATIENT = re.compile(
    rf"(?:{_PERSON}) ?(?:{_NUMBER})|(?:{_NUMBER}) ?(?:{_PERSON})"
    r"|u?id|mrn|patient|subject|participant|(?:患者)?编号"
)
_NAME = re.compile(
    rf"(?:(?:{_PERSON}|first|last|full|family|sur) ?)?(?:name|initials)"
    r"|(?:e ?mail|(?:tele)?phone|address)(?: \d)?"
)
# The short ones also stand for findings, such as prothrombin time and urea.
_RECORD = re.compile(rf"id .*|.* (?:{_NUMBER}|mrn)|file ?name|pt|pid|ur|csn|seqn|(?:n )?ipp")
_COUNTER = re.compile(r"unnamed \d+|index(?: level \d)?|row(?: ?names?)?|obs|no|nr|序号")


def hint(heading: str) -> Hint:
    words = " ".join(name_words(heading))
    patterns: dict[Hint, re.Pattern[str]] = {
        "patient": _PATIENT,
        "name": _NAME,
        "counter": _COUNTER,
        "record": _RECORD,
    }
    return next((kind for kind, pattern in patterns.items() if pattern.fullmatch(words)), "")
