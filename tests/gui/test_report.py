import re
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt

from gui.decision.subgroups import SubgroupsPanel

ROOT = Path(__file__).parents[2]


def pages(path):
    return len(re.findall(rb"/Type ?/Page\b", path.read_bytes()))


def test_there_is_no_report_before_there_is_a_model(user, make_table):
    user.open(make_table())
    assert not user.window.commands["report"].isEnabled()


def test_the_report_stands_at_the_round_and_the_costs_on_show(trained, tmp_path):
    trained.workspace.set_round(5)
    trained.workspace.set_operating(miss_cost=4)
    trained.do("report", tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "round 5 (picked by hand)" in html and "20 %" in html and "Exploratory" in html
    assert f"{trained.workspace.result.assessment.auc.value:.3f}" in html
    assert "Save the model as" in html
    trained.do("report", tmp_path / "report.pdf")
    assert pages(tmp_path / "report.pdf") > 3


def test_a_model_without_its_data_drops_figures_of_another_cut_off(user, make_table, tmp_path):
    user.open(table := make_table())
    user.train(rounds=12)
    user.do("export_model", tmp_path / "model.stumpwise")
    table.unlink()
    user.open(tmp_path / "model.stumpwise")
    user.do("report", tmp_path / "before.html")
    user.workspace.set_operating(miss_cost=4)
    user.do("report", tmp_path / "after.html")
    before, after = (
        (tmp_path / f"{n}.html").read_text(encoding="utf-8") for n in ("before", "after")
    )
    assert "Sensitivity" in before and "Sensitivity" not in after and "20 %" in after


def test_sections_and_subgroups_are_chosen_and_everything_goes_to_one_folder(trained, tmp_path):
    def tick(dialog):
        trained.wait()
        for key, box in dialog.sections.items():
            if key != "subgroups":
                box.click()
        assert dialog.subgroups.count() == 1
        dialog.subgroups.item(0).setCheckState(Qt.CheckState.Checked)

    trained.do("export_everything", tick, tmp_path / "paper")
    html = (tmp_path / "paper" / "report.html").read_text(encoding="utf-8")
    assert re.findall("<h2>(.*)</h2>", html) == ["Checks", "Subgroups"]
    assert "Performance by ward" in html and (tmp_path / "paper" / "model.stumpwise").exists()
    trained.do("save", tmp_path / "study.stumpwise-project")
    trained.open(tmp_path / "study.stumpwise-project")
    trained.page("decision")
    assert trained.panel(SubgroupsPanel).reported.isChecked()


def test_the_window_loads_no_library_of_the_exports():
    modules = "gui.shell.window, gui.decision.page, gui.explain.page, engine.export.report"
    code = f"import sys, {modules}; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "gui.report" in loaded and not loaded & {"matplotlib", "docx", "typst"}
