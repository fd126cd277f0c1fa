"""A field for each predictor. Of very many, only some are built at a time."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from engine.language import tr
from engine.model.applying.flags import range_text
from engine.model.model import Feature, Model
from gui.predict.inputs import ChoiceInput, TypedInput
from gui.state.store import Case
from gui.theme import GAP, TIGHT
from gui.widgets.fields import is_unclear_number, unclear_number_text
from gui.widgets.layout import column, empty_out, row, scrolled
from gui.widgets.text import ElidedLabel, button, describe, label, set_look

FIELDS_AT_ONCE = 40


class CaseForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.case: Case | None = None  # the row that the form was filled from
        self.typed: dict[str, str | None] = {}  # what was entered since; None is not measured
        self.fields: dict[str, ChoiceInput | TypedInput] = {}
        self._captions: dict[str, QLabel] = {}
        self._features: list[Feature] = []
        self._marked: set[str] = set()
        self._room = FIELDS_AT_ONCE

        self.origin = ElidedLabel(look="title")
        self.clear = button(tr("Clear"), partial(self.fill, None), "link")
        describe(self.clear, self.clear.text(), tr("Empty the form for a new case."))
        self.search = QLineEdit(placeholderText=tr("Find a predictor"))
        describe(self.search, self.search.placeholderText())
        self.search.textChanged.connect(lambda: self._build())
        self.more = button(tr("Show more"), self._show_more, "link")
        self._count = label(look="muted", wrap=True)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(GAP)
        self._grid.setVerticalSpacing(TIGHT)
        self._grid.setContentsMargins(0, 0, GAP, 0)
        self._grid.setColumnStretch(0, 3)
        self._grid.setColumnStretch(1, 2)
        self._area = scrolled(column(self._grid, self._count, row(self.more, None), None))
        self.setLayout(column(row(self.origin, None, self.clear), self.search, self._area))

    def offer(self, model: Model) -> None:
        """In the file's order or, where they are too many to fill in, the weightiest first."""
        features = list(model.inputs)
        if len(features) > FIELDS_AT_ONCE:
            weights = _weights(model)
            features.sort(key=lambda feature: -weights[feature.name])
        if features != self._features:
            self._features = features
            self.search.setVisible(len(features) > FIELDS_AT_ONCE // 2)
            self.search.clear()
            self._build()

    def fill(self, case: Case | None) -> None:
        self.case, self.typed = case, {}
        self._build()
        self.edited.emit()

    def problem(self) -> str:
        """Why a typed number cannot be taken in this locale; empty if all can."""
        for feature in self._features:
            text = self.typed.get(feature.name) or ""
            typed_number = feature.kind == "number" and not _is_picked(feature)
            if typed_number and is_unclear_number(text, self.locale()):
                return unclear_number_text(feature.label, text, self.locale())
        return ""

    def mark(self, names: set[str]) -> None:
        """Draw the eye to these fields."""
        self._marked = names
        for name, caption in self._captions.items():
            set_look(caption, "warning" if name in names else "")

    def _show_more(self) -> None:
        first = len(self.fields)
        self._room += FIELDS_AT_ONCE
        self._build(first)
        list(self.fields.values())[first].setFocus()

    def _build(self, first: int = 0) -> None:
        """The fields from the `first` on; those before it stay."""
        if not first:
            empty_out(self._grid)
            self.fields, self._captions, self._room = {}, {}, FIELDS_AT_ONCE
        sought = self.search.text().strip().casefold()
        found = [
            each for each in self._features if sought in f"{each.name}\n{each.label}".casefold()
        ]
        held = {each.name: each for each in self.case.table.columns} if self.case else {}
        for line, feature in enumerate(found[first : self._room], start=first):
            name = feature.name
            in_row = (held[name].text(self.case.row) or None) if self.case and name in held else ""
            self._add_line(line, feature, self.typed.get(name, in_row))
        chain: list[QWidget] = [self.clear, self.search]
        for field in self.fields.values():
            chain += [field, field.not_measured] if isinstance(field, TypedInput) else [field]
        for before, after in pairwise([*chain, self.more]):
            QWidget.setTabOrder(before, after)
        hidden = len(found) - len(self.fields)
        text = tr("{count:,} more predictors, which the model leans on less.").format(count=hidden)
        self._count.setText(text if found else tr("No predictor has that in its name."))
        self._count.setVisible(bool(hidden) or not found)
        self.more.setVisible(bool(hidden))
        self.mark(self._marked)
        self._say_origin()

    def _add_line(self, at: int, feature: Feature, text: str | None) -> None:
        """The range and the unit stay in view: they tell what is meant."""
        name = feature.name
        caption = self._captions[name] = label(feature.heading, wrap=True)
        field = self.fields[name] = (ChoiceInput if _is_picked(feature) else TypedInput)(
            feature, text
        )
        field.entered.connect(partial(self._enter, feature))
        known = "" if _is_picked(feature) else feature.with_unit(range_text(feature))
        describe(field, feature.heading, known and tr("In training: {range}").format(range=known))
        self._grid.addWidget(caption, at, 0)
        self._grid.addWidget(field, at, 1, 1, 1 if isinstance(field, TypedInput) else 3)
        if isinstance(field, TypedInput):
            hint = known or (tr("year-month-day") if feature.kind == "date" else "")
            self._grid.addWidget(label(hint, "muted"), at, 2)
            self._grid.addWidget(field.not_measured, at, 3)

    def _enter(self, feature: Feature, text: str | None) -> None:
        self.typed[feature.name] = text
        self._say_origin()
        self.edited.emit()

    def _say_origin(self) -> None:
        text = tr("Row {number:,}, changed") if self.typed else tr("Row {number:,}")
        self.origin.setText(text.format(number=self.case.row + 1) if self.case else tr("New case"))


def _is_picked(feature: Feature) -> bool:
    return feature.kind == "category" or bool(feature.choices)


def _weights(model: Model) -> dict[str, float]:
    """By the name of each input."""
    weights: dict[str, float] = defaultdict(float)
    for done in model.rounds:
        for step in done.steps:
            for split in step.tree.nodes():
                weights[model.features[split.feature].name] += abs(step.alpha)
    for new in reversed(model.transform.derived):
        for name in new.sources:
            weights[name] += weights[new.name]
    return weights
