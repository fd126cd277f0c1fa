"""The formats of a report, by the ending of its name."""

from pathlib import Path

from ..errors import InputError
from ..language import tr
from .document import Writer
from .html import write_html


def writer_for(path: Path, write_pdf: Writer | None) -> Writer:
    """A PDF takes Qt, which the engine does not import, so its writer is handed in."""
    writers = {".html": write_html, ".htm": write_html, ".pdf": write_pdf}
    if (write := writers.get(path.suffix.lower())) is None:
        raise InputError(
            tr("The name of a report ends in .html or .pdf, and {name} does not.").format(
                name=path.name
            )
        )
    return write
