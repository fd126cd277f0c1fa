"""A column's distinct values, and finding the one that the user means."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .marks import cell_key, two_answers
from .table import CellRules, Column


def distinct(values: Floats) -> Floats:
    """In order, without the missing value."""
    ordered = np.sort(values[~np.isnan(values)])
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered


def find_level(levels: Sequence[str], rules: CellRules, text: str) -> int | None:
    """The position of a value, however it is spelt, or of the label of a code."""
    if text in levels:  # 01882 and 1882 may both be there
        return levels.index(text)
    key = cell_key(text)
    keys = [key, *(cell_key(label) for code, label in rules.labels if cell_key(code) == key)]
    positions = {cell_key(level): position for position, level in enumerate(levels)}
    answers = two_answers([key, *positions])
    keys += [other for other in positions if key in answers and answers.get(other) == answers[key]]
    return next((positions[key] for key in keys if key in positions), None)


def is_whole(column: Column, values: Floats) -> bool:
    return column.kind == "number" and bool(np.all(values == np.floor(values)))


def name_words(name: str) -> list[str]:
    """The words of a column's name: PatientID, patient_id and "Patient ID" have the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("#", " no ")
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())
