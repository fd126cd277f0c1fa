"""Gradient boosting on the log-loss (Friedman, 2001)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from ..lanes import Lanes
from .logit import Logit


class Gradient(Logit):
    """It votes as LogitBoost does, but finds its rule by plain least squares on the residuals."""

    title = tr("Gradient boosting")
    advice = tr("Fits each rule to what is left unexplained. The usual partner of deeper trees.")
    gain = tr("Splits were compared by least squares on the residuals.")
    steady = True

    def to_search(self, lanes: Lanes, statistics: Floats) -> Floats:
        return np.stack([statistics[0], lanes.case_shares])
