"""Gentle AdaBoost (Friedman, Hastie and Tibshirani, 2000)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from .rule import Rule


class Gentle(Rule):
    title = tr("Gentle AdaBoost")
    advice = tr("Small, bounded steps that bear noisy data well. The safe choice for most tables.")

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        return np.asarray(totals[0] / (totals[1] + prior))
