"""The margins of the training rows as charts."""

import numpy as np

from ..language import tr
from .charts import Chart, Series
from .rounds import RoundAxis
from .thinning import Curve


def margin_chart(by_round: dict[int, Curve]) -> Chart:
    """The cumulative distribution at each of these rounds. The last stands out."""
    last, series = max(by_round), []
    for number, (margins, shares) in by_round.items():
        name = tr("Round {number:,}").format(number=number)
        if number == last:
            series.append(Series("now", "line", "training", margins, 100 * shares, name))
        else:
            series.append(Series("earlier", "line", "reference", margins, 100 * shares, name))
    zero = Series(
        "zero",
        "dashed",
        "reference",
        np.zeros(2),
        np.array([0.0, 100]),
        paper_name=tr("margin of 0"),
    )
    labels = tr("Margin (below 0 is a mistake)"), tr("Rows up to it (%)")
    return Chart(tr("Margins"), *labels, (zero, *series), (-1, 1), (0, 100))


def margin_trend_chart(quantiles: list[Curve], axis: RoundAxis) -> Chart:
    """From the 5th, 25th, 50th, 75th and 95th percentile of the margins, by round."""
    lowest, low, median, high, highest = quantiles
    x = axis.places(median.x)
    series = [
        Series("most", "band", "reference", x, highest.y, tr("Middle 90 % of the rows"), lowest.y),
        Series("iqr", "band", "training", x, high.y, tr("IQR"), low.y),
        Series(
            "zero", "dashed", "reference", x[[0, -1]], np.zeros(2), paper_name=tr("margin of 0")
        ),
        axis.series("median", "training", median, tr("Median")),
    ]
    return axis.chart(tr("Margins by round"), tr("Margin"), series, (-1, 1))
