"""Writing that leaves the old file whole when it fails, and hides nothing when it is killed."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import InputError
from .language import tr


def refuse_to_overwrite(target: Path, inputs: Iterable[Path | str | None]) -> None:
    """The one guard against writing over a file that the work was read from."""
    for each in filter(None, inputs):
        with suppress(OSError):  # one of the two is not there
            if target.samefile(each):
                message = tr("{name} holds the study's data or its model. Choose another name.")
                raise InputError(message.format(name=target))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a draft to write; it takes the place of `path` only once it is complete.

    Where the system allows, the draft has no name until then, so a kill leaves nothing. Elsewhere
    it stands in plain sight beside the target, and the next attempt removes it.
    """
    try:
        target = path.resolve()
        named = target.with_name(f"{target.name}.unfinished")
        named.unlink(missing_ok=True)
        try:
            nameless = _nameless_file(target.parent)
            with nameless or named.open("xb") as draft:
                link = Path(f"/proc/self/fd/{draft.fileno()}") if nameless else named
                if target.exists():  # a file that was kept private stays private
                    link.chmod(target.stat().st_mode)
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
                if nameless:
                    # Python follows the link in /proc only when it is given some descriptor.
                    os.link(link, named, src_dir_fd=draft.fileno())
            named.replace(target)
        finally:
            named.unlink(missing_ok=True)
    except OSError as error:
        message = tr("{name} could not be written: {cause}. Any earlier file is unchanged.")
        raise InputError(message.format(name=path, cause=error.strerror or error)) from error


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write(content)


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """A folder for a library's working files, in plain sight beside the file that is written."""
    folder = path.resolve().with_name(f"{path.name}.unfinished-parts")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _nameless_file(folder: Path) -> BinaryIO | None:
    """Only Linux has such files, and not on every kind of disk."""
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    except (AttributeError, OSError):
        return None
