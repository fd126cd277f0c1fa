"""The Data page: the outcome above, the table and its notes, and the picked column beside them."""

from PySide6.QtWidgets import QSizePolicy

from gui.data.column import ColumnPanel
from gui.data.columns import ColumnsPanel
from gui.data.held_out import HeldOutPanel
from gui.data.notes import NotesPanel
from gui.data.overview import OverviewPanel
from gui.data.preparing.names_panel import NamesPanel
from gui.data.profiles import Profiles
from gui.data.rows import RowsPanel
from gui.state.needs import Need
from gui.widgets.layout import split
from gui.widgets.panel import Page, Steps, tabbed


class DataPage(Page):
    needs = Need.COHORT

    def build(self) -> Steps[None]:
        workspace = self.workspace
        profiles = Profiles(workspace, self)
        overview = OverviewPanel(workspace, profiles)
        overview.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        tables = tabbed(
            RowsPanel(workspace, profiles),
            ColumnsPanel(workspace, profiles),
            NamesPanel(workspace, profiles),
            HeldOutPanel(workspace),
        )
        yield
        left = split("notes", (tables, 4), (NotesPanel(workspace), 1), vertical=True)
        self.body.addWidget(overview)
        self.body.addWidget(split("column", (left, 7), (ColumnPanel(workspace, profiles), 3)), 1)
