"""Printing a document, on paper or as a PDF. It touches no widget, and needs no display."""

import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import (
    QGuiApplication,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from engine.errors import InputError
from engine.export.document import Document
from engine.files import write_file
from engine.language import tr
from gui.report_pages import Words, paginate, rule, strips

_MARGINS = QMarginsF(18, 16, 18, 12)  # millimetres
_WIDTH = 1740  # of the text, in the units of the layout
_FOOTER = 90
_SHRINK = 1.06  # at each attempt to fit one page


def write_pdf(document: Document, path: Path) -> None:
    if QGuiApplication.instance() is None:
        # Elsewhere the usual platform needs no display, and only it finds the system's fonts.
        QGuiApplication(["stumpwise", *(["-platform", "offscreen"] * (sys.platform == "linux"))])
    # Qt does not report a failed write, so the bytes are made first and written by Python.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.title)
    writer.setCreator("Stumpwise")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    print_document(document, writer)
    write_file(path, bytes(buffer.data().data()))


def print_document(document: Document, device: QPagedPaintDevice) -> None:
    device.setPageMargins(_MARGINS, QPageLayout.Unit.Millimeter)
    width, shape = float(_WIDTH), device.height() / device.width()
    while True:
        pages = paginate(strips(document, width), width * shape - _FOOTER)
        if len(pages) == 1 or not document.one_page:
            break
        width *= _SHRINK
    painter = QPainter()
    if not painter.begin(device):
        raise InputError(tr("The printer did not take the page."))
    with painter:
        painter.scale(device.width() / width, device.width() / width)
        for number, page in enumerate(pages, start=1):
            if number > 1:
                device.newPage()
            for y, strip in page:
                painter.save()
                painter.translate(0, y)
                strip.paint(painter)
                painter.restore()
            count = tr("Page {number} of {count}").format(number=number, count=len(pages))
            _footer(painter, (document.footer, count * (len(pages) > 1)), width, width * shape)


def _footer(painter: QPainter, texts: tuple[str, str], width: float, bottom: float) -> None:
    rule(painter, bottom - 50, width)
    for text, right in zip(texts, (False, True), strict=True):
        Words(text, width, 26, "muted", right=right).paint(painter, 0, bottom - 40)
