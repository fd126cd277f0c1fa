"""How a saved file points to its data, so that the two can be moved together."""

import os
from collections.abc import Callable
from pathlib import Path, PurePath
from urllib.parse import quote, unquote_to_bytes

from msgspec.structs import replace

from .study import DataChoices

_RAW = "bytes:"  # starts a path that is not Unicode, and is percent-encoded


def link(source: str | Path, saved: Path) -> str:
    """Relative to the saved file's folder; in full where the two are on different drives."""
    full = Path(source).resolve()
    try:
        text = Path(os.path.relpath(full, saved.resolve().parent)).as_posix()
    except ValueError:
        text = full.as_posix()
    return text if text == storable_name(text) else _RAW + quote(os.fsencode(text))


def follow(text: str, saved: Path) -> str:
    if text.startswith(_RAW):
        text = os.fsdecode(unquote_to_bytes(text.removeprefix(_RAW)))
    return os.path.normpath(saved.resolve().parent / text)


def linked(data: DataChoices, saved: Path) -> DataChoices:
    return _each_path(data, lambda source: link(source, saved))


def unlinked(data: DataChoices, saved: Path) -> DataChoices:
    return _each_path(data, lambda text: follow(text, saved))


def file_name(path: str | Path) -> str:
    """For people to read: without its folders, which could name the user or a patient."""
    return storable_name(PurePath(path).name)


def storable_name(name: str) -> str:
    """A file's name can hold bytes that no text file can."""
    return name.encode(errors="replace").decode()


def _each_path(data: DataChoices, change: Callable[[str], str]) -> DataChoices:
    return replace(
        data,
        path=data.path and change(data.path),
        test_path=data.test_path and change(data.test_path),
    )
