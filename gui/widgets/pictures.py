"""Copying and saving a plot as a picture."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPainterPath
from PySide6.QtSvg import QSvgGenerator

from gui.theme import Colour, theme

if TYPE_CHECKING:
    from gui.widgets.plot import Plot

PRINT_SCALE = 3  # about 300 dots an inch

_export_density: ContextVar[float] = ContextVar("export density")


def pixel_density() -> float:
    """Of the picture that is being drawn, or else of the screen."""
    return _export_density.get(QGuiApplication.primaryScreen().devicePixelRatio())


def copy_picture(view: "Plot") -> None:
    QGuiApplication.clipboard().setImage(_image(view))


def picture_bytes(view: "Plot", svg: bool) -> bytes:
    buffer = QBuffer()
    if not svg:
        _image(view).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())
    # pyqtgraph's own SVG exporter fails on current versions of PySide6.
    drawing = QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setTitle(view.accessibleName())
    drawing.setSize(view.size())
    drawing.setViewBox(view.rect())
    drawing.setResolution(view.logicalDpiX())  # or the axes' text comes out the wrong size
    with QPainter(drawing) as painter:
        _paint(view, painter)
        _repaint_margins(view, painter)
    # The reader's computer may lack the font.
    return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", bytes(buffer.data().data()))


def _image(view: "Plot") -> QImage:
    image = QImage(view.size() * PRINT_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PRINT_SCALE)
    with QPainter(image) as painter:
        _paint(view, painter)
    return image


def _paint(view: "Plot", painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    with _exporting(view, painter.device().devicePixelRatio()):
        view.render(painter, QRectF(view.rect()), view.rect())


def _repaint_margins(view: "Plot", painter: QPainter) -> None:
    """Qt's SVG does not clip, so cover what ran over the axes, and draw those again."""
    area, data = QRectF(view.rect()), view.plotItem.vb
    margins = QPainterPath()
    margins.addRect(area)
    margins.addRect(data.mapRectToScene(data.rect()))
    painter.fillPath(margins, theme.colour(Colour.SURFACE))
    data.setOpacity(0)
    view.scene().render(painter, area, area)
    data.setOpacity(1)


@contextmanager
def _exporting(view: "Plot", density: float) -> Iterator[None]:
    # On screen, pyqtgraph stamps its points from small pictures, which would come out blurred.
    switches = [item.setExportMode for item in view.items() if hasattr(item, "setExportMode")]
    for switch in switches:
        switch(True, {"antialias": True})
    earlier = _export_density.set(density)
    view.restyle()
    try:
        yield
    finally:
        _export_density.reset(earlier)
        view.restyle()
        for switch in switches:
            switch(False)
