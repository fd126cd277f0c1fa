"""How much a model's effects, risks and choices owe to the patients who happened to be drawn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats
from ..boosting.binning import MISSING
from ..evaluation.assessment import shift_risks
from ..model.features import encode
from ..model.model import Feature, Model
from ..model.scoring import Scorer
from ..model.terms import Terms
from ..study import Operating
from ..tables.table import Column
from ..training.run import Run

ENDS = 0.025, 0.975
_STEPS = 60  # of a band, besides the effect's own


@dataclass(frozen=True, eq=False)
class StabilityBand:
    """Where the middle 95 % of the refits put an effect. It has steps of its own."""

    edges: Floats
    ends: Floats  # [2, code]: the lower and the upper log-odds


class Stability:
    def __init__(self, models: Sequence[Model]) -> None:
        self.models = models

    def ready(self) -> "Stability":
        """With its slow part done, for a worker to hand to the window."""
        _ = self.chosen, self._effects
        return self

    @cached_property
    def _terms(self) -> list[Terms]:
        return [Terms(model) for model in self.models]

    @cached_property
    def chosen(self) -> dict[frozenset[str], float]:
        """By the names of a predictor or a pair: the share of the refits that use it."""
        counts: Counter[frozenset[str]] = Counter()
        for model, terms in zip(self.models, self._terms, strict=True):
            trees = (step.tree for done in model.rounds for step in done.steps)
            used = {(split.feature,) for tree in trees for split in tree.nodes()}
            for term in (*used, *terms.pairs_at()):
                counts[frozenset(model.features[feature].name for feature in term)] += 1
        return {names: count / len(self.models) for names, count in counts.items()}

    def share_using(self, *features: Feature | Column) -> float:
        return self.chosen.get(frozenset(feature.name for feature in features), 0.0)

    @cached_property
    def _effects(self) -> list[dict[str, tuple[Feature, Floats, Floats]]]:
        """[refit], by name: the feature, its edges, and its log-odds [booster, code]."""
        return [
            {
                model.features[at].name: (model.features[at], term.edges, term.centred * factor)
                for at, term in terms.at().items()
            }
            for model, terms in zip(self.models, self._terms, strict=True)
            for factor in [model.line()[0][:, None]]
        ]

    def band(self, feature: Feature, edges: Floats, booster: int) -> StabilityBand:
        """For a feature of the kept model, with its term's `edges`. A refit without it counts 0."""
        found = [effects[feature.name] for effects in self._effects if feature.name in effects]
        if feature.kind == "category":
            # No level is spelt as nothing, so that stands for any other.
            levels = (*feature.levels, "")
            probe = Column(feature.name, "category", np.arange(float(len(levels))), levels)
        else:
            cuts = np.concatenate([edges, *(own for _, own, _ in found)])
            if len(cuts) and not feature.coded:
                spread = np.quantile(cuts, np.linspace(0, 1, _STEPS), method="nearest")
                edges = np.union1d(edges, spread)
            probe = Column(feature.name, feature.kind, _inside(edges, feature))
        log_odds = np.zeros((len(self.models), 1 + len(probe.values)))
        for row, (own, own_edges, values) in zip(log_odds, found, strict=False):
            row[:] = values[booster, [MISSING, *1 + own_edges.searchsorted(encode(own, probe))]]
        return StabilityBand(edges, np.quantile(log_odds, ENDS, axis=0))

    def risk_interval(
        self, entered: Sequence[Column], operating: Operating, label: int
    ) -> tuple[float, float]:
        """Of one class, for a case of these one-row columns. Any other adds its average."""
        by_name, risks = {column.name: column for column in entered}, []
        for model, terms in zip(self.models, self._terms, strict=True):
            blank = np.array([np.nan])
            columns = [by_name.get(f.name) or Column(f.name, f.kind, blank) for f in model.features]
            scorer = Scorer(model, columns, terms)
            known = np.array([feature.name in by_name for feature in model.features])
            settled = [*known, *(known[a] and known[b] for a, b in scorer.pairs)]
            mean, parts = scorer.contributions()
            trained = model.risks_from(mean[:, None] + parts[:, :, settled].sum(axis=2))
            risks.append(shift_risks(trained, np.array(model.base_rates), operating)[0, label])
        low, high = np.quantile(risks, ENDS).tolist()
        return low, high


_MADE: WeakKeyDictionary[Run, tuple[int | None, Stability]] = WeakKeyDictionary()


def stability_of(run: Run | None, round_number: int | None) -> Stability | None:
    """None until the run has been refitted. Every view of one run and round shares one."""
    if run is None or not run.refits:
        return None
    if run not in _MADE or _MADE[run][0] != round_number:
        _MADE[run] = round_number, Stability([one.model_at(round_number) for one in run.refits])
    return _MADE[run][1]


def _inside(edges: Floats, feature: Feature) -> Floats:
    """A value for each recorded code."""
    if feature.coded:
        return np.take(
            feature.coded, np.searchsorted(feature.coded, [-np.inf, *edges], "right"), mode="clip"
        )
    if not len(edges):
        return np.zeros(1)
    return np.array([edges[0], *edges[:-1] / 2 + edges[1:] / 2, np.nextafter(edges[-1], np.inf)])
