"""The model file: one JSON document, described in docs/model-file.md."""

import math
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ..errors import InputError
from ..files import write_file
from ..language import tr
from ..study import MAX_DEPTH, Share, Study
from .model import Model, Split, boosted_classes

FORMAT = "stumpwise-model"
VERSION = 1
SUFFIX = ".stumpwise"
MOST_BYTES = 500_000_000


class Figure(Struct, frozen=True):
    value: float | None  # None: undefined on these rows
    low: float | None = None  # the 95 % interval, where there is one
    high: float | None = None


class Summary(Struct, frozen=True):
    """How the model did on held-out rows, at the saved round and cut-off."""

    description: str
    figures: dict[str, Figure]


class SavedModel(Struct, frozen=True, kw_only=True):
    format: Literal["stumpwise-model"] = "stumpwise-model"
    version: int = VERSION
    study: Study  # its paths are relative to the model file
    data_sha256: str | None  # None for cells that came from no file
    test_sha256: str | None
    training_rows: int
    picked_round: int | None  # None: the automatic one
    cutoff: Share  # a case is called positive from this risk on
    exploratory: bool  # the round or the cut-off was picked on the rows that judged it
    validation: Summary | None
    notes: tuple[str, ...]
    model: Model


class _Header(Struct):
    format: str
    version: int


def write_model(path: Path, saved: SavedModel) -> None:
    write_file(path, msgspec.json.encode(saved) + b"\n")


def is_model_file(path: Path) -> bool:
    """Whether to open this as a model and not as a table."""
    if path.suffix.lower() in (SUFFIX, ".json"):
        return True
    try:
        with path.open("rb") as file:
            return f'"{FORMAT}"'.encode() in file.read(60)
    except OSError:
        return False


def read_model(path: Path) -> SavedModel:
    try:
        if path.stat().st_size > MOST_BYTES:
            message = tr("{name} is too large to be a model: the limit is {limit} MB.")
            raise InputError(message.format(name=path.name, limit=MOST_BYTES // 10**6))
        text = path.read_text(encoding="utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format == FORMAT and header.version > VERSION:
            message = tr("{name} was saved by a newer Stumpwise (format version {version}).")
            advice = tr("Update Stumpwise to open it.")
            raise InputError(message.format(name=path.name, version=header.version) + " " + advice)
        saved = msgspec.json.decode(text, type=SavedModel)
        _check(saved)
    except OSError as error:
        message = tr("{name} could not be opened: {cause}.")
        raise InputError(message.format(name=path, cause=error.strerror)) from error
    except (ValueError, RecursionError) as error:
        message = tr("{name} is damaged, or is not a Stumpwise model: {cause}.")
        raise InputError(message.format(name=path.name, cause=error)) from error
    return saved


def _check(saved: SavedModel) -> None:
    """What the types cannot say: that the parts fit each other."""
    model = saved.model
    classes, boosters = len(model.outcome.classes), len(model.start)
    names = {feature.name for feature in model.features}
    lines = [line for entry in model.calibration for line in (entry.slopes, entry.intercepts)]
    checks = {
        "version": saved.version == VERSION,
        "classes": classes >= 2 and classes == len(model.outcome.values) == len(model.base_rates),
        "base_rates": all(0 <= rate <= 1 for rate in model.base_rates),
        "focus": saved.study.operating.focus < classes,
        "features": len(names) == len(model.features) > 0,
        "start": boosters == len(boosted_classes(classes)) and _are_moderate(*model.start),
        "calibration": all(len(line) == boosters and _are_moderate(*line) for line in lines),
        "rounds": all(
            len(done.steps) == boosters and all(_fits(step.tree, model, 1) for step in done.steps)
            for done in model.rounds
        ),
    }
    for field, passed in checks.items():
        if not passed:
            raise ValueError(
                tr("its {field} do not fit the rest").format(field=f'"{field}" entries')
            )


def _fits(branch: Split | float, model: Model, depth: int) -> bool:
    if not isinstance(branch, Split):
        return _are_moderate(branch)
    if depth > MAX_DEPTH or not 0 <= branch.feature < len(model.features):
        return False
    feature = model.features[branch.feature]
    if (branch.threshold if feature.kind == "category" else branch.levels) is not None:
        return False
    return (
        all(0 <= level <= len(feature.levels) for level in branch.levels or ())
        and _are_moderate(branch.missing, branch.mean)
        and _fits(branch.low, model, depth + 1)
        and _fits(branch.high, model, depth + 1)
    )


def _are_moderate(*numbers: float) -> bool:
    """Small enough that their sums and products cannot overflow."""
    return all(math.fabs(number) < 1e100 for number in numbers)
