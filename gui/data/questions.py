"""What the file alone cannot settle: its encoding, hidden rows, stray outcomes, missing codes."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QGridLayout, QPushButton

from engine.language import tr
from engine.progress import Progress
from engine.study import ColumnChoice, Mapped
from engine.tables.missing_codes import Code, codes_to_confirm
from engine.tables.strays import Stray
from engine.tables.table import Column, listed
from gui.data.edits import with_column, with_reading
from gui.state.workspace import Workspace
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets.deliberate import on_deliberate_choice
from gui.widgets.layout import column, empty_out, holder, row, scrolled
from gui.widgets.reading_form import encoding_title
from gui.widgets.text import ElidedLabel, button, describe, label, literal

if TYPE_CHECKING:
    from engine.tables.cohort import Cohort

MOST_CODES = 90
CODES_ACROSS, CODE_LINES_IN_VIEW = 3, 2
LONGEST_NAME = 24  # characters


class CellQuestions(QFrame):
    """Each answer applies at once. With nothing to ask, it takes no room."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._stopped = workspace, False
        self.setProperty("look", "card")
        self.encoding, self.hidden = QComboBox(), QCheckBox()
        self.encoding.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        describe(
            self.encoding, tr("Encoding"), tr("The file's words, as each encoding reads them.")
        )
        asking = label(tr("The encoding is uncertain. Which of these words are right?"))
        self._encodings = holder(row(asking, self.encoding, None))
        self.answers: dict[str, QPushButton] = {}  # to the first stray outcome, by their text
        self._strays = holder(row(gap=TIGHT))
        self.codes: dict[tuple[str, str], QCheckBox] = {}  # by column and code
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._boxes = scrolled(self._grid)
        advice = label(tr("These may be codes for a missing value. Tick those that are:"))
        self._codes = holder(column(advice, self._boxes, gap=TIGHT))
        self._parts = self._encodings, self.hidden, self._strays, self._codes
        self.setLayout(column(*self._parts, gap=GAP, margin=MARGIN))
        for part in self, *self._parts:
            part.hide()
        on_deliberate_choice(self.encoding, self._set_encoding)
        self.hidden.clicked.connect(self._set_hidden)

    def ask(self, cohort: "Cohort") -> None:
        table = cohort.table
        # Once an encoding is chosen the table lists none, but the user may want to go back.
        if table.encodings and not self.encoding.count():
            for name, words in table.encodings:
                self.encoding.addItem(f"{words}  –  {encoding_title(name)}", name)
        self.encoding.setCurrentIndex(self.encoding.findData(table.reading.encoding))
        self._encodings.setVisible(self.encoding.count() > 0)
        text = tr("Leave out the rows that are hidden in Excel ({count:,})")
        self.hidden.setText(text.format(count=table.hidden_rows))
        self.hidden.setChecked(cohort.choices.reading.skip_hidden)
        self.hidden.setVisible(table.hidden_rows > 0)
        self._ask_about_strays(cohort)
        self._show_if_asking()
        used = {name for name, one in cohort.roles.items() if one.role == "predictor"}
        # New columns take their values from those of the file.
        used -= {one.name for one in cohort.choices.derived}
        columns = [one for one in table.columns if one.name in used or one.guessed_codes]
        work = partial(_codes, columns, cohort.choices.columns)
        if not self._stopped:
            self._workspace.worker.submit(id(self), work, self._show_codes)

    def stop(self) -> None:
        """For when the dialog closes: it hears of changes until it is deleted."""
        self._stopped = True
        self._workspace.worker.cancel(id(self))

    def _show_if_asking(self) -> None:
        self.setVisible(not all(part.isHidden() for part in self._parts))

    def _set_encoding(self) -> None:
        self._read(encoding=self.encoding.currentData())

    def _set_hidden(self, skipped: bool) -> None:
        self._read(skip_hidden=skipped)

    def _read(self, **fields: object) -> None:
        data = self._workspace.data
        data.change(with_reading(data.choices, replace(data.choices.reading, **fields)))

    def _ask_about_strays(self, cohort: "Cohort") -> None:
        line = self._strays.layout()
        assert line is not None
        empty_out(line)
        self._strays.setVisible(bool(cohort.strays))
        self.answers = {}
        for stray in cohort.strays[:1]:
            text = tr("What does the outcome “{value}” in row {rows} mean?")
            rows = listed([number + 1 for number in stray.rows])
            line.addWidget(ElidedLabel(text.format(value=stray.value, rows=rows), "warning"))
            read_as = partial(self._map, cohort.choices.outcome or "", stray.value)
            answers = {f"“{one[:LONGEST_NAME]}”": partial(read_as, one) for one in stray.classes}
            answers[tr("Leave it out")] = partial(self._drop, stray)
            answers[tr("Keep it as it is")] = partial(read_as, stray.value)
            for title, answer in answers.items():
                self.answers[title] = button(title, answer)
                line.addWidget(self.answers[title])

    def _map(self, name: str, value: str, read_as: str) -> None:
        mapped = self._workspace.data.choices.reading.mapped
        self._read(mapped=(*mapped, Mapped(name, value, read_as)))

    def _drop(self, stray: Stray) -> None:
        data = self._workspace.data
        data.edit(dropped_rows=tuple(sorted({*data.choices.dropped_rows, *stray.rows})))

    def _show_codes(self, found: dict[tuple[str, str], Code]) -> None:
        if list(found) != list(self.codes):  # or else they stay, and so does the keyboard's focus
            empty_out(self._grid)
            self.codes = {key: QCheckBox() for key in found}
            for position, ((name, _), box) in enumerate(self.codes.items()):
                box.clicked.connect(lambda _checked, name=name: self._set_codes(name))
                self._grid.addWidget(box, *divmod(position, CODES_ACROSS))
        for (name, text), code in found.items():
            title = tr("{name} = {code} (others {low:.4g} to {high:.6g})").format(
                name=name[:LONGEST_NAME], code=text, low=code.low, high=code.high
            )
            self.codes[name, text].setText(literal(title))
            self.codes[name, text].setChecked(code.missing)
        lines = min(-(-len(found) // CODES_ACROSS), CODE_LINES_IN_VIEW + 0.5)
        self._boxes.setFixedHeight(round(lines * (self.hidden.sizeHint().height() + GAP)))
        self._codes.setVisible(bool(found))
        self._show_if_asking()

    def _set_codes(self, name: str) -> None:
        """The column's ticks become the user's own word, so nothing more is guessed in it."""
        data = self._workspace.data
        ticks = {code: box.isChecked() for (one, code), box in self.codes.items() if one == name}
        stated = data.choices.columns.get(name, ColumnChoice()).missing_codes
        codes = tuple(code for code in dict.fromkeys((*stated, *ticks)) if ticks.get(code, True))
        data.change(with_column(data.choices, name, missing_codes=codes, keep_codes=True))


def _codes(
    columns: list[Column], choices: dict[str, ColumnChoice], progress: Progress
) -> dict[tuple[str, str], Code]:
    found: dict[tuple[str, str], Code] = {}
    for done, one in enumerate(columns):
        progress("", done / len(columns))
        for code in codes_to_confirm(one, choices.get(one.name, ColumnChoice()).missing_codes):
            if code.missing or len(found) < MOST_CODES:
                found[one.name, code.text] = code
    return found
