"""The user's words for a column stand wherever the column is named."""

from msgspec.structs import replace

from engine.comparing.entries import Score
from engine.export.material import Material
from engine.export.report import make_report
from engine.names import Names, Naming
from engine.project_comparison import compare_project
from engine.study import DataChoices, Method, Study
from gui.data.horizon import HorizonDialog
from gui.data.overview import OverviewPanel
from tests.projects import project_of, with_run


def labelled(project, **labels):
    names = Names(columns={name: Naming(label) for name, label in labels.items()})
    return project.edited(replace(project.study, names=names)).labelled()


def test_the_horizon_dialog_offers_and_refuses_by_label(user, hands, tmp_path):
    path = tmp_path / "ward.csv"
    path.write_text("bal,died\n" + "".join(f"{row % 7 - 3},{row % 2}\n" for row in range(60)))
    user.open(path)
    user.workspace.apply(labelled(user.workspace.project, bal="Fluid balance"))
    user.wait()
    user.click(user.panel(OverviewPanel).outcome.horizon)
    dialog = hands.dialog(HorizonDialog)
    assert dialog.time.itemText(0).startswith("Fluid balance")
    dialog.time.setCurrentIndex(0)
    dialog.time.activated.emit(0)
    assert '"Fluid balance"' in hands.dialog(HorizonDialog).summary.text()
    dialog.reject()


def test_a_score_and_a_guards_reason_go_by_labels(tmp_path):
    path = tmp_path / "ward.csv"
    lines = ["ef,a,b,c,d,died"]
    for row in range(120):
        fate = ",".join(str(int(row % 4 == one)) for one in range(4))
        lines.append(f"{row * 7 % 31},{fate},{row % 2}")
    path.write_text("\n".join(lines))
    project = with_run(project_of(Study(DataChoices(str(path), outcome="died"), Method(rounds=5))))
    project = labelled(project, ef="Ejection fraction", a="Home", d="Hospice")
    project = project.comparing((), (Score("ef"),))
    comparison = compare_project(project, project.result(), every_pair=False).comparison
    assert comparison.performances[1].entry.name == "Ejection fraction"
    blocks = make_report(Material(project.result(), project), ["data"]).blocks()
    assert 'The columns "Home" to "Hospice"' in str(list(blocks))
