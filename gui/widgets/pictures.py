"""A picture of what a plot paints itself, in paper's colours and at paper's size."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import unescape
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from engine.export.figures import ONE_COLUMN, FigureSettings, Painted, Swatch
from engine.present.charts import Chart, Ticks
from gui.theme import theme

if TYPE_CHECKING:
    from gui.widgets.plot import Plot

_PIXELS_A_COLUMN = 380  # at which the window's letters come out at about seven points
_SHAPE = 0.72  # height over width
_MOST_PIXELS = 4000  # across

_export_density: ContextVar[float] = ContextVar("export density")


def pixel_density() -> float:
    """Of the picture that is being drawn, or else of the screen."""
    return _export_density.get(QGuiApplication.primaryScreen().devicePixelRatio())


def painted(view: "Plot", settings: FigureSettings) -> Painted:
    box, (bottom, left) = view.plotItem.vb, map(view.plotItem.getAxis, ("bottom", "left"))
    across = round(_PIXELS_A_COLUMN * settings.width / ONE_COLUMN)
    size = QSize(across, round(_SHAPE * min(across, 1.4 * _PIXELS_A_COLUMN)))
    density = max(round(min(settings.dpi * settings.width / 25.4, _MOST_PIXELS) / across), 1)
    image = QImage(size * density, QImage.Format.Format_RGB888)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.white)
    with _on_paper(view, size, density), QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(0, 0, size.width(), size.height())
        view.scene().render(painter, area, box.mapRectToScene(area))
        x_range, y_range = map(tuple, box.viewRange())
        scale = view.scale_swatches()
    lines = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    pixels = lines[:, : 3 * image.width()].reshape(image.height(), -1, 3).copy()
    frame = Chart(
        view.accessibleName(),
        unescape(bottom.labelText),
        unescape(left.labelText),
        series=(),
        x_range=x_range,
        y_range=y_range,
        x_ticks=_ticks(bottom),
        y_ticks=_ticks(left),
    )
    legend = tuple(Swatch(key.text, key.colour.value[0], key.shape) for key in view.legend.keys)
    return Painted(frame, pixels, (*legend, *scale), has_axes=bottom.isVisible())


def _ticks(axis: Any) -> Ticks:
    """pyqtgraph has no call that gives back what `setTicks` was given."""
    return tuple(map(tuple, axis._tickLevels[0])) if axis._tickLevels else ()


@contextmanager
def _on_paper(view: "Plot", size: QSize, density: float) -> Iterator[None]:
    """For a moment the data stand alone, in the light theme and at another size."""
    box = view.plotItem.vb
    others = [item for item in view.plotItem.childItems() if item is not box]
    # On screen, pyqtgraph stamps its points from small pictures, which would come out blurred.
    switches = [item.setExportMode for item in view.items() if hasattr(item, "setExportMode")]

    def dress(dark: bool, shape: Any, exporting: bool) -> None:
        theme.dark = dark
        for item in others:
            item.setOpacity(not exporting)
        for switch in switches:
            switch(exporting, {"antialias": True})
        box.resize(shape)
        view.restyle()

    was_dark, earlier_size, token = theme.dark, box.size(), _export_density.set(density)
    try:
        dress(False, size.toSizeF(), True)
        view.scene().prepareForPaint()
        yield
    finally:
        _export_density.reset(token)
        dress(was_dark, earlier_size, False)
