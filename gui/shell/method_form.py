"""The settings that say how the model is learnt."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from engine.boosting.rules import RULES
from engine.language import tr
from engine.methods import METHODS, switched
from engine.present.methods import method_advice, offered_title
from engine.study import (
    MAX_DEPTH,
    MAX_ROUNDS,
    Criterion,
    Method,
    Rebalance,
    Thresholds,
)
from engine.training.recipe import chooses_for_itself
from gui.widgets.fields import Choice, Form, Number
from gui.widgets.layout import holder
from gui.widgets.text import describe, label

LEAST_RATE, GREATEST_RATE = 0.0001, 2
RATE_TIP = tr("Scales each vote: smaller steps need more rounds, and overfit less. Blank is auto.")
ROUNDS_TIP = tr("How many rules the model adds up. Left blank, early stopping chooses.")
_THRESHOLDS: dict[Thresholds, tuple[str, str]] = {
    "auto": (
        tr("Chosen for you"),
        tr("Random cuts or all cuts, whichever does better on rows held back from training."),
    ),
    "random": (
        tr("Random, unless large"),
        tr("A few random cuts a round, against noise. A large table gets a full search."),
    ),
    "quantile": (
        tr("Quantiles"),
        tr("About 255 cuts in each column, evenly spread over its rows."),
    ),
    "exact": (tr("Between all values"), tr("Every possible cut. Slow on a large table.")),
    "grid": (tr("Ten equal steps"), tr("From the lowest value to the highest, as in the book.")),
}
_CRITERIA: dict[Criterion, str] = {"gini": tr("Purest sides (Gini)"), "error": tr("Least error")}
_REBALANCING: dict[Rebalance, str] = {
    "none": tr("Leave the classes as they are"),
    "under": tr("Undersample"),
    "over": tr("Oversample"),
    "both": tr("Undersample and oversample"),
    "smote": tr("Interpolate rare cases (SMOTE)"),
    "boundary": tr("Undersample far from the boundary"),
    "cost": tr("Weight the classes by their costs"),
}


def rate_field() -> Number:
    return Number(LEAST_RATE, GREATEST_RATE, step=0.05, decimals=4, blank=tr("auto"))


def rounds_field() -> Number:
    return Number(1, MAX_ROUNDS, step=10, blank=tr("auto"))


class MethodForm(QWidget):
    """The everyday settings. The rest are in `expert`, for the dialog to fold away."""

    def __init__(self, method: Method) -> None:
        super().__init__()
        self._shown = method  # it carries the settings that have no field here
        self.preset = Choice({rule: offered_title(rule) for rule in METHODS})
        self.rate, self.rounds = rate_field(), rounds_field()
        self.rule = Choice({name: rule.title for name, rule in RULES.items()})
        self.tree_depth = Number(1, MAX_DEPTH)
        self.thresholds = Choice({name: title for name, (title, _) in _THRESHOLDS.items()})
        self.criterion = Choice(_CRITERIA)
        self.target = Number(0, 100, decimals=2, blank=tr("Never"))
        self.target.setSuffix(" %")
        self.rebalance = Choice(_REBALANCING)
        self.resample = QCheckBox(tr("Boost by drawing rows, not by reweighting them"))
        self.calibrate = QCheckBox(tr("Calibrate the risks"))
        self.pairs = QCheckBox(tr("Add pairs of predictors where they clearly help"))
        self._preset_advice = label(look="muted", wrap=True)
        self.rule_advice = label(look="muted", wrap=True)
        self.cut_advice = label(look="muted", wrap=True)
        self.setLayout(self._everyday())
        self.expert = holder(self._expert())
        self.show_method(method)
        self.preset.activated.connect(
            lambda: self.show_method(switched(self._shown, self.preset.value()))
        )
        for choice in self.rule, self.thresholds, self.criterion:
            choice.currentIndexChanged.connect(self._advise)
        for number in self.rounds, self.tree_depth, self.target:
            number.valueChanged.connect(self._advise)
        self.resample.toggled.connect(self._advise)

    def method(self) -> Method:
        rounds, target = self.rounds.optional(), self.target.optional()
        return replace(
            self._shown,
            rule=self.rule.value(),
            depth=int(self.tree_depth.value()),
            rounds=None if rounds is None else int(rounds),
            learning_rate=self.rate.optional(),
            thresholds=self.thresholds.value(),
            criterion=self.criterion.value(),
            target_error=None if target is None else round(target / 100, 6),
            resample=self.resample.isChecked(),
            rebalance=self.rebalance.value(),
            calibrate=self.calibrate.isChecked(),
            interactions="auto" if self.pairs.isChecked() else "off",
        )

    def show_method(self, method: Method) -> None:
        self._shown = method
        self.preset.set_value("discrete" if method.preset == "textbook" else method.rule)
        self.rule.set_value(method.rule)
        self.tree_depth.setValue(method.depth)
        self.rounds.set_optional(method.rounds)
        self.rate.set_optional(method.learning_rate)
        self.thresholds.set_value(method.thresholds)
        self.criterion.set_value(method.criterion)
        self.target.set_optional(method.target_error and 100 * method.target_error)
        self.resample.setChecked(method.resample)
        self.rebalance.set_value(method.rebalance)
        self.calibrate.setChecked(method.calibrate)
        self.pairs.setChecked(method.interactions == "auto")
        self._advise()

    def _advise(self) -> None:
        self._preset_advice.setText(method_advice(self.preset.value()))
        self.rule_advice.setText(RULES[self.rule.value()].advice)
        self.cut_advice.setText(_THRESHOLDS[self.thresholds.value()][1])
        self.pairs.setEnabled(chooses_for_itself(self.method()))

    def _everyday(self) -> Form:
        form = Form()
        form.add(tr("Method"), self.preset, tr("Choosing a method brings its usual settings."))
        form.addRow(self._preset_advice)
        form.add(tr("Learning rate"), self.rate, RATE_TIP)
        form.add(tr("Rounds"), self.rounds, ROUNDS_TIP)
        explanation = tr(
            "Off, each predictor acts alone. Pairs need a method of stumps that chooses its own "
            "rounds, such as the recommended one."
        )
        describe(self.pairs, self.pairs.text(), explanation)
        form.addRow(self.pairs)
        return form

    def _expert(self) -> Form:
        form = Form()
        form.add(tr("Update rule"), self.rule, tr("How rows are reweighted, and how rules vote."))
        form.addRow(self.rule_advice)
        form.add(tr("Thresholds"), self.thresholds, tr("Where a rule may cut a number column."))
        form.addRow(self.cut_advice)
        for name, control, explanation in (
            (tr("Best cut"), self.criterion, tr("What makes one cut better than another.")),
            (
                tr("Tree depth"),
                self.tree_depth,
                tr("1 is a stump: one question a rule. Deeper trees can combine predictors."),
            ),
            (
                tr("Stop at training error"),
                self.target,
                tr("End the run once no more than this share of the training rows is wrong."),
            ),
            (
                tr("Rare outcome"),
                self.rebalance,
                tr("Only training rows are touched, and the risks are corrected afterwards."),
            ),
        ):
            form.add(name, control, explanation)
        for box, explanation in (
            (self.resample, tr("Each round learns from rows drawn by their weights.")),
            (self.calibrate, tr("So that of cases given 20 %, about 20 in 100 have the event.")),
        ):
            describe(box, box.text(), explanation)
            form.addRow(box)
        return form
