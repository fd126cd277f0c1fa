"""From a study to the command line that repeats it."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from ..links import file_name
from ..study import (
    PRESETS,
    DataChoices,
    Method,
    Operating,
    Reading,
    Study,
    Validation,
)
from ..tables.formulas.syntax import written_name

_LINE = 72  # letters
_ROLE_OPTIONS = {
    "ignored": "ignore",
    "predictor": "keep",
    "group": "group",
    "weight": "weight",
    "count": "count",
}
_FIELD_OPTIONS = {"rule": "method", "scheme": "validation", "column": "split-by", "forced": "force"}
_OF_THE_SCHEME = {
    "cv": ("folds", "repeats"),
    "holdout": ("share",),
    "date": ("share", "column"),
    "site": ("column",),
}
_DATA_OPTIONS = {
    "path",
    "reading",
    "test_path",
    "test_reading",
    "outcome",
    "events",
    "columns",
    "follow_up",
    "derived",
    "combining",
}


def train_arguments(study: Study) -> list[str] | None:
    """What follows `stumpwise train`, in the data's folder; None if options cannot say it all."""
    data, operating = study.data, study.operating
    test_name = data.test_path and file_name(data.test_path)
    preset = PRESETS[study.method.preset]
    method = _changes(replace(study.method, training_cost=None), preset)
    if "rule" in method:  # which would otherwise bring a criterion of its own
        method["criterion"] = study.method.criterion
    if not (_data_fits(study) and _method_fits(study, method)):
        return None
    if not _operating_fits(operating) or test_name == file_name(data.path):
        return None
    options: dict[str, Any] = {"target": data.outcome, "positive": data.events}
    options |= asdict(data.follow_up) if data.follow_up else {}
    options |= _changes(replace(data.reading, mapped=()), Reading())
    for role, option in _ROLE_OPTIONS.items():
        options[option] = tuple(name for name, one in data.columns.items() if one.role == role)
    options |= {"preset": preset.preset if preset != Method() else None, **method}
    options |= {"test": test_name, "test_sheet": data.test_reading.sheet if test_name else None}
    # Settings keeps the fields of the other schemes, whose options the command would refuse.
    used = ("scheme", *_OF_THE_SCHEME.get(study.validation.scheme, ()))
    options |= {k: v for k, v in _changes(study.validation, Validation()).items() if k in used}
    options["cost_ratio"] = operating.miss_cost if operating.miss_cost != 1 else None
    options["risk_groups"] = operating.risk_groups.boundaries
    options["risk_group_names"] = operating.risk_groups.names
    options |= {"prevalence": operating.prevalence, "seed": study.seed}
    arguments = [file_argument(file_name(data.path))]
    for field, value in options.items():
        arguments += _option(_FIELD_OPTIONS.get(field, field.replace("_", "-")), value)
    for name, *values in _preparing(study):
        if any(re.match(r"-(?!\d+$)", value) for value in values):  # -99 is no option
            return None
        arguments += [f"--{name}", *values]
    # A tab or a line break does not survive being printed and copied.
    return arguments if all(argument.isprintable() for argument in arguments) else None


def _preparing(study: Study) -> Iterator[tuple[str, ...]]:
    """Each option that mends, adds, combines or names columns, with its values."""
    yield from (("map", one.column, one.value, one.read_as) for one in study.data.reading.mapped)
    for name, choice in study.data.columns.items():
        yield from [("missing", name, *choice.missing_codes)] if choice.missing_codes else []
        yield from [("keep-codes", name)] if choice.keep_codes else []
    for new in study.data.derived:
        yield "derive", f"{written_name(new.name)} = {new.formula}"
    if combining := study.data.combining:
        yield "combine", combining.patient
        yield ("order-by", combining.order) if combining.order else ("file-order",)
        yield from [("visits", *combining.visits)] if combining.visits else []
        yield from (("summary", *pair) for pair in combining.summaries.items())
    names = study.names
    texts = {"title": names.title, "population": names.population, "event-name": names.event}
    yield from ((option, text) for option, text in texts.items() if text)
    for name, naming in names.columns.items():
        own = {"label": naming.label, "unit": naming.unit}
        yield from ((option, name, text) for option, text in own.items() if text is not None)
        yield from (("value-label", name, *pair) for pair in naming.values)
        yield from [("ordered", name, *naming.order)] if naming.order else []


def _changes(record: Any, default: Any) -> dict[str, Any]:
    defaults = asdict(default)
    return {field: value for field, value in asdict(record).items() if value != defaults[field]}


def _data_fits(study: Study) -> bool:
    data, validation = study.data, study.validation
    usual = DataChoices(guess_missing_codes=study.method.preset != "textbook")
    return (
        _changes(data, usual).keys() <= _DATA_OPTIONS
        and (validation.scheme != "auto" or _changes(validation, Validation()).keys() <= {"column"})
        and all(one.kind is None for one in data.columns.values())
        and all(name == data.outcome for name, one in data.columns.items() if one.role == "outcome")
        and (data.test_path is None or validation.scheme in ("auto", "none"))
        and (data.test_path is None or data.test_reading == Reading(sheet=data.test_reading.sheet))
    )


def _method_fits(study: Study, changes: dict[str, Any]) -> bool:
    """An option can set a field or switch it on, but never unset it."""
    method = study.method
    own_cost = method.rebalance == "cost" and method.training_cost is not None
    return all(value is not None and value is not False for value in changes.values()) and (
        not own_cost or method.training_cost == study.operating.miss_cost
    )


def _operating_fits(operating: Operating) -> bool:
    # Under the costs, a cut-off or a requirement that was set earlier has no say.
    idle = {"miss_cost", "prevalence", "cutoff", "required", "risk_groups"}
    # Several values that start with a dash cannot follow one option.
    plain = not any(name.startswith("-") for name in operating.risk_groups.names)
    return plain and _changes(operating, Operating()).keys() <= idle


def _option(name: str, value: Any) -> list[str]:
    if value is True:
        return [f"--{name}"]
    values = value if isinstance(value, tuple) else () if value is None else (value,)
    texts = [repr(one).removesuffix(".0") if isinstance(one, float) else str(one) for one in values]
    if any(text.startswith("-") for text in texts):  # which would pass for an option
        return [f"--{name}={text}" for text in texts]
    return [f"--{name}", *texts] if texts else []


def file_argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def command_line(arguments: Sequence[str], windows: bool = os.name == "nt") -> str:
    """Quoted for this computer's shell, and broken into lines where that allows it."""
    words = ["stumpwise", *arguments]
    if windows:
        return " ".join(map(_windows_word, words))
    lines = [""]
    for word in map(shlex.quote, words):
        if len(lines[-1]) + len(word) > _LINE - 12 * word.startswith("--"):
            lines.append("    ")
        lines[-1] += word + " "
    return "\\\n".join(lines).rstrip()


def _windows_word(word: str) -> str:
    """For PowerShell, which expands nothing in single quotes, and takes curly ones for them too."""
    if re.fullmatch(r"-{0,2}[A-Za-z][A-Za-z_-]*|\w[\w./]*", word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
