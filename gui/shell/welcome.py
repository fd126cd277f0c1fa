"""The first page: open a table, take a sample, or go back to a recent file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from engine.language import tr
from engine.samples import samples
from gui.shell.documents import Documents
from gui.shell.help import DISCLAIMER, ICON
from gui.shell.recent import recent_files
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets.layout import card, column, empty_out, holder, row, scrolled
from gui.widgets.text import ElidedLabel, button, describe, label

WIDEST = 1080  # pixels


class Tile(QPushButton):
    """A card that can be clicked."""

    def __init__(self, content: QLayout, clicked: Callable[[], object]) -> None:
        super().__init__(autoDefault=True)
        self._content = content
        self.setProperty("look", "tile")
        self.setLayout(content)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()


class Welcome(QWidget):
    def __init__(self, documents: Documents) -> None:
        super().__init__()
        self._documents = documents
        self._recent = column(gap=TIGHT)
        self._paste = button(tr("Paste cells from a spreadsheet"), documents.paste)
        self.sample_tiles: list[Tile] = []
        own = column(label(tr("Your data"), "title"), self._opening())
        own.addSpacing(GAP)
        own.addLayout(column(self._recent, None), 1)
        sides = row(gap=2 * MARGIN)
        sides.addLayout(own, 1)
        sides.addLayout(column(label(tr("Or try a sample"), "title"), self._samples(), None), 2)
        content = holder(column(_masthead(), sides, label(DISCLAIMER, "muted"), gap=20))
        content.setMaximumWidth(WIDEST)
        centred = row(margin=2 * MARGIN)
        centred.addWidget(content)
        self.setLayout(column(scrolled(column(None, centred, None, gap=0))))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        empty_out(self._recent)
        paths = recent_files()[:5]
        if paths:
            self._recent.addWidget(label(tr("Recent files"), "title"))
        before: QWidget = self._paste
        for path in paths:
            line = row(ElidedLabel(path.name), ElidedLabel(path.parent.name, "muted"), None)
            line.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
            tile = Tile(line, partial(self._documents.open, path))
            describe(tile, path.name, str(path))
            self._recent.addWidget(tile)
            self.setTabOrder(before, tile)
            before = tile

    def _opening(self) -> QWidget:
        advice = tr(
            "One row for each case, and a column with the outcome. Excel, CSV, SPSS, Stata, SAS "
            "and more open as they are. You can also drop a file on this window."
        )
        return card(
            label(advice, "muted", wrap=True),
            button(tr("Open a table, project or model…"), self._documents.choose, "primary"),
            self._paste,
        )

    def _samples(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(GAP)
        for position, sample in enumerate(samples()):
            words = label(sample.title, "title"), label(sample.description, "muted", wrap=True)
            content = column(*words, None, gap=2, margin=MARGIN)
            tile = Tile(content, partial(self._documents.open_sample, sample))
            describe(tile, sample.title, sample.credit)
            if position:
                grid.addWidget(tile, *divmod(position + 1, 2))
            else:  # the place to begin has a row to itself
                grid.addWidget(tile, 0, 0, 1, 2)
            self.sample_tiles.append(tile)
        return grid


def _masthead() -> QLayout:
    logo = QLabel()
    logo.setPixmap(QIcon(str(ICON)).pixmap(52))
    purpose = tr(
        "Watch AdaBoost learn a table, choose the cut-off from what mistakes cost, and take "
        "away a report. Nothing leaves this computer."
    )
    words = column(label("Stumpwise", "figure"), ElidedLabel(purpose, "muted"), gap=0)
    return row(logo, words, None, gap=MARGIN)
