"""The dialog that makes a new column, and shows its values as it is described."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise

from msgspec import structs
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QStackedWidget, QWidget

from engine.errors import InputError
from engine.language import tr
from engine.names import MAX_LABEL_LENGTH
from engine.present.preparation import NewColumnPreview, preview
from engine.study import NewColumn
from engine.tables.formulas.tree import MAX_LENGTH, YES
from engine.tables.labelling import with_words
from engine.tables.table import level_key, listed
from gui.data.edits import with_outcome, with_roles
from gui.data.preparing import builders
from gui.data.preparing.builder import Builder, IncompleteError
from gui.data.preparing.dialog import PreviewDialog
from gui.data.preparing.edits import with_derived
from gui.data.preparing.merging import Merging
from gui.data.preparing.typing_help import Typing
from gui.state.workspace import Workspace
from gui.theme import MARGIN
from gui.widgets.fields import Form
from gui.widgets.layout import card, column, row
from gui.widgets.rows import column_field
from gui.widgets.table import LazyTable
from gui.widgets.text import button, label, literal, set_look

SIZE = QSize(1000, 480)
KINDS: tuple[type[Builder], ...] = (
    builders.Threshold,
    builders.Bands,
    Merging,
    builders.TimeBetween,
    builders.Recorded,
    builders.Conversion,
    builders.BodyMassIndex,
    builders.TwoNumbers,
    Typing,
)


class NewColumnDialog(PreviewDialog):
    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        kind: type[Builder] = builders.Threshold,
        first: str | None = None,
        as_outcome: bool = False,
        editing: NewColumn | None = None,
    ) -> None:
        """It opens on a `kind` of column made from `first`, or else on a formula to change."""
        title = tr("Change the formula") if editing else tr("New column")
        super().__init__(parent, workspace, title, SIZE)
        assert workspace.cohort is not None
        self._first, self._editing = first, editing
        table = workspace.cohort.table
        # A formula may use only the columns before its own.
        usable = table.names.index(editing.name) if editing else len(table.columns)
        self._table = replace(table, columns=table.columns[:usable], notes=())
        self._builders: dict[int, Builder] = {}
        self._ready: NewColumnPreview | None = None
        self._made: list[NewColumn] = []
        self._add_controls()
        self._arrange()
        self.as_outcome.setChecked(as_outcome)
        if editing:
            self._label = table.column(editing.name).label
            self.name.setText(self._label)
            self.formula.setText(editing.formula)
        self.kinds.setCurrentRow(KINDS.index(Typing if editing else kind))
        (self.formula if editing else self.builder.findChild(QLineEdit) or self.kinds).setFocus()

    @property
    def builder(self) -> Builder:
        return self._builders[self.kinds.currentRow()]

    def _add_controls(self) -> None:
        self.kinds = QListWidget()
        self.kinds.setAccessibleName(tr("Kind of column"))
        self.kinds.setSpacing(2)
        self.kinds.addItems([kind.title for kind in KINDS])
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 2 * MARGIN)
        self._faces = QStackedWidget()
        self.name, self.second_name = (QLineEdit(maxLength=MAX_LABEL_LENGTH) for _ in range(2))
        self.formula = QLineEdit(maxLength=10 * MAX_LENGTH)
        self.as_outcome, self.leave_out = QCheckBox(tr("Use it as the outcome")), QCheckBox()
        self.summary = label(wrap=True)
        self.rows = LazyTable(self._workspace, tr("Preview"))
        self.cancel = button(tr("Cancel"), self.reject)
        self.add = button(tr("Change") if self._editing else tr("Add"), self._add, "primary")
        self.kinds.currentRowChanged.connect(self._turn_to)
        self.formula.textEdited.connect(self._typed)
        self.as_outcome.clicked.connect(lambda: self._update())
        for field in self.name, self.second_name:
            field.textEdited.connect(lambda: self._update())

    def _arrange(self) -> None:
        self._form = Form()
        self._form.add(tr("Name"), self.name, tr("A unit may follow in brackets, as Weight (kg)."))
        self._form.add(tr("Second name"), self.second_name, "")
        self._form.add(tr("Formula"), self.formula, tr("It is saved with the model."))
        asked = card(self._faces, self._form, self.as_outcome, self.leave_out)
        shown = card(label(tr("Preview"), "title"), self.summary, self.rows)
        top = row(self.kinds)
        top.addWidget(asked, 5)
        top.addWidget(shown, 4)
        self.setLayout(column(top, row(None, self.cancel, self.add), margin=MARGIN))
        self.add.setDefault(True)

    def _turn_to(self, position: int) -> None:
        if position not in self._builders:
            builder = self._builders[position] = KINDS[position](self._table.columns, self._first)
            if not isinstance(builder, Merging):
                builder.body.addStretch(1)
            if isinstance(builder, Typing):
                builder.inserted.connect(self._insert)
            builder.changed.connect(self._update)
            self._faces.addWidget(builder)
        self._faces.setCurrentWidget(self.builder)
        self.leave_out.setChecked(self.builder.replaces_sources)
        controls = [self.kinds, *self.builder.findChildren(QWidget), self.name]
        reached = [one for one in controls if one.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for before, after in pairwise(reached):
            self.setTabOrder(before, after)
        self._update()

    def _typed(self) -> None:
        """Changing what a builder wrote carries on from there by hand."""
        leaving = self.leave_out.isChecked()
        self.kinds.setCurrentRow(KINDS.index(Typing))
        self.leave_out.setChecked(leaving)
        self._update()

    def _insert(self, text: str) -> None:
        self.formula.setFocus()
        self.formula.deselect()
        self.formula.insert(text)
        if text.endswith("()"):
            self.formula.cursorBackward(False)
        self._update()

    def _described(self) -> list[NewColumn]:
        if isinstance(self.builder, Typing):
            if not self.formula.text().strip():
                raise IncompleteError(tr("Type a formula."))
            made = [NewColumn(self.name.placeholderText() or tr("New column"), self.formula.text())]
        else:
            self.formula.clear()
            made = self.builder.made()[: 1 if self._editing else None]
            self.formula.setText(made[0].formula)
            self.formula.setCursorPosition(0)
        named = []
        for field, new in zip((self.name, self.second_name), made, strict=False):
            field.setPlaceholderText(_free_name(new.name, self._table.names))
            name = " ".join(field.text().split()) or field.placeholderText()
            named.append(
                NewColumn(self._editing.name if self._editing else name, new.formula.strip())
            )
        return named

    def _update(self) -> None:
        worker, table = self._workspace.worker, self._table
        worker.cancel(id(self))
        self._ready = None
        self.add.setEnabled(False)
        try:
            made = self._made = self._described()
        except InputError as error:
            self._made = []
            self._withhold(str(error), mistake=not isinstance(error, IncompleteError))
        else:
            worker.submit(
                id(self), lambda _progress: preview(table, made), self._show, refused=self._withhold
            )
        self._form.setRowVisible(self.second_name, len(self._made) > 1)
        self.as_outcome.setVisible(not self._editing and len(self._made) < 2)

    def _withhold(self, text: str, mistake: bool = True) -> None:
        self.summary.setText(text)
        set_look(self.summary, "error" if mistake else "muted")
        self.rows.set_rows(0, [])
        self.leave_out.hide()

    def _show(self, found: NewColumnPreview) -> None:
        self._ready = found
        self.summary.setText(found.summary)
        set_look(self.summary, "")
        fields = [column_field(one) for one in (*found.new, *found.sources)]
        self.rows.set_rows(len(self._table), fields)
        names = [one.label for one in found.sources if one.name in self._predictors()]
        text = tr("Leave {names} out of the model").format(names=listed(names, 2))
        self.leave_out.setText(
            literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 340))
        )
        self.leave_out.setVisible(
            bool(names) and not (self._editing or self.as_outcome.isChecked())
        )
        self.add.setEnabled(True)

    def _predictors(self) -> set[str]:
        roles = self._workspace.cohort.roles if self._workspace.cohort else {}
        return {name for name, one in roles.items() if one.role == "predictor"}

    def _add(self) -> None:
        workspace, found, made = self._workspace, self._ready, self._made
        if found is None:
            return
        data, names = with_derived(workspace.data.choices, made), workspace.study.names
        renamed = " ".join(self.name.text().split())
        if self._editing and renamed not in ("", self._label):
            # Other formulas and choices know it by its name, so only its label follows.
            names = with_words(names, self._editing.name, label=renamed)
            if names.event == self._label:
                names = structs.replace(names, event=renamed)
        for name, unit in self.builder.source_units().items():
            if not self._table.column(name).unit:
                names = with_words(names, name, unit=unit)
        if self.as_outcome.isChecked() and not self.as_outcome.isHidden():
            data = with_outcome(data, made[0].name)
            if YES in found.new[0].levels:
                names = structs.replace(names, event=made[0].name, event_of=(made[0].name, YES))
        elif self.leave_out.isChecked() and not self.leave_out.isHidden():
            sources = self._predictors().intersection(one.name for one in found.sources)
            data = with_roles(data, dict.fromkeys(sorted(sources), "ignored"))
        self.accept()
        workspace.edit(data=data, names=names)


def _free_name(wanted: str, taken: Sequence[str]) -> str:
    keys = set(map(level_key, taken))
    tries = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in tries if level_key(name) not in keys)
