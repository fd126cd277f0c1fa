"""The plot that every panel draws on: its axes, legend, read-out and handles."""

import math
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)

from engine.export.figures import Drawing, FigureSettings, Swatch
from engine.language import tr
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, Colour, theme
from gui.widgets.figure_dialog import FigureDialog, copy_figure
from gui.widgets.legend import Key, Legend
from gui.widgets.pictures import painted, pixel_density
from gui.widgets.text import label

pg.setConfigOptions(antialias=True)

_REACH = 11  # pixels from a handle, within which it can be grabbed
_SLIP = 3  # pixels that a click may move without becoming a drag
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


def pen(colour: Colour, width: float = 2, dashed: bool = False, opacity: float = 1) -> QPen:
    """A pen whose width is the same on any scale, screen or saved picture."""
    made = QPen(theme.colour(colour, opacity), width * pixel_density())
    made.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    made.setCosmetic(True)
    return made


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Markers, and whatever is `themed`, follow the theme by themselves."""

    # A handle is dragged to this x and y, or it is double-clicked. A single click only looks.
    picked = Signal(float, float)
    stepped = Signal(int)  # the left or right arrow key: -1 or 1
    redrawn = Signal()  # `drawing` has changed

    def __init__(self, workspace: Workspace, name: str, x_label: str = "", y_label: str = ""):
        super().__init__(enableMenu=False)
        self.workspace = workspace
        # What hovering at an x and y says. Plain text; nothing is shown for None.
        self.read_out: Callable[[float, float], str | None] = lambda _x, _y: None
        # The x and y of what can be dragged. Without a y, it is an upright line.
        self.handles: Callable[[], Iterable[tuple[float, float | None]]] = lambda: ()
        # What an exported figure's legend says in place of a colour bar.
        self.scale_swatches: Callable[[], Sequence[Swatch]] = lambda: ()
        self._grabbed_at: QPointF | None = None
        self._dragging = False
        self.bubble = label()
        self.bubble.setProperty("look", "read-out")
        self.bubble.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.bubble.setParent(self)
        self.bubble.hide()
        self.legend = Legend()
        self.plotItem.layout.addItem(self.legend, 4, 0, 1, 3)
        self.plotItem.layout.setContentsMargins(0, GAP, MARGIN, 0)
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        # pyqtgraph builds this menu even when it is not wanted, and gives it no owner.
        self.plotItem.ctrlMenu.setParent(self, Qt.WindowType.Popup)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 120)
        for axis in map(self.plotItem.getAxis, ("bottom", "left")):
            # Only here: on an axis that has a label and a range, this call turns 0.5 into 500.
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, tickLength=4)
        # The last label, such as a rate's 1.0, may reach into the margin.
        self.plotItem.getAxis("bottom").setStyle(hideOverlappingLabels=MARGIN)
        self._stylists: list[Callable[[], object]] = []
        self.themed(self._style_frame)
        self.set_labels(x_label, y_label)
        self._add_actions()
        theme.changed.connect(self.restyle)

    def drawing(self, settings: FigureSettings) -> Drawing:
        """What an exported figure shows."""
        return painted(self, settings)

    def export(self) -> None:
        FigureDialog(self).open()

    def set_labels(self, x_label: str, y_label: str) -> None:
        for side, text in ("bottom", x_label), ("left", y_label):
            axis = self.plotItem.getAxis(side)
            if axis.labelText != escape(text):
                axis.setLabel(escape(text), **axis.labelStyle)

    def set_legend(self, keys: Sequence[Key]) -> None:
        self.legend.set_keys(keys)

    def themed(self, style: Callable[[], object]) -> None:
        """Call `style` now, and whenever the theme changes."""
        self._stylists.append(style)
        style()

    def add_marker(self, colour: Colour, angle: float = 90, dashed: bool = False) -> Any:
        """An InfiniteLine, which takes no part in the plot's range."""
        marker = pg.InfiniteLine(angle=angle)
        self.themed(lambda: marker.setPen(pen(colour, 1.5, dashed)))
        self.plotItem.addItem(marker, ignoreBounds=True)
        return marker

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        by_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        if by_keyboard and self.hasFocus():
            with QPainter(self.viewport()) as painter:
                painter.setPen(pen(Colour.ACCENT, 1))
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        grabs = event.button() == Qt.MouseButton.LeftButton and self._on_handle(event.position())
        self._grabbed_at, self._dragging = event.position() if grabs else None, False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        inside = self.plotItem.vb.sceneBoundingRect().contains(event.position())
        if inside and event.button() == Qt.MouseButton.LeftButton:
            self._pick(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        position, shapes = event.position(), Qt.CursorShape
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._grabbed_at = None
            over = self._on_handle(position)
            self.viewport().setCursor(shapes.OpenHandCursor if over else shapes.ArrowCursor)
        elif self._grabbed_at is not None:
            self._dragging |= (position - self._grabbed_at).manhattanLength() > _SLIP
            if self._dragging:
                self._pick(position)
        self._show_read_out(position)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.bubble.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the page, and never zooms

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.stepped.emit(_STEPS[event.key()])
        else:
            event.ignore()

    def _on_handle(self, position: QPointF) -> bool:
        for x, y in self.handles():
            gap = self.plotItem.vb.mapViewToScene(QPointF(x, y or 0)) - position
            if math.hypot(gap.x(), 0 if y is None else gap.y()) <= _REACH:
                return True
        return False

    def _pick(self, position: QPointF) -> None:
        place = self.plotItem.vb.mapSceneToView(position)
        self.picked.emit(place.x(), place.y())

    def _show_read_out(self, position: QPointF) -> None:
        place = self.plotItem.vb.mapSceneToView(position)
        inside = self.plotItem.vb.sceneBoundingRect().contains(position)
        text = self.read_out(place.x(), place.y()) if inside else None
        self.bubble.setVisible(bool(text))
        if text:
            self.bubble.setText(text)
            self.bubble.adjustSize()
            x = min(position.x() + MARGIN, self.width() - self.bubble.width())
            above = position.y() - MARGIN - self.bubble.height()
            y = above if above >= 0 else position.y() + 2 * MARGIN
            self.bubble.move(max(0, round(x)), round(y))

    def restyle(self) -> None:
        for style in self._stylists:
            style()

    def _style_frame(self) -> None:
        self.setBackground(theme.colour(Colour.SURFACE))
        for side in "bottom", "left":
            axis = self.plotItem.getAxis(side)
            axis.setPen(pen(Colour.BORDER, 1))
            axis.setTextPen(theme.colour(Colour.MUTED))

    def _add_actions(self) -> None:
        copy = QAction(tr("Copy picture"), self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: copy_figure(self))
        save = QAction(tr("Export…"), self)
        save.triggered.connect(self.export)
        self.addActions([copy, save])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
