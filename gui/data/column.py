"""The picked columns: their role, kind and missing codes to overrule, and its values by outcome."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from msgspec.structs import asdict
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from engine.arrays import Ints
from engine.language import tr
from engine.present.follow_up import stratum_names
from engine.study import ColumnChoice
from engine.tables.table import Column
from gui.data.bars import DrawingDelegate, paint_bar
from gui.data.edits import with_column_role, with_columns, with_roles
from gui.data.preparing.origin import Origin
from gui.data.profiles import Profiles
from gui.data.words import KINDS, ROLE_ADVICE, ROLES, is_suspect, remark, share_text
from gui.state.change import Change
from gui.state.needs import Need
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.fields import Choice, Form
from gui.widgets.panel import Panel
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import ElidedLabel, button, describe, label, set_look

if TYPE_CHECKING:
    from engine.tables.profile import Profile

T = TypeVar("T")
_BARS = 1  # the position of that field


class ColumnPanel(Panel):
    needs = Need.COHORT
    follows = Change.COHORT

    def __init__(self, workspace: Workspace, profiles: Profiles) -> None:
        super().__init__(workspace, tr("Column"), tr("The column that is picked in the table."))
        self._profiles = profiles
        self._columns: list[Column] = []  # all that are picked
        self._counts: Ints = np.zeros((0, 1), np.intp)
        self._has_lost = False
        self.name = ElidedLabel(look="title")
        self.reset = button(tr("Reset"), self._reset, "link")
        describe(self.reset, tr("Reset"), tr("Take back your choices about this column."))
        self.title.hide()
        self.header.insertWidget(0, self.name)
        self.header.addWidget(self.reset)
        self.role, self.kind = Choice(ROLES), Choice(KINDS)
        self.codes = QLineEdit(placeholderText=tr("for example 0; -99"))
        self.origin = Origin(workspace)
        self.why = label(look="muted", wrap=True)
        self.spread = LazyTable(workspace, tr("Values by outcome"))
        self.spread.setAlternatingRowColors(False)
        self.spread.setItemDelegateForColumn(_BARS, DrawingDelegate(self.spread, self._paint))
        self.body.addWidget(self.origin)
        self.body.addLayout(self._form())
        self.body.addWidget(self.why)
        self.body.addWidget(self.spread, 1)
        on_deliberate_choice(self.role, self._set_role)
        on_deliberate_choice(self.kind, self._set_kind)
        self.codes.editingFinished.connect(self._set_codes)
        profiles.picked.connect(self.redraw)
        profiles.arrived.connect(self._show_spread)

    def _form(self) -> Form:
        form = Form()
        form.add(tr("Role"), self.role, ROLE_ADVICE)
        form.add(
            tr("Type"),
            self.kind,
            tr("Numbers are split at a threshold, and categories into sets."),
        )
        form.add(
            tr("Also missing"),
            self.codes,
            tr("Codes that stand for a missing value in this column, with semicolons between."),
        )
        return form

    def refresh(self, changes: Change) -> None:
        cohort = self.workspace.cohort
        assert cohort is not None
        picked = set(self._profiles.selected)
        self._columns = [one for one in cohort.table.columns if one.name in picked]
        column, several = cohort.table.columns[self._profiles.current], len(picked) > 1
        roles = [cohort.roles[name] for name in picked]
        count = tr("{count:,} columns").format(count=len(picked))
        self.name.setText(count if several else column.heading)
        self.origin.show_column(None if several else column)
        self.reset.setEnabled(not picked.isdisjoint(cohort.choices.columns))
        _show_shared(self.role, {one.role for one in roles})
        self.role.setEnabled(all(one.role != "outcome" for one in roles))
        _show_shared(self.kind, {one.kind for one in self._columns})
        for control in self.kind, self.codes:  # a new column's formula decides both
            control.setEnabled(picked.isdisjoint(cohort.table.transform.new_names))
        self.codes.setText("; ".join(self._shared_codes()))
        self.why.setText("" if several else remark(roles[0]))
        self.why.setVisible(bool(self.why.text()))
        set_look(self.why, "warning" if is_suspect(roles[0]) else "muted")
        self._show_spread()

    def _show_spread(self) -> None:
        cohort = self.workspace.cohort
        if cohort is None:
            return
        profile = self._profiles.get(self._profiles.current)
        self.spread.set_rows(0, [])  # or the widths that another column needed would stay
        if profile is not None and len(self._columns) == 1:
            self._list_values(profile, stratum_names(cohort.dataset) if cohort.dataset else ())

    def _list_values(self, profile: "Profile", classes: tuple[str, ...]) -> None:
        names, counts = profile.names, profile.counts
        if profile.blanks.any():
            names, counts = (*names, tr("(missing)")), np.vstack([counts, profile.blanks])
        self._counts, sizes = counts, counts.sum(axis=1)
        self._has_lost = profile.has_lost
        fields = [
            Field(tr("Value"), names.__getitem__, stretch=True),
            Field(" " * 8, lambda _line: "", stretch=True),
            Field(tr("Rows"), lambda line: f"{sizes[line]:,}", numeric=True),
        ]
        if len(classes) == 2:
            fields.append(
                Field(
                    tr("Event"),
                    lambda line: share_text(counts[line, 1] / sizes[line]) if sizes[line] else "",
                    numeric=True,
                    explanation=tr("The share of these rows with “{event}”").format(
                        event=classes[1]
                    ),
                    colour=lambda _line: Colour.EVENT,
                )
            )
        self.spread.set_rows(len(names), fields)

    def _paint(self, painter: QPainter, box: QRect, line: int) -> None:
        paint_bar(painter, box, self._counts[line], self._counts.sum(axis=1).max(), self._has_lost)

    def _codes_of(self, column: Column) -> tuple[str, ...]:
        choice = self.workspace.data.choices.columns.get(column.name, ColumnChoice())
        return (*choice.missing_codes, *column.guessed_codes)

    def _shared_codes(self) -> list[str]:
        first, *others = map(self._codes_of, self._columns)
        return [code for code in first if all(code in codes for codes in others)]

    def _set_role(self) -> None:
        data, role = self.workspace.data, self.role.value()
        names = [column.name for column in self._columns]
        if len(names) == 1:
            data.change(with_column_role(data.choices, names[0], role))
        elif role in ("predictor", "ignored"):
            data.change(with_roles(data.choices, dict.fromkeys(names, role)))
        else:
            self.workspace.messages.refuse(tr("Only one column can have that role."))
            self.redraw()

    def _set_kind(self) -> None:
        kind = self.kind.value()
        self._change({one.name: {"kind": kind} for one in self._columns if one.kind != kind})

    def _set_codes(self) -> None:
        if not (self._columns and self.codes.isModified()):
            return
        self.codes.setModified(False)
        shared, changes = self._shared_codes(), dict[str, dict[str, object]]()
        for one in self._columns:
            own = [code for code in self._codes_of(one) if code not in shared]
            codes = tuple(dict.fromkeys([*own, *split_codes(self.codes.text(), one)]))
            # The field shows the guessed codes too, so one that was deleted from it is real.
            said = {"keep_codes": True} if one.guessed_codes else {}
            changes[one.name] = {"missing_codes": codes, **said}
        self._change(changes)

    def _reset(self) -> None:
        untouched = asdict(ColumnChoice())
        self._change({one.name: untouched for one in self._columns})

    def _change(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        data = self.workspace.data
        data.change(with_columns(data.choices, changes))


def _show_shared(box: Choice[T], values: set[T]) -> None:
    box.setPlaceholderText(tr("They differ"))
    if len(values) == 1:
        box.set_value(values.pop())
    else:
        box.setCurrentIndex(-1)


def split_codes(text: str, column: Column) -> tuple[str, ...]:
    """Semicolons part the codes. So do commas and spaces, where they cannot be part of one."""
    if column.kind == "number":
        between = r";|,?\s+|,(?!\d)" if column.rules.decimal == "," else r"[;,\s]"
    else:
        between = ";" if ";" in text or text.strip() in column.levels else ","
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(between, text)))))
