"""One look throughout: colours with fixed meanings, spacing, icons, and light or dark."""

from enum import Enum
from pathlib import Path
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

RESOURCES = Path(__file__).parents[1] / "resources"

TIGHT = 4  # pixels between a label and what it labels
GAP = 8  # between controls, and between cards
MARGIN = 12  # inside a card, and round a page

Mode = Literal["system", "light", "dark"]


class Colour(Enum):
    """What a colour means, with its light and its dark shade.

    The hues for data follow Okabe and Ito, so that colour-blind readers can tell them apart.
    """

    WINDOW = "#f1f3f6", "#15181d"
    SURFACE = "#ffffff", "#1f232a"
    RAISED = "#f6f7f9", "#272c35"
    BORDER = "#d9dee5", "#383f4a"
    TEXT = "#1b2430", "#e6e9ee"
    MUTED = "#5b6675", "#9da7b5"
    DISABLED = "#a3acb8", "#5f6875"
    ACCENT = "#0f6b8f", "#58b7dc"
    ON_ACCENT = "#ffffff", "#0c1a21"
    SELECTION = "#dcedf5", "#24404e"
    WARNING = "#855500", "#f0c060"
    WARNING_FILL = "#fdf2d7", "#3b3118"
    ERROR = "#b3261e", "#ff9c94"
    ERROR_FILL = "#fde7e5", "#45221f"

    EVENT = "#d55e00", "#f5853f"
    NON_EVENT = "#0072b2", "#56b4e9"
    TRAINING = "#c98a00", "#e6b23c"
    HELD_OUT = "#00866a", "#2fc9a0"
    OPERATING = "#a23b8c", "#e58fd0"
    REFERENCE = "#8a94a1", "#7d8794"

    GOLD = "#b8a000", "#f0e442"
    SKY = "#56b4e9", "#b5e0fa"
    INDIGO = "#4b3ca7", "#9d92f0"
    BROWN = "#7a4a21", "#c79a73"


_SERIES = (
    *(Colour.NON_EVENT, Colour.EVENT, Colour.HELD_OUT, Colour.INDIGO, Colour.GOLD),
    *(Colour.SKY, Colour.BROWN, Colour.OPERATING, Colour.REFERENCE, Colour.TEXT),
)

_PALETTE = {
    QPalette.ColorRole.Window: Colour.WINDOW,
    QPalette.ColorRole.Base: Colour.SURFACE,
    QPalette.ColorRole.AlternateBase: Colour.RAISED,
    QPalette.ColorRole.Button: Colour.SURFACE,
    QPalette.ColorRole.ToolTipBase: Colour.SURFACE,
    QPalette.ColorRole.WindowText: Colour.TEXT,
    QPalette.ColorRole.Text: Colour.TEXT,
    QPalette.ColorRole.ButtonText: Colour.TEXT,
    QPalette.ColorRole.ToolTipText: Colour.TEXT,
    QPalette.ColorRole.PlaceholderText: Colour.MUTED,
    QPalette.ColorRole.Highlight: Colour.ACCENT,
    QPalette.ColorRole.HighlightedText: Colour.ON_ACCENT,
    QPalette.ColorRole.Accent: Colour.ACCENT,
    QPalette.ColorRole.Link: Colour.ACCENT,
}


def series_colour(position: int) -> Colour:
    """The colour of a class, or of one of several curves. Of two classes, 1 is the event."""
    return _SERIES[position % len(_SERIES)]


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode = "system"
        self.dark = False

    def colour(self, meaning: Colour, opacity: float = 1.0) -> QColor:
        colour = QColor(meaning.value[self.dark])
        colour.setAlphaF(opacity)
        return colour

    def icon(self, name: str, meaning: Colour = Colour.TEXT) -> QIcon:
        """A drawing from resources/icons, in one colour. Ask again when the theme changes."""
        icon = QIcon()
        drawing = QSvgRenderer(str(RESOURCES / "icons" / f"{name}.svg"))
        for mode, ink in (QIcon.Mode.Normal, meaning), (QIcon.Mode.Disabled, Colour.DISABLED):
            picture = QPixmap(72, 72)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                drawing.render(painter)
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                painter.fillRect(picture.rect(), self.colour(ink))
            icon.addPixmap(picture, mode)
        return icon

    def install(self) -> None:
        """Dress the application, and follow the system's scheme from now on."""
        QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_mode)
        self._apply()

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._follow_mode()

    def _follow_mode(self) -> None:
        if self._wants_dark() != self.dark:
            self._apply()

    def _wants_dark(self) -> bool:
        if self.mode == "system":
            return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return self.mode == "dark"

    def _apply(self) -> None:
        self.dark = self._wants_dark()
        palette = QPalette(self.colour(Colour.SURFACE), self.colour(Colour.WINDOW))
        for role, meaning in _PALETTE.items():
            palette.setColor(role, self.colour(meaning))
            if meaning is Colour.TEXT:
                palette.setColor(QPalette.ColorGroup.Disabled, role, self.colour(Colour.DISABLED))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        # Replacing one sheet by another restyles each widget once for every ancestor that it has.
        application.setStyleSheet("")
        application.setPalette(palette)
        shades = {meaning.name.lower(): meaning.value[self.dark] for meaning in Colour}
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        application.setStyleSheet(sheet.substitute(shades, icons=(RESOURCES / "icons").as_posix()))
        self.changed.emit()


theme = Theme()
