from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression

from engine.errors import InputError
from engine.export.document import Grid
from engine.export.material import Material
from engine.export.model import as_saved, export_model
from engine.export.report import make_report
from engine.model.file import read_model
from engine.model.scoring import risks
from engine.project import Project
from engine.project_file import read_project, write_project
from engine.project_updates import with_update
from engine.project_validation import check_up, starting_point, update_from
from engine.study import DataChoices, FollowUp, Method, Reading, Study
from engine.tables.source import read_source
from engine.updating.recalibration import fit_correction
from engine.updating.records import CohortFile
from engine.updating.remedies import fingerprint
from tests.cohorts import HORIZON, simulate, write_cohort
from tests.drift import write_drifted
from tests.projects import project_of, with_run, without_training


def trained(path, outcome="outcome", events=("died",), **data):
    choices = DataChoices(str(path), outcome=outcome, events=events, **data)
    return with_run(project_of(Study(choices, Method(rounds=60, learning_rate=0.2))))


@pytest.fixture(scope="module")
def developed(tmp_path_factory):
    path = tmp_path_factory.mktemp("drift") / "2023.csv"
    write_drifted(path, 8000, seed=1)
    return trained(path)


def with_files(project, *paths):
    files = (CohortFile(read_source(path), Reading(), path.name) for path in paths)
    return project.with_cohort_files(tuple(files))


def with_cohort(project, folder, **drift):
    write_drifted(folder / "new.csv", 3000, seed=2, first_id=10_000, **drift)
    return with_files(project, folder / "new.csv")


def remedied(project, remedy, row=1):
    checkup = check_up(project)
    start = starting_point(checkup, checkup.appraisals[row])
    return with_update(project, update_from(project, start, as_saved(start.own), remedy))


def with_operating(project, **fields):
    study = project.study
    return project.edited(replace(study, operating=replace(study.operating, **fields)))


def test_one_correction_mends_a_model_whose_events_went_from_5_to_12_percent(developed, tmp_path):
    write_drifted(tmp_path / "2024.csv", 2000, seed=2, shift=1.1, first_id=10_000)
    truth = write_drifted(tmp_path / "2025.csv", 2000, seed=3, shift=1.1, first_id=20_000)
    project = with_files(developed, tmp_path / "2024.csv", tmp_path / "2025.csv")
    development, second, third = check_up(project).appraisals
    assert development.metrics["observed"].value == pytest.approx(0.05, abs=0.01)
    assert truth.mean() == pytest.approx(0.12, abs=0.01)
    assert (second.verdict.title, second.verdict.remedy) == ("Miscalibrated", "level")

    *_, corrected, frozen, later = check_up(remedied(project, "level")).appraisals
    assert corrected.fitted_here and not later.fitted_here
    assert later.metrics["predicted"].value == pytest.approx(truth.mean(), abs=0.02)
    assert later.metrics["auc"] == frozen.metrics["auc"] == third.metrics["auc"]
    assert later.verdict.title == "Holds"


@pytest.mark.parametrize(
    ("drift", "remedy"),
    [({}, None), ({"older": 6}, None), ({"slope": 2}, "slope"), ({"slope": 0.3}, "retrain")],
)
def test_the_verdict_calls_for_the_remedy_that_the_drift_needs(developed, tmp_path, drift, remedy):
    found = check_up(with_cohort(developed, tmp_path, **drift)).appraisals[1]
    assert found.verdict.remedy == remedy
    assert [one.feature.name for one in found.shifts if one.notable] == ["age"] * ("older" in drift)


def test_a_typed_prevalence_neither_hides_drift_nor_shifts_an_update(developed, tmp_path):
    project = with_operating(with_cohort(developed, tmp_path), prevalence=0.2)
    project = with_operating(project, miss_cost=2)
    found = check_up(project).appraisals[1]
    assert found.metrics["predicted"].value == pytest.approx(0.2, abs=0.05)
    assert found.verdict.remedy == "level"
    project = remedied(project, "level")
    assert project.result().operating.prevalence is None
    assert project.undone().result().operating.prevalence is None
    assert project.showing_update(None).result().operating.prevalence == 0.2


def test_a_cut_off_that_a_rule_picked_is_not_picked_again_on_the_cohort(developed, tmp_path):
    project = with_operating(with_cohort(developed, tmp_path, shift=1.1), source="sensitivity")
    assert check_up(project).appraisals[1].result.point.cutoff == project.result().cutoff


def test_rows_that_fitted_a_model_never_validate_it(developed, tmp_path):
    old = Path(developed.study.data.path)
    write_drifted(new := tmp_path / "new.csv", 800, seed=2, shift=1.1, first_id=10_000)
    write_drifted(newer := tmp_path / "newer.csv", 500, seed=3, shift=1.1, first_id=20_000)
    header, *lines = old.read_text().splitlines()
    lines += new.read_text().splitlines()[1:] + newer.read_text().splitlines()[1:]
    (tmp_path / "all.csv").write_text("\n".join([header, *lines]))
    project = with_files(developed, new, tmp_path / "all.csv", old)
    with pytest.raises(InputError, match="helped to fit"):
        remedied(project, "level", row=3)
    found = check_up(remedied(project, "level")).appraisals[1:]
    sizes = [one.metrics and len(one.result.predictions.rows) for one in found]
    assert sizes == [800, 800, 1300, 500, {}, {}]


