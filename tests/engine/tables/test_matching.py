import pytest

from engine.errors import InputError
from engine.study import ColumnChoice
from engine.tables.assembly import make_dataset
from engine.tables.outcomes import outcome_labels

TRAINING = """temp;region;stage;seen;died
36,6;EU;1;12/31/2024;yes
37,25;NA;2;01/02/2024;no
-99;AS;2;01/03/2024;no
"""


@pytest.fixture
def trained(opened):
    columns = {
        "temp": ColumnChoice(missing_codes=("-99",)),
        "stage": ColumnChoice(kind="category"),
        "seen": ColumnChoice(role="predictor"),
    }
    return opened(TRAINING, columns=columns).dataset


@pytest.mark.parametrize(
    "text",
    [
        "SEEN ,extra,Stage,region,temp\n4-Mar-24,7,2.0,NA,38.125\n",
        "Ward 7\ntemp;region;stage;seen\n38,125;NA;02;2024-03-04\n",
        'temp,region,stage,seen\n"38,125",NA,2,4 March 2024\n',
    ],
)
def test_one_row_in_another_dialect_reads_as_in_training(trained, saved, matched, shown, text):
    cells = shown(matched(saved(text, "new.csv"), trained.predictors)[0])
    assert [cells[one.name][0] for one in trained.predictors] == ["38.125", "NA", "2", "2024-03-04"]


def test_the_files_own_cells_line_up_with_the_rows(trained, saved, matched, small_blocks):
    rows = "".join(f"{n:03},-99, x \n" + ("\n" if n == 250 else "") for n in range(400))
    path = saved(f"Title\nid,TEMP,note\n{rows}Total,1,\n", "new.csv")
    table, cells = matched(path, trained.predictors[:1])
    assert (len(table), cells.height, cells.columns) == (400, 400, ["id", "TEMP", "note"])
    assert (cells.row(7), cells.row(251)) == (("007", "-99", " x "), ("251", "-99", " x "))
    assert table.column("temp").text(7) == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("region,x\nEU,1\n", 'needed: "temp"'),
        ("temp,x\nhigh,1\nlow,2\n", '"temp" held numbers'),
        ("temp,x\n45%,1\n", "scale may differ"),
        ("temp,x\n36,1\n36,6,2\n37,3\n", "line 3"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused(trained, saved, matched, text, cause):
    with pytest.raises(InputError, match=cause):
        matched(saved(text, "new.csv"), trained.predictors[:1])


@pytest.mark.parametrize("cells", ["yes no", "1 0", "TRUE False", "Ja nein"])
def test_another_word_for_the_same_answer(opened, saved, matched, shown, cells):
    smoker = opened("smoker,y\nY,1\nN,0\n").dataset.predictors
    new = saved({"smoker": cells.split(), "x": [5, 6]}, "new.csv")
    assert shown(matched(new, smoker)[0])["smoker"] == ["Y", "N"]
    codes = saved({"smoker": [1, 2], "x": [5, 6]}, "new.csv")  # either could be the yes
    assert shown(matched(codes, smoker)[0])["smoker"] == ["1", "2"]


def test_labels_are_matched_by_value(trained, saved, matched):
    def table(cells):
        return matched(saved({"temp": [1, 2, 3], "Died": cells}, "new.csv"), [])[0]

    assert outcome_labels(table(["NO", "", "Yes "]), trained.outcome).tolist() == [0, -1, 1]
    assert outcome_labels(table([1, 0, 0]), trained.outcome).tolist() == [1, 0, 0]
    assert make_dataset(table(["no", "", "yes"]), ["temp"], trained.outcome).rows.tolist() == [0, 2]
    for cells in (["no", "maybe", "yes"], [1, 2, 2]):
        with pytest.raises(InputError, match="In row 2"):
            outcome_labels(table(cells), trained.outcome)


def test_a_test_file_keeps_its_other_columns(opened, saved):
    test = saved("y,score,x\nb,0.4,3\n", "test.csv")
    cohort = opened("x,y\n1,a\n2,b\n", test_path=test)
    assert (cohort.test.labels.tolist(), cohort.test_table.names) == ([1], ["y", "score", "x"])


def test_nameless_columns_must_be_as_many_as_in_training(opened, saved):
    with pytest.raises(InputError, match=r"test file.*3 columns"):
        opened("5,0\n2,1\n", test_path=saved("7,1,0\n8,0,1\n", "test.csv"))
