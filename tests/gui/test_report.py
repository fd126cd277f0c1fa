import re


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
