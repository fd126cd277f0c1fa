"""Reading a report in a test, without the time that drawing it takes."""

from dataclasses import is_dataclass

from engine.export.document import Grid


def words_of(record):
    """All the text that a document could show, that of its figures too."""
    if isinstance(record, str):
        return record
    if is_dataclass(record):
        record = [value for name, value in vars(record).items() if name != "effect"]
    parts = map(words_of, record) if isinstance(record, list | tuple) else ()
    return " ".join(" ".join(parts).split())


def tables_of(document, title):
    """The tables of one section, each as its columns by their titles."""
    section = next(section for section in document.sections if section.title == title)
    return [
        dict(zip(grid.header or ("term", "value"), zip(*grid.rows, strict=True), strict=True))
        for grid in section.blocks
        if isinstance(grid, Grid)
    ]
