"""The boundary as a surface that can be turned. QPainter draws it, so it needs no GPU."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from engine.arrays import Floats
from engine.language import tr
from engine.teaching.boundary import Boundary
from gui.state.workspace import Workspace
from gui.theme import GAP, Colour, theme
from gui.training.canvas import Canvas, draw_points, point_radii
from gui.training.shading import QUANTITIES, ColourBar, cell_colours, shading_text
from gui.training.terrain import HEIGHT, Camera, Terrain
from gui.widgets.plot import Plot, pen

_KEYS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_DEGREES_A_PIXEL = 0.4
_LIGHT = np.array([1.0, 0.72, 0.85])  # on a top, and on the two kinds of wall
_CAPTION_ROOM = 84, 20  # pixels beside the box, and above and below it
_DEEPER = 0.18  # than the flat plot's tints: pale faces would not stand out from the page
_TICKS = 4
_CUT_SAMPLES = 160


class SurfacePlot(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Decision boundary in 3-D"))
        self.setAccessibleDescription(
            tr(
                "Drag, or use the arrow keys, to turn the surface; Home turns it back. Its finest "
                "steps are merged."
            )
        )
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        for side in "bottom", "left":
            self.plotItem.hideAxis(side)
        self.camera = Camera()
        self.terrain: Terrain | None = None
        self._canvas = Canvas(self, self._paint)
        self._bar = ColourBar(_DEEPER)
        self.plotItem.layout.addItem(self._bar, 2, 3)
        self.scale_swatches = self._bar.swatches
        self._grip = QPointF()

    def show_boundary(self, boundary: Boundary) -> None:
        self.terrain = Terrain(boundary)
        self._bar.explain(boundary)
        self._canvas.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            moved, self._grip = (event.position() - self._grip) * _DEGREES_A_PIXEL, event.position()
            self._look_from(self.camera.moved(moved.x(), moved.y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            self._look_from(self.camera.moved(*_KEYS[event.key()]))
        elif event.key() == Qt.Key.Key_Home:
            self._look_from(Camera())
        else:
            event.ignore()

    def _look_from(self, camera: Camera) -> None:
        self.camera = camera
        self._canvas.update()

    def _pixels(self, projected: Floats) -> Floats:
        """The scale fits the box at any turn, so that it does not swell and shrink."""
        size, tilt = self._canvas.size(), math.radians(self.camera.tilt)
        area = np.array([size.width(), size.height()])
        extent = [math.sqrt(2), math.sqrt(2) * math.sin(tilt) + HEIGHT * math.cos(tilt)]
        scales = np.maximum(area - 2 * np.array(_CAPTION_ROOM), 1) / extent
        # A wide plot is filled by widening the picture a little.
        return np.asarray(
            area / 2 + projected * np.minimum(scales, scales.min() * np.array([1.5, 1]))
        )

    def _place(self, x: Floats | float, y: Floats | float, z: Floats | float) -> Floats:
        return self._pixels(self.camera.project(np.asarray(x), np.asarray(y), np.asarray(z)))

    def _paint(self, painter: QPainter) -> None:
        if (terrain := self.terrain) is None:
            return
        boundary = terrain.boundary
        self._paint_faces(painter, terrain)
        self._paint_floor_axes(painter, terrain)
        self._paint_upright_axis(painter, terrain)
        self._paint_cuts(painter, terrain)
        x, y = (terrain.share(side, places) for side, places in enumerate(boundary.plane.places))
        z = terrain.height_at(x, y)
        seen = terrain.in_sight(self.camera, x, y, z)
        across, down = self._place(x, y, z)[seen].T
        radii = 0.8 * point_radii(boundary.weights)[seen]
        draw_points(painter, across, down, radii, boundary.labels[seen], boundary.wrong[seen])

    def _paint_faces(self, painter: QPainter, terrain: Terrain) -> None:
        corners, cells, kinds = terrain.faces(self.camera)
        colours = cell_colours(terrain.boundary, _DEEPER)[terrain.cells].reshape(-1, 3)
        lit = (colours[cells] * _LIGHT[kinds, None]).astype(int).tolist()
        # Smoothed edges would leave a hairline between every two faces.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(Qt.PenStyle.NoPen))
        for face, colour in zip(self._pixels(corners).tolist(), lit, strict=True):
            painter.setBrush(QColor(*colour))
            painter.drawConvexPolygon([QPointF(*corner) for corner in face])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_floor_axes(self, painter: QPainter, terrain: Terrain) -> None:
        """Along the two edges of the floor that are nearest the camera."""
        for side, axis in enumerate(terrain.boundary.plane.axes):
            edge = float(self.camera.towards[1 - side] > 0)

            def at(along: float, out: float = 0, side: int = side, edge: float = edge) -> Floats:
                across = edge + (out if edge else -out)
                return self._place(across, along, 0) if side else self._place(along, across, 0)

            outwards = at(0, 1) - at(0)
            outwards /= np.hypot(*outwards) or 1
            painter.setPen(pen(Colour.REFERENCE, 1))
            painter.drawLine(QLineF(*at(0), *at(1)))
            if np.hypot(*(at(1) - at(0))) < 2 * _CAPTION_ROOM[0]:
                continue  # seen end on, its captions would lie on one another
            widest = 0
            for place, text in axis.ticks(_TICKS):
                foot = at(float(terrain.share(side, np.array(place))))
                painter.drawLine(QLineF(*foot, *(foot + outwards * GAP / 2)))
                _caption(painter, foot, outwards, text, Colour.MUTED)
                widest = max(widest, painter.fontMetrics().horizontalAdvance(text))
            clear = outwards * (abs(outwards[0]) * widest + painter.fontMetrics().height() + GAP)
            _caption(painter, at(0.5) + clear, outwards, axis.feature.heading, Colour.TEXT)

    def _paint_upright_axis(self, painter: QPainter, terrain: Terrain) -> None:
        """At the corner that is farthest to the left."""
        boundary, left = terrain.boundary, np.array([-1.0, 0.0])
        corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
        corner = corners[np.argmin([self._place(x, y, 0)[0] for x, y in corners])]
        foot, head = self._place(*corner, 0), self._place(*corner, HEIGHT)
        if foot[1] - head[1] < 4 * painter.fontMetrics().height():
            return
        painter.setPen(pen(Colour.REFERENCE, 1))
        painter.drawLine(QLineF(*foot, *head))
        for value in boundary.limits:
            place = self._place(*corner, float(terrain.height_of(np.array(value))))
            painter.drawLine(QLineF(*place, *(place + left * GAP / 2)))
            _caption(painter, place, left, shading_text(boundary, value), Colour.MUTED)
        name = QUANTITIES[boundary.shading.quantity]
        _caption(painter, head - (0, GAP), np.array([-0.5, -1.0]), name, Colour.TEXT)

    def _paint_cuts(self, painter: QPainter, terrain: Terrain) -> None:
        """The newest rule's cut, along the upper edge of the step that it made."""
        along = np.linspace(0, 1, _CUT_SAMPLES)
        painter.setPen(pen(Colour.OPERATING, 2.5))
        for side, place in terrain.boundary.cuts:
            across = terrain.share(side, np.full(_CUT_SAMPLES, place))
            x, y = (along, across) if side else (across, along)
            z = np.maximum(*(terrain.height_at(x + nudge, y + nudge) for nudge in (-1e-9, 1e-9)))
            seen, places = terrain.in_sight(self.camera, x, y, z), self._place(x, y, z).tolist()
            dashes = np.flatnonzero(seen[:-1] & seen[1:] & (np.arange(_CUT_SAMPLES - 1) % 5 < 3))
            painter.drawLines([QLineF(*places[at], *places[at + 1]) for at in dashes])


def _caption(painter: QPainter, place: Floats, outwards: Floats, text: str, ink: Colour) -> None:
    """Text that keeps clear of a place, on its outward side."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(
        text.replace("\n", " "), Qt.TextElideMode.ElideRight, 2 * _CAPTION_ROOM[0]
    )
    size = np.array([metrics.horizontalAdvance(text) + 2, metrics.height()])
    corner = place + outwards * (size / 2 + GAP) - size / 2
    painter.save()
    painter.setPen(theme.colour(ink))
    painter.drawText(QRectF(*corner, *size), Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
