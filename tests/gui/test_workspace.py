import pytest
from msgspec.structs import replace

from engine.errors import InputError
from engine.model.file import read_model
from engine.study import Validation
from tests.gui.jobs import running_jobs


def test_data_choices_are_undone_and_redone(user, workspace, make_table):
    user.open(make_table())
    first = workspace.study.data
    workspace.data.edit(dropped_rows=(0, 1))
    user.wait()
    assert len(workspace.cohort.dataset) == 158
    user.do("undo")
    assert (workspace.study.data, len(workspace.cohort.dataset)) == (first, 160)
    assert not workspace.can_undo
    user.do("redo")
    assert len(workspace.cohort.dataset) == 158


def test_quick_undos_each_count(user, workspace, make_table):
    user.open(make_table())
    for rows in (0,), (0, 1):
        workspace.data.edit(dropped_rows=rows)
        user.wait()
    user.do("undo", wait=False)
    user.do("undo")
    assert workspace.study.data.dropped_rows == ()


def test_quick_edits_build_on_each_other(user, workspace, make_table):
    user.open(make_table())
    workspace.data.edit(dropped_rows=(0,))
    workspace.data.edit(untrained_rows=(5,))
    user.wait()
    assert (workspace.study.data.dropped_rows, workspace.study.data.untrained_rows) == ((0,), (5,))


def test_a_refused_file_leaves_the_open_work_as_it_was(trained, workspace, tmp_path):
    before = workspace.study, workspace.cohort, workspace.run, workspace.result
    steps = workspace.project.history.past
    for act in trained.open, lambda path: trained.do("open_test", path):
        act(tmp_path / "gone.csv")
        assert "gone.csv" in trained.message()
        assert (workspace.study, workspace.cohort, workspace.run, workspace.result) == before
    assert workspace.project.history.past == steps


def test_a_refused_run_brings_the_earlier_one_back(trained, workspace, monkeypatch):
    def refuse(*_):
        raise InputError("Too few rows")

    earlier = workspace.run
    monkeypatch.setattr("gui.state.training.train", refuse)
    trained.train()
    assert trained.message() == "Too few rows"
    assert workspace.result.run is earlier


def test_a_run_is_stale_only_while_what_it_depends_on_differs(trained, workspace, window):
    mark = window.strip.stale
    workspace.set_operating(miss_cost=4)
    assert not mark.isVisible()
    workspace.edit(seed=1)
    assert mark.isVisible()
    workspace.edit(seed=0)
    assert not mark.isVisible()


def test_an_old_run_never_appears_as_the_new_one(trained, workspace):
    workspace.set_round(3)
    workspace.edit(seed=1)
    trained.do("train", wait=False)
    seen = []
    workspace.changed.connect(
        lambda: workspace.result and seen.append(workspace.result.run.study.seed)
    )
    assert workspace.result is None
    workspace.edit(seed=2)
    trained.wait()
    assert set(seen) == {1}
    assert workspace.training.stale


def test_stop_keeps_the_rounds_so_far(user, workspace, make_table, qtbot):
    user.open(make_table())
    workspace.edit(method=replace(workspace.study.method, rounds=100_000))
    user.do("train", wait=False)
    qtbot.waitUntil(lambda: workspace.result is not None, timeout=60_000)
    user.do("stop")
    assert workspace.run.stop_reason == "stopped"
    assert 0 < workspace.result.round < 100_000
    assert workspace.point is None


def test_closing_in_the_middle_of_a_run_ends_it(user, window, workspace, answers, make_table):
    user.open(make_table())
    workspace.edit(method=replace(workspace.study.method, rounds=100_000))
    user.do("train", wait=False)
    answers.give("Discard")
    assert window.close()
    assert not running_jobs()


def test_the_point_follows_costs_at_once_and_refuses_nonsense(trained, workspace):
    workspace.set_operating(miss_cost=4)
    assert workspace.point.cutoff == pytest.approx(0.2)
    workspace.set_operating(miss_cost=-1)
    assert workspace.result.cutoff == pytest.approx(0.2)
    assert trained.message()


def test_another_file_is_validated_at_the_frozen_cutoff(trained, workspace, window):
    workspace.set_operating(source="youden")
    own = workspace.point
    workspace.validate_on(workspace.run.training_at(None))
    trained.wait()
    assert workspace.result.external
    assert (workspace.point.cutoff, workspace.point.exploratory) == (own.cutoff, False)
    trained.click(window.strip.back)
    assert workspace.point == own


def test_the_saved_cutoff_is_the_one_on_show_without_validation(trained, workspace, tmp_path):
    workspace.set_operating(source="sensitivity")
    workspace.edit(validation=Validation(scheme="none"))
    trained.train()
    shown = workspace.result.cutoff
    trained.do("export_model", tmp_path / "m.stumpwise")
    trained.open(tmp_path / "m.stumpwise")
    assert read_model(tmp_path / "m.stumpwise").cutoff == shown == workspace.result.cutoff


def test_a_result_arrives_with_its_curves_worked_out(user, workspace, make_table):
    user.open(make_table())
    workspace.edit(method=replace(workspace.study.method, rounds=3))
    workspace.training.start()
    workspace.page_wanted.emit("home")  # where no panel asks for them
    user.wait()
    assert {"hull", "drawn", "auc"} <= vars(workspace.result.assessment.table).keys()
