"""A document as one HTML file that needs no other."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..files import write_file
from .document import INKS, Document
from .svg import chart_svg

_TEMPLATES = Path(__file__).parents[2] / "resources" / "report"


def as_html(document: Document) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"svg": chart_svg, "kind": lambda block: type(block).__name__}
    return environment.get_template("report.html").render(document=document, inks=INKS)


def write_html(document: Document, path: Path) -> None:
    write_file(path, as_html(document).encode())
