"""The formats of a report, by the ending of its name. Each loads its library only when used."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from ..errors import InputError
from ..files import write_file
from ..language import tr
from ..progress import Progress, silent
from .document import Document

Writer = Callable[[Document, Progress], bytes]

# Each is a module here, with a Writer called `<module>_bytes`.
_MODULES = {".docx": "word", ".html": "html", ".htm": "html", ".pdf": "pdf"}


def writer_for(path: Path) -> Writer:
    if (name := _MODULES.get(path.suffix.lower())) is None:
        text = tr("The name of a report ends in .docx, .html or .pdf, and {name} does not.")
        raise InputError(text.format(name=path.name))
    writer: Writer = getattr(import_module(f".{name}", __package__), f"{name}_bytes")
    return writer


def write_document(document: Document, path: Path, progress: Progress = silent) -> None:
    write_file(path, writer_for(path)(document, progress))
