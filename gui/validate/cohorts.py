"""The table of a check-up: a row for each model on each cohort."""

from collections.abc import Sequence
from functools import partial

from engine.language import tr
from engine.present.checkup import Heading, cohort_title, metric_headings, model_title
from engine.updating.checkup import Appraisal, Checkup
from gui.state.workspace import Workspace
from gui.theme import Colour
from gui.validate.adding import choose_cohort
from gui.validate.base import CheckupPanel
from gui.widgets.dialogs import ask_choice
from gui.widgets.table import Field, LazyTable
from gui.widgets.text import button


class CohortsPanel(CheckupPanel):
    def __init__(self, workspace: Workspace) -> None:
        explanation = tr(
            "Each model, at its own cut-off, on each cohort. Click a row for its verdict."
        )
        super().__init__(workspace, tr("Cohorts"), explanation)
        self.add = button(tr("Add a cohort…"), partial(choose_cohort, self, workspace))
        self.remove = button(tr("Remove…"), self._remove, "link")
        self.header.addWidget(self.remove)
        self.header.addWidget(self.add)
        self._rows: Sequence[Appraisal] = ()
        self.table = LazyTable(workspace, tr("Validation on new cohorts"))
        self.table.row_reached.connect(lambda at: workspace.checkups.choose(self._rows[at]))
        self.body.addWidget(self.table)

    def show_checkup(self, checkup: Checkup, chosen: Appraisal) -> None:
        rows = self._rows = checkup.appraisals
        shown = self.workspace.project.update

        def cohort(at: int) -> str:
            return "" if at and rows[at].file is rows[at - 1].file else cohort_title(rows[at])

        def model_colour(at: int) -> Colour | None:
            return Colour.ACCENT if rows[at].update == (shown.position if shown else None) else None

        def verdict_colour(at: int) -> Colour | None:
            return Colour.WARNING if rows[at].verdict.grade == "fault" else None

        def metric(heading: Heading) -> Field:
            return Field(
                heading.title, lambda at: heading.text(rows[at]), True, heading.explanation
            )

        in_use = tr("The model in colour is the one that the other pages and the exports use.")
        fields = [
            Field(tr("Cohort"), cohort),
            Field(
                tr("Model"),
                lambda at: model_title(rows[at]),
                False,
                in_use,
                colour=model_colour,
                stretch=True,
            ),
            Field(tr("Verdict"), lambda at: rows[at].verdict.title, colour=verdict_colour),
            *map(metric, metric_headings()),
        ]
        self.table.set_rows(len(rows), fields)
        self.table.select(rows.index(chosen))
        self.remove.setEnabled(chosen.file is not None)

    def _remove(self) -> None:
        checkups, chosen = self.workspace.checkups, self.workspace.checkups.chosen
        if chosen is None or chosen.file is None:
            return
        cohort, update = tr("Remove the cohort"), tr("Remove the updated model")
        question = tr("Take {cohort} out of the project? Its file stays as it is.")
        if chosen.update is not None:
            question = tr("Take {cohort}, or the model “{model}”, out of the project?")
        question = question.format(cohort=chosen.file.name, model=chosen.model_name)
        choice = ask_choice(self, question, [cohort] if chosen.update is None else [update, cohort])
        if choice == cohort:
            checkups.remove_cohort(chosen.file)
        elif choice == update and chosen.update is not None:
            checkups.remove_update(chosen.update)
