"""Columns that say who a row is about, and nothing about how they are."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..cells import RawColumn
from ..table import Column
from ..values import distinct, is_whole, name_words

_PERSON = (
    "patient|pat|pt|subject|subj|sub|usubj|participant|person|individual|member|client|customer"
    "|child|infant|mother|donor|animal|respondent|paciente|patienten|study|record|case"
)
_THING = "sample|specimen|visit|encounter|admission|accession|hospital|chart|file|serial|row|fall"
_NUMBER = "id|no|nr|nbr|num|number|code|key|identifier|nummer|ref"
# Patterns over the name's words run together, so that patient_id and PATIENTID are alike.
_PATIENT_ID = re.compile(
    rf"(?:unique|anon|pseudo)?(?:(?:{_PERSON})(?:{_NUMBER})|(?:id|no|nr|num)(?:{_PERSON}))"
    r"|id|uid|eid|id(?:no|nr|num|number|code)|mrn|ssn|nhs(?:no|number)?|seqn|identifier"
    r"|patient|subject|subj|participant|person|paciente|pseudonym|patient\w*id|medicalrecord(?:no|number)"
    r"|(?:hosp|hospital|ur|chi)(?:no|number)|编号|住院号|病案号|患者编号"
    r"|urn|n?ipp|nhc|bsn|pesel|personnummer"
)
# These also stand for prothrombin time, strong ion difference, urea and other findings.
_SHORT_ID = re.compile(r"pt|pid|sid|ur|chi")
_NUMBERED = frozenset({"no", "nr", "nbr", "num", "number", "nummer", "numero", "número", "numéro"})
_OTHER_ID = re.compile(
    rf"(?:{_THING})(?:{_NUMBER})+|samplecodenumber|filename|file|uuid|guid|barcode|recording|record"
    rf"|(?:account|acct)(?:{_NUMBER})|(?:encounter)?csn"
)
_INDEX = re.compile(r"unnamed\d+|indexlevel\d|rownames?")  # as R and pandas write it
_COUNTER = re.compile(r"index|row|obs|no|nr|sno|srno|slno|序号")
_PERSONAL = re.compile(
    rf"(?:{_PERSON}|first|last|full|given|family|middle|maiden|sur|fore|nick)?(?:name|initials)"
    r"|vorname|nachname|nom|prénom|nombre|apellidos?|nome|姓名"
    rf"|(?:{_PERSON}|home|street)?(?:email|phone|telephone|mobile|address)(?:no|number|address)?\d*"
)
_UNNAMED = re.compile(r"Column \d+")
_SERIAL = re.compile(r"(\D{1,12})\d{2,}")


@dataclass(frozen=True)
class Identifier:
    reason: str
    grouping: int = 0  # how well it would serve as the group; 0 if its values do not repeat
    numbers_rows: bool = False


def find_identifier(
    column: Column, raw: RawColumn, position: int, by_values: bool
) -> Identifier | None:
    """Go by the name where it tells, and otherwise, in a table that is large enough, the values."""
    head = column.values[:200]
    if column.kind == "date" or not (column.has_levels or is_whole(column, head[~np.isnan(head)])):
        return None
    for name in filter(None, (column.name, raw.description)):
        if found := _by_name(column, name, position):
            return found
    return (_by_zeros(column, raw) or _by_values(column, position)) if by_values else None


def names_a_patient(name: str) -> bool:
    return bool(_PATIENT_ID.fullmatch("".join(name_words(name))))


def _variety(column: Column) -> tuple[int, int]:
    """The number of distinct values, and of rows that have one."""
    count = len(column.levels) if column.has_levels else len(distinct(column.values))
    return count, int(np.count_nonzero(~np.isnan(column.values)))


def _by_name(column: Column, name: str, position: int) -> Identifier | None:
    words = name_words(name)
    joined = "".join(words)
    patient, personal = _PATIENT_ID.fullmatch(joined), _PERSONAL.fullmatch(joined)
    other = _OTHER_ID.fullmatch(joined) or {"id", "mrn"} & {*words[:1], *words[-1:]}
    index, counter = _INDEX.fullmatch(joined), _COUNTER.fullmatch(joined)
    short, numbered = _SHORT_ID.fullmatch(joined), position == 0 and _NUMBERED & set(words[-1:])
    if not (patient or personal or other or index or counter or short or numbered):
        return None
    count, filled = _variety(column)
    repeats = count < filled
    if not filled or (count <= 2 and filled > 2 * count):
        return None  # "patient" or "mobile" as yes and no
    if patient or (short and (position == 0 or not repeats or _is_coded(column))):
        return Identifier(tr("An identifier."), grouping=3 * repeats)
    if personal and (column.has_levels or np.nanmedian(column.values) > 1e5):
        whole_name = joined in ("name", "fullname", "patientname")
        grouping = int(whole_name and 5 <= count < 0.8 * filled)
        return Identifier(tr("A name or contact details."), grouping)
    # A few values that many rows share are codes, as in admission_type_id.
    if other and (count >= 0.9 * filled or (count >= 20 and filled <= 20 * count)):
        return Identifier(tr("An identifier."), grouping=2 * repeats)
    if (index and count > filled / 10) or (counter and np.all(np.diff(column.values) == 1)):
        return Identifier(tr("An identifier: it only numbers the rows."), numbers_rows=True)
    return Identifier(tr("An identifier.")) if numbered and len(words) > 1 and not repeats else None


def _is_coded(column: Column) -> bool:
    """Whether the values are codes, or numbers too long for a laboratory's."""
    if column.has_levels:
        return all(map(_SERIAL.fullmatch, column.levels[:200]))
    return bool(np.nanmedian(column.values) >= 1000)


