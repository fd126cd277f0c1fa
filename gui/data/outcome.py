"""The outcome, and which of its values count as the event."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget
from shiboken6 import isValid

from engine.language import tr
from engine.present.follow_up import follow_up_summary
from engine.present.preparation import outcome_offer
from engine.tables.dataset import Dataset
from engine.tables.follow_up.offer import Timing, likely_timing
from gui.data.edits import with_events, with_outcome
from gui.data.horizon import HorizonDialog
from gui.data.names import ColumnChoiceBox
from gui.data.preparing.offers import Offers, take_up
from gui.data.words import share_text
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, TIGHT, series_colour, theme
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.layout import empty_out, row, scrolled
from gui.widgets.panel import Follower
from gui.widgets.text import ElidedLabel, button, describe, label, literal

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort

LONGEST_VALUE = 180  # pixels
SWATCH = 9


class OutcomePicker(Follower):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.column = ColumnChoiceBox(
            tr("Outcome"), tr("The column that the model learns to predict.")
        )
        self.column.setMinimumContentsLength(26)
        self.boxes: dict[str, QCheckBox] = {}
        self.summary = ElidedLabel(look="muted")
        self.problem = label(look="error", wrap=True)
        self.unmerge = button(tr("Make each value a class"), lambda: self._set_events(()), "link")
        self.offer = label(look="warning", wrap=True)
        self.horizon = button("", self._ask_horizon, "link")
        describe(
            self.horizon,
            tr("Risk within a time"),
            tr("For patients who were followed for different lengths of time."),
        )
        self._likely: Timing | None = None
        for unready in self.offer, self.horizon:
            unready.hide()
        self._values = row(gap=MARGIN)
        self._strip = scrolled(self._values)
        self._strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._strip.setFixedHeight(self.fontMetrics().height() + 2 * GAP)
        self._caption = label(tr("Event"), "title")
        describe(self._caption, tr("Event"), tr("The value, or values, whose risk you want."))
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(label(tr("Outcome"), "title"), 0, 0)
        grid.addWidget(self.column, 0, 1)
        grid.addWidget(self._caption, 0, 2)
        grid.addWidget(self._strip, 0, 3)
        grid.addLayout(row(self.summary, self.horizon, self.unmerge, None, gap=TIGHT), 1, 0, 1, 4)
        grid.addWidget(self.problem, 2, 0, 1, 4)
        grid.addWidget(self.offer, 3, 0, 1, 4)
        self.offers = Offers(workspace)
        grid.addWidget(self.offers, 4, 0, 1, 4)
        grid.setColumnStretch(3, 1)
        self.setLayout(grid)
        on_deliberate_choice(self.column, self._set_outcome)

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        self.column.show_columns(cohort.table.columns, cohort.choices.outcome)
        self.problem.setText(cohort.problem)
        self.problem.setVisible(bool(cohort.problem))
        self.summary.setText(_summary(cohort.dataset) if cohort.dataset else "")
        self.summary.setVisible(cohort.dataset is not None)

        def work(_progress: object) -> tuple[dict[str, int], Timing | None]:
            from engine.tables.profile import event_candidates

            likely = None if cohort.choices.follow_up else likely_timing(cohort)
            return event_candidates(cohort), likely

        def show(found: tuple[dict[str, int], Timing | None]) -> None:
            self._show_values(cohort, found[0])
            self._offer_horizon(cohort, found[1])

        self.compute(work, show)

    def _show_values(self, cohort: "Cohort", counts: dict[str, int]) -> None:
        if list(counts) != list(self.boxes):  # or else they stay, and so does the keyboard's focus
            self._make_boxes(list(counts))
        classes = cohort.dataset.outcome.values if cohort.dataset else ()
        labels = {value: label for label, values in enumerate(classes) for value in values}
        for value, box in self.boxes.items():
            name = cohort.table.column(cohort.choices.outcome or "").value_label(value)
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, LONGEST_VALUE)
            box.setText(literal(f"{name} ({counts[value]:,})"))
            box.setChecked(value in cohort.choices.events)
            box.setIcon(_swatch(labels[value]) if value in labels else QIcon())
        self._caption.setVisible(bool(counts))
        self.unmerge.setVisible(
            len(counts) > 2 and bool(cohort.choices.events) and not cohort.choices.follow_up
        )

    def _make_boxes(self, values: list[str]) -> None:
        empty_out(self._values)
        self.boxes = {value: QCheckBox() for value in values}
        before: QWidget = self.column
        for value, box in self.boxes.items():
            describe(box, value, tr("Count “{value}” as the event").format(value=value))
            box.clicked.connect(lambda _checked, value=value: self._toggle(value))
            self._values.addWidget(box)
            self.setTabOrder(before, box)
            before = box
        self._values.addStretch(1)

    def _set_outcome(self) -> None:
        data = self.workspace.data
        if chosen := self.column.chosen:
            data.change(with_outcome(data.choices, chosen.name), self._ask_for_classes)

    def _ask_for_classes(self) -> None:
        cohort = self.workspace.cohort
        if isValid(self) and cohort and (offer := outcome_offer(cohort)):
            take_up(self, self.workspace, offer)

    def _toggle(self, value: str) -> None:
        if len(self.boxes) == 2:  # one is the event, and the other is not
            ticked = self.boxes[value].isChecked()
            for other, box in self.boxes.items():
                box.setChecked((other == value) == ticked)
        self._set_events(tuple(each for each, box in self.boxes.items() if box.isChecked()))

    def _set_events(self, events: tuple[str, ...]) -> None:
        data = self.workspace.data
        data.change(with_events(data.choices, events))

    def _ask_horizon(self) -> None:
        others = [value for value, box in self.boxes.items() if not box.isChecked()]
        HorizonDialog(self, self.workspace, others, self._likely).open()

    def _offer_horizon(self, cohort: "Cohort", likely: Timing | None) -> None:
        self._likely, chosen = likely, cohort.choices.follow_up is not None
        if likely:
            text = tr(
                "“{name}” looks like a follow-up time. Without a horizon, a patient who was lost "
                "early counts as free of the event."
            )
            self.offer.setText(text.format(name=cohort.table.column(likely.time).label))
        self.offer.setVisible(bool(likely))
        self.horizon.setText(tr("Change the horizon…") if chosen else tr("Risk within a time…"))
        self.horizon.setVisible(chosen or bool(cohort.choices.events or likely))


def _summary(dataset: Dataset) -> str:
    unused = len(dataset.table) - len(dataset)
    left_out = tr("Rows left out: {count:,}.").format(count=unused) if unused else ""
    return f"{_aim(dataset)} {left_out}".strip()


def _aim(dataset: Dataset) -> str:
    classes = dataset.outcome.classes
    if len(classes) > 2:
        text = tr("Each of the {count} values is a class. Tick some to merge them into one event.")
        return text.format(count=len(classes))
    if dataset.follow_up is not None:
        return follow_up_summary(dataset.follow_up, dataset.outcome)
    events = int(np.count_nonzero(dataset.labels))
    text = tr(
        "The model gives the risk of “{event}”, which {events:,} of {rows:,} rows have ({share})."
    )
    share = share_text(events / len(dataset))
    return text.format(
        event=dataset.outcome.title(1), events=events, rows=len(dataset), share=share
    )


def _swatch(label: int) -> QIcon:
    """The class's colour, so that the boxes are also the key to the bars."""
    picture = QPixmap(SWATCH, SWATCH)
    picture.fill(theme.colour(series_colour(label)))
    return QIcon(picture)
