"""The boundary on a flat plot: filled contours of two predictors, or a step curve of one."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from engine.arrays import Floats
from engine.language import tr
from engine.teaching.boundary import Boundary
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.canvas import Canvas, draw_points, point_radii, show_axis
from gui.training.shading import QUANTITIES, ColourBar, cell_colours, shading_text
from gui.widgets.plot import Plot, pen

_STRIP = 0.3  # of the curve's range: the room above and below it for the points
_CROWD = 30  # more points than this are spread over their strip
_REACH = 8  # pixels from a point, within which the pointer is on it


class FlatPlot(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Decision boundary"))
        self.boundary: Boundary | None = None
        self._canvas = Canvas(self, self._paint)
        self._bar = ColourBar()
        self.plotItem.layout.addItem(self._bar, 2, 3)
        self.scale_swatches = self._bar.swatches
        self.read_out = self._read_out
        self.picked.connect(self._open_point)

    def show_boundary(self, boundary: Boundary) -> None:
        self.boundary = boundary
        axes, quantity = boundary.plane.axes, boundary.shading.quantity
        show_axis(self, "bottom", axes[0])
        if len(axes) == 2:
            show_axis(self, "left", axes[1])
        else:
            low, _, high = boundary.limits
            self.setYRange(low, high, padding=_STRIP)
            ticks = [(value, shading_text(boundary, value)) for value in boundary.limits]
            self.plotItem.getAxis("left").setTicks([ticks])
        names = [axis.feature.heading for axis in axes]
        self.set_labels(names[0], names[1] if len(names) == 2 else QUANTITIES[quantity])
        self._bar.explain(boundary)
        self._canvas.update()

    def _paint(self, painter: QPainter) -> None:
        if (boundary := self.boundary) is None:
            return
        canvas, edges = self._canvas, boundary.plane.edges
        across = canvas.across(edges[0])
        down = canvas.down(edges[1]) if len(edges) == 2 else np.array([canvas.size().height(), 0])
        colours = cell_colours(boundary).reshape(len(across) - 1, len(down) - 1, 3)
        _fill(painter, canvas.rect(), across, down, colours)
        if len(edges) == 2:
            _outline(painter, across, down, boundary)
        else:
            self._paint_curve(painter, across, boundary)
        self._paint_lines(painter, boundary)
        draw_points(
            painter,
            *self._points(boundary),
            point_radii(boundary.weights),
            boundary.labels,
            boundary.wrong,
        )

    def _paint_curve(self, painter: QPainter, across: Floats, boundary: Boundary) -> None:
        turn = self._canvas.down(boundary.limits[1])
        painter.setPen(pen(Colour.REFERENCE, 1))
        painter.drawLine(QLineF(across[0], turn, across[-1], turn))
        corners = across.repeat(2)[1:-1], self._canvas.down(boundary.values).repeat(2)
        painter.setPen(pen(Colour.TEXT, 2))
        painter.drawPolyline([QPointF(*corner) for corner in np.transpose(corners).tolist()])

    def _paint_lines(self, painter: QPainter, boundary: Boundary) -> None:
        """A gap before the missing values, and the newest rule's cut."""
        canvas, axes = self._canvas, enumerate(boundary.plane.axes)
        gaps = [(side, axis.high) for side, axis in axes if axis.feature.has_missing]
        width, height = canvas.size().width(), canvas.size().height()
        for cuts, ink in (
            (gaps, pen(Colour.SURFACE, 4)),
            (boundary.cuts, pen(Colour.OPERATING, 2, True)),
        ):
            painter.setPen(ink)
            for side, place in cuts:
                x, y = canvas.across(place), canvas.down(place)
                painter.drawLine(QLineF(0, y, width, y) if side else QLineF(x, 0, x, height))

    def _points(self, boundary: Boundary) -> tuple[Floats, Floats]:
        """In pixels. With one predictor, the class on show is above the curve, the rest below."""
        plane, canvas = boundary.plane, self._canvas
        if len(plane.places) == 2:
            return canvas.across(plane.places[0]), canvas.down(plane.places[1])
        low, _, high = boundary.limits
        spread = 0.3 * plane.jitter[-1] * (len(plane.rows) > _CROWD)
        beyond = (high - low) * _STRIP * (0.55 + spread)
        heights = np.where(boundary.labels == boundary.state.own_class, high + beyond, low - beyond)
        return canvas.across(plane.places[0]), canvas.down(heights)

    def _row_at(self, x: float, y: float) -> int | None:
        """The point under the pointer, as a position among the training rows."""
        if self.boundary is None:
            return None
        across, down = self._points(self.boundary)
        distances = np.hypot(across - self._canvas.across(x), down - self._canvas.down(y))
        nearest = distances.argmin()
        return int(self.boundary.plane.rows[nearest]) if distances[nearest] <= _REACH else None

    def _open_point(self, x: float, y: float) -> None:
        if self.boundary and (row := self._row_at(x, y)) is not None:
            training = self.boundary.state.lesson.training
            self.workspace.open_case(training.table, int(training.rows[row]))

    def _read_out(self, x: float, y: float) -> str | None:
        if (boundary := self.boundary) is None:
            return None
        plane, training = boundary.plane, boundary.state.lesson.training
        classes = training.outcome.classes
        lines, cell = [], []
        for axis, edges, place in zip(plane.axes, plane.edges, (x, y), strict=False):
            lines.append(f"{axis.feature.label}: {axis.text(min(place, axis.end))}")
            cell.append(int(edges[1:-1].searchsorted(place)))
        value = shading_text(boundary, boundary.values[tuple(cell)])
        called = classes[boundary.called[tuple(cell)]]
        lines.append(f"{QUANTITIES[boundary.shading.quantity]} {value} → {called}")
        if (row := self._row_at(x, y)) is not None:
            text = tr("Row {row} is “{name}”. Click to open it.")
            lines.append(
                text.format(row=training.rows[row] + 1, name=classes[training.labels[row]])
            )
        return "\n".join(lines)


def _fill(painter: QPainter, area: QRectF, across: Floats, down: Floats, colours: Floats) -> None:
    """Each pixel takes the colour of its cell. `down` runs from the bottom edge to the top one."""
    width, height = max(round(area.width()), 1), max(round(area.height()), 1)
    packed = (colours.astype(np.uint32) << np.array([16, 8, 0], np.uint32)).sum(2, np.uint32)
    columns = across[1:-1].searchsorted(np.arange(width) + 0.5)
    rows = (-down[1:-1]).searchsorted(-np.arange(height) - 0.5)
    pixels = np.ascontiguousarray((packed.T | np.uint32(0xFF000000))[:, columns][rows])
    # A copy, because a drawing that is being saved can outlive the array.
    painter.drawImage(area, QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy())


def _outline(painter: QPainter, across: Floats, down: Floats, boundary: Boundary) -> None:
    """The edges between cells that get different classes."""
    called = boundary.called
    lines = [
        QLineF(across[i + 1], down[j], across[i + 1], down[j + 1])
        for i, j in np.argwhere(called[1:] != called[:-1]).tolist()
    ] + [
        QLineF(across[i], down[j + 1], across[i + 1], down[j + 1])
        for i, j in np.argwhere(called[:, 1:] != called[:, :-1]).tolist()
    ]
    ink = pen(Colour.TEXT, 1.5)
    ink.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setPen(ink)
    painter.drawLines(lines)
