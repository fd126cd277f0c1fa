"""The project file: a zip of JSON, numpy arrays and the source files. See docs/project-file.md.

Records are stored under their field names. One that several places share is stored once, in a
list of its kind, and each place refers to it as {"$kind": position}.
"""

import zlib
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
import numpy as np
from msgspec import Struct, structs

from .boosting.rules import RULES
from .boosting.rules.rule import Rule
from .errors import InputError
from .files import refuse_to_overwrite, replacing
from .language import tr
from .links import follow, link, linked, unlinked
from .model import file as model_file
from .model.model import Model
from .model.stored_text import for_reader, in_english
from .progress import Progress, silent
from .project import Project
from .study import DataChoices
from .tables.cohort import Cohort
from .tables.dataset import Dataset
from .tables.limits import MAX_BYTES, MAX_CELLS, check_size
from .tables.memory import check_memory
from .tables.source import Source
from .tables.table import Table
from .training.packing import packed_dataset, unpacked, unpacked_cohort, unpacked_dataset
from .updating.records import KeptUpdate

FORMAT = "stumpwise-project"
VERSION = 1
SUFFIX = ".stumpwise-project"
MOST_BYTES = 2 * (MAX_BYTES + 8 * MAX_CELLS)  # unpacked: two tables at the limit, with their files

_CONTENTS = "stumpwise-project.json"
# A kind refers only to those before it.
_SHARED: dict[str, type] = {
    "choices": DataChoices,
    "source": Source,
    "table": Table,
    "dataset": Dataset,
    "cohort": Cohort,
}
_NOT_SAVED = ("_parsed", "training", "growing", "history")  # of a Cohort, and of the Project
_LARGEST_COMPRESSED = (
    2**22
)  # bytes: squeezing a large table would take many times as long as writing it
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    AttributeError,
)


def is_project_file(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with path.open("rb") as file:
            return _CONTENTS.encode() in file.read(60)
    except OSError:
        return False


def write_project(project: Project, path: Path, progress: Progress = silent) -> None:
    if path.suffix.lower() == model_file.SUFFIX:
        message = tr(
            "A project holds patient data, so its name must end in {ending}. {name} would "
            "pass for a model, which holds none."
        )
        raise InputError(message.format(ending=SUFFIX, name=path.name))
    cohorts = [project.cohort, *(kept.run.cohort for kept in project.runs)]
    sources = [source for cohort in cohorts if cohort for source in cohort.sources]
    sources += [file.source for file in project.cohort_files]
    refuse_to_overwrite(path, [source.path for source in sources])
    packer = _Packer(path)
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "project": packer.pack(in_english(project)),
        **packer.shared,
    }
    parts: dict[str, Any] = {_CONTENTS: msgspec.json.encode(contents), **packer.parts}
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        for done, (name, part) in enumerate(parts.items()):
            progress("", done / len(parts))
            entry = ZipInfo(name)
            size = len(part) if isinstance(part, bytes) else part.nbytes
            entry.compress_type = ZIP_DEFLATED if size <= _LARGEST_COMPRESSED else ZIP_STORED
            with archive.open(entry, "w", force_zip64=True) as file:
                if isinstance(part, bytes):
                    file.write(part)
                else:
                    np.lib.format.write_array(file, part, allow_pickle=False)


def read_project(path: Path, progress: Progress = silent) -> Project:
    try:
        with ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            check_size(size, MOST_BYTES)
            check_memory(size)
            contents = msgspec.json.decode(archive.read(_CONTENTS))
            model_file.check_version(path, contents["version"], VERSION)
            project = _ready(for_reader(_Unpacker(archive, path, progress).unpack(contents)))
            project.result()  # so that parts that do not fit show before the open work is dropped
    except OSError as error:
        message = tr("{name} could not be opened: {cause}.")
        raise InputError(message.format(name=path, cause=error.strerror or error)) from error
    except _DAMAGE as error:
        message = tr("{name} is damaged, or is not a Stumpwise project.")
        raise InputError(message.format(name=path.name)) from error
    return project


def _ready(project: Project) -> Project:
    """Give back their predictors to the datasets that are on show."""
    cohort, shown, external = project.cohort, project.kept, project.external
    if shown:
        run = unpacked(shown.run)
        cohort = run.cohort if cohort is shown.run.cohort else cohort and unpacked_cohort(cohort)
        runs = tuple(replace(kept, run=run) if kept is shown else kept for kept in project.runs)
        project = replace(project, runs=runs)
    elif cohort:
        cohort = unpacked_cohort(cohort)
    external = external and replace(external, dataset=unpacked_dataset(external.dataset))
    runs = tuple(replace(kept, updates=_unpacked(kept.updates)) for kept in project.runs)
    updates = _unpacked(project.imported_updates)
    return replace(project, cohort=cohort, external=external, runs=runs, imported_updates=updates)


