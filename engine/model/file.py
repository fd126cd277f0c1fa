"""The model file: one JSON document, described in docs/model-file.md."""

import math
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field, structs

from ..errors import InputError
from ..evaluation.estimate import Estimates
from ..evaluation.risk_groups import GroupOutcome
from ..files import write_file
from ..language import tr
from ..links import linked, unlinked
from ..study import MAX_DEPTH, ColumnChoice, DataChoices, Role, Share, Study
from ..tables.table import level_key
from .model import Model, Split, boosted_classes
from .sources import transform_works
from .stored_text import for_reader, in_english

FORMAT = "stumpwise-model"
VERSION = 2
SUFFIX = ".stumpwise"
MOST_BYTES = 500_000_000


class Summary(Struct, frozen=True):
    """How the model did on held-out rows, at the saved round and cut-off."""

    description: str
    metrics: Estimates = field(name="figures")
    risk_groups: tuple[GroupOutcome, ...] = ()  # one for each of the operating point's


class Check(Struct, frozen=True):
    """One finding of engine/checks.py."""

    key: str  # never translated
    level: Literal["warning", "note"]
    text: str
    columns: tuple[str, ...] = ()  # the predictors that it is about


Remedy = Literal["level", "slope", "retrain"]


class Update(Struct, frozen=True, kw_only=True):
    """One step from the model that was developed to this one."""

    remedy: Remedy
    parent: str  # the fingerprint of the model that it came from
    day: str  # 2026-01-31
    file: str  # the new patients' file, without its folders
    sha256: str
    rows: int
    # A booster's new log-odds are its slope x the parent's + its intercept. Retraining has none.
    slopes: tuple[float, ...] = ()
    intercepts: tuple[float, ...] = ()
    parent_validation: Summary | None
    before: Summary  # the parent on the new patients


class SavedModel(Struct, frozen=True, kw_only=True):
    format: Literal["stumpwise-model"] = "stumpwise-model"
    version: int = VERSION
    study: Study  # with full paths; in the file they are relative to its folder
    data_sha256: str | None  # None for cells that came from no file
    test_sha256: str | None
    training_rows: int
    picked_round: int | None  # None: the automatic one
    cutoff: Share  # a case is predicted positive from this risk on
    exploratory: bool  # the round or the cut-off was picked on the validation rows
    validation: Summary | None
    notes: tuple[str, ...]
    checks: tuple[Check, ...] = ()
    withheld: tuple[str, ...] = ()  # predictors whose values could name a patient
    # The group, weight and count columns, the guards' own included. None: they were not recorded.
    roles: dict[str, Role] | None = None
    updates: tuple[Update, ...] = ()  # the oldest first
    model: Model


class _Header(Struct):
    format: str
    version: int


def write_model(path: Path, saved: SavedModel) -> None:
    saved = _with_data(saved, linked(saved.study.data, path))
    write_file(path, msgspec.json.encode(in_english(saved)) + b"\n")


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
        if header.format == FORMAT:
            check_version(path, header.version, VERSION)
        saved = msgspec.json.decode(text, type=SavedModel)
        _check(saved)
    except OSError as error:
        message = tr("{name} could not be opened: {cause}.")
        raise InputError(message.format(name=path, cause=error.strerror)) from error
    except (ValueError, RecursionError) as error:
        message = tr("{name} is damaged, or is not a Stumpwise model: {cause}.")
        raise InputError(message.format(name=path.name, cause=error)) from error
    if saved.version == 1:
        saved = _from_version_1(saved)
    return for_reader(_with_data(saved, unlinked(saved.study.data, path)))


def check_version(path: Path, version: int, newest: int) -> None:
    if version > newest:
        message = tr(
            "{name} was saved by a newer Stumpwise (format version {version}). Update "
            "Stumpwise to open it."
        )
        raise InputError(message.format(name=path.name, version=version))


def _with_data(saved: SavedModel, data: DataChoices) -> SavedModel:
    return structs.replace(saved, study=structs.replace(saved.study, data=data))


def _from_version_1(saved: SavedModel) -> SavedModel:
    """Its guards chose otherwise than today's, so what they left in is stated, and they are off."""
    data = saved.study.data
    forced = tuple(name for name, choice in data.columns.items() if choice.role == "predictor")
    chosen = {level_key(name): name for name in data.columns}  # as typed, in any letter case
    columns = dict(data.columns)
    for feature in saved.model.features:
        name = feature.name if feature.name in columns else chosen.get(level_key(feature.name))
        choice = columns.pop(name or "", ColumnChoice())
        columns[feature.name] = structs.replace(choice, role="predictor")
    data = structs.replace(data, columns=columns, guarded=False, guess_missing_codes=False)
    method = structs.replace(saved.study.method, interactions="off", fit_slope=False)
    study = structs.replace(saved.study, data=data, method=method)
    return structs.replace(saved, study=study, version=VERSION, withheld=forced)


def _check(saved: SavedModel) -> None:
    """What the types cannot say: that the parts fit each other."""
    model = saved.model
    classes, boosters = len(model.outcome.classes), len(model.start)
    names = {feature.name for feature in model.features}
    lines = [line for entry in model.calibration for line in (entry.slopes, entry.intercepts)]
    checks = {
        "version": 1 <= saved.version <= VERSION,
        "classes": classes >= 2 and classes == len(model.outcome.values) == len(model.base_rates),
        "base_rates": all(0 <= rate <= 1 for rate in model.base_rates),
        "focus": saved.study.operating.focus < classes,
        "risk_groups": len(saved.validation.risk_groups if saved.validation else ())
        in (0, len(saved.study.operating.risk_groups.boundaries) + 1),
        "features": len(names) == len(model.features) > 0,
        "transform": transform_works(model),
        "start": boosters == len(boosted_classes(classes)) and _are_moderate(*model.start),
        "calibration": all(len(line) == boosters and _are_moderate(*line) for line in lines),
        "rounds": all(
            len(done.steps) == boosters and all(_fits(step.tree, model, 1) for step in done.steps)
            for done in model.rounds
        ),
    }
    for name, passed in checks.items():
        if not passed:
            raise ValueError(
                tr("its {field} do not fit the rest").format(field=f'"{name}" entries')
            )


def _fits(branch: Split | float, model: Model, depth: int) -> bool:
    if not isinstance(branch, Split):
        return _are_moderate(branch)
    if depth > MAX_DEPTH or not 0 <= branch.feature < len(model.features):
        return False
    feature = model.features[branch.feature]
    if branch.is_pair and not (depth == 1 and _is_one_pair(branch)):
        return False
    if (branch.threshold if feature.kind == "category" else branch.levels) is not None:
        return False
    return (
        all(0 <= level <= len(feature.levels) for level in branch.levels or ())
        and _are_moderate(branch.missing, branch.mean)
        and _fits(branch.low, model, depth + 1)
        and _fits(branch.high, model, depth + 1)
    )


def _is_one_pair(tree: Split) -> bool:
    _, *below = tree.nodes()
    return all(
        split.is_stump and split.shares and split.feature == below[0].feature != tree.feature
        for split in below
    )


def _are_moderate(*numbers: float) -> bool:
    """Small enough that their sums and products cannot overflow."""
    return all(math.fabs(number) < 1e100 for number in numbers)
