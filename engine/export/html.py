"""A document as one HTML file that needs no other."""

import re
from pathlib import Path

from ..language import language_tag
from ..progress import Progress, silent
from .document import INKS, Document
from .pictures import pictures_of
from .templates import templates_in

TEMPLATES = Path(__file__).parents[2] / "resources" / "report"


def html_bytes(document: Document, progress: Progress = silent) -> bytes:
    environment = templates_in(TEMPLATES)
    pictures = pictures_of(document, "svg", progress)
    environment.filters |= {
        "svg": lambda plate: _inline(pictures[plate].decode()),
        "kind": lambda block: type(block).__name__,
    }
    template = environment.get_template("report.html")
    return template.render(document=document, inks=INKS, lang=language_tag()).encode()


def _inline(svg: str) -> str:
    """Without its prologue, and without the names of its groups, which every drawing repeats."""
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