@pytest.mark.parametrize("remedy", ["level", "slope", "retrain"])
def test_an_update_is_judged_on_rows_that_did_not_fit_it(developed, tmp_path, remedy):
    project = remedied(with_cohort(developed, tmp_path, shift=1), remedy)
    rows, model = project.result().predictions, project.result().model
    assert len(rows.rows) == 3000 and len(np.unique(rows.folds)) == 5
    refitted = risks(model, rows.dataset.predictors)
    assert 0 < np.abs(refitted - rows.risks[0]).mean() < 0.03
    assert rows.risks[0, :, 1].mean() == pytest.approx(rows.labels.mean(), abs=0.002)
    assert refitted[:, 1].mean() == pytest.approx(rows.labels.mean())
    assert project.result().training_rows == (11_000 if remedy == "retrain" else 8000)


def test_a_second_remedy_starts_from_the_model_that_the_cohort_has_not_fitted(developed, tmp_path):
    project = remedied(with_cohort(developed, tmp_path, shift=1), "level")
    project = remedied(remedied(project, "slope", row=2), "slope", row=2)
    frozen = fingerprint(developed.result().model)
    assert [[one.parent for one in kept.saved.updates] for kept in project.updates] == [
        [frozen]
    ] * 2


def test_cohorts_and_updates_are_saved_and_exported_as_they_are_on_show(developed, tmp_path):
    project = with_operating(with_cohort(developed, tmp_path, shift=1), source="sensitivity")
    export_model(project.result(), old := tmp_path / "old.stumpwise")
    project = remedied(remedied(project, "retrain"), "slope")
    write_project(project, tmp_path / "p.stumpwise-project")
    (tmp_path / "new.csv").unlink()
    with without_training():
        again = read_project(tmp_path / "p.stumpwise-project")
        ours, theirs = (check_up(one).appraisals for one in (project, again))
    assert [(one.metrics, one.verdict) for one in ours] == [(o.metrics, o.verdict) for o in theirs]

    with pytest.raises(InputError, match="updated from"):
        export_model(again.result(), old)
    export_model(again.result(), new := tmp_path / "new.stumpwise")
    saved = read_model(new)
    assert (saved.model, saved.cutoff) == (project.result().model, project.result().cutoff)
    assert saved.cutoff > read_model(old).cutoff
    assert [one.parent for one in saved.updates] == [fingerprint(read_model(old).model)]
    assert "P01" not in new.read_text()


def test_the_report_has_both_models_and_a_column_for_each_cohort(developed, tmp_path):
    project = with_cohort(developed, tmp_path, shift=1)
    first = next(iter(make_report(Material(project.result(), project), []).blocks()))
    assert first.text.startswith("On new.csv: Miscalibrated.")

    project = remedied(project, "level")
    blocks = make_report(Material(project.result(), project)).blocks()
    tables = {one.caption: one for one in blocks if isinstance(one, Grid)}
    header = tables["The patients of each cohort"].header
    assert header[1:] == ["Development\nn = 8,000", "new.csv\nn = 3,000"]
    shown = [one.metrics["predicted"].value for one in check_up(project).appraisals]
    rows = tables["Discrimination and calibration in each cohort"].rows
    assert [row[3] for row in rows if row[3]] == [f"{100 * risk:.1f} %" for risk in shown]
    names = [row[0] for row in tables["The model before and after each update"].rows]
    assert names == ["As developed", "As developed", "Level corrected on new.csv"]
    report = make_report(Material(project.result(), project), ["data"])
    assert ", new.csv. Written on" in report.subtitle
    assert "new.csv, 3,000 rows (SHA-256 " in str(list(report.blocks()))


def test_a_bare_model_is_validated_and_recalibrated(developed, tmp_path):
    project = with_cohort(Project.of_model(as_saved(developed.result()), None), tmp_path, shift=1)
    checkup = check_up(remedied(project, "level"))
    assert not checkup.can_retrain
    assert [one.verdict.grade for one in checkup.appraisals[1:]] == ["fault", "holds"]
    assert [check.key for check in checkup.appraisals[1].checks][-1] == "overlap"


def test_too_few_events_are_refused(developed, tmp_path):
    write_drifted(tmp_path / "few.csv", 40, seed=5, first_id=10_000)
    with pytest.raises(InputError, match="at least 5 patients of each class"):
        remedied(with_files(developed, tmp_path / "few.csv"), "level")


@pytest.mark.parametrize("remedy", ["level", "retrain"])
def test_loss_to_follow_up_is_allowed_for(tmp_path, remedy):
    old = write_cohort(tmp_path / "old.csv", simulate("random", 800, 0))
    new = simulate("random", 2500, 1)
    project = trained(old, "status", ("relapsed",), follow_up=FollowUp("years", HORIZON))
    project = remedied(with_files(project, write_cohort(tmp_path / "new.csv", new)), remedy)
    rows = project.result().predictions
    given = risks(project.result().model, rows.dataset.predictors)[:, 1]
    assert given.mean() == pytest.approx(new.truth.mean(), abs=0.02)


@given(st.integers(0, 999), st.sampled_from([2, 3, 5]), st.booleans())
def test_a_correction_makes_each_mean_risk_right(seed, classes, with_slope):
    rng = np.random.default_rng(seed)
    labels, weights = np.arange(200) % classes, rng.uniform(0.2, 3, 200)
    own = labels == np.arange(classes)[:, None]
    log_odds = (rng.normal(-2, 2, own.shape) + 2 * own)[classes == 2 :]
    correction = fit_correction(log_odds, labels, weights, with_slope)
    means = np.average(correction.risks(log_odds), axis=0, weights=weights)
    assert means == pytest.approx(np.bincount(labels, weights) / weights.sum(), abs=1e-7)
    if classes == 2 and with_slope:
        peer = LogisticRegression(C=np.inf, tol=1e-10).fit(log_odds.T, labels, weights)
        assert np.concatenate(correction) == pytest.approx(
            [*peer.coef_[0], *peer.intercept_], abs=1e-5
        )
