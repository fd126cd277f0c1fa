import numpy as np
import pytest

from engine.errors import InputError
from engine.study import DataChoices, Reading
from engine.tables.cohort import open_cohort
from engine.tables.guards.roles import with_role

CTG_LEAKS = "A B C D E AD DE LD FS SUSP CLASS"
# File, shape, outcome, count of events or list of class sizes, and the columns left out.
FILES = [
    ("Indian Liver Patient Dataset (ILPD).csv", (583, 11), "Selector", 416, ""),
    ("heart_failure_clinical_records_dataset.csv", (299, 13), "DEATH_EVENT", 96, "time"),
    ("wdbc.data", (569, 32), "Column 2", 212, "Column 1"),
    ("hepatitis.arff", (155, 20), "Class", 32, ""),
    ("chronic_kidney_disease_full.arff", (400, 25), "class", 250, ""),
    ("sick.arff", (3772, 30), "Class", 231, "TBG measured TBG"),
    ("credit-g.arff", (1000, 21), "class", 300, ""),
    ("dermatology.arff", (366, 35), "class", [112, 61, 72, 49, 52, 20], ""),
    ("medical-sparse.arff", (978, 1494), "Class-44-786_07", 43, "follow-up followup status"),
    ("CTG.xls", (2126, 40), "NSP", [1655, 295, 176], f"Date SegFile DR {CTG_LEAKS}"),
    ("tb_trial.xlsx", (107, 11), "radiologic_6m", [18, 12, 17, 5, 23, 32], "patient_id dose_PAS_g"),
    ("datasets.ods", (150, 5), "Species", [50, 50, 50], ""),
    ("iris.sas7bdat", (150, 5), "Species", [50, 50, 50], ""),
    ("electric.sav", (240, 13), "CHD", 120, "CASEID FIRSTCHD DAYOFWK VITAL10"),
    ("lbw.dta", (189, 10), "low", 59, "bwt"),
    ("heart_disease.tab", (303, 14), "diameter narrowing", 139, ""),
    ("西瓜数据集3.0.csv", (17, 9), "好瓜", 8, ""),
]


@pytest.fixture
def public(shared):
    return lambda name, **choices: open_cohort(
        DataChoices(path=str(shared / "files" / name), **choices)
    )


def shape(cohort):
    return len(cohort.table), len(cohort.table.columns)


@pytest.mark.parametrize(("name", "size", "outcome", "counts", "ignored"), FILES)
def test_opens_ready_to_train(public, name, size, outcome, counts, ignored):
    cohort = public(name)
    sizes = np.bincount(cohort.dataset.labels).tolist()
    assert (shape(cohort), cohort.choices.outcome) == (size, outcome)
    assert (sizes if isinstance(counts, list) else sizes[1]) == counts
    assert " ".join(with_role(cohort.roles, "ignored")) == ignored


@pytest.mark.parametrize(
    ("name", "size", "outcome", "events", "counts"),
    [
        ("horse-colic.data", (300, 28), "Column 23", "23", [178, 121]),
        ("processed.cleveland.data", (303, 14), "Column 14", "1234", [164, 139]),
        ("diagnosis.data", (120, 8), "Column 7", "", [61, 59]),
        ("datasets.ods", (150, 5), "Species", ["setosa"], [100, 50]),
    ],
)
def test_opens_with_a_chosen_outcome(public, name, size, outcome, events, counts):
    cohort = public(name, outcome=outcome, events=tuple(events))
    assert (shape(cohort), np.bincount(cohort.dataset.labels).tolist()) == (size, counts)
    assert not with_role(cohort.roles, "ignored")


@pytest.mark.parametrize(
    ("name", "size"),
    {
        "deaths.xlsx": (10, 6),
        "type-me.xls": (10, 2),
        "sample_missing.sav": (7, 7),
        "sample.xpt": (5, 7),
        "tagged-na-double.dta": (8, 1),
        "alltypes_plain.parquet": (8, 11),
        "azodyn.csv": (188, 20),
        "sep.csv": (1, 2),
        "redcap_decimal_comma.csv": (4, 6),
        "redcap_longitudinal.csv": (18, 125),
    }.items(),
)
def test_opens_without_an_outcome(public, name, size):
    assert shape(public(name)) == size


def test_a_proposed_outcome_is_well_filled_and_is_not_then_refused(shared):
    for path in (shared / "files").iterdir():
        cohort = open_cohort(DataChoices(path=str(path)))
        if cohort.choices.outcome and len(cohort.table) > 1:
            assert 2 * len(cohort.dataset) >= len(cohort.table), path.name


def test_what_each_file_hides(public):
    def missing(cohort, *names):
        return sum(np.isnan(cohort.table.column(name).values).sum() for name in names)

    hepatitis, electric = public("hepatitis.arff"), public("electric.sav")
    assert missing(hepatitis, *hepatitis.table.names) == 167
    assert missing(electric, "DAYOFWK") == 130
    assert public("heart_failure_clinical_records_dataset.csv").roles["time"].follow_up
    kidney = public("chronic_kidney_disease_full.arff")
    assert "Its label" in electric.roles["DAYOFWK"].suspicion
    assert any("70, 73, 370" in note for note in kidney.notes)
    assert kidney.table.column("appet").levels == ("good", "poor")
    assert public("azodyn.csv").table.column("NG/m²").values[0] == 10505
    assert public("redcap_decimal_comma.csv").table.column("height").values[0] == 1.54
    assert public("redcap_longitudinal.csv").roles["study_id"].role == "group"
    ctg = public("CTG.xls", reading=Reading(sheet="Raw Data"))
    assert ctg.roles["FileName"].role == "group"


@pytest.mark.parametrize("suffix", ["xls", "xlsx", "ods", "sav", "xpt", "sas7bdat", "parquet"])
def test_a_file_that_is_cut_short_is_refused(shared, opened, suffix):
    for path in (shared / "files").glob(f"*.{suffix}"):
        content = path.read_bytes()
        for length in (len(content) * 3 // 10 + 1, len(content) // 1024 * 512 + 4):
            with pytest.raises(InputError, match="cut short"):
                opened(content[:length], path.name)


def test_no_honest_predictor_is_left_out(shared):
    paths = [*(shared / "panel").iterdir(), *(shared / "book").iterdir()]
    assert len(paths) == 12
    for path in paths:
        cohort = open_cohort(DataChoices(path=str(path)))
        assert len(cohort.dataset.predictors) == len(cohort.table.columns) - 1, path.name


def test_the_books_two_spellings_of_the_non_event_match(shared):
    names = ("horseColicTraining2.txt", "horseColicTest.txt")
    training, test = (str(shared / "book" / name) for name in names)
    cohort = open_cohort(DataChoices(path=training, test_path=test))
    assert np.bincount(cohort.test.labels).tolist() == [20, 47]
