"""One predictor's effect, with factors of the odds up the side, or a pair's as a heat map."""

from engine.language import tr
from engine.present.effect_chart import EffectChart
from engine.present.effects import code_text
from engine.present.formats import factor_text, percent_text
from engine.present.pairs import PairChart, pair_code_text
from engine.present.ticks import fitted_ticks
from gui.state.workspace import Workspace
from gui.widgets.chart import ChartPlot


class EffectPlot(ChartPlot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Effect"))
        self.read_out = self._read_out
        self.plotItem.vb.geometryChanged.connect(self._fit_ticks)

    def show_effect(self, chart: EffectChart | PairChart) -> None:
        self.setAccessibleName(tr("Effect of {name}").format(name=chart.title))
        self.show_chart(chart)
        self._fit_ticks()

    def _fit_ticks(self) -> None:
        if self.chart.x_ticks:
            low, high = self.plotItem.vb.viewRange()[0]
            scale = self.plotItem.vb.width() / (high - low)
            self.plotItem.getAxis("bottom").setTicks([fitted_ticks(self.chart.x_ticks, scale)])

    def _read_out(self, x: float, y: float) -> str | None:
        if isinstance(self.chart, PairChart):
            return _cell_text(self.chart, x, y)
        if not isinstance(self.chart, EffectChart):
            return None
        effect, code = self.chart.effect, self.chart.code_at(x)
        text = tr("{value}: odds {factor}")
        if effect.shares is not None:
            share = percent_text(float(effect.shares[code]), 0)
            text += "\n" + tr("{share} of the training rows").format(share=share)
        return text.format(value=code_text(effect, code), factor=factor_text(effect.log_odds[code]))


def _cell_text(chart: PairChart, x: float, y: float) -> str | None:
    effect, cell = chart.effect, chart.codes_at(x, y)
    if cell is None:
        return None
    lines = [
        f"{effect.features[side].label}: {pair_code_text(effect, side, code)}"
        for side, code in enumerate(cell)
    ]
    lines.append(tr("odds {factor}").format(factor=factor_text(effect.log_odds[cell])))
    if effect.shares is not None:
        share = percent_text(float(effect.shares[cell]), 0)
        lines.append(tr("{share} of the training rows").format(share=share))
    return "\n".join(lines)
