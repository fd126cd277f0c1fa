"""A field for each predictor. Of very many, only some are built at a time."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from engine.language import tr
from engine.model.applying.flags import range_text
from engine.model.model import Feature, Model
from engine.tables.table import level_key
from gui.state.store import Case
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets.layout import column, empty_out, row, scrolled
from gui.widgets.text import ElidedLabel, button, describe, label, set_look

FIELDS_AT_ONCE = 40


class _Levels(QComboBox):
    def __init__(self, feature: Feature, text: str) -> None:
        super().__init__()
        # Whatever the model does not list counts alike, so one entry stands for all of it.
        self.texts = ["", *feature.levels, tr("(another value)")]
        keys = [level_key(each) for each in self.texts]
        if level_key(text) not in keys:
            self.texts[-1], keys[-1] = text, level_key(text)
        self.addItems([tr("(unknown)"), *self.texts[1:]])
        self.setCurrentIndex(keys.index(level_key(text)))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must never change a patient's value


class CaseForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.case: Case | None = None  # the row that the form was filled from
        self.typed: dict[str, str] = {}  # what was entered since, by predictor
        self.fields: dict[str, QWidget] = {}
        self._captions: dict[str, ElidedLabel] = {}
        self._features: list[Feature] = []
        self._descriptions: dict[str, str] = {}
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
        self._grid.setHorizontalSpacing(MARGIN)
        self._grid.setVerticalSpacing(TIGHT)
        self._grid.setContentsMargins(0, 0, GAP, 0)
        self._grid.setColumnStretch(0, 3)
        self._grid.setColumnStretch(1, 2)
        self._area = scrolled(column(self._grid, self._count, row(self.more, None), None))
        self.setLayout(column(row(self.origin, None, self.clear), self.search, self._area))

    def offer(self, model: Model, descriptions: dict[str, str]) -> None:
        """In the file's order or, where they are too many to fill in, the weightiest first."""
        features = list(model.features)
        if len(features) > FIELDS_AT_ONCE:
            weights = _weights(model)
            features = [
                features[at] for at in sorted(range(len(features)), key=lambda at: -weights[at])
            ]
        if (features, descriptions) != (self._features, self._descriptions):
            self._features, self._descriptions = features, descriptions
            self.search.setVisible(len(features) > FIELDS_AT_ONCE // 2)
            self.search.clear()
            self._build()

    def fill(self, case: Case | None) -> None:
        self.case, self.typed = case, {}
        self._build()
        self.edited.emit()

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
        found = [each for each in self._features if sought in each.name.casefold()]
        held = {each.name: each for each in self.case.table.columns} if self.case else {}
        for line, feature in enumerate(found[first : self._room], start=first):
            name = feature.name
            in_row = held[name].text(self.case.row) if self.case and name in held else ""
            self._add_line(2 * line, feature, self.typed.get(name, in_row))
        chain = [self.clear, self.search, *self.fields.values(), self.more]
        for before, after in pairwise(chain):
            QWidget.setTabOrder(before, after)
        hidden = len(found) - len(self.fields)
        text = tr("{count:,} more predictors, which the model leans on less.").format(count=hidden)
        self._count.setText(text if found else tr("No predictor has that in its name."))
        self._count.setVisible(bool(hidden) or not found)
        self.more.setVisible(bool(hidden))
        self.mark(self._marked)
        self._say_origin()

    def _add_line(self, at: int, feature: Feature, text: str) -> None:
        """The range and the file's own label stay in view: they tell which unit is meant."""
        name, known = feature.name, range_text(feature)
        known = known and f"{known} {feature.rules.unit}".strip()
        caption = self._captions[name] = ElidedLabel(name)
        field = self.fields[name] = self._field(feature, text)
        describe(field, name, known and tr("In training: {range}").format(range=known))
        self._grid.addWidget(caption, at, 0)
        self._grid.addWidget(field, at, 1, 1, 1 if known else 2)
        if known:
            self._grid.addWidget(ElidedLabel(known, "muted"), at, 2)
        if description := self._descriptions.get(name):
            below = ElidedLabel(description, "muted")
            below.setContentsMargins(0, 0, 0, GAP)
            self._grid.addWidget(below, at + 1, 0, 1, 3)

    def _field(self, feature: Feature, text: str) -> QWidget:
        if feature.kind == "category":
            levels = _Levels(feature, text)
            levels.currentIndexChanged.connect(lambda at: self._enter(feature, levels.texts[at]))
            return levels
        line = QLineEdit(text, placeholderText=tr("(unknown)"), maxLength=60)
        line.textEdited.connect(partial(self._enter, feature))
        return line

    def _enter(self, feature: Feature, text: str) -> None:
        self.typed[feature.name] = text
        self._say_origin()
        self.edited.emit()

    def _say_origin(self) -> None:
        text = tr("Row {number:,}, changed") if self.typed else tr("Row {number:,}")
        self.origin.setText(text.format(number=self.case.row + 1) if self.case else tr("New case"))


def _weights(model: Model) -> dict[int, float]:
    weights: dict[int, float] = defaultdict(float)
    for done in model.rounds:
        for step in done.steps:
            for split in step.tree.nodes():
                weights[split.feature] += abs(step.alpha)
    return weights
