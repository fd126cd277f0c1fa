"""No export but a project and scored rows holds a patient's name, ID or date."""

import csv
from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from engine.commands.cli import run_command
from engine.export.everything import export_everything
from engine.export.material import Material
from engine.export.model import as_saved, export_model
from engine.model.file import read_model
from engine.names import Names, Naming
from engine.project_file import read_project, write_project
from engine.project_updates import with_update
from engine.project_validation import check_up, update_from
from engine.reopening import retrain, saved_cohort
from engine.study import (
    ColumnChoice,
    DataChoices,
    FollowUp,
    Mapped,
    Method,
    NewColumn,
    Operating,
    Reading,
    RiskGroups,
    RowFilter,
    Study,
    Validation,
)
from engine.tables.cohort import open_cohort
from engine.tables.source import read_source
from engine.updating.records import CohortFile
from tests.marked import marks_in, write_ward
from tests.projects import project_of, with_run

IGNORED = dict.fromkeys(("grade", "share", "days", "cm"), ColumnChoice(role="ignored"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Each choice that can quote a cell does so. It has a new cohort and an update."""
    folder = tmp_path_factory.mktemp("ward")
    path, later = write_ward(folder / "ward.csv"), write_ward(folder / "later.csv", seed=1)
    rows = list(csv.DictReader(path.read_text().splitlines()))
    mapped = (
        Mapped("ward", "Zqattic", "east"),
        Mapped("ward", "Zqporch", "Zqgarden"),
        Mapped("name", rows[4]["name"], rows[5]["name"]),
        Mapped("mrn", rows[6]["mrn"], ""),
        Mapped("born", rows[7]["born"], rows[8]["born"]),
        Mapped("doctor", "locum", "agency"),
    )
    filters = (
        RowFilter("mrn", "is not", rows[20]["mrn"]),
        RowFilter("name", "is not", rows[21]["name"]),
        RowFilter("admitted", "at least", "1935-01-20"),
        RowFilter("doctor", "is not", "Zqdoctor"),
    )
    data = DataChoices(
        str(path),
        Reading(mapped=mapped),
        outcome="died",
        events=("yes",),
        columns=IGNORED,
        filters=filters,
        dropped_rows=(30,),
        derived=(NewColumn("age", "years(born, admitted)"), NewColumn("unit", "ward")),
        follow_up=FollowUp("last_seen", 180, "admitted"),
    )
    order = ("east", "west", "north", "Zqcellar", "Zqgarden")
    names = Names(columns={"ward": Naming(values=(("Zqcellar", "Zqlabel"),), order=order)})
    operating = Operating(risk_groups=RiskGroups((0.3,)))
    method = Method(rounds=12, increasing=("kg",), max_predictors=2, forced=("unit",))
    project = with_run(project_of(Study(data, method, Validation("cv", 2), operating)))
    project = project.edited(replace(project.study, names=names)).labelled()
    reading = Reading(mapped=(Mapped("ward", "Zqattic", "east"),))
    project = project.with_cohort_files((CohortFile(read_source(later), reading, later.name),))
    before = check_up(project).appraisals[1]
    return with_update(project, update_from(project, before, as_saved(project.result()), "retrain"))


def test_the_search_finds_each_kind_of_mark(project, tmp_path):
    write_project(project, path := tmp_path / "ward.stumpwise-project")
    assert marks_in(path) and as_saved(read_project(path).result()) == as_saved(project.result())
    for mark in "Zqattic", "7351003", "1932-02-13", "13 Feb 1932":
        (tmp_path / "one.txt").write_text(f"<b>{mark}</b>")
        assert marks_in(tmp_path / "one.txt")


def test_everything_that_is_exported_holds_no_mark(project, tmp_path):
    frozen = project.showing_update(None)
    material = Material(frozen.result(), frozen, subgroups=("ward", "doctor"))
    export_everything(material, tmp_path / "all", None)
    assert len(list(tmp_path.rglob("*.svg"))) > 5
    assert marks_in(tmp_path) == {}


def test_an_updated_model_holds_no_mark(project, tmp_path):
    export_model(project.showing_update(0).result(), tmp_path / "updated.stumpwise")
    assert marks_in(tmp_path) == {}


def test_hidden_values_still_give_the_run_again_but_not_in_a_changed_file(project, tmp_path):
    export_model(project.showing_update(None).result(), path := tmp_path / "model.stumpwise")
    saved = read_model(path)
    assert saved.study.data.reading.mapped[-1] == Mapped("doctor", "locum", "agency")
    cohort = saved_cohort(saved)
    assert cohort.table.mapped_counts == project.cohort.table.mapped_counts
    assert retrain(saved, cohort).same
    source = changed(cohort.sources[0], content=cohort.sources[0].content + b"\n")
    other = open_cohort(replace(saved.study.data, filters=()), sources=[source])
    assert other.table.mapped_counts[:-1] == (0,) * 5


def test_a_report_withholds_what_was_forced_in_or_mapped_in_a_test_file(tmp_path):
    ward, test = write_ward(tmp_path / "a.csv"), write_ward(tmp_path / "b.csv", seed=1)
    model, report = tmp_path / "model.stumpwise", tmp_path / "report.html"
    options = "--target died --positive yes --preset textbook --ignore grade share days last_seen "
    options += "--keep mrn name born admitted --test-map doctor Zqdoctor house"
    train = ["train", str(ward), *options.split(), "--test", str(test), "--save", str(model)]
    assert run_command(train) == run_command(["report", str(model), "--out", str(report)]) == 0
    assert marks_in(report) == {}
    # A model must keep its cuts to score with, but they lie between two patients' values.
    ids = {row["mrn"] for row in csv.DictReader(ward.read_text().splitlines())}
    text = model.read_text()
    assert "zq" not in text.lower() and not any(f":{one}.0" in text for one in ids)
