"""Metrics for each fold, and for each class, with their macro and micro averages."""

from collections.abc import Callable, Sequence

from engine.evaluation.assessment import Assessment, Point
from engine.evaluation.breakdown import Breakdown, class_parts, fold_parts
from engine.export.predictions import prediction_columns
from engine.language import tr
from engine.present.metrics import named
from engine.progress import Progress
from engine.result import Result
from gui.decision.base import DecisionPanel, on_show, shows_training
from gui.state.change import Change
from gui.state.workspace import Workspace
from gui.widgets.dialogs import ask_save_path, export_kinds
from gui.widgets.layout import row
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import button


def metric_field(
    parts: Sequence[Breakdown], key: str, result: Result, intervals: bool = False
) -> Field:
    term = named(key, operating=result.operating, event=result.event)
    metrics = [named(key, part.metrics[key]) if key in part.metrics else None for part in parts]
    texts = [(one.text if intervals else one.value_text) if one else "" for one in metrics]
    values = None if intervals else lambda: [metric and metric.value for metric in metrics]
    # With intervals it is set to the left, so that a column only partly in view shows its name.
    return Field(term.name, texts.__getitem__, not intervals, term.explanation, values)


def _count_field(title: str, counts: list[int | None]) -> Field:
    texts = ["" if count is None else f"{count:,}" for count in counts]
    return Field(title, texts.__getitem__, True, values=lambda: counts)


class _PartsPanel(DecisionPanel):
    def __init__(
        self,
        workspace: Workspace,
        title: str,
        explanation: str,
        parts: Callable[[Assessment, Point], list[Breakdown]],
    ) -> None:
        super().__init__(workspace, title, explanation)
        self._parts = parts
        self.table = LazyTable(workspace, title)
        self.body.addWidget(self.table, 1)

    def refresh(self, changes: Change) -> None:
        (assessment, point), parts = on_show(self.workspace), self._parts
        self.table.set_rows(0, self.table.cells.fields)
        self.compute_when_settled(lambda _progress: parts(assessment, point), self._show)

    def _show(self, parts: list[Breakdown]) -> None:
        result = self.workspace.result
        assert result is not None
        events = [part.events for part in parts]
        fields = [
            Field(self.title.text(), lambda place: parts[place].name),
            _count_field(tr("Rows"), [part.rows for part in parts]),
            *[_count_field(tr("Events"), events)] * (events[0] is not None),
            *(metric_field(parts, key, result) for key in parts[0].metrics),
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

    def obstacle(self) -> str | None:
        if shows_training(self.workspace):
            return tr("Only the validation rows have folds.")
        return super().obstacle()

    def _export(self) -> None:
        assessment, point = on_show(self.workspace)
        path = ask_save_path(self, tr("Save held-out risks"), tr("held-out risks"), export_kinds())
        if path is None:
            return

        def write(_progress: Progress) -> None:
            from engine.tables.export import frame_of, write_table

            write_table(frame_of(prediction_columns(assessment, point)), path)

        self.workspace.export(path, write)