def _by_zeros(column: Column, raw: RawColumn) -> Identifier | None:
    if not raw.padded:
        return None
    count, filled = _variety(column)
    reason = tr("An identifier: long numbers with leading zeros.")
    return Identifier(reason, grouping=int(count < filled)) if count >= 0.8 * filled else None


def _by_values(column: Column, position: int) -> Identifier | None:
    if column.has_levels:
        return _serial_codes(column, position)
    head = column.values[:200]
    head = head[~np.isnan(head)]
    if position > 2 and len(distinct(head)) < len(head):
        return None
    values = column.values[~np.isnan(column.values)]
    found = distinct(values)
    if len(found) < 15 or found[0] < 0:
        return None
    if position == 0 and _are_record_numbers(found, values):
        reason = tr("An identifier: long whole numbers, all of one length.")
        return Identifier(reason, grouping=int(len(found) < len(values)))
    if len(found) == len(values) and _is_handed_out(found, values, position):
        counts = bool(found[-1] <= len(column.values))
        reason = tr("An identifier: whole numbers that run on and never repeat.")
        return Identifier(reason, numbers_rows=counts)
    # Numbers that were handed out come in runs. Large measurements are spread more evenly.
    gaps = np.diff(found)
    placed = position == 0 or found[0] >= 1e8 or 10 * np.median(gaps) < gaps.mean()
    long = np.median(found) >= 1e5 and len(found) >= 0.8 * len(values) and placed
    if long and (_UNNAMED.fullmatch(column.name) or found[0] >= 1e8) and position <= 2:
        reason = tr("An identifier: long whole numbers that seldom repeat.")
        return Identifier(reason, grouping=int(len(found) < len(values)))
    steps = np.diff(values)
    in_blocks = found[0] == 1 and np.all((steps == 0) | (steps == 1))
    if position == 0 and in_blocks and len(values) <= 20 * len(found):
        return Identifier(tr("An identifier: it numbers blocks of rows in turn."), grouping=1)
    return None


def _are_record_numbers(found: Floats, values: Floats) -> bool:
    """A measurement in the millions, such as a red cell count, is rounded or varies in length."""
    one_length = found[0] >= 1e6 and int(np.log10(found[0])) == int(np.log10(found[-1]))
    return bool(one_length and np.mean(found % 10 == 0) < 0.5 and len(values) <= 20 * len(found))


def _is_handed_out(found: Floats, values: Floats, position: int) -> bool:
    """Measurements that are packed this closely would sometimes tie. Serial numbers never do."""
    neighbours = np.count_nonzero(np.diff(found) == 1)
    rising = position == 0 and np.array_equal(found, values) and np.median(np.diff(found)) <= 10
    return bool(neighbours >= 25 or (rising and len(found) >= 30))


def _serial_codes(column: Column, position: int) -> Identifier | None:
    """Codes such as P001 and P002, at the front of the table."""
    count, filled = _variety(column)
    if position > 1 or count < 15 or filled > 20 * count:
        return None
    found = [_SERIAL.fullmatch(level) for level in column.levels[:200]]
    if not all(found) or len({code[1] for code in found if code}) > 1:
        return None
    return Identifier(tr("An identifier: serial codes."), grouping=int(count < filled))