def _unpacked(updates: tuple[KeptUpdate, ...]) -> tuple[KeptUpdate, ...]:
    return tuple(update.unpacked() for update in updates)


class _Packer:
    """Turns records into plain values, setting aside what is shared and what is binary."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.shared: dict[str, list[Any]] = {kind: [] for kind in _SHARED}
        self.parts: dict[str, Any] = {}
        self._seen: dict[int, tuple[Any, Any]] = {}  # with the object, so that its id stays its own

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | bytes | Table | Source | Dataset | Cohort | DataChoices):
            if id(value) not in self._seen:
                self._seen[id(value)] = value, self._set_aside(value)
            return self._seen[id(value)][1]
        return self._plain(value)

    def _set_aside(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray | bytes):
            name = f"{len(self.parts)}.{'bytes' if isinstance(value, bytes) else 'npy'}"
            self.parts[name] = value
            return {"$part": len(self.parts) - 1}
        if isinstance(value, DataChoices):
            value = linked(value, self._path)
        elif isinstance(value, Dataset):
            value = packed_dataset(value)
        kind = next(kind for kind, each in _SHARED.items() if isinstance(value, each))
        self.shared[kind].append(self._plain(value))
        return {f"${kind}": len(self.shared[kind]) - 1}

    def _plain(self, value: Any) -> Any:
        if isinstance(value, Path):
            return link(value, self._path)
        if isinstance(value, Rule):
            return next(name for name, rule in RULES.items() if rule is value)
        if isinstance(value, Model | str):  # a model is long, and holds nothing to set aside
            return value
        if isinstance(value, Struct):
            return {
                one.encode_name: self.pack(getattr(value, one.name))
                for one in structs.fields(value)
            }
        if is_dataclass(value):
            skipped = _NOT_SAVED if isinstance(value, Project | Cohort) else ()
            return {
                one.name: self.pack(getattr(value, one.name))
                for one in fields(value)
                if one.name not in skipped
            }
        if isinstance(value, dict):
            return {key: self.pack(each) for key, each in value.items()}
        if isinstance(value, tuple | list):
            return (
                value
                if value
                and isinstance(value[0], str)
                and all(isinstance(one, str) for one in value)
                else [self.pack(each) for each in value]
            )
        return value.item() if isinstance(value, np.generic) else value


class _Unpacker:
    def __init__(self, archive: ZipFile, path: Path, progress: Progress) -> None:
        self._path, self._shared = path, dict[str, list[Any]]()
        parts = self._shared["$part"] = []
        entries = [entry for entry in archive.infolist() if entry.filename != _CONTENTS]
        for entry in sorted(entries, key=lambda entry: int(Path(entry.filename).stem)):
            progress("", len(parts) / len(entries))
            with archive.open(entry) as file:
                is_array = entry.filename.endswith(".npy")
                parts.append(
                    np.lib.format.read_array(file, allow_pickle=False) if is_array else file.read()
                )
                file.read()  # the checksum is only compared at the end

    def unpack(self, contents: dict[str, Any]) -> Project:
        for kind, record in _SHARED.items():
            found = [self._convert(each, record) for each in contents[kind]]
            self._shared[f"${kind}"] = (
                [unlinked(one, self._path) for one in found] if record is DataChoices else found
            )
        project: Project = self._convert(contents["project"], Project)
        return project

    def _convert(self, plain: Any, record: type) -> Any:
        return msgspec.convert(self._resolved(plain), record, str_keys=True, dec_hook=self._custom)

    def _resolved(self, plain: Any) -> Any:
        if isinstance(plain, list):
            return [self._resolved(each) for each in plain]
        if not isinstance(plain, dict):
            return plain
        if len(plain) == 1:
            [(kind, position)] = plain.items()
            if kind in self._shared and isinstance(position, int):
                return self._shared[kind][position]
        return {key: self._resolved(each) for key, each in plain.items()}

    def _custom(self, wanted: type, value: Any) -> Any:
        if wanted is Path:
            return Path(follow(value, self._path))
        return RULES[value] if wanted is Rule else value
