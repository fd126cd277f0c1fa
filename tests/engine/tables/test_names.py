import numpy as np
import pytest
from msgspec.structs import replace

from engine.explain.card_validation import make_card
from engine.explain.effects import Effects
from engine.export.model import export_model
from engine.names import Names, Naming
from engine.present.effects import code_text
from engine.project import Project
from engine.result import result_of
from engine.study import DataChoices, Method, Study, Validation
from engine.tables.cohort import open_cohort
from engine.training.relabel import relabelled
from engine.training.trainer import train_to_the_end


@pytest.mark.parametrize(
    ("heading", "label", "unit"),
    [
        ("Weight (kg)", "Weight", "kg"),
        ("eGFR [mL/min/1.73 m²]", "eGFR", "mL/min/1.73 m²"),
        ("Age (in years)", "Age", "years"),
        ("年龄（岁）", "年龄", "岁"),
        ("Pain (week 2)", "Pain (week 2)", ""),
        ("Sex (1=male)", "Sex (1=male)", ""),
    ],
)
def test_a_unit_in_a_heading_is_found(opened, heading, label, unit):
    column = opened({heading: [1.5, 2, 3], "y": [0, 1, 0]}).table.columns[0]
    assert (column.name, column.label, column.unit) == (heading, label, unit)


def test_a_file_gives_its_own_labels(shared):
    table = open_cohort(DataChoices(str(shared / "files/electric.sav"))).table
    assert table.column("DAYOFWK").label == "DAY OF DEATH"
    assert len({column.heading for column in table.columns}) == len(table.columns)


@pytest.fixture
def run(opened):
    random = np.random.default_rng(0)
    grade, code = random.integers(3, size=300), random.integers(1, 4, 300)
    town = ["Faraway", *random.choice(["north", "south"], 299)]
    risk = 0.1 + 0.3 * (grade == 1) + 0.1 * (grade == 0) + 0.4 * (code > 1)
    columns = {"grade": np.array(["mild", "moderate", "severe"])[grade], "code": code, "town": town}
    cohort = opened(columns | {"y": 1 * (random.random(300) < risk)})
    study = Study(cohort.choices, Method(rounds=60), Validation("none"))
    return train_to_the_end(cohort, study)


def shown_values(run, feature):
    effect = Effects(run.model, 1, run.training).of(feature)
    return [code_text(effect, code) for code in effect.codes[:-1]]


def test_ordered_categories_keep_their_order(run):
    assert shown_values(run, 0) == ["mild", "moderate", "severe"]
    named = relabelled(run, Names(columns={"grade": Naming(order=("severe", "moderate", "mild"))}))
    assert shown_values(named, 0) == ["severe", "moderate", "mild"]
    assert relabelled(named, Names()).model == run.model


def test_codes_become_a_choice_once_each_has_a_label(run):
    labels = ("1", "walks"), ("2", "chair"), ("3", "bed")
    partly = relabelled(run, Names(columns={"code": Naming(values=labels[:2])}))
    assert partly.model.features[1].choices == ()
    named = relabelled(run, Names(columns={"code": Naming(values=labels)}))
    assert ", ".join(shown_values(named, 1)).replace(" or", ",") == "walks, chair, bed"
    [item] = (one for one in make_card(named, None, 1, 3).items if one.feature.name == "code")
    assert "; ".join(band.text for band in item.bands[:-1]) == "walks; chair; bed"


def test_a_rare_value_does_not_reach_the_model_through_its_label(run, tmp_path):
    naming = Naming(values=(("Faraway", "The island"), ("north", "Northern")), order=("Faraway",))
    export_model(result_of(relabelled(run, Names(columns={"town": naming}))), tmp_path / "m")
    text = (tmp_path / "m").read_text()
    assert "Northern" in text and "Faraway" not in text and "island" not in text


def test_another_order_outdates_only_a_run_that_was_held_to_it(run):
    def stale(run, naming):
        project = Project.of_table(run.study, run.cohort).grown(run).ended_training()
        study = replace(run.study, names=Names(columns={"grade": naming}))
        return project.edited(study).labelled().stale

    held = replace(run.study, method=Method(rounds=5, increasing=("grade",)))
    held, reordered = (
        train_to_the_end(run.cohort, held),
        Naming(order=("severe", "mild", "moderate")),
    )
    assert stale(held, reordered)
    assert not stale(held, Naming("Grade")) and not stale(run, reordered)
