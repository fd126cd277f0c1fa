"""Who is included: the conditions that hold, and a line for adding one."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox

from engine.language import tr
from engine.study import Comparison, RowFilter
from engine.tables.table import Column
from gui.data.names import ColumnChoiceBox
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import TIGHT
from gui.widgets.fields import is_unclear_number, unclear_number_text
from gui.widgets.layout import column, empty_out, holder, row
from gui.widgets.panel import Follower
from gui.widgets.text import ElidedLabel, button, describe, label

COMPARISONS: dict[Comparison, str] = {
    "is": tr("is"),
    "is not": tr("is not"),
    "at least": tr("is at least"),
    "at most": tr("is at most"),
    "is known": tr("is known"),
}
MOST_LISTED = 200  # categories; any other can be typed


class FilterBar(Follower):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.hint = ElidedLabel(look="muted")
        self.begin = button(tr("Filter rows…"), self._begin, "link")
        describe(self.begin, tr("Filter rows"), tr("Use only the rows that meet a condition."))
        self.column = ColumnChoiceBox(tr("Column to filter on"))
        self.comparison = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        describe(self.comparison, tr("Comparison"))
        self.value = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(self.column.sizeAdjustPolicy())
        self.value.setMinimumContentsLength(10)
        describe(self.value, tr("Value"))
        self.add = button(tr("Apply"), self._add, "primary")
        parts = self.column, self.comparison, self.value, self.add
        cancel = button(tr("Cancel"), self._end)
        self._editor = holder(row(label(tr("Only rows where")), *parts, cancel, None))
        self._idle = holder(row(self.begin, None, self.hint))
        self._editor.hide()
        self._conditions = column(gap=0)
        self.setLayout(column(self._conditions, self._idle, self._editor, gap=TIGHT))
        self.column.currentIndexChanged.connect(self._offer)
        self.comparison.currentIndexChanged.connect(self._ask_for_value)
        if typed := self.value.lineEdit():
            typed.returnPressed.connect(self._add)

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        if cohort.table.names != self.column.names:
            self._end()
        empty_out(self._conditions)
        choices = self.workspace.study.data
        for condition in choices.filters:
            known = {one.name: one for one in cohort.table.columns}.get(condition.column)
            text = tr("Only rows where {column} {comparison} {value}").format(
                column=known.label if known else condition.column,
                comparison=COMPARISONS[condition.comparison],
                value=known.value_label(condition.value) if known else condition.value,
            )
            self._list(text.strip(), filters=tuple(f for f in choices.filters if f != condition))
        if count := len(choices.dropped_rows):
            text = tr("Rows that a saved filter leaves out: {count:,}")
            self._list(text.format(count=count), dropped_rows=())
        if count := len(choices.untrained_rows):
            text = tr(
                "Suspect rows that count in validation, but are left out of training: {count:,}"
            )
            self._list(text.format(count=count), untrained_rows=())

    def _list(self, text: str, **without_it: object) -> None:
        remove = button(tr("Remove"), partial(self.workspace.data.edit, **without_it), "link")
        describe(remove, tr("Remove: {condition}").format(condition=text))
        self._conditions.addLayout(row(ElidedLabel(text, "mark"), remove, None))

    def _begin(self) -> None:
        assert self.workspace.cohort is not None
        columns = self.workspace.cohort.table.columns
        self.column.show_columns(columns, columns[0].name)
        self._offer()
        self._editor.show()
        self.column.setFocus()  # before the button is hidden, which would hand the focus on
        self._idle.hide()

    def _end(self) -> None:
        self._idle.show()
        if self._editor.isAncestorOf(self.window().focusWidget() or self):
            self.begin.setFocus()
        self._editor.hide()

    def _chosen(self) -> Column:
        assert self.workspace.cohort is not None
        return self.workspace.cohort.table.columns[self.column.currentIndex()]

    def _offer(self) -> None:
        chosen = self._chosen()
        self.comparison.clear()
        for comparison, text in COMPARISONS.items():
            if not (chosen.has_levels and comparison in ("at least", "at most")):
                self.comparison.addItem(text, comparison)
        self.value.clear()
        self.value.addItems(chosen.levels[:MOST_LISTED])

    def _ask_for_value(self) -> None:
        self.value.setEnabled(self.comparison.currentData() != "is known")

    def _add(self) -> None:
        value = self.value.currentText().strip() if self.value.isEnabled() else ""
        if self.value.isEnabled() and not value:
            self.value.setFocus()
            return
        chosen, locale = self._chosen(), self.locale()
        if chosen.kind == "number" and is_unclear_number(value, locale):
            self.workspace.messages.refuse(unclear_number_text(chosen.label, value, locale))
            return
        condition = RowFilter(chosen.name, self.comparison.currentData(), value)
        data = self.workspace.data
        filters = tuple(dict.fromkeys([*data.choices.filters, condition]))
        # After a refusal the line stays, so that the value can be mended.
        data.change(replace(data.choices, filters=filters), then=self._end)
