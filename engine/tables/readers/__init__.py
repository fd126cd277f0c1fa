"""One reader a format."""

from ..cells import Cells, Request


def read_cells(request: Request) -> Cells:
    import csv
    import io
    from dataclasses import replace

    import numpy as np
    import polars as pl

    from ...errors import InputError
    from ...study import Reading
    from ..cells import RawColumn
    from ..numbers import is_plain

    try:
        text = request.pasted or request.path.read_text(errors="replace")
    except OSError as error:
        raise InputError(f"{request.path}: {error.strerror}") from error
    separator = max("\t;,", key=text[:5000].count)
    rows = [row for row in csv.reader(io.StringIO(text), delimiter=separator) if row]
    header = not any(is_plain(cell) for cell in rows[0])
    names = rows.pop(0) if header else [f"Column {n + 1}" for n in range(len(rows[0]))]
    columns = []
    for name, cells in zip(names, zip(*rows, strict=False), strict=False):
        texts, codes = np.unique(cells, return_inverse=True)
        columns.append(RawColumn(name, None, codes, tuple(texts.tolist())))
    found = Cells(tuple(columns), Reading(separator, header_row=int(header)))
    return replace(found, written=pl.DataFrame(rows, schema=names, orient="row"))
