"""Scoring a whole file: its own cells, unchanged and in order, then what the model says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import structs

from ...arrays import Floats, Ints
from ...errors import InputError
from ...evaluation.assessment import focus_class, predict_classes, shift_risks
from ...evaluation.risk_groups import group_names, group_of
from ...files import refuse_to_overwrite
from ...language import speaking, tr
from ...progress import Progress, silent
from ...study import Operating, Reading
from ...tables.cells import RawColumn, Request
from ...tables.declared_names import named_like
from ...tables.export import COMMAS, Dialect, write_table
from ...tables.matching import sought_names, spelt_names
from ...tables.numbers import parse_number
from ...tables.outcomes import outcome_labels
from ...tables.preparation import prepared_like
from ...tables.readers import read_cells
from ...tables.source import Source, read_source
from ...tables.table import NameIndex, Table, level_key
from ...tables.transform import Transform
from ...tables.typed.kinds import TypeInference
from ..model import Feature, Model
from ..scoring import risks
from ..sources import known_columns
from ..stored_text import in_english
from .flags import checked_features, row_flags

_ENDINGS = ("", ".csv", ".txt", ".xlsx")
_NUMBER = r"^-?(?:0|[1-9]\d*)(?:\.\d+)?$"
_PADDED = r"\.\d*0$"  # 250.10 may be a code, and another one than 250.1
_EXCEL_DIGITS = 15


@dataclass(frozen=True, eq=False)
class Cases:
    """A file, read by a model's rules."""

    source: Source
    features: tuple[Feature, ...]
    table: Table  # row for row: the predictors, their sources, and any outcome
    inference: TypeInference

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def written(self) -> pl.DataFrame:
        """The file's own cells as text, row for row."""
        written = self.inference.cells.written
        assert written is not None
        return written

    @property
    def dialect(self) -> Dialect:
        """How the file itself parts cells and writes fractions."""
        reading = self.table.reading
        separator = reading.separator if reading.separator in (";", "\t", "|") else ","
        return Dialect(separator, reading.decimal or ".") if reading.separator else COMMAS


def read_cases(
    file: Path | Source,
    reading: Reading,
    model: Model,
    progress: Progress = silent,
    written: bool = True,
) -> Cases:
    """Without `written` the cases can be validated, but not written out."""
    source = file if isinstance(file, Source) else read_source(file)
    known = list(known_columns(model).values())
    request = Request(source, reading, progress, sought_names(known), written, spelt_names(known))
    inference = TypeInference(read_cells(request))
    return Cases(source, model.features, rows_to_score(inference, model, progress), inference)


def rows_to_score(inference: TypeInference, model: Model, progress: Progress = silent) -> Table:
    """The model's predictors, row for row."""
    table, patients = _prepared(inference, model, model.transform, progress, others=False)
    if table.reading.header_row == 0 and model.outcome.name in table.names:
        _check_places(table, model)
    if patients is not None:
        note = tr("Each of a patient's rows is given the patient's one risk.")
        columns = tuple(column.take(patients) for column in table.columns)
        table = replace(table, columns=columns, notes=(*table.notes, note))
    return table


def whole_table(
    cases: Cases,
    model: Model,
    progress: Progress = silent,
    target: str | None = None,
    events: Sequence[str] = (),
    time: str | None = None,
) -> Table:
    """With the columns that the model does not use too, and one row a patient if training had.

    Combining the rows needs to know the outcome, where this file calls it something else.
    """
    transform, index = model.transform, NameIndex(cases.inference.names)

    def spelt(name: str | None, otherwise: str | None) -> str | None:
        if name is None or level_key(name) == level_key(otherwise or ""):
            return otherwise
        return name if (at := index.find(name)) is None else cases.inference.names[at]

    transform = structs.replace(
        transform,
        outcome=spelt(target, transform.outcome),
        events=tuple(events) or transform.events,
        time=spelt(time, transform.time),
    )
    return _prepared(cases.inference, model, transform, progress, others=True)[0]


def _prepared(
    inference: TypeInference, model: Model, transform: Transform, progress: Progress, others: bool
) -> tuple[Table, Ints | None]:
    known, needed = known_columns(model), [feature.name for feature in model.features]
    table, patients = prepared_like(inference, transform, known, needed, progress, others)
    return named_like(table, known.values()), patients


def _check_places(table: Table, model: Model) -> None:
    """Without names only the outcome's values can show that the columns have moved."""
    try:
        outcome_labels(table, model.outcome)
    except InputError as error:
        message = tr("The columns have no names, and seem to stand in other places. {cause}")
        raise InputError(message.format(cause=error)) from error


@dataclass(frozen=True, eq=False)
class ScoredCases:
    cases: Cases
    risks: Floats  # [row, class], at the operating point's prevalence
    called: Ints
    added: pl.DataFrame  # risks, prediction, any risk group, flags; under names that the file lacks
    notes: tuple[str, ...]
    english: pl.DataFrame  # the prediction and any risk group, as files hold them in any language

    @property
    def for_file(self) -> pl.DataFrame:
        return self.added.with_columns(self.english)

    @property
    def frame(self) -> pl.DataFrame:
        return self.cases.written.hstack(self.for_file)

    @property
    def flagged(self) -> int:
        return self.added.to_series(-1).count()


def predict_cases(cases: Cases, model: Model, operating: Operating, cutoff: float) -> ScoredCases:
    classes, columns = model.outcome.classes, cases.table.columns
    found = shift_risks(risks(model, columns), np.array(model.base_rates), operating)
    called = predict_classes(found, cutoff)
    added = {f"risk_{name}": pl.Series(found[:, at]) for at, name in enumerate(classes)}
    if len(classes) == 2:
        added = {"risk": pl.Series(found[:, 1])}
    added["prediction"] = pl.Series(classes, dtype=pl.String).gather(called)
    stored = in_english(model.outcome).classes
    english = {"prediction": pl.Series(stored, dtype=pl.String).gather(called)}
    if names := group_names(operating.risk_groups):
        focus = focus_class(len(classes), operating.focus)
        title = "risk_group" if len(classes) == 2 else f"risk_group_{classes[focus]}"
        groups = group_of(found[:, focus], operating.risk_groups)
        added[title] = pl.Series(names).gather(groups)
        with speaking("en"):
            english[title] = pl.Series(group_names(operating.risk_groups)).gather(groups)
    added["flags"] = row_flags(checked_features(model, columns), columns)

    names, notes = _free_names(list(added), cases.written.columns), cases.table.notes
    if names != list(added):
        note = tr("The file has columns of the usual names already, so the new ones are: {names}.")
        notes = (note.format(names=", ".join(names)), *notes)
    if not model.calibrated:
        notes = (
            tr("The risks are uncalibrated: they rank cases, but are no probabilities."),
            *notes,
        )
    frame = pl.DataFrame(dict(zip(names, added.values(), strict=True)))
    fixed = {new: english[old] for old, new in zip(added, names, strict=True) if old in english}
    return ScoredCases(cases, found, called, frame, notes, pl.DataFrame(fixed))


def _free_names(wanted: list[str], own: Sequence[str]) -> list[str]:
    """All get the same number, so that columns that belong together can be told."""
    taken = {level_key(name) for name in own}
    tries = ([f"{name} ({n})" if n > 1 else name for name in wanted] for n in count(1))
    return next(names for names in tries if taken.isdisjoint(map(level_key, names)))


def check_target(path: Path, sources: Iterable[str | Path | None]) -> None:
    """Refuse a name that would lose one of the sources, or that promises another format."""
    refuse_to_overwrite(path, sources)
    if path.suffix.lower() not in _ENDINGS:
        message = tr("The results are written as .csv or .xlsx, not as {ending}.")
        raise InputError(message.format(ending=path.suffix))


def write_predictions(predictions: ScoredCases, path: Path, dialect: Dialect = COMMAS) -> None:
    cases = predictions.cases
    check_target(path, [cases.path])
    own = cases.written
    if path.suffix.lower() == ".xlsx":
        measured = sought_names([one for one in cases.table.columns if one.kind == "number"])
        pairs = zip(own, cases.inference.cells.columns, strict=True)
        own = pl.DataFrame(
            [_for_a_sheet(one, raw, level_key(one.name) in measured) for one, raw in pairs]
        )
    write_table(own.hstack(predictions.for_file), path, dialect)


def _for_a_sheet(cells: pl.Series, raw: RawColumn, measured: bool) -> pl.Series:
    """A sheet cannot calculate with text, so text becomes numbers where that loses nothing."""
    texts = cells.replace("", None)
    plain = texts.str.contains(_NUMBER) & (texts.str.count_matches(r"\d") <= _EXCEL_DIGITS)
    lossless = plain.all() and (measured or not texts.str.contains(_PADDED).any())
    if not lossless:
        return cells
    # The reader keeps 1.234 as text where it may be a thousand and more.
    unclear = any((number := parse_number(text)) and number.ambiguous for text in raw.texts)
    return cells if unclear else texts.cast(pl.Float64)
