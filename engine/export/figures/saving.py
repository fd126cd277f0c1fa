"""From a drawing to the bytes of a file, with the same look whatever the user's matplotlibrc."""

from io import BytesIO
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from ...errors import InputError
from ...language import tr
from ...present.charts import Series
from ...present.flow import Flow, FlowStep
from ..document import printable
from . import MOST_PIXELS, Drawing, FigureSettings, Format, Painted
from .chart import draw_chart
from .flow import draw_flow
from .lettering import SIZE, SMALL, are_truetype, families_for
from .painted import draw_painted

# matplotlib's settings are global, and exports run side by side.
_LOCK = Lock()
_STYLE: dict[Any, Any] = {
    "font.size": SIZE,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "legend.fontsize": SMALL,
    "text.parse_math": False,  # a $ in a user's label is a dollar
    "text.hinting": "no_hinting",  # so that text has the same width at any resolution
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-12, 15),
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "hatch.linewidth": 0.4,
    "svg.fonttype": "none",  # text stays text, so that it can be edited
    "svg.hashsalt": "stumpwise",  # the same drawing gives the same file
}
_UNDATED: dict[Format, dict[str, str | None]] = {
    "png": {},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


def saved(drawing: Drawing, format: Format, settings: FigureSettings) -> bytes:
    with _LOCK, matplotlib.rc_context():
        matplotlib.rcdefaults()
        families = families_for(_words(drawing))
        matplotlib.rcParams.update(_STYLE)
        matplotlib.rcParams["font.family"] = [*families, "sans-serif"]
        # Journals ask for Type 42, but it can hold only TrueType outlines.
        matplotlib.rcParams["pdf.fonttype"] = 42 if are_truetype(families) else 3
        figure = Figure(dpi=72, facecolor="white")  # so that a pixel is a point
        if isinstance(drawing, Flow):
            draw_flow(figure, drawing, settings)
        elif isinstance(drawing, Painted):
            draw_painted(figure, drawing, settings)
        else:
            draw_chart(figure, drawing, settings)
        if format == "png" and figure.get_size_inches().prod() * settings.dpi**2 > MOST_PIXELS:
            text = tr("That is over {most} million pixels. Lower the size or the resolution.")
            raise InputError(text.format(most=MOST_PIXELS // 10**6))
        metadata = _UNDATED[format] | {"Title": printable(drawing.title)}
        figure.savefig(file := BytesIO(), format=format, dpi=settings.dpi, metadata=metadata)
    return file.getvalue()


def _words(drawing: object) -> str:
    """All the text in a record, however deep."""
    if isinstance(drawing, str):
        return drawing
    if isinstance(drawing, tuple):
        return "".join(map(_words, drawing))
    return (
        _words(tuple(vars(drawing).values()))
        if isinstance(drawing, Drawing | Series | FlowStep)
        else ""
    )
