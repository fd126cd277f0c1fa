"""The user's own words for the study, its columns and their values."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from engine.errors import InputError
from engine.language import tr
from engine.names import MAX_LABEL_LENGTH, Names
from engine.tables.labelling import (
    check_words,
    labelled_values,
    tidy_text,
    with_value_labels,
    with_words,
)
from engine.tables.outcomes import event_key
from engine.tables.table import Column
from gui.data.names import NameSearch
from gui.data.preparing.grid import EditableGrid, GridColumn
from gui.data.profiles import Profiles
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.widgets.layout import column, holder, row, split
from gui.widgets.panel import Panel
from gui.widgets.text import ElidedLabel, button, describe, label

_MOST_AT_ONCE = 500  # columns whose values are labelled together


class NamesPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT | Change.STUDY

    def __init__(self, workspace: Workspace, profiles: Profiles) -> None:
        advice = tr("Your own words for the charts, the form, the card and the report.")
        super().__init__(workspace, tr("Names"), advice)
        self._profiles = profiles
        self._shown: list[int] = []  # positions in the table
        self._holders: dict[str, list[Column]] = {}  # each value, with the selected that have it
        self.study_fields: dict[str, QLineEdit] = {}
        self.search = NameSearch(self.redraw)
        self.grid, self.values = (
            EditableGrid(tr("Labels and units")),
            EditableGrid(tr("Labels of the values")),
        )
        self.hint = ElidedLabel(look="muted")
        self.up = button(tr("Up"), lambda: self._move(-1), "link")
        self.down = button(tr("Down"), lambda: self._move(1), "link")
        for one in self.up, self.down:
            describe(one, one.text(), tr("Put the categories in their order, the lowest first."))
        typing = ElidedLabel(tr("Type in a cell, or paste a list."), "muted")
        columns = holder(column(self.grid, row(self.search, None, typing)))
        values = holder(column(self.values, row(self.hint, None, self.up, self.down, gap=0)))
        self._add_study_fields()
        self.body.addWidget(split("names", (columns, 3), (values, 2)), 1)
        self.grid.selected.connect(self._pick)

    def _add_study_fields(self) -> None:
        line = row()
        for key, name, example in (
            ("title", tr("Title"), tr("of the study")),
            ("population", tr("Population"), tr("who the model is for")),
            ("event", tr("Event"), ""),
        ):
            field = QLineEdit(placeholderText=example, maxLength=MAX_LABEL_LENGTH)
            describe(field, name)
            field.editingFinished.connect(partial(self._set_study_field, key))
            line.addWidget(label(name))
            line.addWidget(field, 1)
            self.study_fields[key] = field
        self.body.addLayout(line)

    def refresh(self, changes: Change) -> None:
        cohort, names = self.workspace.cohort, self.workspace.study.names
        assert cohort is not None
        outcome = cohort.dataset.outcome if cohort.dataset else None
        key, event = outcome and event_key(outcome), self.study_fields["event"]
        event.setEnabled(key is not None)
        event.setPlaceholderText(outcome.title(1) if outcome and key else "")
        for name, field in self.study_fields.items():
            field.setText(getattr(names, name) if name != "event" or names.event_of == key else "")
            field.setCursorPosition(0)
        columns, shown = cohort.table.columns, self.search.found(cohort.table.columns)
        if shown != self._shown:
            with QSignalBlocker(self.grid):
                self.grid.clearSelection()
        self._shown = shown
        cells = [
            GridColumn(tr("Column"), lambda at: columns[shown[at]].name),
            GridColumn(
                tr("Label"),
                lambda at: columns[shown[at]].naming.label or "",
                partial(self._set_words, "label"),
                shared=False,
            ),
            GridColumn(
                tr("Unit"), lambda at: columns[shown[at]].unit, partial(self._set_words, "unit")
            ),
        ]
        self.grid.show_cells(len(shown), cells)
        self._list_values()

    def _columns(self, rows: Iterable[int]) -> list[Column]:
        assert self.workspace.cohort is not None
        return [self.workspace.cohort.table.columns[self._shown[at]] for at in rows]

    def _pick(self) -> None:
        if rows := self.grid.selected_rows():
            self._profiles.pick_several([self._shown[at] for at in rows])
        self._list_values()

    def _list_values(self) -> None:
        cohort, columns = self.workspace.cohort, self._columns(self.grid.selected_rows())
        assert cohort is not None
        labelled = [one for one in columns if not cohort.roles[one.name].identifies][:_MOST_AT_ONCE]

        def work(_progress: object) -> dict[str, list[Column]]:
            holders: dict[str, list[Column]] = {}
            for one in labelled:
                for value in labelled_values(one):
                    holders.setdefault(value, []).append(one)
            return holders

        self.compute(work, partial(self._show_values, columns))

    def _show_values(self, columns: Sequence[Column], holders: dict[str, list[Column]]) -> None:
        self._holders, values = holders, list(holders)

        def label_of(at: int) -> str:
            labels = {dict(one.naming.values).get(values[at], "") for one in holders[values[at]]}
            return labels.pop() if len(labels) == 1 else tr("(they differ)")

        cells = [
            GridColumn(tr("Value"), values.__getitem__),
            GridColumn(tr("Label"), label_of, self._set_value_labels, shared=False),
        ]
        self.values.show_cells(len(values), cells)
        hint = "" if values else tr("No codes to label.") if columns else tr("Select a column.")
        many = tr("For all {count:,} columns.").format(count=len(columns))
        if len(values) > 2 and columns[0].kind == "number":
            hint = tr("Codes with no order? Set the type to Category.")
        self.hint.setText(many if values and len(columns) > 1 else hint)
        ordered = len(columns) == 1 and columns[0].kind == "category" and len(values) > 1
        for one in self.up, self.down:
            one.setVisible(ordered)

    def _set_study_field(self, key: str) -> None:
        field, cohort = self.study_fields[key], self.workspace.cohort
        if field.isModified() and cohort:
            field.setModified(False)
            names = replace(self.workspace.study.names, **{key: tidy_text(field.text())})
            if key == "event" and cohort.dataset:
                names = replace(names, event_of=event_key(cohort.dataset.outcome) or ())
            self.workspace.edit(names=names)

    def _set_words(self, field: str, texts: dict[int, str]) -> None:
        columns = self._columns(texts)

        def edited(names: Names) -> Names:
            for one, text in zip(columns, texts.values(), strict=True):
                declared = getattr(one.naming.overlaid(None), field) or ""
                names = with_words(names, one.name, **{field: None if text == declared else text})
            return names

        self._edit(edited, [one.name for one in columns])

    def _set_value_labels(self, texts: dict[int, str]) -> None:
        values, labels = list(self._holders), dict[str, dict[str, str]]()
        for at, text in texts.items():
            for one in self._holders[values[at]]:
                labels.setdefault(one.name, {})[values[at]] = text

        def edited(names: Names) -> Names:
            for name, own in labels.items():
                names = with_value_labels(names, name, own)
            return names

        self._edit(edited, labels)

    def _move(self, step: int) -> None:
        order, at = list(self._holders), self.values.currentIndex().row()
        if at >= 0 and 0 <= at + step < len(order):
            [holding] = self._holders[order[at]]
            order[at], order[at + step] = order[at + step], order[at]
            self.values.setCurrentIndex(self.values.model().index(at + step, 0))
            self._edit(lambda names: with_words(names, holding.name, order=tuple(order)), ())

    def _edit(self, edited: Callable[[Names], Names], changed: Iterable[str]) -> None:
        workspace = self.workspace
        assert workspace.cohort is not None
        workspace.messages.clear("refusal")
        try:
            names = edited(workspace.study.names)
            check_words(names, workspace.cohort.table, changed)
        except InputError as error:
            workspace.messages.refuse(str(error))
        else:
            workspace.edit(names=names)
