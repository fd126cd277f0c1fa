"""The predictors and pairs in order of importance, as a table with a bar in each row."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.explain.effects import Effects
from engine.language import tr
from engine.model.terms import Pair
from engine.present.effects import importance_terms, importance_text
from engine.present.pairs import term_name
from engine.present.stability import chosen_terms, chosen_text
from gui.state.workspace import Workspace
from gui.theme import TIGHT, Colour, theme
from gui.widgets.table import Field, Index, LazyTable


class _Bars(QStyledItemDelegate):
    lengths: tuple[float, ...] = ()  # by row, from 0 to 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        bar = QRectF(option.rect).adjusted(0, TIGHT, 0, -TIGHT)
        bar.setWidth(bar.width() * self.lengths[index.row()])
        painter.fillRect(bar, theme.colour(Colour.HELD_OUT, 0.3))


class Ranking(LazyTable):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Importance"))
        self.terms: list[int | Pair] = []  # by row
        self._bars = _Bars(self)
        self.setItemDelegateForColumn(1, self._bars)

    def show_effects(self, effects: Effects) -> None:
        ranking = effects.ranking
        self.terms = terms = list(ranking)
        greatest = max(ranking.values(), default=0) or 1
        self._bars.lengths = tuple(each / greatest for each in ranking.values())
        title, meaning = importance_terms(effects)
        fields = [
            Field(tr("Predictor"), lambda row: term_name(effects, terms[row]), stretch=True),
            Field(title, lambda row: importance_text(effects, terms[row]), True, meaning),
        ]
        if effects.stability:
            title, meaning = chosen_terms()
            fields.append(Field(title, lambda row: chosen_text(effects, terms[row]), True, meaning))
        self.set_rows(len(terms), fields)
