"""Each number in the report's results is the one that the window shows, to the same digits."""

import re
from collections import defaultdict

from msgspec.structs import replace
from PySide6.QtWidgets import QLabel

from engine.export.document import Grid, Plates
from engine.export.material import Material
from engine.export.report import make_report
from engine.study import RiskGroups
from gui.widgets.chart import ChartPlot
from gui.widgets.panel import Panel
from gui.widgets.table import LazyTable

PAGES = "training", "decision", "compare", "explain"
# The window has no such tables. tests/engine/export holds them against the data.
OF_THE_DATA = "Data and exclusions", "Patients and missing values", "TRIPOD+AI checklist"


def numbers(text):
    return re.findall(r"[-+]?\d[\d,]*(?:\.\d+)?", text.replace("95% CI", ""))


def tour(user):
    """The numbers of each table's rows under each text in the row; all labels; all charts."""
    rows, labels, charts = defaultdict(set), [], {}
    for page in map(user.page, PAGES):
        for panel in page.findChildren(Panel):
            user.bring_forward(panel)
            labels += [one.text() for one in panel.findChildren(QLabel)]
            charts |= {one.chart.title: one.chart for one in panel.findChildren(ChartPlot)}
            for table in panel.findChildren(LazyTable):
                for row in range(min(table.cells.count, 100)):
                    cells = [field.text(row) for field in table.cells.fields]
                    rows[cells[0]].update(numbers(" ".join(cells)))
    return rows, labels, charts


def test_each_number_is_the_windows(trained):
    workspace = trained.workspace
    workspace.edit(method=replace(workspace.study.method, rounds=20))
    trained.do("train")
    workspace.set_operating(risk_groups=RiskGroups((0.15, 0.25)), miss_cost=3, prevalence=0.2)
    workspace.comparisons.add("logistic")
    rows, labels, charts = tour(trained)
    project = workspace.project
    material = Material(project.result(), project, subgroups=("ward",))
    checked = drawn = 0
    for section in make_report(material).sections:
        if section.title in (*OF_THE_DATA, "Summary", "Points card"):
            continue
        for block in section.blocks:
            for first, *rest in block.rows if isinstance(block, Grid) else ():
                first, rest = (rest[0], rest[1:]) if block.header[0] == "Rank" else (first, rest)
                results = rest[: 2 if block.header[0] == "Metric" else None]
                found = numbers(" ".join(results))
                assert set(found) <= rows[first], (block.caption, first)
                checked += len(found)
            for plate in block.plates if isinstance(block, Plates) else ():
                if section.title != "Comparisons" and (shown := charts.get(plate.drawing.title)):
                    drawn += 1
                    assert any(
                        same(one, other) for one in shown.series for other in plate.drawing.series
                    )
    assert checked > 200 and drawn >= 7

    (summary,) = make_report(material, ["summary"]).sections[1].blocks
    for name, text in summary.rows[-5:]:
        assert set(numbers(text)) <= rows[name]
    for total in material.card.risk_rows:
        assert set(numbers(total.risk)) <= rows[total.totals]
    for item in material.card.items:
        assert f"+{item.bands[0].points}" in rows[item.feature.heading]
    assert any(material.card.call_text in label for label in labels)


def same(one, other):
    return len(one.y) > 2 and one.key == other.key and one.y.tolist() == other.y.tolist()
