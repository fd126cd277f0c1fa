"""Writing that leaves the old file whole when it fails."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import InputError
from .language import tr


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` only once it is complete."""
    try:
        target = path.resolve()
        with TemporaryDirectory(dir=target.parent, prefix=".stumpwise-") as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            if target.exists():
                # A file that was kept private stays private.
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        message = tr("{name} could not be written: {cause}. Any earlier file is unchanged.")
        raise InputError(message.format(name=path, cause=error.strerror or error)) from error
