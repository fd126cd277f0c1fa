"""A model as the plain data that the calculator's script reads (resources/calculator).

A case is a list of values, each in its slot: the inputs first, and then the new columns.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..evaluation.assessment import focus_class
from ..language import tr
from ..model.applying.flags import checked_features, feature_flags
from ..model.file import SavedModel
from ..model.model import Feature, Model, Split
from ..model.terms import Terms, deeper_trees, level_branches
from ..tables.formulas.tree import Derived, Node, made_from
from ..tables.marks import cell_key
from ..tables.numbers import clean, parse_number
from ..tables.table import Column, level_key

Plain = dict[str, Any]

MOST_BUTTONS = 3  # more choices than this make a list
_MOST_ASKED = 40  # of more inputs than this, those that the model never uses are not asked for


class CalculatorModel:
    def __init__(self, saved: SavedModel) -> None:
        self._saved, model = saved, saved.model
        derived, inputs = model.transform.of_one_case.derived, model.inputs
        cut = {
            split.feature
            for done in model.rounds
            for step in done.steps
            for split in step.tree.nodes()
        }
        kept = sorted(cut) if len(inputs) > _MOST_ASKED and cut else range(len(model.features))
        self._places = {feature: place for place, feature in enumerate(kept)}
        needed = {model.features[at].name for at in kept}
        needed |= made_from(derived, needed)
        self.inputs = [one for one in inputs if one.name in needed]
        self.derived = [one for one in derived if one.name in needed]
        names = [one.name for one in self.inputs] + [one.name for one in self.derived]
        self._slots = {name: slot for slot, name in enumerate(names)}
        nodes = [node for one in self.derived for node in one.tree.walk()]
        self.readings = {node.args[0].value for node in nodes if node.op == "part"}

    def as_data(self) -> Plain:
        model = self._saved.model
        features = {one.name: one for one in model.features}
        made = [features.get(one.name, Feature(one.name, one.kind)) for one in self.derived]
        present = [Column(one.name, one.kind, np.empty(0)) for one in self.inputs]
        checked = {one.name: one for one in checked_features(model, present)}
        return {
            "model": self._model(),
            "columns": [self._column(one, checked.get(one.name)) for one in (*self.inputs, *made)],
            "derived": [self._derived(one) for one in self.derived],
        }

    def _model(self) -> Plain:
        model, operating = self._saved.model, self._saved.study.operating
        focus = focus_class(len(model.base_rates), operating.focus)
        rate, wanted, shift = model.base_rates[focus], operating.prevalence, 1.0
        if wanted not in (None, rate) and wanted and 0 < rate < 1:
            shift = rate / (1 - rate) * ((1 - wanted) / wanted)
        features = [model.features[at] for at in self._places]
        return {
            "features": [
                {"slot": self._slots[one.name], "levels": _levels(one)} for one in features
            ],
            "boosters": self._boosters(model),
            "focus": focus,
            "oddsShift": shift,
            "cutoff": self._saved.cutoff,
        }

    def _boosters(self, model: Model) -> list[Plain]:
        """Each term is a flat table that averages 0, by the codes of one predictor or of two."""
        terms, (factors, offsets) = Terms(model), model.line()
        singles, trees = terms.at(), list(deeper_trees(model.rounds))
        tables: list[tuple[Sequence[int], Sequence[Any], Any]] = [
            *(([at], [term.edges], term.centred) for at, term in singles.items()),
            *((pair, term.edges, term.values) for pair, term in terms.pairs_at().items()),
        ]
        boosters = []
        for at, start in enumerate(model.start):
            own = [tree for booster, tree in trees if booster == at]
            means = [term.mean[at] for term in singles.values()] + [tree.mean for tree in own]
            flat = [
                {
                    "features": [self._places[one] for one in features],
                    "edges": [each.tolist() for each in edges],
                    "values": values[at].ravel().tolist(),
                }
                for features, edges, values in tables
                if values[at].any()
            ]
            line = {"factor": float(factors[at]), "offset": float(offsets[at])}
            mean = float(start + sum(means))
            boosters.append(line | {"mean": mean, "terms": flat, "trees": [*map(self._tree, own)]})
        return boosters

    def _tree(self, node: Split | float) -> Any:
        if not isinstance(node, Split):
            return node
        feature = self._saved.model.features[node.feature]
        branches = [node.missing, self._tree(node.low), self._tree(node.high), node.mean]
        split: Plain = {"feature": self._places[node.feature], "branches": branches}
        if feature.kind == "category":
            return split | {"levels": level_branches(feature, node)[1:]}
        return split | {"threshold": node.threshold}

    def _derived(self, derived: Derived) -> Plain:
        def plain(node: Node) -> Plain:
            if node.op == "column":
                return {"op": node.op, "value": self._slots[str(node.value)]}
            if node.op == "constant":
                value = node.value
                return {"op": node.op, "value": _text(value) if isinstance(value, str) else value}
            return {"op": node.op, "args": [plain(one) for one in node.args]}

        return {"kind": derived.kind, "tree": plain(derived.tree)}

    def _column(self, feature: Feature, checked: Feature | None) -> Plain:
        """How to read its field, how to write its value, and which values to flag."""
        rules, choices = feature.rules, choices_of(feature)
        codes = (parse_number(clean(code)) for code in rules.missing_codes)
        column: Plain = {
            "label": feature.label,
            "kind": feature.kind,
            "unit": feature.unit,
            "units": sorted({"", rules.unit.lower(), feature.unit.lower()}),
            "missingCodes": [code.value(rules.decimal) for code in codes if code],
            "missingWords": [level_key(code) for code in rules.missing_codes],
            "isReading": feature.name in self.readings,
            "flags": {"blank": "", "odd": ""},
        }
        if choices:
            texts = [_text(value) | {"label": label} for value, label in choices]
            column |= {"choices": feature.coded or texts, "labels": [label for _, label in choices]}
        if checked:
            column["flags"]["blank"] = _flag(checked, np.nan)
        if checked and feature.name not in self._saved.withheld:  # whose range could be a patient's
            column["flags"]["odd"] = _flag(checked, 0 if checked.kind == "category" else np.inf)
            column["levels"] = _levels(checked)
            column["range"] = None if checked.low is None else [checked.low, checked.high]
        return column


def choices_of(feature: Feature) -> list[tuple[str, str]]:
    """Each value to pick from, as the file spells it, with its label."""
    choices = [(value, feature.value_label(value)) for value in feature.choices]
    if feature.kind == "category" and (feature.has_rare or not 2 <= len(choices) <= MOST_BUTTONS):
        # Whatever the model does not list counts alike, so one entry stands for all of it.
        choices.append((tr("(another value)"), tr("(another value)")))
    return choices


def _text(spelling: str) -> Plain:
    """Formulas compare texts by `key`, and a model finds their category by `level`."""
    return {"text": spelling, "key": cell_key(spelling), "level": level_key(spelling)}


def _levels(feature: Feature) -> list[str] | None:
    return [level_key(one) for one in feature.levels] if feature.kind == "category" else None


def _flag(feature: Feature, value: float) -> str:
    """What the case form says of a blank, of a number out of range, or of an unlisted category."""
    column = Column(feature.name, feature.kind, np.array([value], dtype=float), ("\0",))
    return next((text for text, _ in feature_flags(feature, column)), "")
