from pathlib import Path

import pytest

from engine.study import DataChoices, Reading
from engine.tables.cells import Request
from engine.tables.cohort import open_cohort
from engine.tables.matching import match_table, sought_names
from engine.tables.readers import read_cells
from engine.tables.source import read_source
from engine.tables.typed.kinds import TypeInference


@pytest.fixture
def saved(tmp_path):
    """Write text, bytes or a dict of columns to a file, and give its path."""

    def save(content, name="table.csv"):
        if isinstance(content, dict):
            rows = [content, *zip(*content.values(), strict=True)]
            content = "".join("\t".join(map(str, row)) + "\n" for row in rows)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return save


@pytest.fixture
def opened(saved):
    def open_(content, name="table.csv", **choices):
        return open_cohort(DataChoices(path=saved(content, name), **choices))

    return open_


@pytest.fixture(scope="session")
def matched():
    """A file whose expected columns are read as in training, and its cells as written."""

    def read(path, expected, **reading):
        names = sought_names(expected)
        cells = read_cells(
            Request(read_source(Path(path)), Reading(**reading), names=names, keep_written=True)
        )
        return match_table(TypeInference(cells), expected), cells.written

    return read


@pytest.fixture(scope="session")
def shown():
    """A table as the user sees it: each column's cells as text, by name."""
    return lambda table: {
        column.name: [column.text(row) for row in range(len(table))] for column in table.columns
    }


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a file of a few hundred lines take the path of a very long one."""
    monkeypatch.setattr("engine.tables.readers.delimited.HEAD_SIZE", 300)
    monkeypatch.setattr("engine.tables.readers.delimited.BLOCK_SIZE", 700)
    monkeypatch.setattr("engine.tables.readers.delimited._BLOCK_SIZE_A_COLUMN", 0)
