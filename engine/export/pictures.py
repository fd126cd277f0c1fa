"""Drawing all the figures of a document."""

from ..language import tr
from ..progress import Progress
from .document import Document, Plate, Plates
from .figures import FigureSettings, Format, figure_bytes


def plates_of(document: Document) -> dict[Plate, FigureSettings]:
    groups = (block for block in document.blocks() if isinstance(block, Plates))
    return {plate: group.settings for group in groups for plate in group.plates}


def pictures_of(document: Document, format: Format, progress: Progress) -> dict[Plate, bytes]:
    plates, pictures = plates_of(document), {}
    for done, (plate, settings) in enumerate(plates.items()):
        progress(tr("Drawing the figures"), done / len(plates))
        pictures[plate] = figure_bytes(plate.drawing, format, settings)
    return pictures
