"""A table as HTML, which Word and Excel both paste as a table."""

import csv
import re
from collections.abc import Sequence
from html import escape
from io import StringIO

import polars as pl

from ..tables.export import clipboard_text

_NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d+)?")
_AS_TEXT = "mso-number-format:'\\@';"  # or Excel would make a date of 1-2


def html_table(texts: pl.DataFrame, numeric: Sequence[bool]) -> str:
    """The cells are guarded as those of a CSV are, so that none runs as a formula."""
    header, *rows = csv.reader(StringIO(clipboard_text(texts)), delimiter="\t")

    def line(tag: str, cells: list[str]) -> str:
        parts = (
            f'<{tag} style="text-align:{"right" if right else "left"};'
            f'{"" if right and _NUMBER.fullmatch(text) else _AS_TEXT}">{escape(text)}</{tag}>'
            for text, right in zip(cells, numeric, strict=False)
        )
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(line("td", cells) for cells in rows)
    return (
        '<meta charset="utf-8"><table border="1" style="border-collapse:collapse">'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )
