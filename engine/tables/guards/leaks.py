"""Columns that give the outcome away, or that may be known only after it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...language import tr
from ...progress import Progress
from ..table import Column
from .afterwards import plainly_ill, sounds_later
from .agreement import examined
from .alone import aucs_alone
from .follow_up import find_follow_up, find_sisters, speaks_of_time
from .giveaway import FEW_VALUES, OutcomeTest, Tally

_SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class Screening:
    auc: float  # of the column alone
    suspicion: str  # why it may be known only after the outcome; empty if nothing says so
    follow_up: bool


def screen_columns(
    columns: Sequence[Column],
    descriptions: Mapping[str, str],
    outcome: Column,
    labels: Ints,
    progress: Progress,
) -> dict[str, Screening]:
    """By column name. Rows whose label is negative have no say."""
    rows = np.flatnonzero(labels >= 0)
    if len(rows) > _SAMPLE_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))
    labels = labels[rows]
    aucs = aucs_alone(columns, rows, labels)
    reasons, signs = _by_values(columns, outcome, rows, labels, progress)
    named = _by_headings(columns, descriptions)
    times = find_follow_up(columns, aucs, rows, labels)
    shaped = tr("It looks like a follow-up time, which the outcome cuts short.")
    reasons = {column.name: shaped for column in times} | reasons
    times += [one for one in columns if one.name in named and one not in times and _is_time(one)]
    sisters, statuses = find_sisters(columns, times, rows, labels)
    in_step = tr("It runs in step with a follow-up time.")
    reasons = {**{one.name: in_step for one in sisters}, **statuses, **named, **reasons}
    if signs := {name: marked for name, marked in signs.items() if name not in reasons}:
        witnesses = [
            column.values[rows]
            for column in examined(columns)
            if column.name not in reasons and column.name not in signs and len(column.levels) <= 2
        ]
        doubt = tr("Some of its values are common, and found only in rows with the event.")
        reasons |= dict.fromkeys(signs.keys() - plainly_ill(signs, witnesses, labels), doubt)
    followed = {column.name for column in (*times, *sisters)}
    return {
        column.name: Screening(auc, reasons.get(column.name, ""), column.name in followed)
        for column, auc in zip(columns, aucs.tolist(), strict=True)
    }


def _is_time(column: Column) -> bool:
    return column.kind == "number" and (column.high or 0) > 2 and speaks_of_time(column.name)


def _by_headings(columns: Sequence[Column], descriptions: Mapping[str, str]) -> dict[str, str]:
    reasons = {}
    for column in columns:
        if sounds_later(column.name):
            reasons[column.name] = tr("Its name suggests follow-up, or something known only later.")
        elif (label := descriptions[column.name]) and sounds_later(label):
            reasons[column.name] = tr(
                "Its label suggests follow-up, or something known only later."
            )
    return reasons


def _by_values(
    columns: Sequence[Column], outcome: Column, rows: Ints, labels: Ints, progress: Progress
) -> tuple[dict[str, str], dict[str, Bools]]:
    """The reasons against columns, and for others the rows that they mark as certain events."""
    test = OutcomeTest(labels, len(columns))
    unmerged = OutcomeTest(np.unique(outcome.values[rows], return_inverse=True)[1], len(columns))
    reasons, signs = {}, {}
    for position, column in enumerate(columns):
        progress(tr("Looking for columns that give the outcome away"), position / len(columns))
        values, ordered = column.values[rows], not column.has_levels
        if ordered and test.is_mixed(values):
            continue
        tally = test.tally(values)
        coded = not ordered or len(tally.values) <= FEW_VALUES
        if test.given_away(tally, ordered):
            # A measurement may honestly set one species, or one stage, apart from the others.
            measured = not coded and not tally.blank.any()
            if measured and not unmerged.given_away(unmerged.tally(values), ordered):
                signs[column.name] = labels == 1
            else:
                reasons[column.name] = tr("By itself it gives the outcome away.")
        elif reason := _by_blanks(tally, test):
            reasons[column.name] = reason
        elif coded and test.only_events(tally.known):
            signs[column.name] = np.isin(values, tally.values[tally.known[:, 0] == 0])
    for names, codes in _indicator_sets(columns, rows):
        if reasons.keys().isdisjoint(names) and test.given_away(test.tally(codes), ordered=False):
            reason = tr('The columns "{first}" to "{last}" together give the outcome away.')
            reasons |= dict.fromkeys(names, reason.format(first=names[0], last=names[-1]))
    return reasons, signs


def _by_blanks(tally: Tally, test: OutcomeTest) -> str:
    if tally.blank.any():
        if test.only_events(tally.blank[np.newaxis]):
            return tr("It is blank only in rows with the event.")
        if test.only_events(tally.known.sum(axis=0, keepdims=True)):
            return tr("It is filled in only in rows with the event.")
    return ""


def _indicator_sets(columns: Sequence[Column], rows: Ints) -> Iterator[tuple[list[str], Floats]]:
    """Runs of two-valued columns of which each row has exactly one set: a category, spread out."""
    names: list[str] = []
    codes = np.zeros(len(rows))
    for column in columns:
        values = column.values[rows]
        is_set = values == values.max()
        if not np.all(is_set | (values == values.min())):
            names = []
            continue
        if not names or codes[is_set].any():
            names, codes = [], np.zeros(len(rows))
        names.append(column.name)
        codes[is_set] = len(names)
        if len(names) > 2 and codes.all():
            yield names, codes
