"""The training and the held-out error by round, with the bound and the round that was kept."""

from PySide6.QtWidgets import QCheckBox

from engine.language import tr
from engine.present.formats import count_text, percent_text
from engine.teaching.history import ErrorCurves, error_curves
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.training.base import round_title
from gui.training.by_round import ByRoundPanel
from gui.widgets.legend import Key
from gui.widgets.text import describe, label


class ErrorsPanel(ByRoundPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "The share of rows that the plain vote gets wrong, before any costs. Training rows "
            "always look good; the held-out rows say how the model will do. Under "
            "cross-validation every fold stands at the same round here."
        )
        super().__init__(workspace, tr("Error by round"), explanation, tr("Error (%)"))
        self.show_bound = QCheckBox(tr("Show the bound"))
        self.show_bound.setChecked(True)
        describe(
            self.show_bound,
            self.show_bound.text(),
            tr("The product of the normalisers. The training error is never above it."),
        )
        self.show_bound.toggled.connect(self.draw_rounds)
        self.header.addWidget(self.show_bound)
        self.summary = label(wrap=True)
        self.body.insertWidget(0, self.summary)
        self.bound = self.plot.add_line(Colour.REFERENCE, 1.5)
        self.training = self.plot.add_line(Colour.TRAINING)
        self.held_out = self.plot.add_line(Colour.HELD_OUT)
        self.kept = self.plot.add_marker(Colour.TEXT, dashed=True)
        self.kept.setZValue(3)
        # A curve of one round has no line to draw.
        self._dots = [self.plot.add_points(c, 8) for c in (Colour.TRAINING, Colour.HELD_OUT)]

    def refresh(self, changes: Change) -> None:
        super().refresh(changes)
        number = self.workspace.round or self.result.round
        self.summary.setText(self.describe_round(number))
        run, shares = self.result.run, [self.whole_model.rounds[number - 1].train_error]
        held_out: list[float] = run.test_errors[number - 1 : number].tolist() if run else []
        for dots, errors in zip(self._dots, (shares, held_out), strict=True):
            dots.setData([number] * len(errors), [100 * error for error in errors])
            dots.setZValue(4)

    def draw_rounds(self) -> None:
        model, run = self.whole_model, self.result.run
        self.plot_rounds(lambda: error_curves(model, run), self._draw)

    def describe_round(self, number: int) -> str:
        run, share = self.result.run, self.whole_model.rounds[number - 1].train_error
        if run is None:
            text = tr("{share} wrong in training").format(share=percent_text(share))
            return round_title(number, text)
        text = tr("{errors} wrong in training").format(errors=_errors(share, len(run.training)))
        if len(run.test_errors):
            errors = _errors(float(run.test_errors[number - 1]), len(run.plan.validation))
            text += tr(", {errors} held out").format(errors=errors)
            if run.folds and run.inner_losses:  # under Auto the headline differs a little
                text += tr(" with every fold at this round")
        return round_title(number, text)

    def _draw(self, curves: ErrorCurves) -> None:
        self.show_bound.setVisible(len(curves.bound.x) > 0)
        self.bound.setVisible(self.show_bound.isChecked())
        keys, top = [], 0.01
        for line, curve, key in (
            (self.training, curves.training, Key(tr("Training rows"), Colour.TRAINING)),
            (self.held_out, curves.held_out, Key(tr("Held-out rows"), Colour.HELD_OUT)),
            (self.bound, curves.bound, Key(tr("Bound"), Colour.REFERENCE)),
        ):
            line.setData(curve.x, 100 * curve.y)
            if len(curve.x) and line.isVisible():
                keys.append(key)
                top = max(top, min(curve.y.max(), 1))
        self.plot.setYRange(0, 100 * top, padding=0.04)
        run = self.result.run
        self.kept.setVisible(bool(run and run.stop_reason))
        if run and run.stop_reason:
            self.kept.setValue(run.auto_round)
            ended = run.auto_round == len(run.model.rounds)
            text = tr("Stopped at round {number:,}") if ended else tr("Best round, {number:,}")
            keys.append(Key(text.format(number=run.auto_round), Colour.TEXT, "dashes"))
        self.plot.set_legend(keys)


def _errors(share: float, rows: int) -> str:
    return tr("{count} of {rows:,} ({share})").format(
        count=count_text(round(share * rows, 6)), rows=rows, share=percent_text(share)
    )
