"""Figures for each fold, and for each class, with their macro and micro averages."""

from collections.abc import Callable, Sequence

from engine.evaluation.assessment import Assessment
from engine.evaluation.breakdown import Part, class_parts, fold_parts
from engine.evaluation.figure import Figure
from engine.evaluation.held_out import held_out_columns
from engine.language import tr
from engine.progress import Progress
from engine.study import Operating
from gui.decision.base import DecisionPanel, on_show
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.dialogs import ask_save_path, export_kinds
from gui.widgets.layout import row
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import button


def _figure_field(parts: Sequence[Part], sample: Figure) -> Field:
    figures = [part.figure(sample.key) for part in parts]
    texts = [figure.value_text if figure else "" for figure in figures]
    values = [figure and figure.value for figure in figures]
    return Field(sample.name, texts.__getitem__, True, sample.explanation, lambda: values)


def _count_field(title: str, counts: list[int | None]) -> Field:
    texts = ["" if count is None else f"{count:,}" for count in counts]
    return Field(title, texts.__getitem__, True, values=lambda: counts)


class _PartsPanel(DecisionPanel):
    def __init__(
        self,
        workspace: Workspace,
        title: str,
        explanation: str,
        parts: Callable[[Assessment, Operating], list[Part]],
    ) -> None:
        super().__init__(workspace, title, explanation)
        self._parts = parts
        self.table = LazyTable(workspace, title)
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        (assessment, point), parts = on_show(self.workspace), self._parts
        self.table.set_rows(0, self.table.cells.fields)
        self.compute_when_settled(lambda _progress: parts(assessment, point.pinned), self._show)

    def _show(self, parts: list[Part]) -> None:
        events = [part.events for part in parts]
        fields = [
            Field(self.title.text(), lambda place: parts[place].name),
            _count_field(tr("Rows"), [part.rows for part in parts]),
            *[_count_field(tr("Events"), events)] * (events[0] is not None),
            *(_figure_field(parts, figure) for figure in parts[0].figures),
        ]
        self.table.set_rows(len(parts), fields)


class ClassesPanel(_PartsPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each class against the rest. Macro averages the classes; micro pools their rows."
        )
        super().__init__(workspace, tr("Classes"), explanation, class_parts)


class FoldsPanel(_PartsPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each fold at the same cut-off. Macro averages the folds; micro pools their rows."
        )
        super().__init__(workspace, tr("Folds"), explanation, fold_parts)
        self.export = button(tr("Save each row's held-out risk and fold…"), self._export, "link")
        self.body.setSpacing(0)
        self.body.addLayout(row(self.export, None))

    def _export(self) -> None:
        assessment, point = on_show(self.workspace)
        path = ask_save_path(self, tr("Save held-out risks"), tr("held-out risks"), export_kinds())
        if path is None:
            return

        def write(_progress: Progress) -> None:
            from engine.tables.export import frame_of, write_table

            write_table(frame_of(held_out_columns(assessment, point)), path)

        self.workspace.export(path, write)
