"""The table's headers: a summary over each column, and each row's number."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QHeaderView

from engine.language import tr
from gui.data.bars import paint_spread
from gui.data.profiles import Profiles
from gui.data.words import KINDS, role_colour, role_text, share_text
from gui.state.workspace import Workspace
from gui.theme import GAP, TIGHT, Colour, theme

Side = Qt.AlignmentFlag

SPREAD_HEIGHT = 24  # pixels
# Centred, because Chinese comes from a taller font, and would sink into the line below.
_ON_ONE_LINE = Side.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class SummaryHeader(QHeaderView):
    """Name, role and kind, spread by outcome, and missing share. A click picks the column."""

    def __init__(self, workspace: Workspace, profiles: Profiles) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._workspace, self._profiles = workspace, profiles
        self._current = 0
        self._bold, self._small = self.font(), self.font()
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._small.setWeight(QFont.Weight.Normal)
        self._small.setPointSizeF(0.92 * self._small.pointSizeF())
        self.setSectionsClickable(True)
        widest = f"{tr('Predictor')} · {KINDS['category']}"
        self.setMinimumSectionSize(self.fontMetrics().horizontalAdvance(widest) + GAP)
        self.setDefaultSectionSize(self.minimumSectionSize())
        self.setFont(self._bold)  # by which the table measures the names
        profiles.arrived.connect(self.repaint_all)

    def mark(self, position: int) -> None:
        self._current = position
        self.repaint_all()

    def repaint_all(self) -> None:
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(0, 3 * self.fontMetrics().height() + SPREAD_HEIGHT + 2 * GAP)

    def paintSection(self, painter: QPainter, rect: QRect, position: int) -> None:
        cohort = self._workspace.cohort
        if cohort is None or position >= len(cohort.table.columns):
            return
        column = cohort.table.columns[position]
        role = cohort.roles[column.name]
        fill = Colour.SELECTION if position == self._current else Colour.SURFACE
        painter.fillRect(rect, theme.colour(Colour.BORDER))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), theme.colour(fill))
        box = rect.adjusted(TIGHT, TIGHT, -TIGHT, -TIGHT)
        side = Side.AlignRight if column.kind == "number" else Side.AlignLeft

        def write(text: str, colour: Colour, font: QFont) -> None:
            painter.setFont(font)
            painter.setPen(theme.colour(colour))
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            line = QRect(box.left(), box.top(), box.width(), self.fontMetrics().height())
            painter.drawText(line, side | _ON_ONE_LINE, text)
            box.setTop(line.bottom() + 1)

        ignored = role.role == "ignored"
        write(column.heading, Colour.MUTED if ignored else Colour.TEXT, self._bold)
        write(f"{role_text(role)} · {KINDS[column.kind]}", role_colour(role), self._small)
        if profile := self._profiles.get(position):
            spread = QRect(box.left(), box.top() + TIGHT // 2, box.width(), SPREAD_HEIGHT)
            paint_spread(painter, spread, profile, faint=ignored)
            box.setTop(spread.bottom() + TIGHT)
            if profile.missing_share:
                share = share_text(profile.missing_share)
                write(tr("{share} missing").format(share=share), Colour.MUTED, self._small)


class RowNumbers(QHeaderView):
    """They stay in view while the columns scroll."""

    def __init__(self, row_height: int) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(row_height)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(str(self.count())) + 2 * GAP, 0)

    def paintSection(self, painter: QPainter, rect: QRect, position: int) -> None:
        painter.fillRect(rect, theme.colour(Colour.SURFACE))
        painter.setPen(theme.colour(Colour.MUTED))
        side = Side.AlignRight | Side.AlignVCenter
        painter.drawText(rect.adjusted(0, 0, -GAP, 0), side, str(position + 1))
