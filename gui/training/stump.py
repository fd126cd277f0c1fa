"""The round's stump over the weighted values of its column. A deeper tree is listed instead."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from engine.language import tr
from engine.present.formats import percent_text
from engine.present.rules import rule_text, vote_names, vote_text
from engine.present.ticks import round_ticks
from engine.teaching.round_state import RoundState, WeighedLeaf
from engine.teaching.stump import StumpPicture, stump_picture
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import TIGHT, Colour, theme
from gui.training.base import RoundPanel, round_title, side_colours
from gui.training.canvas import Canvas, show_axis
from gui.widgets.legend import Key
from gui.widgets.plot import Plot, pen
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import label

_TINT = 0.1
_HEADROOM = 0.2  # of the bars' height, for the votes' captions


class StumpPanel(RoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "The rule of this round, over the training rows as they weighed when it was chosen. "
            "A bar on a background of the other colour is weight that the rule gets wrong."
        )
        super().__init__(workspace, tr("This round's rule"), explanation)
        self.rule, self.metrics = label(wrap=True), label(look="muted")
        self.header.addWidget(self.metrics)
        self.plot = Plot(workspace, tr("This round's rule"))
        self.plot.setAccessibleDescription(explanation)
        self.plot.read_out = self._read_out
        self._canvas = Canvas(self.plot, self._paint)
        self.instead = label(
            tr("The picture needs a stump. This round is a deeper tree, so here are its rules."),
            "muted",
            wrap=True,
        )
        self.tree = LazyTable(workspace, tr("The tree's rules"))
        self.tree.setWordWrap(True)
        self.tree.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for widget in self.rule, self.instead, self.plot, self.tree, self.caveat:
            self.body.addWidget(widget, widget in (self.plot, self.tree))
        for widget in self.instead, self.tree:
            widget.hide()
        self.shown: tuple[RoundState, StumpPicture] | None = None

    def refresh(self, changes: Change) -> None:
        self.study_round(
            lambda state: stump_picture(state) if state.step.tree.is_stump else state.leaves,
            self._draw,
        )

    def _draw(self, state: RoundState, found: StumpPicture | list[WeighedLeaf]) -> None:
        step, is_tree = state.step, isinstance(found, list)
        text = tr("ε = {error:.4f}, α = {alpha:.4f}")
        self.metrics.setText(text.format(error=step.weighted_error, alpha=step.alpha))
        rule = rule_text(state.model, step.tree, state.booster)
        self.rule.setText(round_title(state.number, rule))
        self.plot.setVisible(not is_tree)
        self.instead.setVisible(is_tree)
        self.tree.setVisible(is_tree)
        if isinstance(found, list):
            self.tree.set_rows(len(found), _leaf_fields(state, found))
            self.tree.resizeRowsToContents()
        else:
            self._plot(state, found)

    def _plot(self, state: RoundState, picture: StumpPicture) -> None:
        self.shown = state, picture
        tallest = np.maximum(picture.weights, picture.rows / picture.rows.sum()).max(axis=1)
        below, above = (100 * tallest).tolist()
        show_axis(self.plot, "bottom", picture.axis)
        self.plot.setYRange(-below, above + _HEADROOM * (above + below), padding=0.03)
        ticks = [(at, f"{abs(at):.3g}") for at in round_ticks(-below, above, 7)]
        self.plot.plotItem.getAxis("left").setTicks([ticks])
        self.plot.set_labels(
            picture.axis.feature.heading, tr("Share of the weight before this round (%)")
        )
        (own, rest), colours = vote_names(state.model, state.booster), side_colours(state)
        self.plot.set_legend(
            [
                Key(tr("{name} (upwards)").format(name=own), colours[1], "box"),
                Key(tr("{name} (downwards)").format(name=rest), colours[0], "box"),
                Key(tr("If all rows weighed the same"), Colour.TEXT),
                Key(tr("The cut"), Colour.TEXT, "dashes"),
            ]
        )
        self._canvas.update()

    def _paint(self, painter: QPainter) -> None:
        if self.shown is None:
            return
        (state, picture), canvas = self.shown, self._canvas
        colours, zero = side_colours(state), canvas.down(0)
        self._paint_sides(painter, state, picture)
        lefts, rights = (
            canvas.across(picture.places + way * picture.widths / 2) for way in (-1, 1)
        )
        painter.setPen(pen(Colour.TEXT, 1.2))
        for way, colour, weights, rows in zip(
            (-100, 100), colours, picture.weights, picture.rows, strict=True
        ):
            ends, even = canvas.down(way * weights), canvas.down(way * rows / picture.rows.sum())
            for bar in np.flatnonzero(rows):
                box = QRectF(lefts[bar], zero, rights[bar] - lefts[bar], ends[bar] - zero)
                painter.fillRect(box.normalized(), theme.colour(colour, 0.85))
                painter.drawLine(QLineF(lefts[bar], even[bar], rights[bar], even[bar]))
        painter.setPen(pen(Colour.REFERENCE, 1))
        painter.drawLine(QLineF(0, zero, canvas.size().width(), zero))

    def _paint_sides(self, painter: QPainter, state: RoundState, picture: StumpPicture) -> None:
        canvas, metrics = self._canvas, painter.fontMetrics()
        for position, side in enumerate(picture.sides):
            left, right = canvas.across(side.start), canvas.across(side.end)
            box = QRectF(left, 0, right - left, canvas.size().height())
            if side.vote:
                painter.fillRect(box, theme.colour(side_colours(state)[side.vote > 0], _TINT))
            painter.setPen(pen(Colour.TEXT, 1.5, dashed=True))
            if position:
                painter.drawLine(box.topLeft(), box.bottomLeft())
            vote = vote_text(state.model, side.vote, state.booster)
            lines, room = [side.condition, f"→ {vote}"], round(box.width()) - TIGHT
            if max(map(metrics.horizontalAdvance, lines)) > room:
                lines = vote.rsplit(" ", 1)  # the axis says which values these are
            fitted = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines)
            painter.drawText(
                box.adjusted(0, TIGHT, 0, 0), Qt.AlignmentFlag.AlignHCenter, "\n".join(fitted)
            )

    def _read_out(self, x: float, _y: float) -> str | None:
        if self.shown is None:
            return None
        state, picture = self.shown
        bar = int(np.abs(picture.places - x).argmin())
        place = picture.places[bar]
        side = next((side for side in picture.sides if place <= side.end), picture.sides[-1])
        lines = [
            f"{picture.axis.feature.label}: {picture.axis.text(place)}",
            f"{side.condition} → {vote_text(state.model, side.vote, state.booster)}",
        ]
        for name, own in zip(vote_names(state.model, state.booster), (1, 0), strict=True):
            text = tr("{name}: {rows:,} rows, {share} of the weight")
            share = percent_text(picture.weights[own, bar])
            lines.append(text.format(name=name, rows=picture.rows[own, bar], share=share))
        return "\n".join(lines)


def _leaf_fields(state: RoundState, found: list[WeighedLeaf]) -> list[Field]:
    return [
        Field(tr("If"), lambda row: found[row].leaf.condition, stretch=True),
        Field(
            tr("Vote"),
            lambda row: vote_text(state.model, found[row].leaf.vote, state.booster),
            colour=lambda row: side_colours(state)[found[row].leaf.vote > 0],
        ),
        Field(tr("Rows"), lambda row: f"{found[row].rows:,}", numeric=True),
        Field(tr("Weight"), lambda row: percent_text(found[row].own + found[row].other), True),
    ]
