"""The stated limits, each well above real use."""

from ..errors import InputError
from ..language import tr
from .memory import A_CELL, check_memory

MAX_BYTES = 8 * 2**30
MAX_UNPACKED_BYTES = 2 * 2**30  # of a workbook or an archive
MAX_LINE_LENGTH = 16 * 2**20
MAX_ROWS = 20_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 100_000_000
MAX_CLASSES = 50


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        message = tr("The file holds {size:.1f} GB of data. The limit is {limit:.0f} GB.")
        raise InputError(message.format(size=size / 2**30, limit=limit / 2**30))


def check_room(rows: int, columns: int) -> None:
    """For a table that is yet to be made: the limits, and the memory at hand."""
    check_shape(rows, columns)
    check_memory(rows * columns * A_CELL)


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        message = tr("The table has more than {limit:,} columns, which is the limit.")
        raise InputError(message.format(limit=MAX_COLUMNS))
    if rows > MAX_ROWS:
        message = tr("The table has more than {limit:,} rows, which is the limit.")
        raise InputError(message.format(limit=MAX_ROWS))
    if rows * columns > MAX_CELLS:
        message = tr("The table has more than {limit:,} cells, which is the limit.")
        raise InputError(message.format(limit=MAX_CELLS))
