"""Printing a document. It touches no widget, so it can run in the worker."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPagedPaintDevice, QPainter

from engine.errors import InputError
from engine.export.document import Document
from engine.language import tr


def print_document(document: Document, device: QPagedPaintDevice) -> None:
    from engine.export.pdf import page_pictures

    pages, painter = page_pictures(document), QPainter()
    if not painter.begin(device):
        raise InputError(tr("The printer did not take the page."))
    with painter:
        for number, picture in enumerate(pages):
            if number:
                device.newPage()
            page = QImage.fromData(picture)
            size = page.size().scaled(painter.viewport().size(), Qt.AspectRatioMode.KeepAspectRatio)
            painter.drawImage(QRectF(0, 0, size.width(), size.height()), page)
