"""A file's bytes, taken once. Whatever happens to the file later, the study keeps its rows."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..language import tr
from .limits import check_size
from .memory import check_memory


@dataclass(frozen=True, eq=False)
class Source:
    path: Path  # where it came from; of pasted cells, only a name
    content: bytes = field(repr=False)
    pasted: bool = False  # the content is then UTF-8

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @cached_property
    def secret(self) -> bytes:
        """A key that only a holder of the file has. Unlike `sha256`, it is never shared."""
        return hashlib.blake2b(self.content).digest()


def read_source(path: Path) -> Source:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError(tr("{name} is a folder or a device, not a file.").format(name=path))
        check_size(size)
        check_memory(size)
        return Source(path, path.read_bytes())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        message = tr("{name} could not be opened: {cause}.")
        raise InputError(message.format(name=path, cause=cause)) from error


def pasted_source(name: str, text: str) -> Source:
    return Source(Path(name), text.encode(errors="replace"), pasted=True)
