"""Real AdaBoost (Schapire and Singer, 1999)."""

import numpy as np

from ...arrays import Floats
from ...language import tr
from .rule import Rule


class Real(Rule):
    title = tr("Real AdaBoost")
    advice = tr("Each side votes its own log-odds. It needs few rounds, and suits clean data.")
    least_prior_rows = 1.0  # or a pure leaf would vote without limit

    def vote_formula(self, plus_s: str) -> str:
        return "½ ln(({p} + {s}/2) / ({m} + {s}/2))"

    def votes(self, totals: Floats, sides: Floats, prior: Floats) -> Floats:
        # This is half the log of the two classes' weights over each other.
        return np.asarray(np.arctanh(totals[0] / (totals[1] + prior)))
