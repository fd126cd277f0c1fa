import numpy as np
import pytest

from engine.errors import InputError
from engine.study import ColumnChoice, Reading, RowFilter
from engine.tables.table import CellRules, Column
from engine.tables.typed.kinds import typed_value

LOW_RESULTS = "12 25 8 31 19 240 22 "


def table(cells, separator):
    quoted = [f'"{cell}"' if separator in cell else cell for cell in cells.split()]
    return f"x{separator}y\n" + "".join(f"{x}{separator}{n % 2}\n" for n, x in enumerate(quoted))


def trained(*values, decimal="."):
    return Column("x", "number", np.array(values, float), rules=CellRules(decimal))


@pytest.mark.parametrize(
    ("cells", "separator", "last"),
    [
        ("52,000 61,500", ",", 61500),
        ("1.020 1.015", ",", 1.015),
        ("1.020 999 1.015", ",", 1.015),
        ("1,020 1,015", ";", 1.015),
        ("1.020 1.015", "\t", 1.015),
        ("987 3.250 2.980", "\t", 2980),
        ("987 3.250 2.980", ";", 2980),
        (LOW_RESULTS + "1,234", ",", 1234),
        (LOW_RESULTS + "1.234", "\t", 1234),
    ],
)
def test_the_separator_and_the_neighbours_settle_a_number(opened, cells, separator, last):
    assert opened(table(cells, separator)).dataset.predictors[0].values[-1] == last


@pytest.mark.parametrize(
    ("cells", "separator"),
    [("3,250 2,980", "\t"), ("3.250 2.980", ";"), ("3.250 987", ","), ("3,250 987", ";")],
)
def test_an_unsettled_number_stops_training_until_the_mark_is_chosen(opened, cells, separator):
    cohort, first = opened(table(cells, separator)), cells.split()[0]
    assert cohort.dataset is None
    assert all(part in cohort.problem for part in ('"x"', first, "--decimal"))
    assert first not in " ".join(cohort.notes)
    for mark in ".,":
        chosen = opened(table(cells, separator), reading=Reading(decimal=mark))
        assert chosen.dataset.predictors[0].values[0] == (3.25 if mark in first else 3250)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("cell", ["3,250", "3.250"])
def test_the_training_range_settles_a_lone_number(saved, matched, cell, separator):
    path = saved(table(cell, separator))
    for column, value in (trained(600, 4800), 3250), (trained(0.6, 4.8, decimal=","), 3.25):
        assert matched(path, [column])[0].column("x").values.tolist() == [value]


def test_a_file_to_score_is_refused_where_both_readings_fit(saved, matched):
    path, wide = saved(table("3,250", "\t")), [trained(0.5, 9000)]
    with pytest.raises(InputError, match='"x", 3,250'):
        matched(path, wide)
    assert matched(path, wide, decimal=",")[0].column("x").values.tolist() == [3.25]


def test_a_value_far_from_the_training_range_is_read_as_written(saved, matched):
    assert matched(saved("x,y\n1.234,0\n"), [trained(20, 200)])[0].column("x").text(0) == "1.234"


def test_the_form_never_reads_a_thousands_mark():
    assert typed_value(trained(0.6, 4.8), "3,250").values.tolist() == [3.25]
    for text in "3.250", "3,250":
        with pytest.raises(InputError, match="two ways"):
            typed_value(trained(600, 4800, decimal=","), text)


@pytest.mark.parametrize("dates", ["01/02/2024 03/04/2024", "01/02/2024 13/04/2024 04/13/2024"])
def test_an_unsettled_date_is_refused_only_where_it_is_used(opened, dates):
    cells = dates.split() * 2
    content = {"seen": cells, "x": range(len(cells)), "y": np.arange(len(cells)) % 2}
    assert len(opened(content).dataset) == len(cells)
    assert "01/02/2024" in opened(content, columns={"seen": ColumnChoice(role="predictor")}).problem
    with pytest.raises(InputError, match="year first"):
        opened(content, filters=(RowFilter("seen", "at least", "2024-02-01"),))


def test_a_second_file_must_settle_its_own_dates(saved, matched):
    seen = Column("seen", "date", np.array([19_000.0, 20_000]))
    with pytest.raises(InputError, match='"seen", 03/04/2024'):
        matched(saved("seen,x\n03/04/2024,1\n"), [seen])
    with pytest.raises(InputError, match="year first"):
        typed_value(seen, "03/04/2024")


def test_percentages_among_fractions_are_not_one_scale(opened):
    assert ">55%" in opened({"ef": [0.45, ">55%", 0.3, 0.35], "y": [0, 1, 0, 1]}).problem
    assert opened({"ef": [45, ">55%", 30, 0.5], "y": [0, 1, 0, 1]}).dataset
