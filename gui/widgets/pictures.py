"""Copying and saving a plot as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView

from engine.files import replacing
from gui.theme import Colour, theme

PRINT_SCALE = 3  # about 300 dots an inch


def copy_picture(view: QGraphicsView) -> None:
    QGuiApplication.clipboard().setImage(_image(view))


def picture_bytes(view: QGraphicsView, svg: bool) -> bytes:
    buffer = QBuffer()
    if svg:
        # pyqtgraph's own SVG exporter fails on current versions of PySide6.
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
        drawing.setOutputDevice(buffer)
        drawing.setTitle(view.accessibleName())
        drawing.setSize(view.size())
        drawing.setViewBox(view.rect())
        drawing.setResolution(view.logicalDpiX())  # or the axes' text comes out the wrong size
        _paint(view, drawing)
    else:
        _image(view).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def write_picture(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def _image(view: QGraphicsView) -> QImage:
    image = QImage(view.size() * PRINT_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PRINT_SCALE)
    _paint(view, image)
    return image


def _paint(view: QGraphicsView, device: QPaintDevice) -> None:
    area = QRect(view.rect())
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(area, theme.colour(Colour.SURFACE))
        view.render(painter, QRectF(area), area)
